# `${netprog:...}` is worked out from the parameters: `root` is <storage>/<cohort>.
_stored: &stored
  root: ${netprog:root}
  credentials: storage
  versioned: true
_source: &source
  inputs: ${netprog:inputs}
  credentials: storage
  metadata: {kedro-viz: {layer: raw}}
_intermediate: &intermediate
  <<: *stored
  metadata: {kedro-viz: {layer: intermediate}}
_primary: &primary
  <<: *stored
  metadata: {kedro-viz: {layer: primary}}
_feature: &feature
  <<: *stored
  metadata: {kedro-viz: {layer: feature}}
_model: &model
  <<: *stored
  metadata: {kedro-viz: {layer: model}}
_model_output: &model_output
  <<: *stored
  metadata: {kedro-viz: {layer: model_output}}
_reporting: &reporting
  <<: *stored
  metadata: {kedro-viz: {layer: reporting}}

study_files: {<<: *source, type: netprog.storage.sources.StudySource}
reference_files: {<<: *source, type: netprog.storage.sources.ReferenceSource}
prior_files: {<<: *source, type: netprog.storage.sources.PriorSource}
model_file: {<<: *source, type: netprog.storage.sources.ModelSource}
fit_cache:
  type: netprog.storage.datasets.CacheDataset
  root: ${netprog:root}
  credentials: storage

raw_study: {<<: *intermediate, type: netprog.storage.datasets.ArchiveDataset, file: steps/raw_study.npz}
gene_names: {<<: *intermediate, type: netprog.storage.datasets.ArchiveDataset, file: steps/gene_names.npz}
network: {<<: *intermediate, type: netprog.storage.datasets.ArchiveDataset, file: steps/network.npz}
reference_intake: {<<: *intermediate, type: netprog.storage.datasets.ArchiveDataset, file: steps/reference_intake.npz}
gene_sets: {<<: *intermediate, type: netprog.storage.datasets.ArchiveDataset, file: steps/gene_sets.npz}
drivers: {<<: *intermediate, type: netprog.storage.datasets.ArchiveDataset, file: steps/drivers.npz}

study: {<<: *primary, type: netprog.storage.datasets.ArchiveDataset, file: steps/study.npz}
new_study: {<<: *primary, type: netprog.storage.datasets.ArchiveDataset, file: steps/new_study.npz}
labels: {<<: *primary, type: netprog.storage.datasets.TableDataset, file: labels.tsv}
intake: {<<: *primary, type: netprog.storage.datasets.TableDataset, file: intake.tsv}
new_intake: {<<: *primary, type: netprog.storage.datasets.TableDataset, file: intake.tsv, record: new_intake}
splits: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: splits.tsv}

"gene_scores_{method}": {<<: *feature, type: netprog.storage.datasets.ArchiveDataset, file: "steps/gene_scores_{method}.npz"}
"subnetwork_{method}": {<<: *feature, type: netprog.storage.datasets.ArchiveDataset, file: "steps/subnetwork_{method}.npz"}
"ranking_{method}": {<<: *feature, type: netprog.storage.datasets.ArchiveDataset, file: "steps/ranking_{method}.npz"}
patient_groups: {<<: *feature, type: netprog.storage.datasets.TableDataset, file: patient_groups.tsv}
gan_losses: {<<: *feature, type: netprog.storage.datasets.TableDataset, file: gan_losses.tsv}
"signature_{method}": {<<: *feature, type: netprog.storage.datasets.TableDataset, file: "signature_{method}.tsv"}
signatures: {<<: *model_output, type: netprog.storage.datasets.ArchiveDataset, file: steps/signatures.npz}

prior: {<<: *feature, type: netprog.storage.datasets.ArchiveDataset, file: prior.npz}
"model_{method}": {<<: *model, type: netprog.storage.datasets.ArchiveDataset, file: "model_{method}.npz"}

predictions: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: predictions.tsv}
metrics: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: metrics.tsv}
fold_metrics: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: fold_metrics.tsv}
differences: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: differences.tsv}
gene_frequency: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: gene_frequency.tsv}
stability: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: stability.tsv}
tuning: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: tuning.tsv}
calibration: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: calibration.tsv}
risk_groups: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: risk_groups.tsv}
added_value: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: added_value.tsv}
training_size: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: training_size.tsv}
layer_metrics: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: layer_metrics.tsv}
layer_overlap: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: layer_overlap.tsv}
permutation_tests: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: permutation_tests.tsv}
permutation_nulls: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: permutation_nulls.tsv}
enrichment: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: enrichment.tsv}
driver_tests: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: driver_tests.tsv}
gene_survival: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: gene_survival.tsv}
gene_curves: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: gene_curves.tsv}
new_predictions: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: predictions.tsv, record: new_predictions}
validation_metrics: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: metrics.tsv, record: validation_metrics}
validation_risk_groups: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: risk_groups.tsv, record: validation_risk_groups}
missing_features: {<<: *model_output, type: netprog.storage.datasets.TableDataset, file: missing_features.tsv}

"figure_{name}": {<<: *reporting, type: netprog.storage.datasets.FigureDataset, file: "figures/figure_{name}.json"}
"graph_{method}": {<<: *reporting, type: netprog.storage.datasets.TextDataset, file: "network_{method}.graphml"}
headline: {<<: *reporting, type: netprog.storage.datasets.TextDataset, file: headline.txt}
prediction_summary: {<<: *reporting, type: netprog.storage.datasets.TextDataset, file: headline.txt, record: prediction_summary}
report: {<<: *reporting, type: netprog.storage.datasets.TextDataset, file: report.html}
