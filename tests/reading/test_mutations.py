"""Not measured is not zero."""

import numpy as np
import pytest
from support import noted, write_files

from netprog import load_study

MAF = "Hugo_Symbol,Variant_Classification,Tumor_Sample_Barcode"
ONE = f"{MAF} / TP53,Missense_Mutation,a"
NAN = np.nan


def mutated(folder, mutations, **more):
    clinical = "patient,event,days / a,1,5 / b,0,6 / c,1,7"
    files = {"mutations.csv": mutations, "clinical.csv": clinical, "cna.csv": "gene,a,b,c / X1,1,2,4"}
    return load_study(write_files(folder, files | more))


@pytest.mark.parametrize(
    ("mutations", "more", "expected"),
    [
        (f"#Sequenced_Samples: a b / {ONE}", {}, {"TP53": [1, 0, NAN]}),
        (ONE, {"sequenced.txt": "sample / A / c"}, {"TP53": [1, NAN, 0]}),
        (
            "gene,sample,value / TP53,a,1 / TP53,b,0 / TP53,c,NA / MET,a,0 / MET,c,2",
            {},
            {"MET": [0, NAN, 1], "TP53": [1, 0, NAN]},
        ),
        ("gene,sample,mutation_status / TP53,a,MUT / TP53,b,WT / TP53,c,WT", {}, {"TP53": [1, 0, 0]}),
        (
            f"{MAF},FILTER / TP53,Splice_Site,a,PASS / TP53,Splice_Site,b,oxog / TP53,Splice_Site,c,wga",
            {},
            {"TP53": [1, 0, 1]},
        ),
        (
            f"{MAF},Mutation_Status / TP53,Splice_Site,a,None / TP53,Splice_Site,b,LOH / TP53,Splice_Site,c,",
            {},
            {"TP53": [0, 0, 1]},
        ),
        (f"{MAF} / TERT,5'Flank,a / TP53,5'Flank,b", {}, {"TERT": [1, 0, NAN], "TP53": [0, 0, NAN]}),
    ],
)
def test_variants(tmp_path, mutations, more, expected):
    np.testing.assert_equal(mutated(tmp_path, mutations, **more).X["mutation"].to_dict("list"), expected)


@pytest.mark.parametrize("described", [True, False])
def test_genes_off_a_panel_are_unknown(tmp_path, described):
    files = {
        "meta_panels.txt": "genetic_alteration_type: GENE_PANEL_MATRIX / "
        "datatype: GENE_PANEL_MATRIX / data_filename: p.txt",
        "p.txt": "SAMPLE_ID\tmutations / a\tfew / b\tmany / c\tmany",
    }
    if described:
        files["data_gene_panel_few.txt"] = "stable_id: few / gene_list: TP53"
        files["data_gene_panel_many.txt"] = "stable_id: many / gene_list: TP53\tMET"
    study = mutated(tmp_path, f"{ONE} / MET,Splice_Site,b", **files)
    expected = {"MET": [NAN, 1, 0], "TP53": [1, 0, 0] if described else [1, NAN, NAN]}
    np.testing.assert_equal(study.X["mutation"].to_dict("list"), expected)
    assert study.preparation.targeted and bool(noted(study, "check")) != described
