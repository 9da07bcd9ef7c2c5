# Written by `make parameters`. Copy what you want to change into conf/local/parameters.yml.
#
# study: null  # A folder, archive, table, TCGA code, GEO accession or cBioPortal id; a+b pools. Else simulated.
# cancer: null  # A TCGA code. It sets the horizon and the atlas's closest cohorts, and is the default study.
# reference: null  # A folder with the network and gene tables; by default they are downloaded.
# atlas: shipped  # What NetworkCox borrows from: shipped, none, or an atlas's file.
# prior: []  # Other studies, or one stored prior.npz.
# model: null  # A stored model or atlas:<cancer>; for validation, several.
# validate: []  # Other studies, to validate on.
# signatures: []  # Published signatures to judge: files of genes, or proliferation, cin70, cin25, ggi.
# storage: data  # The folder or URL under which runs are stored.
# cohort: null  # The subfolder of storage; by default the cancer or the study's name.
# from_run: null  # The run whose intermediates a single stage reads; by default the newest that fits.
# horizon_years: null  # An event within these years is a poor outcome, and follow-up beyond them a good one. By default paad 1, stad 1, lgg 3, kirc 4, brca 5, and else 2. [above 0, at most 100]
# seed: 0  # One seed gives one result, with any number of workers, on one kind of processor. [at least 0, below 2147483648]
# intake:
#   endpoint: OS  # The outcome to predict. [from OS, DSS, PFI, DFI, RFS, DFS, DMFS]
#   time_unit: null  # The unit of time, where the column's name states none. [from days, weeks, months, years]
#   time_column: null  # The column of times, where its name is unusual.
#   event_column: null  # The column of statuses, where its name is unusual.
#   event_value: null  # The status, or statuses a+b, that mean the event; of labels, the poor one.
#   covariates: null  # The clinical columns to use; by default age, sex, stage and grade.
#   mrna_scale: null  # The scale of the mRNA; by default it is told from the values. [from counts, log_counts, linear, fractions, log, zscore]
#   sample_types: null  # Best first: primary, metastasis, recurrence, a table's own words, or all. By default primary.
#   profiles: []  # Where a source has several files for a layer, a part of the name of the one to read.
#   exclude: []  # Patients to leave out, by id.
# features:
#   genes: null  # The genes to keep, or a file that lists them; by default all.
#   layers: null  # The omics layers to keep; by default all. Covariates follow `intake.covariates`. [from mrna, cna, methylation, mutation, clinical]
# network:
#   min_score: null  # The least score of an edge that is kept.
# downloads:
#   cache: null  # The folder for downloads; by default your user cache.
#   mirror: null  # With one, https://host/path is fetched from <mirror>/host/path.
#   layers: [mrna, cna, methylation, mutation]  # The layers to download. [from mrna, cna, methylation, mutation]
#   retries: 2  # Further tries after a failed download. [at least 0]
# compute:
#   workers: -1  # Local processes; -1 is all that free memory allows.
#   scheduler: null  # The address of a Dask scheduler to use instead.
#   device: cpu  # Where torch runs GEDFN and G2Vec. Only cpu has been tested.
# evaluation:
#   methods: [network_cox, network_cox_compact, network_cox_panel, gves, gves_signed, gan_pagerank, diff_gene, ridge_cox, clinical_cox, random_genes]  # The methods and signatures to compare, store and report; or all.
#   folds: 10  # The folds of the cross-validation. [at least 2, at most 100]
#   repeats: 1  # How often it is repeated, on other splits. [at least 1, at most 100]
#   training_sizes: []  # Even numbers of patients, from 6, to train on; the GVES paper's are 10+20+30+40.
#   draws: 5  # The training sets that are drawn of each size. [at least 1, at most 1000]
#   layers: false  # Whether to compare each omics layer alone with all together.
#   layer_methods: [gan_pagerank, network_cox]  # The methods that do so.
#   permutations: 0  # Cross-validations with shuffled outcomes. [at least 0, at most 10000]
#   permutation_methods: [network_cox]  # The methods that are tested so.
#   tune: []  # Methods to compare also as <method>_tuned, which searches `grids`.
#   inner_folds: 3  # The folds that tuning makes inside each training set. [at least 2, at most 20]
#   grids:
#     gves:
#       ratio: [0.1, 0.2, 0.3]  # The values of `gves.ratio` to try.
#       n_genes: [50, 100, 150, 200]  # The values of `gves.n_genes` to try.
#       dimensions: [5, 10]  # The values of `gves.dimensions` to try.
#       walks_per_gene: []  # The values of `gves.walks_per_gene` to try.
#       max_length: []  # The values of `gves.max_length` to try.
#       negatives: []  # The values of `gves.negatives` to try.
#       epochs: []  # The values of `gves.epochs` to try.
#       max_groups: []  # The values of `gves.max_groups` to try.
#       n_trees: []  # The values of `gves.n_trees` to try.
#       engine: []  # The values of `gves.engine` to try. [from numba, gensim]
#     gan_pagerank:
#       n_seed_genes: []  # The values of `gan_pagerank.n_seed_genes` to try.
#       n_genes: [150, 250, 400]  # The values of `gan_pagerank.n_genes` to try.
#       repeats: [5, 10]  # The values of `gan_pagerank.repeats` to try.
#       min_hits: [3, 5]  # The values of `gan_pagerank.min_hits` to try.
#       epochs: []  # The values of `gan_pagerank.epochs` to try.
#       learning_rate: []  # The values of `gan_pagerank.learning_rate` to try.
#       damping: []  # The values of `gan_pagerank.damping` to try.
#       tolerance: []  # The values of `gan_pagerank.tolerance` to try.
#       hidden_units: [[5], [10]]  # The values of `gan_pagerank.hidden_units` to try.
#       alphas: [[100.0], [200.0]]  # The values of `gan_pagerank.alphas` to try.
# enrichment:
#   min_size: 5  # The fewest genes in the background that a tested gene set has. [above 0]
#   max_size: 500  # The most. [above 0]
# prediction:
#   harmonise: false  # Whether to move a cohort from another platform onto the model's scale.
#   years: [1.0, 3.0, 5.0]  # When to give the chance of no event.
#   endpoint: null  # What a stored model is judged on; by default intake.endpoint if it is set, or else its own. [from OS, DSS, PFI, DFI, RFS, DFS, DMFS]
# validation:
#   subgroups: []  # Clinical columns to make subgroups of, besides stage and age.
#   endpoints: {}  # By a cohort's name, the endpoint to read it for. [from OS, DSS, PFI, DFI, RFS, DFS, DMFS]
#   horizon_years: null  # For signatures; by default horizon_years if it is set, or else the first model's. [above 0, at most 100]
# network_cox:
#   n_features: 50  # The features in the signature. [above 0]
# network_cox_panel:
#   n_genes: 15  # The genes in the panel. [at least 2, at most 200]
# gves:
#   ratio: 0.2  # The paper's r: the share of genes that is kept. [above 0, at most 1]
#   n_genes: 150  # The paper's n: the genes in the signature. [above 0]
#   dimensions: 10  # The paper's v: the size of a gene's vector. [at least 1, at most 256]
#   walks_per_gene: 10  # The random walks that start from each gene. [at least 1, at most 200]
#   max_length: 80  # The most genes in a walk. [at least 2, at most 1000]
#   negatives: 5  # CBOW's negative samples for each example. [at least 1, at most 31]
#   epochs: 5  # CBOW's passes over a patient's walks. [at least 0]
#   max_groups: 4  # The most groups that patients are clustered into. [above 0]
#   n_trees: 200  # The trees in the forest. [above 0]
#   engine: numba  # What learns the vectors; gensim is the slow reference. [from numba, gensim]
# gan_pagerank:
#   n_seed_genes: 400  # The genes of largest |t| in each layer, whose edges are kept. [above 0]
#   n_genes: 250  # The paper's N: the genes that each repeat chooses. [above 0]
#   repeats: 5  # The paper's t: the GANs that are trained. [above 0]
#   min_hits: 5  # The paper's b: the repeats that must choose a gene. [above 0]
#   epochs: 2  # A GAN's passes over the patients; 0 is the untrained control. [at least 0]
#   learning_rate: 0.0002  # Adam's step size. [above 0]
#   damping: 0.7  # PageRank's damping factor. [above 0, below 1]
#   tolerance: 1.0e-12  # PageRank stops when no score moves by this much. [above 0]
#   hidden_units: [5, 10]  # The MLP's candidate sizes.
#   alphas: [100.0, 200.0]  # The MLP's candidate L2 penalties.
# cpr:
#   n_genes: 70  # The genes in the signature. [above 0]
#   max_groups: 4  # The most groups that patients are clustered into. [above 0]
#   damping: 0.7  # PageRank's damping factor. [above 0, below 1]
#   hub_share: 0.02  # The share of genes, by degree, that may be chosen. [above 0, at most 1]
#   n_trees: 200  # The trees in the forest. [above 0]
# g2vec:
#   n_genes: 100  # The genes in the signature. [above 0]
#   min_correlation: 0.5  # The least |r| of an edge that walks may take. [above 0, at most 1]
#   walks_per_gene: 10  # The random walks that start from each gene. [at least 1, at most 200]
#   max_length: 80  # The most genes in a walk. [at least 2, at most 1000]
#   dimensions: 128  # The size of a gene's vector. [at least 1, at most 256]
#   learning_rate: 0.005  # Adam's step size. [above 0]
#   epochs: 500  # The most steps; training stops once held-out walks are classed worse. [at least 0]
#   n_trees: 200  # The trees in the forest. [above 0]
# wu_stein:
#   inflation: 5.0  # Markov clustering's inflation: higher gives smaller modules. [above 1]
#   min_size: 8  # The fewest genes in a module. [above 0]
#   min_correlation: 0.25  # The least mean r within a module. [above 0, at most 1]
#   n_modules: 10  # The modules that are used. [above 0]
# wgcna:
#   n_genes: 150  # The genes in the signature. [above 0]
#   power: 6.0  # The soft threshold: links weigh |r| to this power. [above 0]
#   min_size: 20  # The fewest genes in a module. [above 0]
#   max_genes: 5000  # The most variable genes that are clustered; the cost grows with their cube. [above 0]
#   n_trees: 200  # The trees in the forest. [above 0]
# gedfn:
#   n_genes: 150  # The genes in the signature. [above 0]
#   epochs: 100  # The most passes over the patients. [at least 0]
#   learning_rate: 0.0001  # Adam's step size. [above 0]
# diff_gene:
#   n_genes: 150  # The genes in the signature. [above 0]
#   fold_change: 1.5  # The least fold change between the classes. [above 0]
#   n_trees: 200  # The trees in the forest. [above 0]
# clinical_cox:
#   penalty: 3.0  # The ridge penalty on standardised features. [above 0]
# ridge_cox:
#   penalty: 3.0  # The ridge penalty on standardised features. [above 0]
#   n_features: 50  # The features in the signature. [above 0]
# survival_forest:
#   max_genes: 1000  # The most variable genes that are used. [above 0]
#   n_trees: 100  # The trees in the forest. [above 0]
#   cut_points: 31  # The quantiles of a feature at which a split is tried. [above 0, at most 1000]
#   time_points: 50  # The most event times that a split is judged at. [above 0]
#   n_features: 50  # The features in the signature. [above 0]
# random_genes:
#   n_genes: 150  # The genes in the signature. [above 0]
#   n_trees: 200  # The trees in the forest. [above 0]
# top_hubs:
#   n_genes: 250  # The genes in the signature. [above 0]
#   n_trees: 200  # The trees in the forest. [above 0]
