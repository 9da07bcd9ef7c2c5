"""The reference folder: the network, HGNC's symbols, gene sets and driver genes."""

import csv
import re
import unicodedata
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.reading import synonyms
from netprog.reading.cells import by_value
from netprog.reading.edges import Edges, read_edges
from netprog.reading.files import Files, only_match, source_name, visible_files
from netprog.reading.genes import read_hgnc, to_symbols
from netprog.reading.intake import Intake
from netprog.reading.streams import read_lines, readable
from netprog.reading.synonyms import positions
from netprog.reading.tables import Table

_KNOWN_NETWORKS = r"fisingene.*|.*protein\.(physical\.)?links.*|.+\.sif(\.\w+)?"
_ROLES = {"hgnc": r"hgnc.*", "drivers": r"(compendium_cancer_genes|intogen|drivers).*"}


def find_reference(source: str | Path) -> Files:
    folder = Path(source).expanduser()
    if not folder.is_dir():
        raise NetprogError(f"The reference folder {folder} does not exist: correct `reference`.")
    candidates = visible_files(folder)
    network = only_match(candidates, r"(network|edges)\..+") or only_match(candidates, _KNOWN_NETWORKS)
    if network is None:
        raise NetprogError(
            f"{folder} has no network: add an edge list called network.tsv, or Reactome's FIsInGene zip."
        )
    paths = {role: path for role, pattern in _ROLES.items() if (path := only_match(candidates, pattern))}
    if aliases := only_match(candidates, r".*protein\.info.*"):
        paths["protein_names"] = aliases
    gene_sets = {
        f"gene_sets:{path.name}": path for path in candidates if re.search(r"\.gmt(\.\w+)?$", path.name.lower())
    }
    return Files(source_name(source), {"network": network} | paths | gene_sets)


def read_gene_names(files: Files) -> GeneNames:
    return GeneNames(read_hgnc(files.paths["hgnc"])) if "hgnc" in files.paths else GeneNames()


def read_gene_sets(files: Files) -> pd.DataFrame:
    """A row for each collection, set and gene, from every GMT file."""
    rows = []
    for path in (path for role, path in files.paths.items() if role.startswith("gene_sets:")):
        found = [(path.name, name, gene) for line in read_lines(path) for name, gene in _members_of_a_set(line)]
        # A description among the genes means that the cells are in another order.
        described = {name for _, name, gene in found if " " in gene and "///" not in gene}
        if len(described) >= len({name for _, name, _ in found}) / 2:
            raise NetprogError(f"{path} has no gene sets: a GMT line is a name, a description and genes, with tabs.")
        rows += found
    return pd.DataFrame(rows, columns=["collection", "set", "gene"], dtype="str")


def _members_of_a_set(line: str) -> list[tuple[str, str]]:
    """A spreadsheet may have saved the tabs as commas or semicolons."""
    separator = next((mark for mark in "\t;," if mark in line), "\t")
    cells = [unicodedata.normalize("NFKC", cell).strip() for cell in next(csv.reader([line], delimiter=separator), [])]
    return [(cells[0], gene) for gene in cells[2:] if gene and not line.startswith("#")]


def read_drivers(files: Files) -> pd.DataFrame:
    """IntOGen's compendium, or any table with a gene column: a row for each gene and cancer type."""
    path = files.paths.get("drivers")
    if path is None:
        return pd.DataFrame(columns=["gene", "cancer_type"], dtype="str")
    table = Table(path, member=_compendium(path))
    row = table.find_header(lambda header: positions(header, synonyms.SYMBOL))
    if row is None:
        raise NetprogError(f"{path} has no SYMBOL column: use IntOGen's Compendium_Cancer_Genes.tsv.")
    header = table.header(row)
    found = table.text(row, positions(header, synonyms.SYMBOL)[:1] + positions(header, ["cancer_type"]))
    kind = by_value(found.iloc[:, 1], str.upper) if found.shape[1] > 1 else "ANY"
    return pd.DataFrame({"gene": found.iloc[:, 0], "cancer_type": kind}, dtype="str")


def _compendium(path: Path) -> str | None:
    if path.suffix.lower() != ".zip":
        return None
    with readable(path), zipfile.ZipFile(path) as archive:
        return next((name for name in archive.namelist() if name.endswith("Compendium_Cancer_Genes.tsv")), None)


@dataclass(frozen=True)
class ReferenceTables:
    """What the reference files hold, under their own gene names."""

    gene_names: GeneNames
    edges: Edges
    gene_sets: pd.DataFrame
    drivers: pd.DataFrame
    notes: Intake


def open_reference(files: Files) -> ReferenceTables:
    return ReferenceTables(
        read_gene_names(files), read_edges(files), read_gene_sets(files), read_drivers(files), files.notes
    )


def with_current_symbols(table: pd.DataFrame, names: GeneNames) -> pd.DataFrame:
    genes = to_symbols(table["gene"], names, "", Intake())
    return table.assign(gene=genes).dropna().drop_duplicates(ignore_index=True)
