"""Published signatures: lists of genes whose z-scores are summed."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from netprog.core.arrays import moments
from netprog.core.errors import NetprogError, examples
from netprog.core.features import layer_of, layers_of
from netprog.core.gene_names import GeneNames
from netprog.core.storable import storable
from netprog.reading.gene_lists import read_gene_list

PROLIFERATION = "proliferation"
SHIPPED = {
    PROLIFERATION: "Venet, Dumont and Detours, PLoS Comput Biol 2011;7:e1002240 (meta-PCNA)",
    "cin70": "Carter et al., Nat Genet 2006;38:1043",
    "cin25": "Carter et al., Nat Genet 2006;38:1043",
    "ggi": "Sotiriou et al., J Natl Cancer Inst 2006;98:262",
}
_LEAST_GENES = 3


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Signature:
    """Genes whose mRNA z-scores, times their weights, add up to a risk. `load_signature` reads one.

    Parameters
    ----------
    name : str
        What results call it.
    weights : pandas.Series
        By gene; above 0 where more of it goes with a worse outcome. All NaN where they are to be learnt.

    Examples
    --------
    >>> import pandas as pd
    >>> netprog.Signature("mine", pd.Series({"MKI67": 0.4, "ESR1": -0.3}))
    Signature(mine: 2 genes)
    """

    name: str
    weights: pd.Series

    @property
    def is_bare(self) -> bool:
        return bool(self.weights.isna().all())

    def named_as(self, names: GeneNames) -> Self:
        """With its genes under their current symbols."""
        return replace(self, weights=self.weights.rename(lambda gene: names.current.get(gene.upper(), gene)))

    def measured_in(self, X: pd.DataFrame) -> pd.Series:
        """The weights of those of its genes that vary in X, under X's names for them."""
        genes = layer_of(X, "mrna") if "mrna" in layers_of(X) else X.iloc[:, :0].droplevel(0, axis=1)
        spelling = {gene.upper(): gene for gene in genes.columns.tolist()}
        found = self.weights.groupby(self.weights.index.str.upper().map(spelling)).mean()
        count, _, spread = moments(genes[found.index].to_numpy())
        found = found[(spread > 0) & (count >= count.max(initial=0) / 2)]
        if len(found) < min(_LEAST_GENES, len(self.weights)):
            raise NetprogError(
                f"The mRNA has {len(found)} of the {len(self.weights)} genes of {self.name} "
                f"({examples(self.weights.index)}): check that both name genes in the same way."
            )
        return found

    def __repr__(self) -> str:
        return f"Signature({self.name}: {len(self.weights)} genes)"


def signature_name(source: str | Path) -> str:
    """A file's name less its ending."""
    return Path(Path(source).name.removesuffix(".gz")).stem


def load_signature(source: str | Path) -> Signature:
    """Read a published signature.

    Parameters
    ----------
    source : str or Path
        A table with a column `gene` and optionally `weight` or `direction`, or a plain list of genes. Or one that
        comes with netprog: proliferation, cin70, cin25 or ggi.

    Examples
    --------
    >>> netprog.load_signature("cin25")
    Signature(cin25: 25 genes)
    """
    path = Path(source).expanduser()
    if not path.is_file() and str(source).lower() in SHIPPED:
        path = Path(__file__).with_name("published") / f"{str(source).lower()}.tsv"
    if not path.is_file():
        raise NetprogError(f"There is no signature {source}: give a file of genes, or one of {', '.join(SHIPPED)}.")
    weights = read_gene_list(path)
    if weights.eq(0).all():
        raise NetprogError(f"Every weight in {path} is 0: give the signature's weights, or remove the column.")
    return Signature(signature_name(path), weights)
