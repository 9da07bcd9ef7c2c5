"""The reference folder: the network, HGNC's symbols, gene sets and driver genes."""

import re
import zipfile
from pathlib import Path

import fsspec
import pandas as pd

from netprog.errors import NetprogError
from netprog.network import Network
from netprog.study import synonyms
from netprog.study.cells import NUMBER, by_value, to_numbers
from netprog.study.files import Files, only_match, source_name, visible_files
from netprog.study.genes import GeneNames
from netprog.study.intake import Intake
from netprog.study.synonyms import positions
from netprog.study.tables import Table, limit, readable

MAX_GENE_SET_BYTES = 256 << 20
_ROLES = {"hgnc": r"hgnc.*", "drivers": r"(compendium_cancer_genes|intogen|drivers).*"}


def find_reference(source: str | Path) -> Files:
    folder = Path(source).expanduser()
    if not folder.is_dir():
        raise NetprogError(f"The reference folder {folder} does not exist: correct `reference`.")
    candidates = visible_files(folder)
    network = only_match(candidates, r"(network|edges)\..+") or only_match(
        candidates, r"fisingene.*|.*protein\.links.*"
    )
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
    return GeneNames.read(files.paths["hgnc"]) if "hgnc" in files.paths else GeneNames()


def _current(genes: pd.Series, names: GeneNames, source: str, intake: Intake) -> pd.Series:
    given = genes.dropna().unique().tolist()
    return by_value(genes, dict(zip(given, names.symbols(given, source, intake))).get).astype("str")


def read_network(files: Files, names: GeneNames, min_score: float | None, intake: Intake) -> Network:
    """Any edge list. Without a known header, the first two columns are the ends and a third is the score."""
    path = files.paths["network"]
    table = Table(path)

    def ends(header: list[str]) -> list[int]:
        return next((found for pair in synonyms.EDGE_ENDS if len(found := positions(header, pair)) == 2), [])

    if (row := table.find_header(ends)) is not None:
        columns = ends(table.header(row)) + positions(table.header(row), synonyms.EDGE_SCORE)[:1]
        headed = True
    else:
        row, columns, headed = _guess_edge_columns(table)
    edges = table.text(row, columns, headed=headed)
    if min_score is not None:
        if len(columns) < 3:
            raise NetprogError(f"{path} has no score column: remove `network.min_score`.")
        first = edges.iloc[:, 0]
        scores = to_numbers(edges.iloc[:, 2], lambda at: f"{path}, the score of an edge of {first.iloc[at]!r},")
        edges = edges[scores >= min_score]
    genes = pd.concat([edges.iloc[:, 0], edges.iloc[:, 1]], ignore_index=True)
    if "protein_names" in files.paths:  # STRING lists protein ids, and their genes in a second file
        genes = genes.map(dict(Table(files.paths["protein_names"]).text(0, [0, 1]).to_numpy())).fillna(genes)
    genes = _current(genes, names.or_else(pd.Index(genes.dropna().unique())), path.name, intake)
    named = genes.notna().to_numpy().reshape(2, -1).all(axis=0)
    network = Network.from_edges(genes[: len(edges)][named], genes[len(edges) :][named])
    if not network.adjacency.nnz:
        raise NetprogError(f"{path} gives no edges: list two genes a row, or lower `network.min_score`.")
    return network


def _guess_edge_columns(table: Table) -> tuple[int, list[int], bool]:
    """For a list without a known header: its first row, its columns, and whether that row is a header."""
    rows = [row for row, cells in enumerate(table.head) if sum(map(bool, cells)) > 1 and cells[0][:1] != "#"]
    last = table.head[rows[-1]] if rows else []
    numeric = [at for at, cell in enumerate(last) if re.fullmatch(NUMBER, cell.replace(",", "."))]
    text = [at for at, cell in enumerate(last) if cell and at not in numeric]
    ends = text[:2] if len(text) > 1 else [] if text or not "".join(last[:2]).isdigit() else [0, 1]
    if not ends:
        raise NetprogError(f"{table.path} is not an edge list: list two genes a row, under the header gene1, gene2.")
    if len(text) > 2 and len({table.head[row][1] for row in rows}) < min(4, len(rows) / 3):
        ends = [0, 2]  # Cytoscape's SIF puts the kind of interaction between the genes
    first = next(row for row in rows if len(table.head[row]) == len(last))
    score = [at for at in numeric if at not in ends][-1:]
    headed = bool(score) and not re.fullmatch(NUMBER, table.head[first][score[0]].replace(",", "."))
    return first, ends + score, headed


def read_gene_sets(files: Files, names: GeneNames) -> pd.DataFrame:
    """A row for each collection, set and gene, from every GMT file."""
    rows = []
    for path in (path for role, path in files.paths.items() if role.startswith("gene_sets:")):
        with readable(path), fsspec.open(f"file://{path.absolute()}", "rt", "infer", "utf-8-sig", "replace") as file:
            text = file.read(MAX_GENE_SET_BYTES + 1)
        limit(path, len(text), MAX_GENE_SET_BYTES, "bytes")
        lines = [[cell.strip(' "') for cell in line.split("\t")] for line in text.splitlines()]
        found = [(path.name, cells[0], gene) for cells in lines for gene in cells[2:] if gene]
        if not found:
            raise NetprogError(f"{path} has no gene sets: a GMT line is a name, a description and genes, with tabs.")
        rows += found
    sets = pd.DataFrame(rows, columns=["collection", "set", "gene"], dtype="str")
    return sets.assign(gene=_current(sets["gene"], names, "", Intake())).dropna().drop_duplicates(ignore_index=True)


def read_drivers(files: Files, names: GeneNames) -> pd.DataFrame:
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
    drivers = pd.DataFrame({"gene": _current(found.iloc[:, 0], names, "", Intake()), "cancer_type": kind}, dtype="str")
    return drivers.dropna().drop_duplicates(ignore_index=True)


def _compendium(path: Path) -> str | None:
    if path.suffix.lower() != ".zip":
        return None
    with readable(path), zipfile.ZipFile(path) as archive:
        return next((name for name in archive.namelist() if name.endswith("Compendium_Cancer_Genes.tsv")), None)
