# The papers' settings, for a Slurm cluster with GPUs. Reading arXiv's bucket costs money:
# see docs/cluster.md first.

baselines: true

sources:
  arxiv: s3://arxiv/src
  arxiv_metadata: https://www.kaggle.com/api/v1/datasets/download/Cornell-University/arxiv
  proofwiki: https://proofwiki.org/xmldump/latest.xml.gz
  star: https://raw.githubusercontent.com/ai-systems/crossmodal_embedding/13a696c36736ae6656703e3dd2e898240a819b0c/dataset/random
  questions: https://github.com/yuankepku/MathSum/raw/9a88b62659136fe9bd0e79f95abe27349f98ed7f/EXEQ-300k
  ntcir_corpus: https://www.cs.rit.edu/~rlaz/NTCIR-12_MathIR_Wikipedia_Corpus.zip
  ntcir_topics: https://raw.githubusercontent.com/approach0/pya0/ab77bda/topics-and-qrels/topics.ntcir12-math-browsing.txt
  ntcir_qrels: https://raw.githubusercontent.com/approach0/pya0/ab77bda/topics-and-qrels/qrels.ntcir12-math-browsing-concrete.txt
  ntcir_runs:
    tangent-s: https://raw.githubusercontent.com/minhdzung2k/fastText_MIR/9d309cde756b120e71265dfbee3daf83a6961ac6/Retrieval_Results/tangents_res.dat
    approach0: https://raw.githubusercontent.com/minhdzung2k/fastText_MIR/0aa20e2d3b2a48309033ea66355c7b4953ea85e9/Retrieval_Results/approach0_res.dat
    tangent-cft: https://raw.githubusercontent.com/BehroozMansouri/TangentCFT/HEAD/Retrieval_Results/res_tangent_cft

extraction:
  environments: equation

corpus:
  shares: {validation: 0.1, test: 0.1}
  retrieval:
    # The paper names no months. These hold roughly its 8.7 million formulas.
    months: {first: 2018-01, last: 2020-12}

graph:
  category_threshold: 100
  shares: {dev: 0.1, test: 0.1}

pretrain:
  start: google-bert/bert-base-uncased
  vocabulary: {tokens: 0, nodes: 0}
  layout: {max_length: 256, node_positions: traversal, node_segment: false}
  objectives: {mask_nodes: false, same_paper: 0.0, self_pairs: true, reduction: sum}
  training:
    steps: 10000000
    batch_size: 48
    learning_rate: 2.0e-5
    warm_up: 0.001
    weight_decay: 0.0
    dropout: 0.1
    zero: 1
    validate_every: 50000
    validation_examples: 20000
  test_examples: 100000

retriever:  # not of the papers, and never yet run at this size
  start: Alibaba-NLP/gte-modernbert-base
  mining: {most: 500000, held_out: 2000, hard_negatives: 0.5}
  max_length: 256
  anchor: 10
  training: {steps: 4000, batch_size: 768, learning_rate: 3.0e-5, validate_every: 250, validation_examples: 2000}

search:
  reranked_run: tangent-cft
  fused_run: approach0
  contrastive: {steps: 10000, batch_size: 128, learning_rate: 3.0e-5, max_length: 256, validate_every: 1000}

topics:
  formulas_per_paper: 5
  random_split: all
  frozen: {examples: 200000, max_length: 256, formula_length: 256}
  finetuning: {steps: 20000, batch_size: 32, learning_rate: 2.0e-5, boost: 1, max_length: 256, formula_length: 256, validate_every: 1000}
  # The paper gives no settings for its recurrent baselines.
  recurrent: {width: 256, steps: 20000, batch_size: 128, learning_rate: 1.0e-3, dropout: 0.3, max_length: 256, validate_every: 1000}

headlines:  # the paper gives no sizes; the Transformer's are those of the original's base model
  selection: {trees: 150}
  network: {vocabulary: 50000, width: 512, layers: 6, heads: 8}
  decoding: {max_length: 100}
  recurrent: {steps: 100000, batch_size: 32, learning_rate: 1.0e-3, max_length: 400, validate_every: 4000, patience: 5}
  transformer: {steps: 100000, batch_size: 64, learning_rate: 5.0e-4, max_length: 256, validate_every: 4000, patience: 5}
  fused: {steps: 50000, batch_size: 64, learning_rate: 2.0e-4, max_length: 256, validate_every: 2000, patience: 5}

premises:
  encoders:
    bert: google-bert/bert-base-uncased
    scibert: allenai/scibert_scivocab_uncased
  validation_share: 0.1
  pools: {sampled_queries: 5000, categories: [Algebra, Analysis, Number Theory]}
  reranking: {depth: 100}
  ranker: {networks: 3}
  biencoder: {steps: 3000, batch_size: 64, learning_rate: 3.0e-5, max_length: 256, validate_every: 250}
  pairwise: {steps: 5000, batch_size: 16, learning_rate: 2.0e-5, max_length: 256, validate_every: 500}

compute:
  gpus: 4
  threads: 16
  micro_batch_size: 48
  memory_mb: 32000
  minutes: 1440
  checkpoint_minutes: 30
