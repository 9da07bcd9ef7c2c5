"""What was read and what looks wrong, in words."""

import numpy as np

from netprog.core.errors import examples
from netprog.core.features import layer_of, layers_of, measured
from netprog.core.outcome import DAYS_PER_YEAR, GOOD, POOR, has_times, labels_at
from netprog.core.study import Study
from netprog.reading.intake import CHECK

_FEW_EVENTS = 20
_SHORT_DAYS = 90
_ROUTINE = ("outcome", "layer", "scale", "covariate")


def summarise_study(study: Study, horizon_years: float) -> str:
    notes = study.intake.groupby(["source", "kind", "action", "reason"], sort=False)["item"].agg(list).reset_index()
    doubtful = notes["action"] == CHECK
    routine = notes["kind"].isin(_ROUTINE) & ~doubtful
    read = [f"{note.source}: {_routine(*note[2:])}" for note in notes[routine].itertuples()]
    if study.network is not None:
        read.append(
            f"The network has {len(study.network.genes)} genes, {_in_network(study)} of them in the first layer."
        )
    sections = {
        "Read": read,
        "Dropped or changed": [_line(*note) for note in notes[~routine & ~doubtful].itertuples(index=False)],
        "Check": [_line(*note) for note in notes[doubtful].itertuples(index=False)] + _doubts(study, horizon_years),
    }
    lines = [_overview(study, horizon_years)]
    for title, items in sections.items():
        lines += [f"{title}:", *(f"  {item}" for item in items)] if items else []
    return "\n".join(lines if sections["Check"] else [*lines, "Nothing looks wrong."])


def _overview(study: Study, horizon_years: float) -> str:
    known = study.y[~np.isnan(study.y["time"])]
    if not len(known):
        return f"{study.name}: {len(study.X)} patients, without outcomes."
    labels = labels_at(known, horizon_years)
    classes = f"{(labels == POOR).sum()} poor and {(labels == GOOD).sum()} good"
    if not has_times(known):
        return f"{study.name}: {len(study.X)} patients, {classes}."
    years = known["time"] / DAYS_PER_YEAR
    return (
        f"{study.name}: {len(study.X)} patients, {known['event'].sum()} events ({study.endpoint}). "
        "Times in years: "
        f"median {np.median(years):.1f}, longest {years.max():.1f}. At a horizon of {horizon_years:g}: {classes}."
    )


def _routine(kind: str, action: str, reason: str, items: list[str]) -> str:
    if kind == "scale":
        return f"the scale is {items[0]} ({action}); {reason}"
    return reason if kind == "outcome" else f"{', '.join(items)}{',' * (kind == 'layer')} {reason}"


def _line(source: str, kind: str, action: str, reason: str, items: list[str]) -> str:
    what = (
        f"{kind} {examples(items)}"
        if len(items) == 1
        else f"{len(items)} x {kind} ({examples(items)}{', ...' * (len(items) > 3)})"
    )
    return f"{source}: {what}{'' if action == CHECK else ' ' + action}: {reason}"


def _in_network(study: Study) -> int:
    assert study.network is not None
    return len(study.network.among(study.X[layers_of(study.X)[0]].columns).genes)


def _doubts(study: Study, horizon_years: float) -> list[str]:
    known = study.y[~np.isnan(study.y["time"])]
    events, labels, timed = known["event"].sum(), labels_at(known, horizon_years), has_times(known)
    first = layer_of(study.X, layers_of(study.X)[0])
    lacking, dropped = (~measured(first)).sum(), study.intake["reason"].eq("not in the clinical table").sum()
    signs = {
        f"With {events} events, every result will be very uncertain.": len(known) and events < _FEW_EVENTS,
        "Every patient has the event: is the status right?": len(known) and events == len(known),
        f"No time is beyond {_SHORT_DAYS} days: is the unit right?": timed and known["time"].max() < _SHORT_DAYS,
        "A class has under ten patients: another `horizon_years` may divide them better.": timed
        and min((labels == GOOD).sum(), (labels == POOR).sum()) < 10,
        f"{lacking} patients lack the first layer, and are left out when methods are compared.": lacking
        > len(first) / 10,
        f"{dropped} samples match no id in the clinical table: are they spelt alike?": dropped > len(first) / 4,
        "Under a third of the genes are in the network: are they named alike?": study.network is not None
        and _in_network(study) < min(first.shape[1], len(study.network.genes)) / 3,
    }
    return [doubt for doubt, holds in signs.items() if holds]
