"""Gene panels: a gene that was not on a sample's panel was not measured in it."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from netprog.core.ids import id_key, slug
from netprog.reading import synonyms
from netprog.reading.files import Files
from netprog.reading.intake import CHECK, Intake
from netprog.reading.sheets import Sheet, read_sheet
from netprog.reading.streams import read_key_values


def read_panels(files: Files, sheets: Iterable[Sheet]) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The panel of each sample, by id key, and the genes of those panels that have a file."""
    listed = [read_sheet(files.paths["panel_matrix"])] if "panel_matrix" in files.paths else []
    panel_of: dict[str, str] = {}
    for sheet in [*listed, *sheets]:
        # Only in the panel matrix does a column called "mutations" hold panels.
        names = synonyms.PANEL if listed and sheet is listed[0] else synonyms.PANEL[1:]
        for ids, panels in zip(sheet.find(synonyms.SAMPLE + synonyms.PATIENT), sheet.find(names)[:1]):
            pairs = sheet.rows[[ids, panels]].dropna().to_numpy()
            panel_of = {id_key(sample): slug(panel) for sample, panel in pairs} | panel_of
    described = [read_key_values(path) for role, path in files.paths.items() if role.startswith("panel:")]
    return panel_of, {slug(panel.get("stable_id", "")): panel.get("gene_list", "").split() for panel in described}


def on_panels(
    mutated: pd.DataFrame, panel_of: Mapping[str, str], genes_of: Mapping[str, list[str]], source: str, intake: Intake
) -> pd.DataFrame:
    """With NaN off each sample's panel. A sample with a panel was sequenced, even if it has no variant."""
    panel_of = {key: panel for key, panel in panel_of.items() if panel not in synonyms.WHOLE_EXOME}
    quiet = sorted(panel_of.keys() - set(map(id_key, mutated.columns)))
    on_any = pd.Index([gene for panel in set(panel_of.values()) for gene in genes_of.get(panel, [])], dtype="str")
    mutated = mutated.reindex(mutated.index.union(on_any.unique()), columns=[*mutated.columns, *quiet], fill_value=0)
    values = mutated.to_numpy(np.float32, copy=True)
    panels = pd.Series([panel_of.get(id_key(sample)) for sample in mutated.columns])
    for panel, samples in panels.groupby(panels).indices.items():
        if panel in genes_of:
            covered = mutated.index.isin(genes_of[panel])
            intake.note(source, "panel", [panel], "applied", "genes that are not on it are unknown, not wild type")
        else:
            covered = (values[:, samples] == 1).any(axis=1)
            why = (
                "its data_gene_panel file is missing, so it is taken to hold only the genes in which it found a variant"
            )
            intake.note(source, "panel", [panel], CHECK, why)
        off_panel = np.ix_(~covered, samples)
        values[off_panel] = np.where(values[off_panel] == 1, 1, np.nan)
    return pd.DataFrame(values, mutated.index, mutated.columns, copy=False)
