# Every parameter and its default; docs/parameters.md explains them.
# Change them in conf/local/parameters.yml, or with --params name=value,section.name=a+b

# With neither study nor cancer, the simulated cohort is analysed.
study: null       # a folder or archive
cancer: null      # a TCGA code; downloaded when there is no study
reference: null   # a folder; downloaded when not given
prior: []         # other cohorts (TCGA codes or folders), or one stored prior.npz
model: null       # for the prediction pipeline
storage: data     # a folder or an fsspec URL
cohort: null      # the subfolder of storage; by default the cancer or the study's name
from_run: null    # the run whose intermediates a single stage reads; by default the newest that fits
horizon_years: 2
seed: 0

intake:
  endpoint: OS
  time_unit: null
  time_column: null
  event_column: null
  event_value: null
  covariates: null  # age, sex, stage and grade
  mrna_scale: null
  exclude: []

network:
  min_score: null

downloads:
  cache: null
  mirror: null
  layers: [mrna, cna, methylation, mutation]
  retries: 2

compute:
  workers: -1  # all cores that free memory allows
  scheduler: null
  device: cpu

evaluation:
  methods: [network_cox, network_cox_compact, gves, gves_signed, gan_pagerank, diff_gene, ridge_cox, clinical_cox,
            random_genes]  # or: all
  folds: 10
  repeats: 1
  training_sizes: []  # the GVES paper's are 10+20+30+40
  draws: 5
  layers: false
  layer_methods: [gan_pagerank, network_cox]
  permutations: 0
  permutation_methods: [network_cox]
  tune: []
  inner_folds: 3
  grids:
    gves: {ratio: [0.1, 0.2, 0.3], n_genes: [50, 100, 150, 200], dimensions: [5, 10]}
    gan_pagerank: {n_genes: [150, 250, 400], repeats: [5, 10], min_hits: [3, 5], hidden_units: [5, 10], alphas: [100, 200]}

enrichment:
  min_size: 5
  max_size: 500

prediction:
  harmonise: false
  years: [1, 3, 5]

network_cox:
  n_features: 50

gves:
  ratio: 0.2
  n_genes: 150
  dimensions: 10
  walks_per_gene: 10
  max_length: 80
  negatives: 5
  epochs: 5
  max_groups: 4
  n_trees: 200
  engine: numba

gan_pagerank:
  n_seed_genes: 400
  n_genes: 250
  repeats: 5
  min_hits: 5
  epochs: 2
  learning_rate: 0.0002
  damping: 0.7
  tolerance: 1.0e-12
  hidden_units: [5, 10]
  alphas: [100, 200]

cpr: {n_genes: 70, max_groups: 4, damping: 0.7, hub_share: 0.02}
g2vec: {n_genes: 100, min_correlation: 0.5, dimensions: 128, learning_rate: 0.005, epochs: 500}
wu_stein: {inflation: 5, min_size: 8, min_correlation: 0.25, n_modules: 10}
wgcna: {n_genes: 150, power: 6, min_size: 20, max_genes: 5000}
gedfn: {epochs: 100, learning_rate: 0.0001}
diff_gene: {n_genes: 150, fold_change: 1.5}
