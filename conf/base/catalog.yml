# `${netprog:...}` is worked out from the parameters: `runs` is <storage>/<cohort>, and `inputs` says where files are.
_source: &source
  inputs: ${netprog:inputs}
  runs: ${netprog:runs}
  credentials: storage
  metadata: {kedro-viz: {layer: raw}}
_fits: &fits
  type: netprog.storage.fits.FitsDataset
  runs: ${netprog:runs}
  credentials: storage
_stored: &stored
  type: netprog.storage.versioned.RunDataset
  runs: ${netprog:runs}
  credentials: storage
  versioned: true
_intermediate: &intermediate {<<: *stored, metadata: {kedro-viz: {layer: intermediate}}}
_primary: &primary {<<: *stored, metadata: {kedro-viz: {layer: primary}}}
_feature: &feature {<<: *stored, metadata: {kedro-viz: {layer: feature}}}
_model: &model {<<: *stored, metadata: {kedro-viz: {layer: model}}}
_model_output: &model_output {<<: *stored, metadata: {kedro-viz: {layer: model_output}}}
_reporting: &reporting {<<: *stored, metadata: {kedro-viz: {layer: reporting}}}

# The formats.
_archive: &archive {type: netprog.storage.formats.ArchiveDataset}
_folder: &folder {type: netprog.storage.formats.FolderDataset}
_figure: &figure {type: plotly.JSONDataset}
_graph: &graph {type: networkx.GraphMLDataset}
_text: &text
  type: text.TextDataset
  fs_args: {open_args_load: &utf8 {encoding: utf-8, newline: ""}, open_args_save: *utf8}
_table: &table
  type: netprog.storage.formats.TableDataset
  fs_args: {open_args_save: *utf8}
  save_args: {sep: "\t", lineterminator: "\n"}
  load_args:
    sep: "\t"
    dtype: {patient: str, gene: str, set: str, item: str, term: str, cohort: str, model: str, level: str}
    keep_default_na: false
    na_values: [""]

study_files: {<<: *source, type: netprog.storage.sources.StudySource}
reference_files: {<<: *source, type: netprog.storage.sources.ReferenceSource}
prior_files: {<<: *source, type: netprog.storage.sources.PriorSource}
atlas_file: {<<: *source, type: netprog.storage.sources.AtlasSource}
judge_files: {<<: *source, type: netprog.storage.validation_sources.JudgesSource}
model_file: {<<: *source, type: netprog.storage.sources.ModelSource}
cohort_files: {<<: *source, type: netprog.storage.validation_sources.CohortsSource}
model_files: {<<: *source, type: netprog.storage.validation_sources.ModelsSource}
signature_files: {<<: *source, type: netprog.storage.validation_sources.SignaturesSource}
training_files: {<<: *source, type: netprog.storage.validation_sources.TrainingSource}
gene_name_files: {<<: *source, type: netprog.storage.validation_sources.GeneNamesSource}

fit_cache: *fits
fold_fits: *fits
experiment_fits: *fits
# These hold the whole cohort, so they are passed on without a copy.
trial: &shared {type: MemoryDataset, copy_mode: assign}
fold_plan: *shared
experiment_plan: *shared
borrowing: *shared
models: *shared
ready_model: *shared
admitted: *shared
judged: *shared

raw_study: {<<: *intermediate, dataset: *archive, file: steps/raw_study.npz}
gene_names: {<<: *intermediate, dataset: *archive, file: steps/gene_names.npz}
network: {<<: *intermediate, dataset: *archive, file: steps/network.npz}
reference_intake: {<<: *intermediate, dataset: *archive, file: steps/reference_intake.npz}
gene_sets: {<<: *intermediate, dataset: *archive, file: steps/gene_sets.npz}
drivers: {<<: *intermediate, dataset: *archive, file: steps/drivers.npz}
published: {<<: *intermediate, dataset: *archive, file: steps/published.npz}

study: {<<: *primary, dataset: *archive, file: steps/study.npz}
new_study: {<<: *primary, dataset: *archive, file: steps/new_study.npz}
labels: {<<: *primary, dataset: *table, file: labels.tsv, patient_level: true}
intake: {<<: *primary, dataset: *table, file: intake.tsv, patient_level: true}
new_intake: {<<: *primary, dataset: *table, file: intake.tsv, record: new_intake, patient_level: true}
splits: {<<: *model_output, dataset: *table, file: splits.tsv, patient_level: true}

"gene_scores_{method}": {<<: *feature, dataset: *archive, file: "steps/gene_scores_{method}.npz"}
"subnetwork_{method}": {<<: *feature, dataset: *archive, file: "steps/subnetwork_{method}.npz"}
"ranking_{method}": {<<: *feature, dataset: *archive, file: "steps/ranking_{method}.npz"}
patient_groups: {<<: *feature, dataset: *table, file: patient_groups.tsv, patient_level: true}
gan_losses: {<<: *feature, dataset: *table, file: gan_losses.tsv}
"signature_{method}": {<<: *feature, dataset: *table, file: "signature_{method}.tsv", optional: true}
signatures: {<<: *model_output, dataset: *archive, file: steps/signatures.npz}

panel: {<<: *model, dataset: *table, file: panel.tsv, optional: true}
panel_sizes: {<<: *model_output, dataset: *table, file: panel_sizes.tsv, optional: true}
prior: {<<: *feature, dataset: *archive, file: prior.npz}
"model_{method}": {<<: *model, dataset: *archive, file: "model_{method}.npz", optional: true}
adapted_models: {<<: *model, dataset: {<<: *folder, each: *archive, ending: .npz}, file: adapted}

predictions: {<<: *model_output, dataset: *table, file: predictions.tsv, patient_level: true}
metrics: {<<: *model_output, dataset: *table, file: metrics.tsv}
fold_metrics: {<<: *model_output, dataset: *table, file: fold_metrics.tsv}
cohort_metrics: {<<: *model_output, dataset: *table, file: cohort_metrics.tsv, optional: true}
differences: {<<: *model_output, dataset: *table, file: differences.tsv}
gene_frequency: {<<: *model_output, dataset: *table, file: gene_frequency.tsv}
stability: {<<: *model_output, dataset: *table, file: stability.tsv}
tuning: {<<: *model_output, dataset: *table, file: tuning.tsv}
calibration: {<<: *model_output, dataset: *table, file: calibration.tsv}
risk_groups: {<<: *model_output, dataset: *table, file: risk_groups.tsv, patient_level: true}
added_value: {<<: *model_output, dataset: *table, file: added_value.tsv}
training_size: {<<: *model_output, dataset: *table, file: training_size.tsv}
layer_metrics: {<<: *model_output, dataset: *table, file: layer_metrics.tsv}
layer_overlap: {<<: *model_output, dataset: *table, file: layer_overlap.tsv}
permutation_tests: {<<: *model_output, dataset: *table, file: permutation_tests.tsv}
permutation_nulls: {<<: *model_output, dataset: *table, file: permutation_nulls.tsv}
enrichment: {<<: *model_output, dataset: *table, file: enrichment.tsv}
driver_tests: {<<: *model_output, dataset: *table, file: driver_tests.tsv}
gene_survival: {<<: *model_output, dataset: *table, file: gene_survival.tsv}
gene_curves: {<<: *model_output, dataset: *table, file: gene_curves.tsv, patient_level: true}
new_predictions: {<<: *model_output, dataset: *table, file: predictions.tsv, record: new_predictions, patient_level: true}
validation_metrics: {<<: *model_output, dataset: *table, file: metrics.tsv, record: validation_metrics}
validation_risk_groups: {<<: *model_output, dataset: *table, file: risk_groups.tsv, record: validation_risk_groups, patient_level: true}
missing_features: {<<: *model_output, dataset: *table, file: missing_features.tsv}
contributions: {<<: *model_output, dataset: *table, file: contributions.tsv, patient_level: true}
validation: {<<: *model_output, dataset: *table, file: validation.tsv}
validation_cohorts: {<<: *model_output, dataset: *table, file: validation_cohorts.tsv}
subgroups: {<<: *model_output, dataset: *table, file: subgroups.tsv}
validation_curves: {<<: *model_output, dataset: *table, file: validation_curves.tsv, patient_level: true}
validation_calibration: {<<: *model_output, dataset: *table, file: validation_calibration.tsv}
decision_curves: {<<: *model_output, dataset: *table, file: decision_curves.tsv}

borrowed: {<<: *reporting, dataset: *table, file: borrowed.tsv}
atlas_agreement: {<<: *reporting, dataset: *table, file: atlas_agreement.tsv}
failures: {<<: *reporting, dataset: *table, file: failures.tsv, patient_level: true}
"figure_{name}": {<<: *reporting, dataset: *figure, file: "figures/figure_{name}.json"}
"graph_{method}": {<<: *reporting, dataset: *graph, file: "network_{method}.graphml"}
characteristics: {<<: *reporting, dataset: *table, file: characteristics.tsv}
patient_flow: {<<: *reporting, dataset: *table, file: patient_flow.tsv}
model_sheets: {<<: *reporting, dataset: {<<: *folder, each: *table, ending: .tsv}, file: model_sheets}
vector_figures: &vectors {<<: *reporting, dataset: {<<: *folder, each: *text, ending: .svg}, file: figures}
validation_figures: {<<: *vectors, record: validation_figures}
methods_text: {<<: *reporting, dataset: *text, file: methods.txt}
headline: {<<: *reporting, dataset: *text, file: headline.txt}
prediction_summary: {<<: *reporting, dataset: *text, file: headline.txt, record: prediction_summary}
report: {<<: *reporting, dataset: *text, file: report.html}
prediction_report: {<<: *reporting, dataset: *text, file: report.html, record: prediction_report, patient_level: true}
validation_summary: {<<: *reporting, dataset: *text, file: validation.txt}
validation_report: {<<: *reporting, dataset: *text, file: report.html, record: validation_report}
