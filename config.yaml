# Every setting of mathmill. As it stands, this file describes the embedded sample.
# Later layers win: this file, presets/<preset>.yaml, each --configfile, then --config.

preset: sample  # sample, blank, cpu or paper
name: null  # a run writes under results/<name>/; by default the name is the preset's
seed: 0
more_seeds: []  # train and score again with each of these; tables then show mean and spread
baselines: false  # add the slow baselines of each task
ablations: false  # add the other three variants of MathBERT's Table 5

# What you bring to an experiment: docs/experiments.md. A later layer drops an entry with null.
encoders: {}  # `name: hub name or folder`, each scored on retrieval, search, premises and topics
benchmarks: {}  # `name: folder` in the BEIR layout, or `name: {path: ..., judged_only: true}`
systems: {}  # `name: {task: ..., uses: file.py:Class}`; `name: false` switches any system off

# Each source is a local path (from the working folder) or a URL; null leaves it out.
# `builtin:` starts a path inside mathmill itself.
sources:
  # One or a list of: bulk tars, e-prints, .tex files, folders of those, s3://arxiv/src,
  # arxiv:ID or arxiv:CATEGORY. With null nothing is pre-trained.
  arxiv: builtin:sample/arxiv/src
  arxiv_metadata: builtin:sample/arxiv/metadata.jsonl  # the snapshot that gives categories
  arxiv_manifest: null  # a local copy of the bucket's manifest; without it each job fetches one
  proofwiki: builtin:sample/proofwiki/dump.xml  # a MediaWiki export: plain, gz or bz2
  star: builtin:sample/star  # STAR's folder
  nlps: null  # a folder in either release format of NL-PS
  naturalproofs: null  # naturalproofs_proofwiki.json
  latex: null  # LaTeX projects as premise datasets, as `name: folder, files or archive`
  # One or a list of: a folder of MathSum's post.X and title.X, JSON Lines with `title` and `body`,
  # or a Stack Exchange Posts.xml.
  questions:
    - builtin:sample/headlines/mathsum
    - builtin:sample/headlines/questions.jsonl
    - builtin:sample/headlines/Posts.xml
  ntcir_corpus: builtin:sample/search/corpus.zip  # NTCIR-12's zip, one shard, or id<TAB>latex
  ntcir_topics: builtin:sample/search/topics.xml  # NTCIR-12's XML, or id<TAB>latex
  ntcir_qrels: builtin:sample/search/qrels.txt  # TREC qrels with grades from 0 to 4
  ntcir_runs:  # other engines' TREC runs, by name; a later layer replaces them all
    toy-sequence: builtin:sample/search/toy-sequence.run
    toy-overlap: builtin:sample/search/toy-overlap.run

extraction:
  environments: all  # every display form, or `equation` alone as in the paper
  context_characters: 400  # at least this much prose around [MATH]
  limits:  # what one paper may cost; docs/extraction.md says what happens past each
    unpacked_bytes: 500000000
    source_bytes: 20000000
    files: 20000
    include_depth: 16
    macro_depth: 100
    call_steps: 50000
    call_characters: 4000000
    paper_steps: 1000000
    paper_characters: 40000000
    formulas: 100000
    display_characters: 100000
    formula_characters: 5000

corpus:
  shares:  # of papers held out, by a hash of the id; the rest are for training
    validation: 0.2
    test: 0.3
  retrieval:
    months:  # of the bucket and of arxiv:CATEGORY, both included
      first: 2023-01
      last: 2023-12
    papers_per_category: 30  # e-prints for each arxiv:CATEGORY
    server: https://export.arxiv.org  # serves e-prints and the API
    keep_tars: false  # keep the bucket's tars under downloads/

graph:
  category_threshold: 3  # a category with fewer entries folds into the one above it
  shares:  # of root pages held out
    dev: 0.25
    test: 0.25

pretrain:
  keep: false  # leave finished models as they are, whatever has changed since
  start: null  # a BERT, RoBERTa or ModernBERT's hub name or folder; null starts from random weights
  scratch:  # the model's size when `start` is null
    layers: 2
    width: 64
    heads: 2
    word_pieces: 1500
  vocabulary:  # cased entries to add; with 0 and 0, maths is read as the start's word pieces
    tokens: 1000  # for LaTeX tokens
    nodes: 1500  # for node labels
    min_papers: 2  # an entry must occur in this many training papers
  layout:
    max_length: 128
    truncation: budget  # `budget` shares the room and centres the context; `tail` cuts the end
    formula_share: 0.3  # of the room; what one part does not need goes to the others
    node_share: 0.25
    node_positions: shared  # `shared` reveals no edge; `traversal` numbers nodes in pre-order
    node_segment: true  # a third segment id for nodes
  objectives:
    masked_tokens: 0.15  # MLM
    mask_nodes: true  # hide a masked token's node too
    swapped_contexts: 0.5  # CCP
    same_paper: 0.5  # the share of wrong contexts that come from the formula's own paper
    cut_nodes: 0.15  # MSP
    scale_edge_scores: true  # divide MSP's dot products by the root of the width
    self_pairs: false  # count a node's pair with itself in MSP
    reduction: mean  # each loss is a `mean` of its terms, or their `sum` for each example
    # Not of the paper; 0 leaves each out. The `cpu` preset uses all three.
    formulas_alone: 0.0  # the share of examples that are shown without a context
    subjects: 0.0  # the weight of predicting the paper's subject from the pooled vector
    rewrites: 0  # queries in each step, whose pooled vectors are drawn to their rewritten hits
  boost: 1  # word vectors learn at this many times the rate
  training:
    steps: 200
    batch_size: 16  # over all ranks
    learning_rate: 2.0e-3
    warm_up: 0.06  # the share of steps in which the rate rises; then it falls to zero
    weight_decay: 0.01
    clip: 1.0  # the gradient's largest norm
    dropout: 0.0
    precision: auto  # on GPUs: bf16, fp16, fp32, or auto for bf16 where it exists; a CPU uses fp32
    zero: 0  # DeepSpeed's ZeRO stage, 0 to 2
    validate_every: 25  # steps
    validation_examples: 256
  snapshots: []  # steps before the last at which the model is also saved, and scored on search and topics
  test_examples: 1000

retriever:  # one encoder for words and formulas, which `mathmill run retriever` trains
  scored: false  # train it in every run, and score it and its start wherever `encoders` rank
  start: null  # any encoder's hub name or folder; null takes the model that pre-training starts from
  own_pairs: []  # JSON Lines files with `query`, `positive` and, if you have one, `negative`
  left_out: []  # benchmarks and premise datasets whose `train` split gives no pairs
  mining:
    most: 300  # pairs of one kind from one source
    held_out: 24  # of those, for validation; at most a fifth of a source
    hard_negatives: 0.25  # the share of pairs for which the structure engine looks for a near miss
  # Each kind of pair's share of the steps; 0 leaves it out.
  weights: {names: 1, rewrites: 1, premises: 1, titles: 1, questions: 1, benchmarks: 1, own: 1}
  max_length: 48  # tokens of a text that are read in training
  frozen_layers: 0  # the lowest layers, which keep the start's weights
  boost: 1  # word vectors learn at this many times the rate; 0 keeps the start's
  scale: 20  # cosines are multiplied by this in the loss
  anchor: 0  # how strongly names and questions keep the start's vectors; 10 suits a sentence encoder
  blends: [0.5, 0.75, 1.0]  # shares of the way from the start to the best checkpoint, to validate
  training:  # keys as in pretrain.training
    steps: 40
    batch_size: 16  # pairs, over all ranks; each query meets all of their documents
    learning_rate: 1.0e-3
    warm_up: 0.1
    weight_decay: 0.01
    clip: 1.0
    dropout: 0.0
    precision: auto
    zero: 0
    validate_every: 20
    validation_examples: 24  # held-out pairs of one kind from one source

retrieval:
  encoder: null  # whose vectors `mathmill` uses on `benchmarks`: one of `encoders`, or `retriever`
  max_length: null  # tokens that each of `encoders` reads when ranking; null for its own limit

search:
  reranked_run: toy-sequence  # the run of sources.ntcir_runs whose top 1,000 every system re-ranks
  fused_run: toy-overlap  # the run that it, and MathBERT's re-ranking, are fused with; or null
  recommender_encoder: mathbert  # the encoder inside the `mathmill` system, or mathbert-contrastive
  contrastive:  # keys as in topics.finetuning; an example is a query with two rewritten hits
    steps: 20
    batch_size: 16
    learning_rate: 1.0e-3
    dropout: 0.1
    max_length: 64
    validate_every: 10
    patience: 2

topics:
  classes:  # a paper's primary category decides; a later layer replaces this whole mapping
    Astrophysics: [astro-ph]
    Machine Learning: [cs.LG, stat.ML]
    Theoretical Economics: [econ.TH]
    Relativity: [gr-qc]
    High Energy Physics Theory: [hep-th]
    Number Theory: [math.NT]
    Nuclear Theory: [nucl-th]
    Atomic Physics: [physics.atom-ph]
    Computational Finance: [q-fin.CP]
    Quantum Physics: [quant-ph]
  formulas_per_paper: 20  # at most, spread evenly through the paper
  # Systems also trained on the paper's split by formula, or `all`. `baselines: true` adds the paper's six.
  random_split: [tfidf]
  finetuning:  # of bert, mathbert and its variants alike
    steps: 40
    batch_size: 16
    learning_rate: 1.0e-3  # the peak; it rises for a tenth of the steps, then falls to zero
    dropout: 0.1
    boost: 4  # word vectors learn at this many times the rate, and the head at the root of it
    max_length: 128  # tokens, with context
    formula_length: 64  # tokens, of the formula alone
    validate_every: 10  # steps
    patience: 3  # stop after this many validations without a new best
  recurrent:  # textrnn, textrnn-attention and textrcnn; other keys as in finetuning
    width: 32  # of a word's vector, and of each direction's state
    steps: 60
    batch_size: 16
    learning_rate: 1.0e-2
    dropout: 0.1
    max_length: 128
    validate_every: 20
    patience: 3
  frozen:  # a logistic regression on the vectors of each of `encoders`
    examples: 2400  # training formulas, at most
    max_length: 80  # tokens, with context
    formula_length: 32  # tokens, of the formula alone

headlines:
  splits:
    held_out: 0.1  # of questions, for validation and again for test, where no source brings one
    validation_for_training: 0.0  # the share of a MathSum validation file that is trained on
  selection:  # the `mathmill` system
    questions: 20000  # training questions that it learns from, at most
    trees: 60  # in each boosted model
  # The rest is for the five neural systems, which need `baselines: true`.
  network:
    vocabulary: 300  # the commonest tokens of the training questions
    width: 32
    layers: 1  # of a Transformer's encoder, and of its decoder; an LSTM has one
    heads: 2
  decoding:
    beam: 5
    max_length: 24  # tokens of a headline
  drop_net: 1.0  # the chance that a fused layer trains with one of its two attentions alone
  recurrent:  # seq2seq and pointer-generator; keys as in topics.finetuning
    steps: 40
    batch_size: 8
    learning_rate: 1.0e-2
    dropout: 0.1
    max_length: 64  # tokens of a question that are read
    validate_every: 20
    patience: 2
  transformer:
    steps: 40
    batch_size: 8
    learning_rate: 1.0e-2
    dropout: 0.1
    max_length: 64
    validate_every: 20
    patience: 2
  fused:  # bert-fused and mathbert-fused, which start from the trained transformer
    steps: 20
    batch_size: 8
    learning_rate: 3.0e-3
    dropout: 0.1
    max_length: 64  # of the pre-trained encoder's input too
    validate_every: 10
    patience: 2

premises:
  encoders: {}  # as `encoders`, for this task alone; a later layer replaces them all
  recommender_encoder: mathbert  # the encoder inside the `mathmill` system
  validation_share: 0.2  # of training queries, for early stopping
  near_copy: 0.8  # the similarity from which a training statement counts as a query's near-copy
  run_depth: {proofwiki: 100}  # hits in a dataset's TREC runs, if not 1,000; scores use 1,000
  pools:
    negatives: 10  # sampled for each premise
    sampled_queries: 500  # queries ranked among sampled negatives
    categories: [Number Theory, Set Theory]  # also ranked within each of these
  reranking:  # what pairwise models re-order
    first_stage: tfidf  # or bm25
    depth: 10
  ranker:  # the last stage of the `mathmill` system
    queries: 6000  # training queries that it learns from, at most
    networks: 1  # averaged
    uncited_bonus: 0.7  # added to the score of a candidate that no training query cites
  biencoder:  # keys as in topics.finetuning
    steps: 20
    batch_size: 8
    learning_rate: 1.0e-3
    dropout: 0.1
    max_length: 64
    validate_every: 10
    patience: 2
  pairwise:
    steps: 20
    batch_size: 8
    learning_rate: 1.0e-3
    dropout: 0.1
    max_length: 64
    validate_every: 10
    patience: 2

# Tables and figures for a paper, as docs/report.md describes. A change reruns only the report.
report:
  names: {}  # display names, as `id: name`, of systems, datasets, measures and experiments
  tables: {}  # such as `main: {datasets: [star], systems: [bm25, mathmill], measures: [MAP]}`
  figures: {}  # the same keys, with `kind: bars` or `lines`, and `width: column` or `page`

# Where pre-training runs. Changing any of these reruns nothing.
compute:
  nodes: 1  # more than one needs `--profile slurm`
  gpus: 0  # on each node; with any, fine-tuning jobs ask for one too
  gpu_partition: null  # Slurm's partition for jobs with GPUs, if it is not that of the rest
  threads: 1  # on each node, at most --cores
  micro_batch_size: 32  # the most that one rank takes at once; gradients accumulate beyond it
  memory_mb: 4000  # on each node
  minutes: 60  # the time limit of one Slurm job; a job that meets it resumes on retry
  checkpoint_minutes: 2
  checkpoints_kept: 2
  compile: false  # compile the training step, with CUDA graphs on a GPU; never yet run on one
