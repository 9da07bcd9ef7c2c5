"""Which sample stands for a patient."""

import pytest
from support import noise_cohort, noted, write_files

from netprog import NetprogError, load_study

TWO = "patient,event,days / A1,1,50 / B2,0,70"


def chosen(folder, samples, clinical, **options):
    """Each patient's sample. The one gene's value is the sample's position."""
    names = samples.split()
    cna = f"gene,{','.join(names)} / TP53,{','.join(map(str, range(len(names))))}"
    study = load_study(write_files(folder, {"cna.csv": cna, "clinical.csv": clinical}), **options)
    return [names[int(at)] for at in study.X["cna"]["TP53"]]


def typed(column, *types):
    return f"patient,sample,{column},event,days / " + " / ".join(
        f'p{at // 2},s{at},"{kind}",1,5' for at, kind in enumerate(types)
    )


@pytest.mark.parametrize(
    ("column", "types", "expected"),
    [
        ("sample_type", ["N", "T", "T", "N"], ["s1", "s2"]),
        ("sample_type", ["Metastasis", "Primary, non-metastatic", "Progression", "Primary"], ["s1", "s3"]),
        ("tissue", ["Liver Non-Tumor Tissue", "Liver Tumor Tissue"], ["s1"]),
        ("tissue", ["normal lung", "lung adenocarcinoma"], ["s1"]),
        ("group", ["Normal", "Tumour"], ["s1"]),
        ("sample_type", ["11", "01", "Solid Tissue Normal", "Recurrent Tumor"], ["s1"]),
    ],
)
def test_types_are_recognised(tmp_path, column, types, expected):
    assert chosen(tmp_path, " ".join(f"s{at}" for at in range(len(types))), typed(column, *types)) == expected


@pytest.mark.parametrize(
    "column",
    [
        "subtype,Normal,LumA",
        "group,control,treated",
        "new_tumor_event_type,Distant Metastasis,New Primary Tumor",
        "sample_type,FFPE,frozen",
    ],
)
def test_other_columns_are_not_taken_for_types(tmp_path, column):
    name, first, second = column.split(",")
    assert chosen(tmp_path, "a b", f"patient,event,days,{name} / a,1,5,{first} / b,0,6,{second}") == ["a", "b"]


@pytest.mark.parametrize(
    ("samples", "clinical", "expected"),
    [
        ("A1_N A1_T B2_normal B2_tumor", TWO, "A1_T B2_tumor"),
        ("1N 1T 2T", "id,event,days / 1N,1,5 / 1T,1,5 / 2T,0,7", "1T 2T"),
        ("N1 T1", "id,event,days / N1,1,5 / T1,0,9", "N1 T1"),
        ("x7 x8", "patient,array,event,days / a,x8,1,5 / b,x7,0,7", "x8 x7"),
        (
            "TCGA-AA-0001-01A",
            "submitter_id.samples,patient_id,event,days / TCGA-AA-0001-01A,0001,1,5",
            "TCGA-AA-0001-01A",
        ),
    ],
)
def test_ids(tmp_path, samples, clinical, expected):
    assert chosen(tmp_path, samples, clinical) == expected.split()


def test_what_cannot_be_recognised_is_asked(tmp_path):
    with pytest.raises(NetprogError, match=r"type 'a', 'b', and it cannot be told.*`intake.sample_types`"):
        chosen(tmp_path, "s0 s1", typed("sample_type", "A", "B"))
    assert chosen(tmp_path, "s0 s1", typed("sample_type", "A", "B"), sample_types="B") == ["s1"]
    with pytest.raises(NetprogError, match="'s0', 's1' of one patient, and nothing says which"):
        chosen(tmp_path, "s0 s1", typed("site", "left", "right"))
    assert chosen(tmp_path, "s0 s1", typed("site", "left", "right"), sample_types="primary") == ["s0"]
    with pytest.raises(NetprogError, match="only samples of type 'recurrence'"):
        chosen(tmp_path, "s0", typed("sample_type", "Relapse"))


def test_metastases_are_kept_where_they_are_most_or_are_asked_for(tmp_path):
    clinical = "patient,event,days / " + " / ".join(f"TCGA-AA-000{n},1,5" for n in range(4))

    def codes(given, **options):
        samples = " ".join(f"TCGA-AA-000{sample}" for sample in given.split())
        return " ".join(name[11:] for name in chosen(tmp_path, samples, clinical, **options))

    assert codes("0-01 0-06 1-06 2-06 3-11") == "0-01 1-06 2-06"
    assert codes("0-01 0-06 1-01 2-06") == "0-01 1-01"
    assert codes("0-01 0-06 1-01 2-06", sample_types="metastasis+primary") == "0-06 1-01 2-06"


@pytest.mark.parametrize(
    "matrix",
    ["gene,a,b,c / type,Tumor,Normal,Tumor / TP53,1,2,3", "sample,tissue,TP53 / a,Tumor,1 / b,Normal,2 / c,Tumor,3"],
)
def test_types_within_the_matrix(tmp_path, matrix):
    files = {"cna.csv": matrix, "clinical.csv": "id,event,days / a,1,5 / b,1,6 / c,0,7"}
    assert load_study(write_files(tmp_path, files)).X["cna"]["TP53"].to_dict() == {"a": 1, "c": 3}


def test_a_negative_time_drops_that_patient_only(tmp_path):
    files = {"cna.csv": "gene,A1,B2 / TP53,1,2", "clinical.csv": TWO.replace("70", "-3")}
    study = load_study(write_files(tmp_path, files))
    assert study.X.index.tolist() == ["A1"] and study.intake.set_index("item")["reason"]["B2"] == "a negative time"


def test_a_layer_that_few_have_is_left_out(tmp_path):
    values, clinical = noise_cohort()
    study = load_study(
        write_files(tmp_path, {"mrna.tsv": values.iloc[:, :5], "cna.tsv": values, "clinical.tsv": clinical})
    )
    assert study.X.columns.unique(0).tolist() == ["cna"] and noted(study, "check") == ["mrna"]
