"""A network's edge list."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError
from netprog.core.gene_names import GeneNames
from netprog.core.network import Network
from netprog.reading import synonyms
from netprog.reading.cells import NUMBER, is_number, to_numbers
from netprog.reading.files import Files
from netprog.reading.genes import to_symbols
from netprog.reading.intake import Intake
from netprog.reading.streams import read_lines
from netprog.reading.synonyms import positions
from netprog.reading.tables import Table


@dataclass(frozen=True)
class Edges:
    path: Path
    table: pd.DataFrame  # both ends and perhaps a score, as text


def read_edges(files: Files) -> Edges:
    """Any edge list. Without a known header, the first two columns are the ends and a third is the score."""
    path = files.paths["network"]
    table = Table(path)

    def ends(header: list[str]) -> list[int]:
        return next((found for pair in synonyms.EDGE_ENDS if len(found := positions(header, pair)) == 2), [])

    if (row := table.find_header(ends)) is not None:
        columns = ends(table.header(row)) + positions(table.header(row), synonyms.EDGE_SCORE)[:1]
        headed = True
    elif _is_sif(table):
        return Edges(path, _read_sif(path))
    else:
        row, columns, headed = _guess_edge_columns(table)
    edges = table.text(row, columns, headed=headed)
    if "protein_names" in files.paths:  # STRING lists protein ids, and their genes in a second file
        genes = dict(Table(files.paths["protein_names"]).text(0, [0, 1]).to_numpy())
        for end in (0, 1):
            edges.iloc[:, end] = edges.iloc[:, end].map(genes).fillna(edges.iloc[:, end])
    return Edges(path, edges)


def build_network(listed: Edges, names: GeneNames, min_score: float | None, intake: Intake) -> Network:
    path, edges = listed.path, listed.table
    if min_score is not None:
        if edges.shape[1] < 3:
            raise NetprogError(f"{path} has no score column: remove `network.min_score`.")
        first = edges.iloc[:, 0]
        scores = to_numbers(edges.iloc[:, 2], lambda at: f"{path}, the score of an edge of {first.iloc[at]!r},")
        kept = scores >= _on_the_scale_of(scores, min_score)
        intake.note(path.name, "edge", [f"{(~kept).sum()} of {len(kept)}"], "dropped", "below network.min_score")
        edges = edges[kept]
    genes = pd.concat([edges.iloc[:, 0], edges.iloc[:, 1]], ignore_index=True)
    genes = to_symbols(genes, names.or_else(pd.Index(genes.dropna().unique())), path.name, intake)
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
    first = next(row for row in rows if len(table.head[row]) == len(last))
    score = [at for at in numeric if at not in ends][-1:]
    no_score = bool(score) and not is_number(table.head[first][score[0]])
    later = [table.head[row][end] for row in rows if row > first and len(table.head[row]) == len(last) for end in ends]
    return first, ends + score, no_score or _are_headings([table.head[first][end] for end in ends], later)


def _are_headings(names: list[str], genes: list[str]) -> bool:
    """Whether these two are spelt unlike the genes below them, and are none of those."""
    in_capitals = np.mean([gene.upper() == gene for gene in genes] or 0) > 0.8
    return bool(in_capitals) and all(
        name not in genes and re.search(r"[a-z_ ]", name.replace("orf", "")) for name in names
    )


def _is_sif(table: Table) -> bool:
    """Cytoscape's format, by its ending or by what stands between the genes: words for the kind of interaction."""
    rows = [cells for cells in table.head if len(cells) > 2 and not is_number(cells[2])]
    between = [cells[1] for cells in rows if cells[1].islower() and not cells[2].islower()]
    is_repetitive = len({cells[1] for cells in rows}) < min(4, len(rows) / 3, len({cells[2] for cells in rows}))
    return ".sif" in table.path.name.lower() or len(between) > len(table.head) / 2 or is_repetitive


def _read_sif(path: Path) -> pd.DataFrame:
    """A line is a gene, a kind of interaction and any number of partners."""
    rows = (re.split(r"[\t,;]" if re.search(r"[\t,;]", line) else " +", line.strip()) for line in read_lines(path))
    pairs = [
        (cells[0], partner)
        for cells in rows
        if cells[0][:1] != "#"
        for partner in cells[2:]
        if partner and not is_number(partner)
    ]
    return pd.DataFrame(pairs, columns=["first", "second"], dtype="str").map(lambda gene: gene.strip(' "'))


def _on_the_scale_of(scores: np.ndarray, least: float) -> float:
    """STRING writes 0.7 as 700 in its files and as 0.7 on its pages, and people give either for either."""
    highest = np.nanmax(scores, initial=0)
    if 0 < least < 1 and 100 < highest <= 1000 and not np.nan_to_num(scores % 1).any():
        return round(least * 1000, 6)
    return least / 1000 if highest <= 1 and 100 < least <= 1000 else least
