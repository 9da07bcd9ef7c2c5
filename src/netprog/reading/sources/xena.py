"""TCGA's cohorts, from UCSC Xena."""

import numpy as np
import pandas as pd

from netprog.reading.files import Files
from netprog.reading.intake import Intake
from netprog.reading.sources.download import Downloads, Remote

TCGA_CODES = """ACC BLCA BRCA CESC CHOL COAD DLBC ESCA GBM HNSC KICH KIRC KIRP LAML LGG LIHC LUAD LUSC MESO OV PAAD
    PCPG PRAD READ SARC SKCM STAD TGCT THCA THYM UCEC UCS UVM""".split()  # noqa: SIM905
_XENA = ["https://tcga.xenahubs.net/download/", "https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/"]
_PROBE_MAP = Remote("probemap.tsv", [host + "probeMap%2FilluminaMethyl450_hg19_GPL16304_TCGAlegacy" for host in _XENA])
_MAP = "TCGA.{code}.sampleMap%2F"
# For each role, the file's name in the cache and its path at Xena.
_USUAL = {
    "mrna": ("mrna.tsv.gz", _MAP + "HiSeqV2.gz"),
    "cna": ("cna.tsv.gz", _MAP + "Gistic2_CopyNumber_Gistic2_all_data_by_genes.gz"),
    "methylation": ("methylation.tsv.gz", _MAP + "HumanMethylation450.gz"),
    "mutation": ("mutations.tsv.gz", "mc3_gene_level%2F{code}_mc3_gene_level.txt.gz"),
}
# Where the usual file is missing, or has only a few of the patients. The 450K map has nearly all 27K probes.
_27K = {"methylation": ("methylation_27k.tsv.gz", _MAP + "HumanMethylation27.gz")}
_OLDER_SEQUENCER = {"mrna:more": ("mrna_gav2.tsv.gz", _MAP + "GAV2.gz")}
_UNUSUAL = {
    "LAML": {"mutation": ("mutations_wustl.tsv.gz", _MAP + "mutation_wustl_gene.gz")},
    "OV": _27K,
    "GBM": _27K | {"mrna": ("mrna_u133a.tsv.gz", _MAP + "HT_HG-U133A.gz")},
    **dict.fromkeys(["UCEC", "COAD", "READ"], _OLDER_SEQUENCER),
}
CLINICAL_DATA_RESOURCE = Remote(
    "clinical.xlsx", ["https://api.gdc.cancer.gov/data/1b5f413e-a8d1-4d10-92eb-7c4ae739ed81"]
)


def tcga_code(name: str) -> str | None:
    code = name.upper().removeprefix("TCGA-")
    return code if code in TCGA_CODES else None


def download_tcga(code: str, downloads: Downloads) -> Files:
    """Only the first of the layers that are asked for must exist."""
    remotes = {
        role: Remote(name, [host + path.format(code=code) for host in _XENA], optional=role != downloads.layers[0])
        for role, (name, path) in (_USUAL | _UNUSUAL.get(code, {})).items()
        if role.partition(":")[0] in downloads.layers
    }
    remotes |= {"probe_map": _PROBE_MAP} if "methylation" in remotes else {}
    remotes["clinical"] = CLINICAL_DATA_RESOURCE
    notes = Intake()
    found = downloads.fetch(code, list(remotes.values()), notes)
    return Files(
        code, {role: found[remote.name] for role, remote in remotes.items() if remote.name in found}, notes=notes
    )


def joined_platforms(first: pd.DataFrame, second: pd.DataFrame, source: str, intake: Intake) -> pd.DataFrame:
    """Two sequencers' log values as one matrix. Each gene of the second gets its mean and spread in the first."""
    genes = first.index.intersection(second.index)
    first, second = first.loc[genes], second.loc[genes, second.columns.difference(first.columns)]
    # Normal tissue was nearly all run on one of them, and would pull its means.
    here, there = (matrix.loc[:, ~matrix.columns.str.match(r"TCGA.{9}1")] for matrix in (first, second))
    stretch = (here.std(axis=1) / there.std(axis=1)).replace(np.inf, 1).fillna(1).clip(0.5, 2)
    moved = second.sub(there.mean(axis=1), axis=0).mul(stretch, axis=0).add(here.mean(axis=1), axis=0)
    why = f"its {second.shape[1]} further samples are from another sequencer, and were moved onto the first's scale"
    intake.note(source, "file", [source], "merged", why)
    return pd.concat([first, moved.clip(lower=min(0, first.min(axis=None)))], axis=1).astype(np.float32)
