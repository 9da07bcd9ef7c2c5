"""From what was read to a Study. Outcomes serve only to find what would leak them: nothing is learnt from them."""

import numpy as np
import pandas as pd

from netprog.core.arrays import take_columns
from netprog.core.errors import NetprogError, examples
from netprog.core.features import measured
from netprog.core.gene_names import GeneNames
from netprog.core.ids import id_key, patient_name
from netprog.core.network import Network
from netprog.core.outcome import make_outcome
from netprog.core.study import CLINICAL, Preparation, RawStudy, Study
from netprog.reading.assemble import assemble
from netprog.reading.features import Features, choose_features
from netprog.reading.intake import CHECK, NOT_COMPARED, Intake
from netprog.reading.leaks import drop_restated_outcome, find_repeats
from netprog.reading.options import IntakeOptions
from netprog.reading.samples import describe_samples, one_sample_each, types_to_keep
from netprog.reading.scales import put_on_log_scale

_FEW_PATIENTS = 20


def match_study(
    raw: RawStudy,
    names: GeneNames,
    network: Network | None,
    reference_intake: pd.DataFrame,
    options: IntakeOptions,
    features: Features,
    need_outcomes: bool = True,
) -> Study:
    """One tumour a patient, current symbols, expression on a log scale."""
    intake, names = Intake(), names if network is None else names.or_else(network.genes)
    samples, known = _choose_samples(raw, options, intake)
    excluded = [known.get(id_key(name), patient_name(name)) for name in options.exclude]
    patients = _patients(raw, samples, excluded, need_outcomes, intake)
    samples = _of_these_patients(raw, samples, patients, need_outcomes, intake)
    outcomes = (pd.DataFrame(columns=["event", "time"]) if raw.outcomes is None else raw.outcomes).astype(float)
    outcomes = outcomes[outcomes["time"] > 0].dropna().reindex(patients)

    values, columns, layers = assemble(raw, samples, patients, names, intake)
    for block in layers.values():
        drop_restated_outcome(block, outcomes, intake)
    scale, done = (
        put_on_log_scale(layers["mrna"], options.mrna_scale, names.coding, intake) if "mrna" in layers else (None, None)
    )
    first = next(iter(layers))
    records = outcomes.join(raw.covariates.add_prefix("covariate "))
    repeated = find_repeats(layers[first], first, records, need_outcomes, intake)

    chosen, genes = choose_features(columns, features, names, raw.name, intake)
    chosen &= np.concatenate([block.kept for block in layers.values()])
    sizes = columns[chosen].get_level_values(0).value_counts(sort=False).drop(CLINICAL, errors="ignore")
    has = {layer: np.isin(range(len(patients)), layers[layer].measured) for layer in sizes.index}
    with_omics = np.any(list(has.values()), axis=0)
    intake.note(raw.name, "patient", patients[~with_omics], "dropped", "none of the layers that are kept")
    kept = with_omics & ~repeated
    for layer, size in sizes.items():
        intake.note(raw.sources[layer], "layer", [layer], "kept", f"{size} genes, {(has[layer] & kept).sum()} patients")

    if need_outcomes:
        _note_partial_use(raw, patients[kept & ~has[sizes.index[0]]], columns[chosen], network, intake)

    if not (kept.all() and chosen.all()):
        values = take_columns(values, np.flatnonzero(chosen), np.flatnonzero(kept))
    X = pd.DataFrame(values, patients[kept].rename("patient"), columns[chosen].remove_unused_levels(), copy=False)
    y = make_outcome(outcomes["event"] == 1, outcomes["time"])[kept]
    notes = pd.concat([raw.intake, intake.table(), reference_intake], ignore_index=True)
    preparation = Preparation(done, genes, raw.targeted)
    return Study(raw.name, X, y, network, raw.endpoint, scale, names, notes, raw.simulated, preparation)


def _note_partial_use(
    raw: RawStudy, lacking_first: pd.Index, columns: pd.MultiIndex, network: Network | None, intake: Intake
) -> None:
    """What is kept in the study, but left out of some of the analysis."""
    layers, genes = columns.get_level_values(0), columns.get_level_values(1)
    intake.note(raw.sources[layers[0]], "patient", lacking_first, NOT_COMPARED, f"no {layers[0]}")
    if network is not None:
        outside = (network.genes.get_indexer(genes) < 0) & (layers != CLINICAL)
        for layer, count in layers[outside].value_counts(sort=False).items():
            share = f"{count} of {(layers == layer).sum()}"
            intake.note(raw.sources[layer], "genes", [share], "left out of network methods", "not in the network")


def _choose_samples(
    raw: RawStudy, options: IntakeOptions, intake: Intake
) -> tuple[dict[str, pd.Series], dict[str, str]]:
    """For each layer, the position of each patient's sample; and the patient for every id key."""
    known, described = dict(raw.patients), {}
    for layer, matrix in raw.layers.items():
        has_values = measured(matrix.T)
        intake.note(raw.sources[layer], "sample", matrix.columns[~has_values], "dropped", "no values")
        described[layer] = table = describe_samples(matrix.columns, raw, known)[has_values]
        known = dict(zip(table["key"], table["patient"])) | {id_key(name): name for name in table["patient"]} | known
    asked = options.sample_types
    kept = types_to_keep(pd.concat(described.values(), ignore_index=True), asked, raw.name, intake)
    chosen = {
        layer: one_sample_each(table, kept, asked is not None, raw.sources[layer], intake)
        for layer, table in described.items()
    }
    return chosen, known


def _patients(
    raw: RawStudy, samples: dict[str, pd.Series], excluded: list[str], need_outcomes: bool, intake: Intake
) -> pd.Index:
    source = raw.sources.get("clinical", "")
    patients = pd.Index(sorted({patient for chosen in samples.values() for patient in chosen.index}), dtype="str")
    if strangers := sorted(set(excluded) - set(patients)):
        raise NetprogError(f"{raw.name} has no patient {examples(strangers)}: correct `intake.exclude`.")
    intake.note(source, "patient", raw.covariates.index.difference(patients), "dropped", "no sample that is kept")
    reasons = {"listed in intake.exclude": patients.isin(excluded)}
    if need_outcomes and raw.outcomes is not None:
        outcomes = raw.outcomes.reindex(patients)
        reasons["not in the clinical table"] = ~patients.isin(raw.outcomes.index)
        reasons["no outcome"] = outcomes.isna().any(axis=1).to_numpy()
        reasons["a negative time"] = (outcomes["time"] < 0).to_numpy()
        reasons["no follow-up"] = (outcomes["time"] <= 0).to_numpy()
    kept = np.ones(len(patients), bool)
    for reason, dropped in reasons.items():
        intake.note(source, "patient", patients[kept & dropped], "dropped", reason)
        kept &= ~dropped
    return patients[kept]


def _of_these_patients(
    raw: RawStudy, samples: dict[str, pd.Series], patients: pd.Index, need_outcomes: bool, intake: Intake
) -> dict[str, pd.Series]:
    """Less a layer that a handful have: it teaches nothing and, as the first, would shrink the comparison to them."""
    needed = max(len(patients) / 10, min(_FEW_PATIENTS, len(patients) / 4)) if need_outcomes else 0
    kept = {}
    for layer, chosen in samples.items():
        source, own = raw.sources[layer], chosen[patients.get_indexer(chosen.index) >= 0]
        if own.empty:
            raise NetprogError(
                f"No sample of {source} ({examples(raw.layers[layer].columns)}) belongs to a patient with an outcome "
                f"in {raw.sources.get('clinical')} ({examples(raw.covariates.index)}): use the same ids in both."
            )
        if len(own) >= needed:
            kept[layer] = own
        else:
            intake.note(
                source, "layer", [layer], CHECK, f"left out, since only {len(own)} of {len(patients)} patients have it"
            )
    return kept
