"""A file gives the same study however it was saved, or a message that says what is wrong with it."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from netprog import NetprogError, load_study
from netprog.core.gene_names import GeneNames
from netprog.reading import tables
from netprog.reading.edges import build_network, read_edges
from netprog.reading.intake import Intake
from netprog.reading.matrices import read_matrix
from netprog.reading.reference import find_reference

CLEAN = {
    "mrna": pd.DataFrame(
        {"gene": ["TP53", "KRAS", "MET"], "P-1": [1.5, 2.25, 7], "Pé-2": [0.5, 3, 6.5], "P-3": [4, np.nan, 1.125]}
    ),
    "clinical": pd.DataFrame(
        {
            "patient": ["P-1", "Pé-2", "P-3"],
            "os_months": [12.5, 3, 40],
            "os_status": ["Dead", "Alive", "Dead"],
            "age": [50, 61, 72],
        }
    ),
    "network": pd.DataFrame({"gene1": ["TP53", "KRAS"], "gene2": ["KRAS", "MET"], "score": [0.5, 0.75]}),
}


def tsv(table, **options):
    return table.to_csv(**{"sep": "\t", "index": False} | options)


def binary(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(table):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("table.txt", tsv(table))
    return buffer.getvalue()


WAYS = {
    "commas.csv": lambda t: tsv(t, sep=","),
    "decimal commas.csv": lambda t: tsv(t, sep=";", decimal=","),
    "decimal commas and tabs.txt": lambda t: tsv(t, decimal=","),
    "quoted.CSV": lambda t: tsv(t, sep=",", quoting=1),
    "spaces.txt": lambda t: tsv(t, sep=" ", na_rep="NA"),
    "windows.tsv": lambda t: tsv(t, lineterminator="\r\n").encode("utf-8-sig"),
    "old mac.tsv": lambda t: tsv(t, lineterminator="\r"),
    "unicode text.txt": lambda t: tsv(t, lineterminator="\r\n").encode("utf-16"),
    "ansi.csv": lambda t: tsv(t, sep=";").encode("cp1252"),
    "title.tsv": lambda t: "Table S1\t\t\n\n" + tsv(t),
    "comments.tsv": lambda t: "# exported today\n# by hand\n" + tsv(t),
    "empty rows.tsv": lambda t: tsv(t).replace("\n", "\n\n") + "\t" * (t.shape[1] - 1) + "\n  \n",
    "trailing separator.tsv": lambda t: tsv(t).replace("\n", "\t\n"),
    "no last newline.tsv": lambda t: tsv(t).rstrip("\n"),
    "padded.tsv": lambda t: tsv(t).replace("\t", " \t "),
    "capitals.tsv": lambda t: tsv(t.rename(columns=str.upper)),
    "reversed.tsv": lambda t: tsv(t.iloc[::-1, ::-1]),
    "row numbers.csv": lambda t: t.to_csv(),
    "packed.tsv.gz": lambda t: gzip.compress(tsv(t).encode()),
    "packed.zip": zipped,
    "table.parquet": lambda t: binary(t.set_index(t.columns[0]).to_parquet),
    "book.xlsx": lambda t: binary(lambda file: t.to_excel(file, index=False, startrow=2, startcol=1)),
}


def load(folder, **files):
    folder.mkdir(exist_ok=True)
    for role, table in CLEAN.items():
        ending, content = files.get(role, ("tsv", tsv(table)))
        (folder / f"{role}.{ending}").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_study(folder, folder, min_score=0.6)


def assert_clean(study):
    assert study.X.index.tolist() == ["P-1", "P-3", "Pé-2"]
    np.testing.assert_array_equal(study.X["mrna"], [[2.25, 7, 1.5], [np.nan, 1.125, 4], [3, 6.5, 0.5]])
    assert study.X["clinical"]["age"].tolist() == [50, 72, 61]
    assert study.y.tolist() == [(True, 12.5 * 30.4375), (True, 40 * 30.4375), (False, 3 * 30.4375)]
    assert study.network.genes.tolist() == ["KRAS", "MET"]


@pytest.mark.parametrize("role", CLEAN)
@pytest.mark.parametrize("way", WAYS)
def test_saving_changes_nothing(tmp_path, role, way):
    assert_clean(load(tmp_path, **{role: (way.partition(".")[2], WAYS[way](CLEAN[role]))}))


@pytest.mark.parametrize(
    "content",
    [
        tsv(CLEAN["mrna"].set_index("gene").T.rename_axis("sample").reset_index()),
        tsv(CLEAN["mrna"]).replace("gene\t", "").replace("P-", "P.").replace("é-", "é."),
        tsv(CLEAN["mrna"]).replace("KRAS", "Kras") + "Total\t1\t1\t1\n",
        tsv(CLEAN["mrna"].assign(note="text")),
    ],
    ids=["samples in rows", "as R writes it", "other case and a total", "a column of notes"],
)
def test_matrix_layouts(tmp_path, content):
    study = load(tmp_path, mrna=("tsv", content))
    assert_clean(study)


@pytest.mark.parametrize(
    "content", ["TP53\tKRAS\t0.5\nKRAS\tMET\t0.75\n", "x y w\nTP53 KRAS 0.5\nMET kras. 0.9\nMET KRAS 0.9\nMET MET 1\n"]
)
def test_edge_lists_without_a_known_header(tmp_path, content):
    assert_clean(load(tmp_path, network=("txt", content)))


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,234.5", "2.5"], "\t", [1234.5, 2.5]),
        (["1.234,5", "2,5"], ";", [1234.5, 2.5]),
        (["1 234,5", "1e3"], "\t", [1234.5, 1000]),
        (["\u22121.5", "[Not Available]"], "\t", [-1.5, np.nan]),
    ],
)
def test_spellings_of_numbers(tmp_path, cells, separator, expected):
    (path := tmp_path / "m.txt").write_text(
        f"gene{separator}a{separator}b\nX{separator}1{separator}1\nY{separator}{separator.join(cells)}\n",
        encoding="utf-8",
    )
    np.testing.assert_array_equal(read_matrix(path, Intake())[0].loc["Y"], expected)


MATRIX = tsv(CLEAN["mrna"])


@pytest.mark.parametrize(
    ("ending", "content", "message"),
    [
        ("tsv", "", "mrna.tsv is empty"),
        ("tsv", "gene\tP-1\tP-3\n", "mrna.tsv has a header but no rows"),
        ("tsv", MATRIX[:-8], r"mrna.tsv, row 4 \('MET'\), has 3 cells .* cut short"),
        ("tsv.gz", gzip.compress(MATRIX.encode())[:-12], "mrna.tsv.gz is damaged, cut short"),
        ("tsv.gz", gzip.compress(MATRIX.encode())[:12] + b"\xff" * 60, "mrna.tsv.gz is damaged"),
        ("xlsx", MATRIX, "mrna.xlsx is damaged"),
        ("parquet", MATRIX, "mrna.parquet is damaged"),
        ("tsv", "<!DOCTYPE html><html>Not found</html>", "mrna.tsv is not a table"),
        ("tsv", np.random.default_rng(0).bytes(5000), "mrna.tsv is not a table"),
        ("tsv", MATRIX.replace("6.5", "high"), "mrna.tsv, row 'MET', column 'Pé-2', holds 'high'"),
        ("tsv", MATRIX.replace("6.5", "-inf"), "mrna.tsv, row 'MET', column 'Pé-2', is infinite"),
        ("tsv", "gene\tP-1\tP-3\nMET\t1,234\t12\n", "could be a decimal or a thousands separator"),
        ("csv", "gene;P-1;P-3\nMET;1.234;12\n", "could be a decimal or a thousands separator"),
        ("tsv", MATRIX.replace("P", "Q"), r"No sample of mrna.tsv \('Q-1'.*clinical.tsv \('P-1'"),
        ("tsv", "Hugo_Symbol\tVariant_Classification\tStart\nMET\tSilent\t1\n", "lists segments or variants"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_bad_matrices_are_explained(tmp_path, ending, content, message):
    with pytest.raises(NetprogError, match=message):
        load(tmp_path, mrna=(ending, content))


def test_an_oversized_file_is_refused_from_its_first_block(tmp_path, monkeypatch):
    with gzip.open(path := tmp_path / "m.tsv.gz", "wt", compresslevel=1) as file:
        file.write("gene\ta\tb\n" + "X\t1\t2\n" * 5_000_000)
    monkeypatch.setattr(tables, "MAX_ROWS", 1_000_000)
    monkeypatch.delattr(tables.pyarrow.csv, "open_csv")
    with pytest.raises(NetprogError, match="the limit is 1,000,000"):
        read_matrix(path, Intake())


def test_a_late_odd_cell_loses_and_repeats_no_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_BLOCK_BYTES", 1000)
    rows = "".join(f"G{number}\t{number}\t1\n" for number in range(500))
    (path := tmp_path / "m.tsv").write_text(f"gene\ta\tb\n{rows}LAST\t500\t[Unknown]\n")
    assert read_matrix(path, Intake())[0]["a"].tolist() == list(range(501))


@pytest.mark.parametrize(
    ("content", "patient"),
    [
        ("\tNEW\nTP53\t8.25\nMET\t5.5\n", "NEW"),
        ("NEW\nTP53\t8.25\nMET\t5.5\n", "NEW"),
        ("TP53\t8.25\nMET\t5.5\n", "ann"),
        ("gene\tlength\ttpm\tfpkm\nTP53\t9\t8.25\t1\nMET\t9\t5.5\t1\n", "ann"),
    ],
)
def test_one_patient(tmp_path, content, patient):
    (path := tmp_path / "ann.tsv").write_text(content)
    assert load_study(path, need_outcomes=False).X["mrna"].to_dict("index") == {patient: {"MET": 5.5, "TP53": 8.25}}


def test_several_columns_without_a_header_are_asked_about(tmp_path):
    with pytest.raises(NetprogError, match="has no header"):
        load(tmp_path, mrna=("tsv", MATRIX.partition("\n")[2]))


@pytest.mark.parametrize(
    "content",
    [MATRIX.replace("gene", '"gene\nname"'), MATRIX + "subtype\tLumA\tBasal\tHer2\n", "batch\tx\ty\tz\n" + MATRIX],
    ids=["a line break in the header", "words below", "words above"],
)
def test_text_around_the_numbers(tmp_path, content):
    assert_clean(load(tmp_path, mrna=("tsv", content)))


@pytest.mark.parametrize("shift", range(4))
def test_a_character_may_straddle_the_first_block(tmp_path, monkeypatch, shift):
    monkeypatch.setattr(tables, "_BLOCK_BYTES", 2000 + shift)
    (path := tmp_path / "m.tsv").write_text("gene\ta\n" + ("\u57fa" * 40 + "\t1\n") * 99, encoding="utf-8")
    assert read_matrix(path, Intake())[0].index.tolist() == ["\u57fa" * 40] * 99


@pytest.mark.parametrize(
    ("name", "content", "least", "edges"),
    [
        ("network.txt", "src\tdest\nSRC\tMET\nMET\tKIT", None, "KIT-MET MET-SRC"),
        ("network.txt", "left\tright\nSRC\tMET\nMET\tKIT", None, "KIT-MET MET-SRC"),
        ("network.txt", "BRCA1\tBRCA2\nC1orf43\tKIT", None, "BRCA1-BRCA2 C1orf43-KIT"),
        ("ours.sif", "SRC pp MET KIT\nALONE\nKIT in-complex-with MET", None, "KIT-MET KIT-SRC MET-SRC"),
        ("network.tsv", "SRC\tbinds\tMET\nMET\tactivates\tKIT", None, "KIT-MET MET-SRC"),
        (
            "9606.protein.physical.links.v12.0.txt",
            "protein1 protein2 combined_score\nSRC MET 700\nMET KIT 150",
            0.7,
            "MET-SRC",
        ),
        ("network.csv", "node1,node2,score\nSRC,MET,0.7\nMET,KIT,0.15", 700, "MET-SRC"),
    ],
)
def test_networks(tmp_path, name, content, least, edges):
    (tmp_path / name).write_text(content + "\n")
    network = build_network(read_edges(find_reference(tmp_path)), GeneNames(), least, Intake())
    assert [f"{network.genes[a]}-{network.genes[b]}" for a, b in network.edges.T] == edges.split()
