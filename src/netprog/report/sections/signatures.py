"""Each method's genes: their table, curves, heat map, network and pathways."""

import pandas as pd

from netprog.biology.agreement import AGREEMENT
from netprog.core.features import columns_of, is_gene
from netprog.core.study import Study
from netprog.methods.registry import estimator_of
from netprog.models.cohort_scales import on_one_scale
from netprog.report.headline import leading_method
from netprog.report.networks import heat_map, network_figure, subnetwork
from netprog.report.page import Part, render_part

_TEMPLATE = """
<p>These were chosen from all patients. "Up" means higher in patients who did worse.</p>
{% for row in failures.itertuples() %}
<p class="failed">{{ row.method | label }} gave no model on the whole cohort: {{ row.reason | without_examples }}</p>{%
endfor %}
{% if signatures %}{{ chooser("signature", signatures, lead) }}{% endif %}
{% for method, parts in signatures.items() %}<div data-group="signature" data-method="{{ method }}">
{% if method not in validated %}<p class="failed">This method has no cross-validated result in this run.</p>{% endif %}
{% if about[method] %}<p class="note">{{ about[method] }}</p>{% endif %}
{{ table(parts.genes, "genes") }}
{% if "others_agree" in parts.genes or "same_cancer_agrees" in parts.genes %}
<p class="note">"Agree" counts the atlas's cohorts in which the gene has this direction; half would by chance. Those
cohorts helped to choose NetworkCox's genes, so there it is no independent confirmation.</p>{% endif %}
{% if "network-" ~ method in figures %}
<p class="note">Click a gene to look it up. Its p-value is descriptive: these same patients chose the gene.</p>
{{ figure("heat-" ~ method, "The best genes in the patients that chose them, so the contrast is overstated.") }}
<h3>On the network</h3>
{{ figure("network-" ~ method, "Each arc is one link. Drag to zoom, "
          "and point at a gene for all its neighbours here. For Cytoscape: network_" ~ method ~ ".graphml.", true) }}
{% if parts.pathways | length %}<h3>Pathways</h3>{{ table(parts.pathways) }}{% endif %}
{% if parts.drivers | length %}<h3>Driver genes</h3>{{ table(parts.drivers) }}{% endif %}
<p class="note">Hubs are in many pathways and driver lists. Trust "fdr by degree", whose null draws genes that are as
well connected.</p>
{% endif %}</div>{% endfor %}
"""


_PATHWAYS = 15
_PATHWAY_COLUMNS = ["set", "size", "overlap", "expected", "fdr", "expected_by_degree", "fdr_by_degree", "genes"]


def write(
    study: Study,
    labels: pd.DataFrame,
    signatures: pd.DataFrame,
    failures: pd.DataFrame,
    metrics: pd.DataFrame,
    gene_frequency: pd.DataFrame,
    gene_survival: pd.DataFrame,
    enrichment: pd.DataFrame,
    driver_tests: pd.DataFrame,
    atlas_agreement: pd.DataFrame,
) -> Part:
    study, figures, tables = on_one_scale(study), {}, {}
    for method in signatures["method"].unique():
        signature = _own(signatures, method)
        tables[method] = {
            "genes": _gene_table(
                signature, _own(gene_frequency, method), _own(gene_survival, method), _own(atlas_agreement, method)
            ),
            "pathways": _own(enrichment, method).sort_values("p_value").head(_PATHWAYS)[_PATHWAY_COLUMNS],
            "drivers": _own(driver_tests, method)[_PATHWAY_COLUMNS],
        }
        if len(graph := subnetwork(study, signature)):
            figures[f"network-{method}"] = network_figure(graph)
        if len(graph) and (heat := heat_map(study, signature, labels["label"].to_numpy())):
            figures[f"heat-{method}"] = heat
    return render_part(
        _TEMPLATE,
        "Signatures",
        figures,
        signatures=tables,
        failures=failures,
        lead=leading_method(metrics),
        validated=set(metrics["method"][metrics["status"] == "ok"]),
        about={method: estimator_of(method).about_signature for method in tables},
    )


def _own(table: pd.DataFrame, method: str) -> pd.DataFrame:
    return table[table["method"] == method].drop(columns="method")


def _gene_table(
    signature: pd.DataFrame, frequency: pd.DataFrame, survival: pd.DataFrame, agreement: pd.DataFrame
) -> pd.DataFrame:
    genes = signature.dropna(axis=1, how="all").drop(columns=["clip", "filter_score"], errors="ignore")
    if len(frequency):
        genes["share_of_folds"] = (
            genes["gene"].map(frequency.set_index("gene")["frequency"]).fillna(0).where(is_gene(genes))
        )
    if len(survival):
        genes["descriptive_p"] = survival.set_index(["layer", "gene"])["p_value"].reindex(columns_of(genes)).to_numpy()
    votes = agreement.set_index("gene").astype(str)
    for name, (agree, cohorts) in {"same_cancer_agrees": AGREEMENT[:2], "others_agree": AGREEMENT[2:]}.items():
        if len(counts := (votes[agree] + " of " + votes[cohorts])[votes[cohorts] != "0"]):
            genes[name] = genes["gene"].map(counts).where(genes["layer"] == "mrna")
    return genes.drop(columns="score" if "coefficient" in genes else [])
