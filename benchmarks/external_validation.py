"""Train on TCGA's breast cohort and validate on two microarray cohorts.

Usage: python benchmarks/external_validation.py DATA
DATA holds the folders brca, brca_gse4335, brca_gse1992 and reference.
"""

import sys
from dataclasses import replace
from pathlib import Path

import netprog

METHODS = ["network_cox", "network_cox_compact", "coxnet", "gves", "gan_pagerank", "clinical_cox"]
# By their names, these samples are metastases, recurrences, or were taken after chemotherapy.
NOT_PRIMARY = r"-Met$|RECUR|post-chemo"


def validate(data: Path, cohort: str, endpoint: str) -> None:
    options = {"reference": data / "reference", "endpoint": endpoint, "covariates": ["age"]}
    train, new = (netprog.load_study(data / name, **options) for name in ("brca", cohort))
    new = new.rows(~new.X.index.str.contains(NOT_PRIMARY))
    # Which genes the array measures says nothing about outcomes.
    train = replace(train, X=train.X[train.X.columns.intersection(new.X.columns)])
    train = train.rows(train.X["mrna"].notna().any(axis=1).to_numpy())
    print(f"{cohort}, {endpoint}: {len(new.X)} patients, {new.y['event'].sum()} events")
    for name in METHODS:
        fitted = netprog.make_method(name, {"network": train.network, "horizon_years": 5}).fit(train.X, train.y)
        metrics = netprog.Model.from_estimator(fitted, train, horizon_years=5).apply(new, harmonise=True).metrics
        rows = metrics[metrics["metric"].isin(["c_index", "auc"])].itertuples()
        print(
            name, *(f"{row.metric} {row.value:.3f} ({row.ci_low:.2f} to {row.ci_high:.2f})" for row in rows), sep="\t"
        )


if __name__ == "__main__":
    validate(Path(sys.argv[1]), "brca_gse4335", "OS")
    validate(Path(sys.argv[1]), "brca_gse1992", "PFI")
