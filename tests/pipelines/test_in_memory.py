"""The pipelines on a catalog that holds nothing but memory: no node reads or writes a file."""

import builtins
import io
import re
import sys

import pandas as pd
import pytest
from kedro.io import DataCatalog, MemoryDataset
from kedro.runner import SequentialRunner
from scipy import stats
from support import PROJECT

from netprog.biology.enrichment import Enrichment
from netprog.core.outcome import GOOD, POOR, labels_at
from netprog.core.parameters import flattened
from netprog.evaluation.settings import Evaluation
from netprog.methods import registry
from netprog.methods.base import TwoClassMethod, by_score
from netprog.methods.declare import HORIZON, TREES, estimator, signature_size
from netprog.methods.registry import METHODS
from netprog.pipelines.assembly import create_pipelines
from netprog.project.parameters import complete
from netprog.project.record import new_record
from netprog.reading.features import Features
from netprog.reading.find import find_study
from netprog.reading.options import IntakeOptions
from netprog.reading.raw import open_study
from netprog.reading.reference import find_reference, open_reference
from netprog.report import sections
from netprog.report.page import render_part

SMALL = {
    "gves": {"n_genes": 20, "n_trees": 20},
    "gan_pagerank": {"repeats": 2, "min_hits": 1, "epochs": 1, "n_genes": 30},
    "compute": {"workers": 1},
}


@pytest.fixture(scope="module")
def opened(folders):
    return {
        "study_files": open_study(find_study(folders[0])),
        "reference_files": open_reference(find_reference(folders[1])),
    }


def run(opened, methods, pipeline="__default__", more=None):
    """Every dataset that the pipeline makes."""
    parameters = complete(SMALL | {"evaluation": {"folds": 3}})
    parameters["evaluation"]["methods"] = methods
    pipeline = create_pipelines(methods)[pipeline]
    data = opened | {
        "prior_files": [],
        "judge_files": [],
        "atlas_file": {"atlas": None, "cancer": None},
        "fit_cache": {},
    }
    data["run_record"] = new_record("test", dict.fromkeys(["env", "pipeline_names", "tags"]), parameters, {}, {}, {})
    data |= {f"params:{name}": value for name, value in (parameters | flattened(parameters) | (more or {})).items()}
    data |= {f"params:method_name.{name}": name for name in registry.METHODS}
    data |= {f"params:section_name.{name}": name for name in sections.SECTIONS}
    data["params:intake"], data["params:enrichment"] = IntakeOptions(), Enrichment()
    data["params:features"] = Features()
    data["params:evaluation"] = Evaluation.model_construct(methods=methods, folds=3)
    catalog = DataCatalog({name: MemoryDataset(data[name], copy_mode="assign") for name in pipeline.inputs()})
    for name in pipeline.all_outputs():
        catalog[name] = MemoryDataset(copy_mode="assign")
    catalog.release = lambda name: None
    SequentialRunner().run(pipeline, catalog)
    return {name: catalog.load(name) for name in pipeline.all_outputs()}


def test_every_node_is_a_named_function_of_its_stage():
    for node in {node for pipeline in create_pipelines(list(METHODS)).values() for node in pipeline.nodes}:
        module = sys.modules[f"netprog.pipelines.{node.namespace}.nodes"]
        assert getattr(module, node.func.__name__) is node.func and node.func.__module__ == module.__name__


def test_the_whole_run_touches_no_file_but_the_librarys_own(opened, study, monkeypatch):
    touched, real_open = [], io.open
    for module in (builtins, io):
        monkeypatch.setattr(
            module, "open", lambda file, *rest, **named: touched.append(str(file)) or real_open(file, *rest, **named)
        )
    made = run(opened, ["network_cox", "gves_signed", "gan_pagerank"])
    assert touched and not [
        path
        for path in touched
        if not path.startswith((sys.prefix, sys.base_prefix, str(PROJECT / "src"), "/proc", "/sys"))
        and not re.search("font|matplotlib", path)
    ]
    pd.testing.assert_frame_equal(made["study"].X, study.X)
    assert made["failures"].empty and made["headline"].splitlines()[0] in made["report"]
    assert "subnetwork_gves_signed" in made and "subnetwork_gves" not in made


def test_reconstruction_keeps_the_edges_that_each_paper_keeps(opened, study):
    made = run(opened, ["clinical_cox"], "network_reconstruction", {"gan_pagerank.n_seed_genes": 5})

    def edges(network):
        return {frozenset(pair) for pair in zip(*(network.genes[end] for end in network.edges))}

    labels, mrna = labels_at(study.y, 2), study.X["mrna"]
    t = pd.Series(stats.ttest_ind(mrna[labels == POOR], mrna[labels == GOOD]).statistic, mrna.columns).abs()
    best = set(t.nlargest(48).index)
    assert edges(made["subnetwork_gves_signed"]) == {edge for edge in edges(study.network) if edge <= best}
    seeds = {
        gene for _, scores in made["gene_scores_gan_pagerank"].items() for gene in scores.dropna().nlargest(5).index
    }
    assert edges(made["subnetwork_gan_pagerank"]) == {edge for edge in edges(study.network) if edge & seeds}


@estimator
class MostVariable(TwoClassMethod):
    horizon_years: float = HORIZON
    n_genes: int = signature_size(12)
    n_trees: int = TREES

    def rank(self, cohort):
        return by_score(cohort.values.var(axis=0), cohort.genes)


def test_a_new_method_and_a_new_section_each_need_one_line(opened, monkeypatch):
    def write(labels):
        return render_part("<p>{{ count }} labels</p>", "Counted", count=len(labels))

    monkeypatch.setitem(registry.METHODS, "variable", registry.Entry("Most variable", MostVariable))
    monkeypatch.setitem(sections.SECTIONS, "counted", write)
    made = run(opened, ["variable"], more={"variable.n_genes": 7, "variable.n_trees": 10})
    assert len(made["signature_variable"]) == len(made["model_variable"].signature) == 7
    assert set(made["metrics"]["status"]) == {"ok"} and set(made["enrichment"]["method"]) == {"variable"}
    assert ">Most variable</option>" in made["report"] and "<p>90 labels</p>" in made["report"]
