"""Simulated cohorts under real genes' names, laid out as netprog's sources lay them out."""

from pathlib import Path

import numpy as np
import pandas as pd

PROGRAMMES = 20


def simulate(genes: pd.Index, patients: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Counts, genes x patients, and the clinical table. All seeds share the genes' levels and programmes."""
    shared, rng = np.random.default_rng(0), np.random.default_rng([1, seed])
    levels, loadings = shared.uniform(5, 10, (len(genes), 1)), shared.normal(0, 0.12, (len(genes), PROGRAMMES))
    activity, ids = rng.normal(size=(PROGRAMMES, patients)), [f"S{seed}N{number}" for number in range(patients)]
    counts = rng.poisson(2 ** (levels + loadings @ activity + rng.normal(0, 0.5, (len(genes), patients))))
    death, contact = rng.exponential(1400 * np.exp(-0.7 * activity[0])), rng.uniform(300, 3000, patients)
    clinical = {"time_days": np.ceil(np.minimum(death, contact)), "event": (death <= contact) * 1}
    clinical |= {"age": rng.integers(40, 85, patients), "stage": rng.integers(1, 5, patients)}
    return pd.DataFrame(counts, genes.rename("gene"), ids), pd.DataFrame(clinical, pd.Index(ids, name="patient"))


def plain(folder: Path, counts: pd.DataFrame, clinical: pd.DataFrame) -> None:
    counts.to_csv(folder / "mrna.tsv", sep="\t")
    clinical.to_csv(folder / "clinical.tsv", sep="\t")


def geo(folder: Path, counts: pd.DataFrame, clinical: pd.DataFrame) -> None:
    probes = pd.Index([f"{200_000 + number}_at" for number in range(len(counts))], name="ID_REF")
    samples = [f"GSM{9_000_000 + number}" for number in range(len(clinical))]
    head = [
        ["!Series_title", "simulated"],
        ["!Sample_geo_accession", *samples],
        ["!Sample_platform_id", *["GPL1"] * len(samples)],
    ]
    head += [["!Sample_characteristics_ch1", *(f"{name}: {value}" for value in own)] for name, own in clinical.items()]
    table = pd.DataFrame(np.log2(counts.to_numpy() + 1.5).round(3), probes, samples).to_csv(sep="\t")
    lines = [*map("\t".join, head), "!series_matrix_table_begin", table + "!series_matrix_table_end"]
    (folder / "GSE1_series_matrix.txt").write_text("\n".join(lines))
    pd.DataFrame({"ID": probes, "Gene Symbol": counts.index}).to_csv(folder / "GPL1.txt", sep="\t", index=False)


def cbioportal(folder: Path, counts: pd.DataFrame, clinical: pd.DataFrame) -> None:
    status = clinical["event"].map({0: "0:LIVING", 1: "1:DECEASED"})
    patients = pd.DataFrame({"OS_STATUS": status, "OS_MONTHS": clinical["time_days"] / 30.4}).rename_axis("PATIENT_ID")
    for name, table, alteration, kind in [
        ("mrna_seq", counts.rename_axis("Hugo_Symbol"), "MRNA_EXPRESSION", "CONTINUOUS"),
        ("clinical_patient", patients, "CLINICAL", "PATIENT_ATTRIBUTES"),
    ]:
        table.to_csv(folder / f"data_{name}.txt", sep="\t")
        meta = f"genetic_alteration_type: {alteration}\ndatatype: {kind}\ndata_filename: data_{name}.txt\n"
        (folder / f"meta_{name}.txt").write_text(meta)


def gdc(folder: Path, counts: pd.DataFrame, clinical: pd.DataFrame) -> None:
    files = clinical.index + ".rna_seq.augmented_star_gene_counts.tsv"
    for file, (patient, own) in zip(files, counts.items()):
        (place := folder / "gdc_download" / patient).mkdir(parents=True)
        own.rename("unstranded").rename_axis("gene_name").to_csv(place / file, sep="\t")
    sheet = {"File Name": files, "Case ID": clinical.index, "Sample ID": clinical.index + "T", "Tissue Type": "Tumor"}
    pd.DataFrame(sheet).to_csv(folder / "gdc_sample_sheet.tsv", sep="\t", index=False)
    clinical.to_csv(folder / "clinical.tsv", sep="\t")
