"""The methods in words, the parameters, the versions and the input files."""

from collections.abc import Mapping

import pandas as pd

from netprog.core.outcome import has_times
from netprog.core.parameters import flattened
from netprog.core.study import Study
from netprog.methods.registry import estimator_of
from netprog.models.signature import SHIPPED
from netprog.report.page import Part, render_part

_TEMPLATE = """
<p>The cohort was analysed with netprog {{ record.software.netprog }}, keeping one tumour for each patient.
{% if timed %}Patients with an event ({{ study.endpoint }}) within {{ parameters.horizon_years | years }} were labelled
poor and those followed for longer good; patients censored earlier were left out of two-class training and of the AUC,
but kept for survival models and the C-index.
{% else %}Good and poor labels were given with the data.{% endif %}
The network had {{ study.network.genes | length }} genes and {{ study.network.adjacency.nnz // 2 }} edges.
{{ methods | map("label") | join("; ") }} {{ "was" if methods | length == 1 else "were" }} evaluated by stratified
{{ folds }}-fold cross-validation{% if repeats > 1 %}, repeated {{ repeats }} times{% endif %}, with all scaling,
selection and tuning inside the training folds. Metrics were computed in each fold and averaged, with 95% intervals from
each patient's influence on the metric (after LeDell and others, 2015), widened for the overlap of the folds.
{% if record.inputs.get("prior") %}Methods that take a prior had one, learnt from other cohorts and smoothed on the
network.{% endif %}
Signatures were then derived from all patients. Over-representation was tested against the measured genes, by the
hypergeometric test and by a null matched on network degree, with Benjamini and Hochberg's false discovery rate.</p>
<p class="note">Cite also the sources of your data, network and gene sets{{ ", and:" if papers else "." }}</p>
{% if papers %}<ul class="note">{% for paper in papers %}<li>{{ paper }}</li>{% endfor %}</ul>{% endif %}
<details><summary>Parameters</summary>{{ table(settings, "short") }}</details>
<details><summary>Versions and input checksums (SHA-256)</summary>
<p>Run {{ record.version }}.
{% for name, version in record.software.items() %}{{ name }} {{ version }}{{ "." if loop.last else "," }}
{% endfor %}</p>
<ul>{% for source, files in record.inputs.items() %}{% for name, checksum in files.items() %}
<li>{{ source }}: {{ name }} <code>{{ checksum }}</code></li>{% endfor %}{% endfor %}</ul>
</details>
"""


def write(
    study: Study, splits: pd.DataFrame, metrics: pd.DataFrame, run_record: Mapping[str, Mapping[str, object]]
) -> Part:
    parameters, methods = run_record["parameters"], metrics["method"].unique().tolist()
    settings = [(name, str(value)) for name, value in flattened(parameters).items()]
    papers = (SHIPPED.get(method) or estimator_of(method.removesuffix("_tuned")).paper for method in methods)
    return render_part(
        _TEMPLATE,
        "How this was made",
        study=study,
        timed=has_times(study.y),
        record=run_record,
        parameters=parameters,
        methods=methods,
        papers=list(dict.fromkeys(filter(None, papers))),
        folds=splits["fold"].nunique(),
        repeats=splits["repeat"].nunique(),
        settings=pd.DataFrame(settings, columns=["parameter", "value"]),
    )
