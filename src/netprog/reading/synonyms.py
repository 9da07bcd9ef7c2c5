"""What the sources call things. Supporting another source should mean adding words here.

Column names are compared as `slug` writes them. Lists are in order of preference.
"""

from collections.abc import Iterable, Sequence

from netprog.core.ids import slug


def positions(header: Sequence[str], names: Iterable[str]) -> list[int]:
    """Where the header holds any of these names, best name first."""
    slugs = [slug(cell) for cell in header]
    return [slugs.index(name) for name in names if name in slugs]


def _words(text: str) -> list[str]:
    return text.split()


MISSING = {
    *_words("na n/a #n/a nan null none - -- '-- . ? unknown missing <na>"),
    *("", "not reported", "not available", "not applicable", "[not available]", "[not applicable]"),
    *("[unknown]", "[not evaluated]", "[discrepancy]", "[completed]", "[pending]"),
}
SUMMARY_ROWS = _words("total totals sum grand_total mean average n_unmapped n_multimapping n_nofeature n_ambiguous")
SUMMARY_ROWS += _words("no_feature ambiguous too_low_aqual not_aligned alignment_not_unique")

PATIENT = _words("""bcr_patient_barcode case_submitter_id cases_submitter_id patient_id patient patientid
    patient_identifier patient_barcode submitter_id subject_id subject participant_id case_id case""")
SAMPLE = _words("""tumor_sample_barcode sample_id sample sampleid sample_identifier sample_barcode bcr_sample_barcode
    sample_name geo_accession barcode id""")
SAMPLE_TYPE = _words("sample_type tissue_type")
NOT_PRIMARY = r"normal|metasta|recurr|relapse|healthy|control|adjacent|non.?tumou?r"

SYMBOL = _words("hugo_symbol gene_symbol genesymbol symbol hgnc_symbol gene_name gene genes")
GENE_ID = _words("entrez_gene_id entrezid entrez_id entrez locus_id ensembl_id ensembl_gene_id gene_id geneid")
FEATURE = _words("composite_element_ref hybridization_ref entity_stable_id ref id_ref probe probe_id mirna_id name")
ANNOTATION = _words("""cytoband description chromosome chromosomeid chr chrom start end strand length gene_type
    coordinateid genomic_coordinate transcript_id""")
# What a second header row may say that each column holds.
MEASURE = _words("""normalized_count raw_count raw_counts read_count scaled_estimate rpkm beta_value
    reads_per_million_mirna_mapped log2_lowess_normalized_cy5_cy3_collapsed_by_gene_symbol""")

EFFECT = _words("variant_classification effect consequence mutation_type one_consequence")
PROTEIN_CHANGING = (
    r"missense|nonsense_mut|^nonsense$|nonstop|frame_?shift|in_?frame|splice_(?:site|acceptor|donor_variant)|^splice$"
    r"|start_(?:site|lost|codon)|stop_(?:gained|lost|codon)|stop(?:gain|loss)|de_novo_start|protein_altering"
    r"|non_?synonymous"
)
SILENT = r"silent|synonymous|utr|flank|intron|igr|intergenic|rna|stream|non_coding|splice_region|retained"

EDGE_ENDS = [
    *[(f"{end}{a}", f"{end}{b}") for end in ("gene", "protein", "node", "symbol", "interactor")
      for a, b in (("1", "2"), ("_1", "_2"), ("a", "b"), ("_a", "_b"))],
    ("official_symbol_interactor_a", "official_symbol_interactor_b"),
    ("preferredname_a", "preferredname_b"), ("source", "target"), ("from", "to"), ("a", "b"),
]  # fmt: skip
EDGE_SCORE = _words("combined_score score weight confidence")

DAYS_IN = {
    word: days
    for words, days in (("days day d", 1), ("weeks week wks", 7), ("months month mo mos", 365.25 / 12),
                        ("years year yrs yr y", 365.25))
    for word in words.split()
}  # fmt: skip
ENDPOINTS = {
    "OS": _words("os overall_survival survival surv vital death dead deceased died"),
    "DSS": _words("dss disease_specific_survival"),
    "PFI": _words("pfi pfs progression_free progression_free_survival progression_free_interval progression"),
    "DFI": _words("dfi dfs rfs disease_free disease_free_survival relapse_free_survival relapse recurrence"),
}
# Columns that do not say which endpoint they hold, once units and the words below are removed.
ANY_ENDPOINT = ["", *_words("follow_up followup fu futime fustat duration censor censored censoring censorship")]
TIME_WORDS = _words("time times futime duration")
STATUS_WORDS = _words("status event events indicator fustat censor censored censoring censorship")
DAYS_TO_DEATH = _words("days_to_death death_days_to")
DAYS_TO_CONTACT = _words("days_to_last_follow_up days_to_last_followup last_contact_days_to days_to_follow_up")
LABEL = _words("label prognosis outcome class group")
LABEL_IS_POOR = {"poor": True, "bad": True, "good": False}
IS_EVENT = dict.fromkeys(_words("dead deceased died death event progressed progression recurred relapsed"), True)
IS_EVENT |= dict.fromkeys(_words("alive living censored censor no_event diseasefree disease_free"), False)
# These say nothing by themselves: the column's name must say what is being affirmed.
IS_YES = dict.fromkeys(_words("1 yes y true t"), True) | dict.fromkeys(_words("0 no n false f"), False)

COVARIATES = {
    "age": _words("""age age_years age_in_years age_at_initial_pathologic_diagnosis age_at_index diagnosis_age
        age_at_diagnosis age_at_diagnosis_years"""),
    "sex": _words("sex gender"),
    "stage": _words("""stage ajcc_pathologic_tumor_stage ajcc_pathologic_stage pathologic_stage tumor_stage
        tumour_stage ajcc_stage figo_stage clinical_stage ajcc_clinical_stage"""),
    "grade": _words("grade histological_grade histologic_grade neoplasm_histologic_grade tumor_grade tumour_grade"),
}
# Patterns for a whole slugged value, and the number that each stands for.
LEVELS = {
    "sex": {"male|m|man": 1, "female|f|woman": 0},
    "stage": {rf"(stage_?)?({roman}|{n})(_?[a-d]\d?|_0)?": n for n, roman in enumerate(["0", "i", "ii", "iii", "iv"])},
    "grade": {
        rf"(g|grade_?)?({roman}|{n})(_0)?|({words})(_grade|_differentiated)?": n
        for n, roman, words in ((1, "i", "low|well"), (2, "ii", "intermediate|moderate|moderately"),
                                (3, "iii", "high|poor|poorly"), (4, "iv", "undifferentiated"))
    },
}  # fmt: skip

LAYER_FILES = {"mrna": "mrna", "cna": "cna", "methylation": "methylation", "mutation": "mutations"}
# cBioPortal's genetic_alteration_type for each role, and its datatypes from best to worst.
CBIOPORTAL = {
    "mrna": ("MRNA_EXPRESSION", ["CONTINUOUS", "Z-SCORE"]),
    "cna": ("COPY_NUMBER_ALTERATION", ["LOG2-VALUE", "CONTINUOUS", "DISCRETE", "DISCRETE_LONG"]),
    "methylation": ("METHYLATION", ["CONTINUOUS"]),
    "mutation": ("MUTATION_EXTENDED", ["MAF"]),
    "clinical": ("CLINICAL", ["PATIENT_ATTRIBUTES"]),
    "samples": ("CLINICAL", ["SAMPLE_ATTRIBUTES"]),
}
