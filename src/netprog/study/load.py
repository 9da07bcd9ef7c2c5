"""From files to a Study: read, then match patients and genes. Nothing here learns from an outcome."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from netprog.errors import NetprogError, examples
from netprog.network import Network
from netprog.outcome import make_outcome
from netprog.study.clinical import Clinical, read_clinical
from netprog.study.files import Files, find_study, read_key_values
from netprog.study.genes import GeneNames, one_row_each
from netprog.study.intake import Intake
from netprog.study.matrices import read_matrix, read_probe_map
from netprog.study.mutations import as_indicators, read_variants
from netprog.study.options import IntakeOptions
from netprog.study.reference import find_reference, read_gene_names, read_network
from netprog.study.samples import id_key, is_barcode, one_sample_each, patient_of
from netprog.study.scales import Scale, detect_scale, to_log
from netprog.study.study import CLINICAL, OMICS, RawStudy, Study
from netprog.validation import validated


def load_study(
    study: str | Path,
    reference: str | Path | None = None,
    *,
    need_outcomes: bool = True,
    min_score: float | None = None,
    **options: Any,
) -> Study:
    """Read a study folder or archive.

    `options` are the `intake` parameters, such as `endpoint`, `time_unit` and `covariates`; `min_score` is
    `network.min_score`. Without `reference` the study has no network and its gene names stay as they are.
    With `need_outcomes=False`, patients without an outcome are kept, for prediction.
    """
    chosen, files = validated(IntakeOptions, options), find_study(study)
    names, network, notes = GeneNames(), None, Intake()
    if reference is not None:
        reference_files = find_reference(reference)
        names = read_gene_names(reference_files)
        network = read_network(reference_files, names, min_score, notes)
    return read_study(files, names, chosen, need_outcomes, network, notes)


def read_study(
    files: Files,
    names: GeneNames,
    options: IntakeOptions,
    need_outcomes: bool = True,
    network: Network | None = None,
    reference_intake: Intake | None = None,
) -> Study:
    raw = read_raw_study(files, names, options, need_outcomes)
    return match_study(raw, names, network, (reference_intake or Intake()).table(), options, need_outcomes)


def _each(work: Callable[[str], Any], layers: list[str]) -> dict[str, Any]:
    """Layers side by side, in threads: Arrow and NumPy let go of the interpreter lock."""
    return dict(zip(layers, Parallel(n_jobs=-1, backend="threading")(delayed(work)(layer) for layer in layers)))


def read_raw_study(files: Files, names: GeneNames, options: IntakeOptions, need_outcomes: bool = True) -> RawStudy:
    intake, paths = Intake(), files.paths
    if need_outcomes and "clinical" not in paths:
        raise NetprogError(f"The study {files.name} has no outcomes: add a table called clinical.tsv to its folder.")
    clinical = read_clinical(paths, options, need_outcomes, intake) if "clinical" in paths else Clinical()
    probe_map = read_probe_map(paths["probe_map"]) if "probe_map" in paths else None
    if probe_map is not None and any(map(names.knows, probe_map.index[:50].str.replace(r"\..*", "", regex=True))):
        probe_map = None  # a map of Ensembl ids: HGNC's symbols are newer
    sequenced = read_key_values(paths["sequenced"]).get("case_list_ids", "").split() if "sequenced" in paths else []

    def is_sample(name: str) -> bool:
        return id_key(name) in clinical.patients or is_barcode(name)

    def read(layer: str) -> pd.DataFrame:
        path = paths[layer]
        if layer == "mutation" and (variants := read_variants(path, intake, sequenced)) is not None:
            return variants
        matrix = read_matrix(path, intake, is_sample, names.knows, probe_map)
        return as_indicators(matrix, path) if layer == "mutation" else matrix

    layers = _each(read, [layer for layer in OMICS if layer in paths])
    return RawStudy(
        files.name, layers, {role: path.name for role, path in paths.items()},
        clinical.patients, clinical.covariates, clinical.outcomes, clinical.endpoint,
        intake.table(), files.simulated,
    )  # fmt: skip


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

    prepared = _each(prepare, list(raw.layers))
    layers = {layer: genes for layer, (genes, _) in prepared.items()}
    scale = prepared["mrna"][1] if "mrna" in prepared else None
    layers[CLINICAL] = raw.covariates.reindex(patients).dropna(axis=1, how="all").T

    outcomes = (pd.DataFrame(columns=["event", "time"]) if raw.outcomes is None else raw.outcomes).astype(float)
    outcomes = outcomes[outcomes["time"] > 0].dropna().reindex(patients)
    y = make_outcome(outcomes["event"] == 1, outcomes["time"])
    notes = pd.concat([raw.intake, intake.table(), reference_intake], ignore_index=True)
    X = _side_by_side(layers, patients)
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


def _side_by_side(layers: dict[str, pd.DataFrame], patients: pd.Index) -> pd.DataFrame:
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
