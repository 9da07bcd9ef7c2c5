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
    *_words("na n/a #n/a nan null none - -- --- '-- . ? unknown missing <na>"),
    *("", "not reported", "not available", "not applicable", "[not available]", "[not applicable]"),
    *("[unknown]", "[not evaluated]", "[discrepancy]", "[completed]", "[pending]"),
}
SUMMARY_ROWS = _words("""total totals sum grand_total mean average total_counts total_reads lib_size library_size
    colsums n_unmapped n_multimapping n_nofeature n_ambiguous no_feature ambiguous too_low_aqual not_aligned
    alignment_not_unique""")

# Patients and samples.
PATIENT = _words("""bcr_patient_barcode case_submitter_id cases_submitter_id patient_id patient patientid
    patient_identifier patient_barcode submitter_id subject_id subject participant_id icgc_donor_id donor_id individual
    case_id case""")
SAMPLE = _words("""tumor_sample_barcode sample_id sample sampleid sample_identifier sample_barcode bcr_sample_barcode
    geo_accession sample_name icgc_sample_id barcode id""")
SAMPLE_TITLE = _words("title")
# Columns that state a sample's type, and words of those that may do so among other things.
SAMPLE_TYPE = _words("sample_type sampletype tumor_descriptor tissue_type specimen_type sample_class tumor_normal")
ABOUT_TISSUE = r"tissue|sample|specimen|source|title"
ABOUT_GROUP = r"^(type|group|class|condition|dataset|histology|diagnosis|disease|disease_stat(e|us)|status)$"
# The first pattern that is found in a value gives its type. What is denied, as in "non-metastatic", is removed first.
DENIED = r"(^|_)(non?|not|without)_?(metasta|recurr|relaps)[a-z]*"
SAMPLE_TYPES = {
    "normal": r"normal(?!_like)|healthy|adjacent|non_?(tumou?r|cancer|malig|neoplas)|para_?(tumou?r|cancer)|peritumou?r"
    r"|germline|benign|^(n|nt|nat|control|ctrl|1[0-4])$",
    "metastasis": r"metasta|^(m|tm|mets?|0[67])$",
    "recurrence": r"recurr|relaps|progress|new_primary|^(r|tr|0[245]|40)$",
    "primary": r"primary|tumou?r|cancer|malignan|neoplas|[a-z]{3}oma|leukemia|^(t|tp|p|0[139])$",
}
PLAINLY_NORMAL = r"adjacent|non_?tumou?r|normal_(tissue|mucosa)"
NO_TYPE = r"ffpe|frozen|fresh|biops|resect|surg|solid_tissue|marrow|blood|^(rna|dna|sra|tissue)$"

# Matrices.
SYMBOL = _words("hugo_symbol gene_symbol genesymbol symbol hgnc_symbol gene_name gene genes")
GENE_ID = _words("entrez_gene_id entrezid entrez_id entrez locus_id ensembl_id ensembl_gene_id gene_id geneid")
FEATURE = _words("composite_element_ref hybridization_ref entity_stable_id ref id_ref probe probe_id mirna_id name")
ANNOTATION = _words("""cytoband description chromosome chromosomeid chr chrom start end strand length gene_type
    coordinateid genomic_coordinate transcript_id unnamed_0""")
# What a second header row, or the header of one sample's file, may say that each column holds.
MEASURE = _words("""normalized_count raw_count raw_counts read_count unstranded expected_count scaled_estimate tpm fpkm
    rpkm beta_value reads_per_million_mirna_mapped log2_lowess_normalized_cy5_cy3_collapsed_by_gene_symbol""")
PROBE = r"cg\d{6,}|.+_at|ILMN_\d+|A_\d+_P\d+"
PROBE_SYMBOL = [*SYMBOL, *_words("gene_symbols ucsc_refgene_name ilmn_gene name")]
PROBE_ENTREZ = _words("entrez_gene_id entrez_id entrezid gene_id gene locuslink_id")

# Variants.
EFFECT = _words("variant_classification effect consequence mutation_type one_consequence")
PROTEIN_CHANGING = (
    r"missense|nonsense_mut|^nonsense$|nonstop|frame_?shift|in_?frame|splice_(?:site|acceptor|donor_variant)|^splice$"
    r"|start_(?:site|lost|codon)|stop_(?:gained|lost|codon)|stop(?:gain|loss)|de_novo_start|protein_altering"
    r"|non_?synonymous"
)
SILENT = r"silent|synonymous|utr|flank|intron|igr|intergenic|rna|stream|non_coding|splice_region|retained|wild|^wt$"
PROMOTER = r"5_?flank|upstream|promoter"  # counts in TERT alone, as in cBioPortal
NOT_A_VARIANT = _words("loh wildtype wild_type none")  # in Mutation_Status
# MC3 marks whole-genome amplified samples in FILTER, and keeps their variants.
PASSED = _words("pass wga native_wga_mix")
CARRIED = _words("value mutated is_mutated mutation status count n_mutations")
IS_CARRIER = dict.fromkeys(_words("mut mutant mutated yes y true"), 1) | dict.fromkeys(
    _words("wt wildtype wild_type no n false"), 0
)
PANEL = _words("mutations gene_panel seq_assay_id")
WHOLE_EXOME = _words("wxs wes wgs wxs_wgs")

# Networks.
EDGE_ENDS = [
    *[(f"{end}{a}", f"{end}{b}") for end in ("gene", "protein", "node", "symbol", "interactor", "participant", "v")
      for a, b in (("1", "2"), ("_1", "_2"), ("a", "b"), ("_a", "_b"))],
    ("official_symbol_interactor_a", "official_symbol_interactor_b"), ("preferredname_a", "preferredname_b"),
    ("source_genesymbol", "target_genesymbol"), ("from", "to"), ("a", "b"), ("bait", "prey"),
    *[(first, second) for first in ("source", "src", "tf", "regulator") for second in ("target", "dest", "dst")],
]  # fmt: skip
EDGE_SCORE = _words("combined_score score weight confidence")

# Outcomes. A column's name is read as a subject, with words that say whether it is a time or a status.
DAYS_IN = {
    word: days
    for words, days in (("days day d", 1), ("weeks week wks", 7), ("months month mo mos mths", 365.25 / 12),
                        ("years year yrs yr y", 365.25))
    for word in words.split()
}  # fmt: skip
_RELAPSE = _words("rfs relapse_free recurrence_free relapse recurrence")
_DISEASE_FREE = _words("dfs disease_free")
ENDPOINTS = {
    "OS": _words("os overall survival surv vital death dead deceased died alive living"),
    "DSS": _words("dss disease_specific css cancer_specific"),
    "PFI": _words("pfi pfs progression_free progression"),
    "DFI": ["dfi", *_DISEASE_FREE, *_RELAPSE],
    "RFS": _RELAPSE,
    "DFS": _DISEASE_FREE,
    "DMFS": _words("dmfs distant_metastasis_free metastasis_free mfs"),
}
OTHER_ENDPOINTS = _words("efs free ttp ttr")  # never read, but no features either
FOLLOW_UP = _words("follow_up followup fu")
TIME_WORDS = _words("time times duration delay t")
STATUS_WORDS = _words("status stat event events indicator ind cens censor censored censoring censorship outcome e")
FILLER = _words("in to of at from until before after since or last interval donor patient code flag is")
STARTS = _words("diagnosis surgery")  # "survival from surgery" is an outcome, and "days to surgery" is none
IN_DAYS = r"_(OS|RFS|TIME_TO_EVENT)|X_(OS|RFS|TIME_TO_EVENT)"  # Xena's older tables, also as R saves them
# Where the dead and the living have their times in different columns, in days: GDC and ICGC.
DAYS_TO_DEATH = _words("days_to_death death_days_to donor_survival_time")
DAYS_TO_CONTACT = _words("""days_to_last_follow_up days_to_last_followup last_contact_days_to days_to_follow_up
    donor_interval_of_last_followup""")
LABEL = _words("label prognosis outcome class group")
LABEL_IS_POOR = {"poor": True, "bad": True, "good": False}
# What a status says by itself. The first pattern that starts a value gives its meaning.
STATUSES = {
    "alive": r"alive|living|survived|(ned|awd)$",
    "died of another cause": r"(dead|died|death|deceased).*(other|unrelated|tumou?r_free)|doc$",
    "dead": r"dead|deceased|died|death|expired|dod$",
    "no event": r"censor|lost|(no|non|not)_?(event|relaps|recur|progress|metasta)|[a-z]+_?free$",
    "relapse": r"relaps|recur|progress|metasta",
    "event": r"event$",
}
# These say nothing by themselves: the column's name must say what is being affirmed.
IS_YES = dict.fromkeys(_words("1 yes y true t"), True) | dict.fromkeys(_words("0 no n false f"), False)
SCORES = _words("risk risk_score riskscore risk_group")  # made from outcomes, so no features

# Covariates: patterns for a whole column name, best first.
COVARIATES = {
    "age": [
        r"age(_in)?(_(years?|yrs?|y))?",
        *_words("age_at_initial_pathologic_diagnosis age_at_index"),
        r"((patient|donor|diagnosis)_)?age(_at)?(_(initial_)?(diagnosis|diag|dx|surgery|operation))?(_in)?(_(years?|yrs?|y|months|days))?",
        r"age_(group|band|range|category)",
    ],
    "sex": [r"((patient|donor)_)?(sex|gender)(_at_birth)?"],
    "stage": [
        r"stage",
        r"(ajcc_)?(path|pathologic(al)?|p)_?(tumou?r_)?stage",
        r"((ajcc|uicc|figo|tnm|tumou?r|cancer|disease|overall|donor)_){0,2}stag(e|ing)(_(at_diagnosis|group|code|ajcc|uicc|tnm))?",
        r"neoplasm_(disease_stage_)?american_joint_committee_on_cancer_(code|clinical_group_stage)",
        r"(ajcc_)?(clin|clinical|c)_?(tumou?r_)?stage",
    ],
    "grade": [
        r"((neoplasm|tumou?r|who|path|pathologic(al)?|histologic(al)?|histology|nottingham)_){0,2}grad(e|ing)|differentiation"
    ],
}
_ROMAN = ["0", "i", "ii", "iii", "iv"]
# Patterns for a whole slugged value, less the words in BESIDE_A_LEVEL, and the number that each stands for.
LEVELS = {
    "sex": {"male|m|man": 1, "female|f|woman": 0},
    "stage": {rf"[pc]?({roman}|{n})(_?([a-e]\d?|s|is|nos))*": n for n, roman in enumerate(_ROMAN)},
    "grade": {
        rf"g?_?({_ROMAN[n]}|{n})(_({words}))?|{words}": n
        for n, words in ((1, "low|well"), (2, "intermediate|medium|moderate|moderately"),
                         (3, "high|poor|poorly"), (4, "undifferentiated"))
    },
}  # fmt: skip
BESIDE_A_LEVEL = r"[pc]?stage|grade|figo|ajcc|uicc|who|(?<![a-z])differentiat(ed|ion)"


LAYER_FILES = {"mrna": "mrna", "cna": "cna", "methylation": "methylation", "mutation": "mutations"}
