"""What each gene is called today."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import pandas as pd

from netprog.core.storable import storable

HGNC_COLUMNS = ["symbol", "locus_type", "prev_symbol", "entrez_id", "ensembl_gene_id"]


@storable
@dataclass(frozen=True, eq=False)
class GeneNames:
    """HGNC's table. Without one, names are taken as they are."""

    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=HGNC_COLUMNS, dtype="str"))

    @cached_property
    def current(self) -> dict[str, str]:
        """The symbol for every known name in capitals. A former symbol of several genes stands for none of them."""
        rows = self.table.reset_index(drop=True)
        former = rows["prev_symbol"].dropna().str.split("|").explode().drop_duplicates(keep=False).astype("str")
        names = pd.concat([former, rows["entrez_id"], rows["ensembl_gene_id"], rows["symbol"]]).dropna()
        symbols = rows["symbol"].to_numpy()[names.index]
        return dict(zip(names.astype("str").str.upper().tolist(), symbols.tolist()))

    @cached_property
    def coding(self) -> pd.Index:
        return pd.Index(self.table["symbol"][self.table["locus_type"] == "gene with protein product"])

    def or_else(self, genes: pd.Index) -> Self:
        """Without HGNC's table, these spellings are the standard, so that letter case still does not matter."""
        if len(self.table):
            return self
        spellings = pd.Series(genes.str.rstrip(".").sort_values(), dtype="str")
        symbols = spellings[~spellings.str.upper().duplicated()].to_frame("symbol")
        return type(self)(symbols.reindex(columns=HGNC_COLUMNS).astype("str"))

    def knows(self, name: str) -> bool:
        return name.upper() in self.current
