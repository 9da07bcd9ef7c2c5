"""The methods in words, the parameters, the versions and the input files."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from netprog.core.parameters import flattened
from netprog.methods.registry import estimator_of
from netprog.models.signature import SHIPPED
from netprog.report.page import Part, render_part
from netprog.report.paper.checklists import checklist

_MOST_FILES = 10  # more may be a file for each sample, named after it
_TEMPLATE = """
<div id="methods-text">{% for paragraph in methods_text.splitlines() %}<p>{{ paragraph }}</p>{% endfor %}</div>
{% for run, version in record.other_versions.items() %}<p class="failed">Some intermediates come from the run {{ run }},
which another version made: {{ version }}.</p>{% endfor %}
<p class="note">Cite also the sources of your data, network and gene sets{{ ", and:" if papers else "." }}</p>
{% if papers %}<ul class="note">{% for paper in papers %}<li>{{ paper }}</li>{% endfor %}</ul>{% endif %}
<details><summary>REMARK and TRIPOD+AI: the items that the outputs cover</summary>{{ table(checklist, "wrap")
}}</details>
<p class="note">This page holds no patient's id, values or exact time, and its figures are in figures/ as SVG.
PATIENT-LEVEL.txt lists the run's files that must not be passed on.</p>
<details><summary>Parameters</summary>{{ table(settings, "short") }}</details>
<details><summary>Versions and input checksums (SHA-256)</summary>
<p>Run {{ record.version }}.
{% for name, version in record.software.items() %}{{ name }} {{ version }}{{ "." if loop.last else "," }}
{% endfor %}</p>
<ul>{% for source, files in record.inputs.items() %}{% if files | length > most_files %}
<li>{{ source }}: {{ files | length }} files, listed in run.json</li>{% else %}{% for name, checksum in files.items() %}
<li>{{ source }}: {{ name }} <code>{{ checksum }}</code></li>{% endfor %}{% endif %}{% endfor %}</ul>
</details>
"""


def write(metrics: pd.DataFrame, methods_text: str, run_record: Mapping[str, Any]) -> Part:
    settings = flattened(run_record["parameters"])
    settings["intake.exclude"] = f"{len(run_record['parameters']['intake']['exclude'])} patients"
    methods = metrics["method"].unique()
    papers = (SHIPPED.get(method) or estimator_of(method.removesuffix("_tuned")).paper for method in methods)
    return render_part(
        _TEMPLATE,
        "Methods",
        methods_text=methods_text,
        checklist=checklist(is_validated=bool(settings["validate"])),
        record=run_record,
        most_files=_MOST_FILES,
        papers=list(dict.fromkeys(filter(None, papers))),
        settings=pd.DataFrame([(name, str(value)) for name, value in settings.items()], columns=["parameter", "value"]),
    )
