import re
import shutil
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import PAPERS, read, run_here

import netprog
from netprog.archive.files import load
from netprog.stats.fingerprints import id_hashes

HOSTILE = "=1+1</script><img src=x onerror=alert(1)><b>"
EXPERIMENTS = (
    "evaluation.training_sizes=10+20,evaluation.draws=2,evaluation.layers=true,evaluation.layer_methods=network_cox,"
    "evaluation.permutations=2,evaluation.tune=gves,evaluation.inner_folds=2,evaluation.grids.gves.ratio=0.2,"
    "evaluation.grids.gves.dimensions=10,evaluation.grids.gves.n_genes=5+20"
)


@pytest.fixture(scope="module")
def folder(folders, tmp_path_factory):
    """A run with every experiment, in which a planted gene and a pathway have hostile names."""
    root = tmp_path_factory.mktemp("report")
    gene = (folders[1] / "modules.gmt").read_text().split("\t")[2]
    copies = [shutil.copytree(source, root / source.name) for source in folders]
    for path in root.glob("*/*"):
        path.write_text(path.read_text().replace(gene, HOSTILE).replace("SIMULATED planted mrna module 1", HOSTILE))
    clinical = pd.read_csv(copies[0] / "clinical.tsv", sep="\t")
    clinical[:-1].to_csv(copies[0] / "clinical.tsv", sep="\t", index=False)  # so that the intake has ids to tell
    settings = f"{PAPERS}+network_cox_panel,{EXPERIMENTS},network_cox.n_features=200,evaluation.folds=6"
    return run_here(
        study=copies[0],
        reference=copies[1],
        storage=root / "out",
        settings=settings,
        intake={"exclude": [clinical["patient"][0]]},
    )


@pytest.fixture(scope="module")
def page(folder, tab):
    tab.goto((folder / "report.html").as_uri())
    return tab


def test_every_figure_is_drawn_offline(page):
    for method in ("gves", "gves_signed", "gan_pagerank", "network_cox"):
        page.select_option("[data-chooses=signature]", method)
        places = page.locator("[data-figure]:visible").all()
        assert len(places) >= 14 and all(place.locator("svg").count() for place in places)
    assert page.faults == []


def test_the_answer_comes_first_and_matches_the_table(page, folder):
    value = read(folder, "metrics").query("method == 'network_cox' and metric == 'c_index'")["value"].item()
    assert page.locator("#answer").inner_text().startswith(f"NetworkCox has a C-index of {value:.2f}")
    assert "the settings that inner validation chose" in page.inner_text("main")


def test_tables_sort_genes_show_their_curves_and_figures_export(page):
    panel = page.locator("[data-group=signature]:visible")
    panel.locator(".genes th", has_text="coefficient").click()
    coefficients = [float(cell) for cell in panel.locator(".genes td:nth-child(4)").all_inner_texts()]
    assert coefficients == sorted(coefficients)
    panel.locator(".genes tr", has_text=HOSTILE).filter(has_text="mrna").click()
    assert page.locator("[data-figure=gene] .gtitle").text_content() == f"{HOSTILE} (mrna)"
    with page.expect_download() as download:
        page.locator("button.save").first.click()
    assert download.value.path().read_text().startswith("<svg")


def test_names_stay_text(page, folder):
    assert page.locator("main img, main b").count() == 0 and page.faults == []
    assert HOSTILE in page.locator("[data-figure=network-network_cox]").text_content()
    assert f"'{HOSTILE}" in read(folder, "signature_network_cox")["gene"].tolist()
    assert not any(line.startswith("=") or "\t=" in line for path in folder.glob("*.tsv") for line in path.open())
    assert nx.read_graphml(folder / "network_network_cox.graphml").nodes[HOSTILE]["direction"] == "up"


def test_random_labels_alone_give_a_report_that_says_nothing_beats_chance(folders, tmp_path):
    study = shutil.copytree(folders[0], tmp_path / "labelled")
    patients = pd.read_csv(study / "clinical.tsv", sep="\t")[["patient"]]
    patients.assign(label=np.random.default_rng(0).choice(["good", "poor"], 90)).to_csv(
        study / "clinical.tsv", index=False
    )
    folder = run_here(study=study, reference=folders[1], storage=tmp_path)
    headline = (folder / "headline.txt").read_text()
    assert headline.startswith("No method predicts better than chance") and "Failed" in headline
    assert set(read(folder, "metrics")["metric"]) == {"auc", "brier"} and read(folder, "gene_survival").empty
    scored = netprog.load_model(folder / "model_network_cox.npz").apply(netprog.load_study(study)).predictions
    assert "chance_good" in scored and scored.filter(like="survival").empty


def test_a_search_gives_any_genes_weight_curve_and_neighbours(page, folder):
    study, model = load(folder / "steps/study.npz", netprog.Study), netprog.load_model(folder / "model_network_cox.npz")
    weights = pd.Series(model.predictor.head.weights, model.predictor.inputs.columns)["mrna"]
    hub = study.network.degree.argmax()
    for gene in (study.network.genes[hub], weights.abs().idxmin()):
        page.fill("#search", f" {gene.lower()}")
        shown = float(re.search(r"mrna has a weight of (\S+)", page.inner_text("#found"))[1])
        assert shown == pytest.approx(weights[gene], rel=0.01)
        row = study.network.adjacency[[study.network.genes.get_loc(gene)]]
        assert page.locator("#found .gene").all_inner_texts() == sorted(study.network.genes[row.indices])
        years, drawn = page.evaluate(
            "(({x, y}) => [[...x], y])(document.querySelector('[data-figure=gene]')._fullData[0])"
        )
        high = study.y[study.X["mrna", gene] > study.X["mrna", gene].mean()]
        curve = stats.ecdf(stats.CensoredData.right_censored(high["time"], ~high["event"])).sf
        np.testing.assert_allclose(drawn, curve.evaluate(np.array(years) * 365.25), atol=0.006)
    assert study.network.degree[hub] > 12
    page.fill("#search", "no such gene")
    assert "No gene" in page.inner_text("#found") and not page.is_visible("[data-figure=gene]") and page.faults == []


def test_printing_cuts_no_table(page):
    def cut_off():
        tables = page.locator(".scroll:visible")
        return tables.evaluate_all("all => all.filter(own => own.scrollHeight > own.clientHeight + 1).length")

    assert cut_off()
    page.emulate_media(media="print")
    assert not cut_off()
    page.emulate_media(media="screen")


def test_a_phone_shows_whole_numbers_and_true_axes(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for axis in ("xaxis", "yaxis"):
        limits = page.evaluate(f"document.querySelector('[data-figure=roc]')._fullLayout.{axis}.range")
        assert limits == pytest.approx([0, 1], abs=0.02)
    curves = page.locator("[data-figure=risk-network_cox]").first
    area = curves.locator(".draglayer .xy2 .nsewdrag").bounding_box()
    counts = [count.bounding_box() for count in curves.locator(".textpoint text").all()]
    assert counts and all(area["x"] <= box["x"] <= area["x"] + area["width"] - box["width"] for box in counts)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.reload()


def are_whole(months):
    return np.allclose(months, months.round())


def test_what_is_not_marked_holds_no_id_and_no_exact_time(page, folder, study):
    marked = (folder / "PATIENT-LEVEL.txt").read_text().splitlines()[3:]
    files = {path: path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    with_ids = {name for path, name in files.items() if re.search(rb"SIMULATED-\d", path.read_bytes())}
    assert {"intake.tsv", "run.json"} <= with_ids and all(name.startswith(tuple(marked)) for name in with_ids)
    assert "report.html" not in marked and not re.search(r"SIMULATED-\d", page.content())

    for path in folder.glob("model_*.npz"):
        with np.load(path) as arrays:
            numbers = np.concatenate(
                [own.ravel() for own in arrays.values() if own.dtype in (np.int64, np.float64)], dtype=object
            )
        assert not set(numbers) & set(id_hashes(study.X.index).tolist())
        head = netprog.load_model(path).predictor.head
        assert are_whole(getattr(head, "times", np.zeros(1)) * 12 / 365.25)
    years = page.evaluate("[...document.querySelector('[data-figure=risk-network_cox]')._fullData[0].x]")
    assert len(years) > 10 and are_whole(np.array(years) * 12)
    patients = page.evaluate("document.querySelector('[data-figure=heat-network_cox]')._fullData[0].z[0].length")
    assert patients <= len(study.X) / 5


def test_every_figure_is_a_vector_file_at_a_journals_width(page, folder):
    names = page.evaluate("Object.keys(data.figures)")
    assert sorted(names) == sorted(path.stem for path in folder.glob("figures/*.svg")) and len(names) > 25
    for name in names:
        drawing = ElementTree.parse(folder / f"figures/{name}.svg").getroot()
        assert round(float(drawing.get("width").removesuffix("pt")) / 72 * 25.4) in (89, 183)
        assert drawing.find(".//{*}image") is None and drawing.find(".//{*}text") is not None

    def words(name):
        return [text.text for text in ElementTree.parse(folder / f"figures/{name}.svg").findall(".//{*}text")]

    at_start = read(folder, "risk_groups").query("method == 'network_cox' and days == 0")["at_risk"]
    assert {"At risk", "Years", *map(str, at_start)} <= set(words("risk-network_cox"))
    assert HOSTILE in words("network-network_cox")
