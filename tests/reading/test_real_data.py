"""Real cohorts and format samples, where NETPROG_TEST_DATA names them."""

import shutil

import numpy as np
import pandas as pd
import pytest
from support import noted, read_clinical

from netprog import CPR, GVES, NetprogError, load_study
from netprog.core.features import layer_of, measured, usable
from netprog.core.outcome import labels_at, make_outcome
from netprog.reading.clinical import interpret_clinical
from netprog.reading.find import find_study
from netprog.reading.intake import Intake
from netprog.reading.matrices import read_matrix
from netprog.reading.mutations import read_variants
from netprog.reading.options import IntakeOptions
from netprog.reading.probes import read_probe_map
from netprog.reading.simulate import grow_modules
from netprog.reading.sources.geo import Series

COUNTS = {
    "paad": (176, 92), "lgg": (506, 125), "brca": (1076, 151), "luad": (499, 182), "kirc": (345, 92),
    "lihc": (333, 115), "stad": (349, 139), "lusc": (494, 212), "brca_gse4335": (115, 38), "brca_gse1992": (124, 35),
}  # fmt: skip


@pytest.mark.parametrize("name", COUNTS)
def test_patients_and_deaths(real_data, name):
    study = load_study(real_data / name, real_data / "reference")
    with_mrna = measured(study.X["mrna"])
    assert (with_mrna.sum(), study.y["event"][with_mrna].sum()) == COUNTS[name]
    assert "feature" not in set(study.intake["kind"])


def test_paad_labels(paad):
    assert np.bincount(labels_at(paad.y[measured(paad.X["mrna"])], 1) + 1).tolist() == [22, 113, 41]


@pytest.mark.parametrize(
    ("name", "patient", "outcome"),
    [
        ("TCGA-CDR-SupplementalTableS1.xlsx", "TCGA-2J-AAB1", [1, 66]),
        ("cbioportal/data_clinical_patient.txt", "TCGA-3C-AAAU", [0, 4050]),
        ("xena/GDC-PANCAN.survival.tsv", "TCGA-OR-A5KZ", [1, 125]),
    ],
)
def test_clinical_formats(real_data, name, patient, outcome):
    clinical = read_clinical({"clinical": real_data / "formats" / name}, IntakeOptions())
    assert clinical.outcomes.loc[patient].round().tolist() == outcome


def test_gdc_agrees_with_the_clinical_data_resource(real_data, paad, tmp_path):
    shutil.copy(next((real_data / "formats/gdc").iterdir()), tmp_path)
    shutil.copy(real_data / "paad/methylation.tsv.gz", tmp_path)
    gdc = load_study(tmp_path)
    both = gdc.X.index.intersection(paad.X.index)
    days = [study.y["time"][study.X.index.get_indexer(both)] for study in (gdc, paad)]
    assert len(both) > 180 and np.mean(days[0] == days[1]) > 0.9
    assert (gdc.X["clinical"]["stage"][both] == paad.X["clinical"]["stage"][both]).mean() > 0.95
    found = find_study(tmp_path)
    with pytest.raises(NetprogError, match=r"follow_up\.tsv"):
        read_clinical({"clinical": found.paths["clinical"]}, IntakeOptions())


def test_omics_formats(real_data):
    formats = real_data / "formats"
    firehose = read_matrix(formats / "firehose/two_row_header.data.txt", Intake())[0]
    assert firehose.columns.is_unique and firehose.loc["hsa-let-7a-1"].tolist()[:2] == [3440, 6081]
    single = read_matrix(formats / "firehose/one_sample.rsem.genes.normalized_results", Intake())[0]
    assert single.loc["?|100133144"].tolist() == pytest.approx([2.9229])
    assert (
        read_matrix(formats / "cbioportal_study/data_cna_discrete.txt", Intake())[0].loc["AGRN", "TCGA-A1-A0SB-01"] == 0
    )
    variants = read_variants(formats / "xena/TCGA-BRCA.mutect2_snv.tsv", Intake())
    assert variants.loc["SPEN", "TCGA-A2-A0EN-01A"] == 1
    assert read_probe_map(formats / "xena/gencode.v36.annotation.gtf.gene.probemap")["ENSG00000227232.5"] == "WASH7P"
    assert load_study(formats / "cbioportal_study").X.columns.unique(0).tolist() == [
        "mrna",
        "cna",
        "methylation",
        "mutation",
    ]


def test_real_probes_against_a_plain_mean(real_data):
    probes, links = (
        real_data / "formats/xena" / n
        for n in ("paad_methylation_probes.tsv.gz", "illuminaMethyl27_hg38_GDC.probeMap.gz")
    )
    genes = pd.read_csv(links, sep="\t", index_col=0)["gene"].str.split(",").explode()
    expected = pd.read_csv(probes, sep="\t", index_col=0).join(genes[genes != "."], how="inner").groupby("gene").mean()
    found = read_matrix(probes, Intake(), probe_map=read_probe_map(links))[0]
    np.testing.assert_allclose(found, expected.dropna(how="all"), atol=1e-6)


def test_cpr_picks_the_authors_genes(real_data, paad):
    if not (listed := real_data.parent / "bench/cpr_paad_genes.txt").exists():
        pytest.skip("the authors' gene list is not beside the data")
    chosen = CPR(paad.network, horizon_years=1, max_groups=1, n_trees=1).fit(paad.X, paad.y).signature_["gene"]
    assert chosen.isin(listed.read_text().split()).sum() >= 65


def test_signed_gves_finds_modules_planted_on_the_real_network(paad):
    rng, mrna = np.random.default_rng(0), layer_of(paad.X, "mrna").dropna()
    network = paad.network.among(mrna.columns[usable(mrna, "mrna")])
    values, poor = mrna[network.genes].sample(60, random_state=0).to_numpy(copy=True), np.arange(60) < 30
    modules = grow_modules(network, 6, 20, rng)
    for number, members in enumerate(modules):
        values[np.ix_(poor, members)] += (-1) ** number * values[:, members].std(axis=0)
    X = pd.concat({"mrna": pd.DataFrame(values, columns=network.genes)}, axis=1)
    model = GVES(paad.network, 1, "signed", n_trees=1).fit(X, make_outcome(poor, np.where(poor, 100, 1000)))
    assert model.signature_["gene"].isin(network.genes[np.concatenate(modules)]).sum() >= 0.3 * 120


def test_outside_cohorts_keep_their_patients_and_genes(real_data):
    for cohort in pd.read_csv(real_data / "outside/cohorts.tsv", sep="\t").itertuples():
        study = load_study(real_data / "outside" / cohort.cohort)
        assert (*study.X["mrna"].shape, study.y["event"].sum()) == (cohort.patients, cohort.genes, cohort.events)


def test_real_counts_logged_or_cut_down(real_data, paad, tmp_path):
    counts = pd.read_csv(real_data / "paad/mrna.tsv.gz", sep="\t", index_col=0)
    shutil.copy(real_data / "paad/clinical.tsv", tmp_path)
    np.log2(counts + 1).to_csv(tmp_path / "mrna.tsv", sep="\t", float_format="%.5f")
    logged = load_study(tmp_path, real_data / "reference").X["mrna"]
    # Where rows share a gene, their logs are averaged and not their counts.
    assert ((logged - paad.X["mrna"].dropna()).abs().max() < 1e-3).mean() > 0.999

    genes = ["MKI67", "TOP2A", "CCNB1", "BIRC5", "AURKA", "CDC20", "UBE2C", "RRM2", "CEP55", "NDC80", "PTTG1"]
    counts.loc[genes].to_csv(tmp_path / "mrna.tsv", sep="\t")
    assert load_study(tmp_path).X["mrna"].mean(axis=1).corr(paad.X["mrna"][genes].mean(axis=1)) > 0.8


def test_real_geo_files(real_data, tmp_path):
    geo = real_data / "formats/geo"
    shutil.copy(geo / "GSE14520-GPL571_series_matrix.txt.gz", tmp_path)
    shutil.copy(geo / "GPL96.txt.gz", tmp_path / "GPL571.txt.gz")  # the same probes
    liver = load_study(tmp_path, real_data / "reference", need_outcomes=False)
    assert liver.X["mrna"]["RFC2"]["02-407A"] > 4 and "GSM362951" in noted(liver, "dropped")
    assert read_probe_map(geo / "GPL97.annot.gz")["200000_s_at"] == "PRPF8|10594"
    sheet = Series.read(geo / "GSE78220_series_matrix.txt.gz").sheet()
    melanoma = interpret_clinical({"clinical": sheet}, IntakeOptions(), True, Intake())
    assert melanoma.outcomes.loc["Pt1"].tolist() == [1, 607] and melanoma.covariates.loc["Pt2"].tolist() == [55, 1]


def test_a_real_gdc_cart(real_data, tmp_path):
    for name in ("gdc_download_star_counts.tar.gz", "gdc_sample_sheet.2026-03-09.tsv"):
        shutil.copy(real_data / "formats/gdc" / name, tmp_path)
    shutil.copy(real_data / "formats/TCGA-CDR-SupplementalTableS1.xlsx", tmp_path / "clinical.xlsx")
    study = load_study(tmp_path, real_data / "reference")
    assert len(study.X) == 3 and study.mrna_scale == "counts" and (study.X["mrna"]["ACTB"] > 10).all()
