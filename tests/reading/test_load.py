import io
import tarfile

import numpy as np
import pytest
from support import noted, write_files

from netprog import NetprogError, load_study
from netprog.reading import files
from netprog.reading.scales import detect_scale

HGNC = """symbol,locus_type,prev_symbol,entrez_id,ensembl_gene_id
TP53,gene with protein product,,7157,ENSG00000141510
SEPTIN2,gene with protein product,SEPT2|TWICE,4735,ENSG00000168385
MARCHF1,gene with protein product,MARCH1|TWICE,55016,ENSG00000145416
FAR,gene with protein product,,45352,"""
CLINICAL = "patient,event,days\nTCGA-AA-0001,1,5\nTCGA-AA-0002,0,7\nTCGA-AA-0003,0,9"
TWO = "gene,TCGA-AA-0001,TCGA-AA-0002\n"


@pytest.fixture
def load(tmp_path):
    def write_and_load(options=None, **tables):
        for name, text in ({"hgnc": HGNC, "network": "TP53,SEPT2", "clinical": CLINICAL} | tables).items():
            (tmp_path / f"{name}.csv").write_text(text + "\n")
        return load_study(tmp_path, tmp_path, **options or {})

    return write_and_load


def reasons(study):
    return dict(zip(study.intake["item"], study.intake["reason"]))


@pytest.mark.parametrize(
    "names",
    [("tp53", "SEPT2"), ("7157", "4735"), ("ENSG00000141510.17", "ENSG00000168385.3"), ("?|7157", "2-Sep|4735")],
)
def test_gene_names_become_current_symbols(load, names):
    study = load(cna=TWO + "{},1,2\n{},3,4".format(*names))
    assert study.X["cna"].iloc[0].to_dict() == {"SEPTIN2": 3, "TP53": 1}
    assert study.network.genes.tolist() == ["SEPTIN2", "TP53"]


@pytest.mark.parametrize("date", ["1-Mar", "Mar-01", "2024-03-01", "01.03.2024", "3/1/2024", "45352"])
def test_a_date_is_never_taken_for_a_gene(load, date):
    study = load(cna=TWO + f"TP53,1,2\nSEPT2,1,2\n{date},3,4")
    assert study.X["cna"].columns.tolist() == ["SEPTIN2", "TP53"]
    assert "date" in reasons(study)[date]


def test_duplicates_follow_the_rule(load):
    study = load(cna=TWO + "SEPT2,9,9\nSEPTIN2,1,1\nTP53,2,2\nTP53,4,4\nTWICE,7,7")
    assert study.X["cna"].iloc[0].to_dict() == {"SEPTIN2": 1, "TP53": 3, "TWICE": 7}


def test_one_primary_tumour_a_patient(load):
    study = load(
        cna="gene,TCGA-AA-0001-11A,tcga.aa.0001.01b,TCGA-AA-0001-01A-11R,TCGA-AA-0002-06,TCGA-AA-0009\nTP53,1,2,3,4,5"
    )
    assert study.X["cna"]["TP53"].to_dict() == {"TCGA-AA-0001": 3}
    assert reasons(study)["tcga.aa.0001.01b"] == "repeat sample of a patient"
    assert reasons(study)["TCGA-AA-0009"] == "not in the clinical table"


def test_samples_are_mapped_to_patients(load):
    clinical = "sample,patient,sample_type,event,days\n1-n,Ann,Normal,1,5\n1-t,Ann,Primary,1,5\n1-u,Ann,Primary,1,5"
    study = load(clinical=clinical, cna="gene,X1.n,X1.t,X1.u\nTP53,1,2,3")
    assert study.X["cna"]["TP53"].to_dict() == {"Ann": 2}


@pytest.mark.parametrize(
    "mutations",
    [
        "Hugo_Symbol,Variant_Classification,Tumor_Sample_Barcode\n"
        "TP53,Missense_Mutation,TCGA-AA-0001-01\nTP53,Silent,TCGA-AA-0002-01",
        "Sample_ID,gene,effect\nTCGA-AA-0001-01A,TP53,stop_gained\nTCGA-AA-0002-01A,TP53,synonymous_variant",
        TWO + "TP53,2,0",
    ],
)
def test_unsequenced_is_unknown_not_wild_type(load, mutations):
    study = load(mutations=mutations, cna="gene,TCGA-AA-0003\nTP53,1")
    np.testing.assert_array_equal(study.X["mutation"]["TP53"], [1, 0, np.nan])


def test_a_tumour_with_only_silent_variants_is_wild_type(load):
    study = load(mutations="gene,effect,sample\nTP53,Silent,TCGA-AA-0001")
    assert study.X["mutation"].to_numpy().tolist() == [[0]]


def test_probes_are_averaged_by_gene(load):
    probes = TWO + "cg0000001,0.2,NA\ncg0000002,0.4,0.8\ncg0000003,0.9,0.9"
    with pytest.raises(NetprogError, match="holds probes, not genes"):
        load(methylation=probes)
    study = load(methylation=probes, probemap='#id,gene\ncg0000001,TP53\ncg0000002,"TP53,SEPT2"\ncg0000003,.')
    np.testing.assert_allclose(study.X["methylation"], [[0.4, 0.3], [0.8, 0.8]], rtol=1e-6)


def test_two_header_rows(load):
    header = "Hybridization REF" + ",TCGA-AA-0001-01A" * 2 + ",TCGA-AA-0002-01A" * 2
    study = load(
        mrna=header + "\ngene_id" + ",raw_count,transcript_id" * 2 + "\nTP53|7157,3,uc1,1,uc1\nSEPT2|4735,1,uc2,1,uc2"
    )
    np.testing.assert_allclose(study.X["mrna"], [[1, 2], [1, 1]], rtol=1e-6)


def test_scales_are_told_apart_and_can_be_overridden(load):
    rng = np.random.default_rng(0)
    logs = rng.normal(rng.uniform(3, 9, (50, 1)), 0.5, (50, 40))
    centred = logs - logs.mean(axis=1, keepdims=True)
    kinds = [(2**logs).round(), 2**logs, logs, centred, centred * 2]
    assert [detect_scale(kind.T) for kind in kinds] == ["counts", "linear", "log", "log", "zscore"]
    study = load({"mrna_scale": "linear"}, mrna=TWO + "TP53,1,3")
    assert study.X["mrna"]["TP53"].tolist() == [1, 2]


def test_a_misspelt_option_is_refused(load):
    with pytest.raises(NetprogError, match="did you mean `endpoint`"):
        load({"endpont": "OS"}, cna=TWO + "TP53,1,3")


def tarball(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in members.items():
            (item := tarfile.TarInfo(name)).size = len(text)
            archive.addfile(item, io.BytesIO(text.encode()))
    return path


def meta(kind, datatype, name):
    return f"genetic_alteration_type: {kind}\ndatatype: {datatype}\ndata_filename: {name}\n"


def test_a_cbioportal_tarball(tmp_path):
    members = {
        "meta_p.txt": meta("CLINICAL", "PATIENT_ATTRIBUTES", "p.txt"),
        "meta_s.txt": meta("CLINICAL", "SAMPLE_ATTRIBUTES", "s.txt"),
        "meta_z.txt": meta("MRNA_EXPRESSION", "Z-SCORE", "a.txt"),
        "meta_e.txt": meta("MRNA_EXPRESSION", "CONTINUOUS", "e.txt"),
        "meta_m.txt": meta("MUTATION_EXTENDED", "MAF", "m.txt"),
        "p.txt": "#Patient\tOverall Survival Status\tMonths\n"
        "PATIENT_ID\tOS_STATUS\tOS_MONTHS\nA\t1:DECEASED\t2\nB\t0:LIVING\t3\n",
        "s.txt": "PATIENT_ID\tSAMPLE_ID\tGRADE\nA\ts2\t3\nB\ts1\t1\n",
        "a.txt": "Hugo_Symbol\ts1\ts2\nTP53\t-1\t1\n",
        "e.txt": "Hugo_Symbol\tEntrez_Gene_Id\ts1\ts2\nTP53\t7157\t1.5\t2.5\n",
        "m.txt": "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\nTP53\ts1\tSplice_Site\n",
        "case_lists/cases_sequenced.txt": "case_list_ids: s1\ts2\n",
    }  # fmt: skip
    study = load_study(tarball(tmp_path / "trial.tar.gz", {f"trial/{name}": text for name, text in members.items()}))
    assert study.name == "trial"
    assert study.X.to_numpy().tolist() == [[2.5, 0, 3], [1.5, 1, 1]]


def test_an_archive_stays_in_its_folder_and_within_its_limit(tmp_path, monkeypatch):
    with pytest.raises(NetprogError, match="outside its folder"):
        load_study(tarball(tmp_path / "a.tar.gz", {str(tmp_path / "escaped"): "x"}))
    assert not (tmp_path / "escaped").exists()
    monkeypatch.setattr(files, "MAX_ARCHIVE_BYTES", 10)
    with pytest.raises(NetprogError, match="the limit is 10"):
        load_study(tarball(tmp_path / "b.tar.gz", {"mrna.tsv": "x" * 11}))


def test_rs_dots_in_symbols(load):
    study = load(hgnc=HGNC + "\nHLA-DRA,gene with protein product,,3122,", cna=TWO + "HLA.DRA,1,2\nX7157,3,4")
    assert study.X["cna"].columns.tolist() == ["HLA-DRA", "TP53"]


def test_the_profile_that_most_have_is_read_and_the_others_are_listed(tmp_path):
    files = {
        "clinical.csv": "id,event,days / a,1,5 / b,0,6 / c,1,7 / d,0,8",
        "meta_rpkm.txt": meta("MRNA_EXPRESSION", "CONTINUOUS", "data_seq_rpkm.txt"),
        "meta_array.txt": meta("MRNA_EXPRESSION", "CONTINUOUS", "data_array.txt"),
        "meta_450.txt": meta("GENERIC_ASSAY", "LIMIT-VALUE", "data_450.txt") + "generic_assay_type: METHYLATION",
        "data_seq_rpkm.txt": "Hugo_Symbol,a / TP53,9.5",
        "data_array.txt": "Hugo_Symbol,a,b,c,d / TP53,1.5,2.5,3.5,1.5",
        "data_450.txt": "ENTITY_STABLE_ID,NAME,a,b / cg0000001,TP53;MET,0.25,0.5 / cg0000002,TP53,0.75,0.5",
        "proteins.txt": "x",
    }
    study = load_study(write_files(tmp_path, files))
    assert study.X.iloc[0].to_dict() == {
        ("mrna", "TP53"): 1.5,
        ("methylation", "MET"): 0.25,
        ("methylation", "TP53"): 0.5,
    }
    assert sorted(noted(study, "passed over")) == ["data_seq_rpkm.txt", "proteins.txt"]
    assert load_study(tmp_path, profiles="rpkm").X["mrna"]["TP53"]["a"] == 9.5


def star_counts(*counts):
    header = "# gene-model: GENCODE v36 / gene_id\tgene_name\tgene_type\tunstranded\tstranded_first\ttpm_unstranded"
    rows = [f"ENSG0000000000{at}.1\tGEN{at}\tprotein_coding\t{count}\t9\t1.5" for at, count in enumerate(counts)]
    return " / ".join([header, "N_unmapped\t\t\t500\t500\t", *rows])


def test_a_gdc_cart(tmp_path):
    sheet = [
        ["File Name", "Case ID", "Sample ID", "Tissue Type", "Tumor Descriptor"],
        ["0", "C3-1", "C3-1-a", "Tumor", "Metastatic"],
        ["1", "C3-1, C3-1", "C3-1-b, C3-1-c", "Tumor, Tumor", "Primary, Primary"],
        ["2", "C3-2", "C3-2-a", "Normal", "Not Applicable"],
        ["3", "C3-2", "C3-2-b", "Tumor", "Primary"],
        ["4", "C3-2", "C3-2-b", "Tumor", "Primary"],
    ]
    ending = ".rna_seq.augmented_star_gene_counts.tsv"
    files = {f"id{at}/{at}{ending}": star_counts(2**at - 1, 63) for at in range(5)}
    files["clinical.csv"] = "case_submitter_id,event,days / C3-1,1,5 / C3-2,0,9"
    with pytest.raises(NetprogError, match="with its gdc_sample_sheet"):
        load_study(write_files(tmp_path, files))
    rows = ["\t".join([name + ending * name.isdigit(), *rest]) for name, *rest in sheet]
    study = load_study(write_files(tmp_path, {"gdc_sample_sheet.2026-01-01.tsv": " / ".join(rows)}))
    assert study.X["mrna"].to_dict("index") == {"C3-1": {"GEN0": 1, "GEN1": 6}, "C3-2": {"GEN0": 3, "GEN1": 6}}
