"""From what was read to a Study: patients and genes are matched. Nothing here learns from an outcome."""

import numpy as np
import pandas as pd

from netprog.core.errors import NetprogError, examples
from netprog.core.gene_names import GeneNames
from netprog.core.ids import id_key
from netprog.core.network import Network
from netprog.core.outcome import make_outcome
from netprog.core.parallel import side_by_side
from netprog.core.study import CLINICAL, RawStudy, Study
from netprog.reading.genes import one_row_each
from netprog.reading.intake import Intake
from netprog.reading.options import IntakeOptions
from netprog.reading.samples import one_sample_each, patient_of
from netprog.reading.scales import Scale, detect_scale, to_log


def match_study(
    raw: RawStudy,
    names: GeneNames,
    network: Network | None,
    reference_intake: pd.DataFrame,
    options: IntakeOptions,
    need_outcomes: bool = True,
) -> Study:
    """One primary tumour a patient, current symbols, expression on a log scale."""
    intake, names = Intake(), names if network is None else names.or_else(network.genes)
    known = dict(raw.patients)
    samples = {}
    for layer, matrix in raw.layers.items():
        measured = np.flatnonzero(~np.isnan(matrix.to_numpy()).all(axis=0))
        intake.note(raw.sources[layer], "sample", matrix.columns.delete(measured), "dropped", "no values")
        chosen = one_sample_each(matrix.columns[measured], known, raw.sources[layer], intake)
        samples[layer] = pd.Series(measured[chosen.to_numpy()], chosen.index)
        known = {id_key(patient): patient for patient in chosen.index} | known
    patients = _patients(raw, samples, [patient_of(name, known) for name in options.exclude], need_outcomes, intake)

    def prepare(layer: str) -> tuple[pd.DataFrame, Scale | None]:
        matrix, scale = raw.layers[layer], None
        source, kept = raw.sources[layer], samples[layer][samples[layer].index.isin(patients)]
        if kept.empty:
            raise NetprogError(
                f"No sample of {source} ({examples(matrix.columns)}) is the primary tumour of a patient with an "
                f"outcome in {raw.sources.get('clinical')} ({examples(raw.covariates.index)}): "
                "use the same ids in both."
            )
        matrix = pd.DataFrame(matrix.to_numpy().T[kept.to_numpy()].T, matrix.index, kept.index, copy=False)
        genes = one_row_each(matrix, names, source, intake, "max" if layer == "mutation" else "mean")
        if layer == "mrna":
            scale = options.mrna_scale or detect_scale(matrix)
            genes, done = to_log(genes, scale, names.coding, source)
            intake.note(source, "scale", [scale], "as set" if options.mrna_scale else "detected", done)
        intake.note(source, "layer", [layer], "kept", "{} genes, {} patients".format(*genes.shape))
        return genes, scale

    prepared = side_by_side(prepare, list(raw.layers))
    layers = {layer: genes for layer, (genes, _) in prepared.items()}
    scale = prepared["mrna"][1] if "mrna" in prepared else None
    layers[CLINICAL] = raw.covariates.reindex(patients).dropna(axis=1, how="all").T

    outcomes = (pd.DataFrame(columns=["event", "time"]) if raw.outcomes is None else raw.outcomes).astype(float)
    outcomes = outcomes[outcomes["time"] > 0].dropna().reindex(patients)
    y = make_outcome(outcomes["event"] == 1, outcomes["time"])
    notes = pd.concat([raw.intake, intake.table(), reference_intake], ignore_index=True)
    X = _one_block(layers, patients)
    return Study(raw.name, X, y, network, raw.endpoint, scale, names, notes, raw.simulated)


def _patients(
    raw: RawStudy, samples: dict[str, pd.Series], excluded: list[str], need_outcomes: bool, intake: Intake
) -> pd.Index:
    source = raw.sources.get("clinical", "")
    patients = pd.Index(sorted({patient for chosen in samples.values() for patient in chosen.index}), dtype="str")
    if strangers := sorted(set(excluded) - set(patients)):
        raise NetprogError(f"{raw.name} has no patient {examples(strangers)}: correct `intake.exclude`.")
    intake.note(source, "patient", raw.covariates.index.difference(patients), "dropped", "no omics")
    reasons = {"listed in intake.exclude": patients.isin(excluded)}
    if need_outcomes and raw.outcomes is not None:
        outcomes = raw.outcomes.reindex(patients)
        reasons["not in the clinical table"] = ~patients.isin(raw.outcomes.index)
        reasons["no outcome"] = outcomes.isna().any(axis=1).to_numpy()
        reasons["no follow-up"] = (outcomes["time"] <= 0).to_numpy()
    kept = np.ones(len(patients), bool)
    for reason, dropped in reasons.items():
        intake.note(source, "patient", patients[kept & dropped], "dropped", reason)
        kept &= ~dropped
    return patients[kept]


def _one_block(layers: dict[str, pd.DataFrame], patients: pd.Index) -> pd.DataFrame:
    """One float32 block, filled in place: a large cohort has no room for a second copy."""
    sizes = [len(matrix) for matrix in layers.values()]
    values = np.empty((len(patients), sum(sizes)), np.float32)
    for matrix, block in zip(layers.values(), np.split(values, np.cumsum(sizes), axis=1)):
        block[patients.get_indexer(matrix.columns)] = matrix.to_numpy().T
        block[~patients.isin(matrix.columns)] = np.nan
    codes, features = pd.factorize(pd.concat([matrix.index.to_series().astype("str") for matrix in layers.values()]))
    columns = pd.MultiIndex(
        [list(layers), features], [np.repeat(range(len(sizes)), sizes), codes], names=["layer", "feature"]
    )
    return pd.DataFrame(values, patients.rename("patient"), columns.remove_unused_levels(), copy=False)
