import shutil

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from support import QUICK, factor_cohort, read, run_here, write_study

import netprog
from netprog.report.headline import headline_of
from netprog.report.networks import network_figure
from netprog.report.paper.nomogram import nomogram_axes
from netprog.report.paper.sheet import model_sheet

COX = ["network_cox", "network_cox_compact", "network_cox_panel", "clinical_cox", "ridge_cox"]


@pytest.fixture(scope="module")
def folder(folders, tmp_path_factory):
    """Of 90 patients, one has no outcome and six have no mRNA."""
    root = tmp_path_factory.mktemp("paper")
    study = shutil.copytree(folders[0], root / "study")
    clinical, mrna = (pd.read_csv(study / f"{name}.tsv", sep="\t") for name in ("clinical", "mrna"))
    clinical[1:].to_csv(study / "clinical.tsv", sep="\t", index=False)
    mrna.iloc[:-20, :-6].to_csv(study / "mrna.tsv", sep="\t", index=False)
    settings = f"{QUICK},evaluation.methods={'+'.join(COX)},network_cox_panel.n_genes=12,seed=3,horizon_years=1.3"
    return run_here(study=study, reference=folders[1], storage=root, settings=settings)


def by_the_sheet(sheet, values, years):
    """As its formula says, with nothing of netprog's."""
    terms, baseline = (sheet[sheet["kind"] == kind] for kind in ("term", "baseline"))
    z = ((values - terms["mean"]) / terms["sd"]).clip(-terms["clip"], terms["clip"]).fillna(0)
    risk = z @ terms["coefficient"]
    group = ["low", "intermediate", "high"][(risk > sheet["value"][sheet["kind"] == "cutoff"]).sum()]
    return risk, group, np.exp(np.interp(years, baseline["years"], np.log(baseline["value"]))) ** np.exp(risk)


@pytest.mark.parametrize("method", COX)
def test_survival_from_the_model_sheet_alone_equals_the_prediction(method, folder, other_study):
    sheet, patient = read(folder / "model_sheets", method), other_study.X.dropna().iloc[0]
    known = patient.to_dict() | {
        ("clinical", "(age-60)^2"): (patient["clinical", "age"] - 60) ** 2,
        ("clinical", "(stage-2)^2"): (patient["clinical", "stage"] - 2) ** 2,
        ("cna", "mean(|value|)"): patient["cna"].abs().mean(),
        ("mutation", "ln(1+count)"): np.log(1 + patient["mutation"].sum()),
    }
    terms = sheet[sheet["kind"] == "term"]
    risk, group, survival = by_the_sheet(sheet, [known[term] for term in zip(terms["layer"], terms["name"])], [1.3, 3])
    scored = netprog.load_model(folder / f"model_{method}.npz").apply(other_study).predictions.set_index("patient")
    expected = scored.loc[patient.name]
    assert [risk, *survival] == pytest.approx(expected[["risk", "survival_1.3y", "survival_3y"]].tolist(), abs=1e-5)
    assert group == expected["risk_group"]

    example = sheet[sheet["kind"] == "example"]
    risk, group, survival = by_the_sheet(sheet, terms["value"], example["years"][1:])
    assert [risk, *survival] == pytest.approx(example["value"].tolist(), abs=1e-5) and group in example["note"].iloc[0]


@pytest.mark.parametrize("method", ["network_cox", "network_cox_panel", "clinical_cox"])
def test_reading_the_nomogram_gives_the_prediction(method, folder, study):
    model = netprog.load_model(folder / f"model_{method}.npz")
    axes = {axis.title: axis for axis in nomogram_axes(model, study.X)}

    def read_off(title, value, backwards=False):
        labels = np.array([{"female": 0, "male": 1}.get(label, label) for label in axes[title].labels], float)
        given, wanted = (axes[title].places, labels) if backwards else (labels, axes[title].places)
        return np.interp(value, np.sort(given), wanted[np.argsort(given)])

    scored, errors = model.apply(study).predictions.set_index("patient"), []
    for name, patient in study.X.dropna().iterrows():
        genes = patient["mrna"][model.signature["gene"]] if "panel" in method else pd.Series([0])
        omics = scored.loc[name].filter(like="part_").drop("part_clinical", errors="ignore").sum()
        values = {**patient["clinical"], **(genes - genes.mean()), "Omics score": omics}
        points = sum(read_off(title, values[title]) for title in axes if title in values)
        chance = read_off("Event-free at 3 y", read_off("Total points", points), backwards=True)
        errors.append(abs(chance - scored["survival_3y"][name]))
    assert np.quantile(errors, 0.75) < 0.02


def test_the_flow_and_the_characteristics_account_for_every_patient(folder, study):
    flow = read(folder, "patient_flow").fillna("").set_index(["stage", "reason"])["patients"]
    assert flow.iloc[:5].tolist() == [90, 1, 89, 6, 83] and flow.iloc[4] - flow.iloc[5] == flow.iloc[6]
    intake = read(folder, "intake")
    assert (intake["reason"] == "no mrna").sum() == 6
    table, ages = read(folder, "characteristics").set_index("characteristic")["all"], study.X["clinical", "age"][1:]
    assert table["With mrna"] == "83 (93%)" and table["age, mean (SD)"] == f"{ages.mean():.3g} ({ages.std():.3g})"
    assert sum(int(cell.split()[0]) for cell in table.filter(like="stage: ")) == 89


def test_genes_outside_the_network_have_a_line(folders, tmp_path):
    study = netprog.load_study(write_study(tmp_path, factor_cohort(1)), folders[1])
    assert study.intake["item"][study.intake["reason"] == "not in the network"].tolist() == ["600 of 600"]


def test_the_methods_say_what_this_run_did_and_nothing_else(folder, folders, tmp_path):
    text = (folder / "methods.txt").read_text()
    said = ["3-fold", "the 83 patients with mRNA", "1.3 years", "seed 3", "12 well-expressed", "age, sex and stage"]
    assert [words for words in said if words not in text] == []
    assert [
        words for words in ("Network methods", "Classifiers", "other cohorts", "permut", "`", "_") if words in text
    ] == []

    studies = [str(write_study(tmp_path, factor_cohort(seed, patients=60))) for seed in (1, 2, 3)]
    settings = f"{QUICK},evaluation.methods=diff_gene+clinical_cox,diff_gene.n_genes=7,diff_gene.n_trees=10"
    text = (
        run_here(study=studies, reference=folders[1], storage=tmp_path, settings=settings) / "methods.txt"
    ).read_text()
    said = ["one cohort at a time", "No covariates", "7 differential genes", "Clinical Cox could not be fitted"]
    assert (
        [words for words in said if words not in text] == []
        and "over-representation" not in text
        and "-fold" not in text
    )


def test_the_panel_is_written_and_its_sizes_are_cross_validated(folder):
    panel = read(folder, "panel")
    assert list(panel)[:2] == ["gene", "coefficient"] and len(panel) == 12 and abs(panel["coefficient"].sum()) < 1e-9
    sizes = read(folder, "panel_sizes").query("metric == 'c_index'").set_index("genes")["value"]
    own = read(folder, "metrics").query("method == 'network_cox_panel' and metric == 'c_index'")["value"].item()
    assert sizes["12"] == own and sizes.nunique() > 4 and "all" in sizes


def test_a_headline_never_denies_its_own_interval(study):
    columns = ["method", "metric", "value", "ci_low", "ci_high", "status"]
    rows = [("network_cox", "c_index", 0.6, 0.45, 0.7, "ok"), ("clinical_cox", "c_index", 0.39, 0.3, 0.5, "ok")]
    paired = pd.DataFrame([("network_cox", "c_index", 0.208, 0.035, 0.38, "ok")], columns=columns)
    splits, nothing = (
        pd.DataFrame({"patient": ["a", "b"], "fold": [1, 2]}),
        pd.DataFrame(columns=["method", "gene", "layer"]),
    )
    metrics, differences = pd.DataFrame(rows, columns=columns), paired.assign(versus="clinical_cox")
    told = headline_of(study, splits, metrics, differences, nothing, nothing, nothing, nothing)
    assert "It beats the clinical covariates" in told and "itself not clearly above chance" in told


@pytest.mark.parametrize("genes", [4, 50, 250])
def test_no_link_runs_through_a_third_gene_and_no_neighbour_is_left_out(genes):
    graph = nx.relabel_nodes(nx.gnp_random_graph(genes, 0.3 if genes < 100 else 0.05, seed=0), "G{}".format)
    graph.add_edges_from(("G0", gene) for gene in list(graph)[1:])
    nx.set_node_attributes(graph, {gene: {"layer": "mrna", "direction": "up"} for gene in graph})
    links, nodes = network_figure(graph).data
    places, names = np.c_[nodes.x, nodes.y], np.array([text.split(":")[0] for text in nodes.hovertext])
    spacing, drawn = 2 * np.sin(np.pi / genes), set()
    for arc in np.c_[links.x, links.y].reshape(len(graph.edges), -1, 2)[:, :-1]:
        along = np.linspace(arc[:-1], arc[1:], 20).reshape(-1, 2)
        drawn.add(frozenset(names[cdist(places, along).min(axis=1) < min(0.6 * spacing, 0.08)]))
    assert drawn == set(map(frozenset, graph.edges))
    assert nodes.hovertext[0].count("G") == genes


@pytest.mark.parametrize(("scale", "is_ours"), [("linear", True), ("log", False)])
def test_a_panels_sheet_names_only_the_logarithm_that_netprog_took(scale, is_ours, tmp_path):
    study = netprog.load_study(write_study(tmp_path, factor_cohort(0)), mrna_scale=scale)
    panel = netprog.NetworkCoxPanel(atlas=None).fit(study.X, study.y)
    notes = " ".join(model_sheet(netprog.Model.from_estimator(panel, study))["note"].dropna())
    assert ("log2(amount + 1)" in notes) == ("from an amount" in notes) == is_ours
