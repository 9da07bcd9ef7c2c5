import shutil

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import PAPERS, read, run_here

import netprog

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
    settings = f"{PAPERS},{EXPERIMENTS},network_cox.n_features=200,evaluation.folds=6"
    return run_here(study=copies[0], reference=copies[1], storage=root / "out", settings=settings)


@pytest.fixture(scope="module")
def page(folder, tab):
    tab.goto((folder / "report.html").as_uri())
    return tab


def test_every_figure_is_drawn_offline(page):
    for method in ("gves", "gves_signed", "gan_pagerank", "network_cox"):
        page.select_option("[data-chooses=signature]", method)
        places = page.locator("[data-figure]:visible").all()
        assert len(places) == 12 and all(place.locator("svg").count() for place in places)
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
    assert panel.locator("[data-figure=gene] .gtitle").text_content() == f"{HOSTILE} (mrna)"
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
