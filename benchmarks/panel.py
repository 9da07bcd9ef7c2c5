"""What a panel loses against the full model's genes, and whether its risks depend on the depth of sequencing.

Usage: python benchmarks/panel.py DATA
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from real_cohorts import GENOME_WIDE, LISTED, cohort, cross_validated, outside_cohorts

import netprog
from netprog import Model, NetworkCox, NetworkCoxPanel


def on_outside_cohort(data: Path, name: str) -> pd.Series:
    """Cross-validated within it and, where TCGA has its cancer, trained there. It is out of the atlas either way."""
    judged, cancer, figures = cohort(data, name), LISTED["cancer"][name], {}
    for kind, estimator in (("full", NetworkCox), ("panel", NetworkCoxPanel)):
        method = estimator(cancer=cancer, atlas=netprog.load_atlas().without(judged))
        figures[f"within, {kind}"] = cross_validated(method, judged)
        if cancer in GENOME_WIDE:
            study = cohort(data, cancer)
            metrics = netprog.validate([Model.from_estimator(method.fit(study.X, study.y), study)], [judged]).metrics
            figures[f"from TCGA, {kind}"] = metrics["value"].iloc[0]
    return pd.Series(figures, name=name)


def at_eight_times_the_depth(data: Path, name: str) -> float:
    """The largest change of a risk, in standard deviations, when the panel's own counts are multiplied."""
    study, risks = cohort(data, name), []
    model = Model.from_estimator(NetworkCoxPanel(cancer=name).fit(study.X, study.y), study)
    counts = pd.read_csv(data / name / "mrna.tsv.gz", sep="\t", index_col=0).rename(study.gene_names.current)
    counts = counts[counts.index.isin(model.signature["gene"])]
    for factor in (1, 8):
        with TemporaryDirectory() as folder:
            (factor * counts).to_csv(Path(folder, "mrna.tsv"), sep="\t")
            risks.append(model.apply(netprog.load_study(folder, need_outcomes=False)).predictions["risk"])
    return float(np.abs(risks[1] - risks[0]).max() / risks[0].std())


if __name__ == "__main__":
    data = Path(sys.argv[1])
    table = pd.DataFrame(Parallel(-1)(delayed(on_outside_cohort)(data, name) for name in outside_cohorts()))
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(3).to_string())
    print({name: round(at_eight_times_the_depth(data, name), 3) for name in ("brca", "lgg", "paad")})
