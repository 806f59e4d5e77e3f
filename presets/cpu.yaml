# Real data and a two-layer BERT, for a laptop.

sources:
  # The paper's ten topics: 300 e-prints, which take 15 minutes at arXiv's rate limit.
  arxiv:
    - arxiv:astro-ph
    - arxiv:cs.LG
    - arxiv:econ.TH
    - arxiv:gr-qc
    - arxiv:hep-th
    - arxiv:math.NT
    - arxiv:nucl-th
    - arxiv:physics.atom-ph
    - arxiv:q-fin.CP
    - arxiv:quant-ph
  arxiv_metadata: null  # e-prints bring their categories
  proofwiki: https://proofwiki.org/xmldump/latest.xml.gz
  star: https://raw.githubusercontent.com/ai-systems/crossmodal_embedding/13a696c36736ae6656703e3dd2e898240a819b0c/dataset/random
  questions: https://github.com/yuankepku/MathSum/raw/bc2fb50/OFEQ-10k
  ntcir_corpus: https://www.cs.rit.edu/~rlaz/NTCIR-12_MathIR_Wikipedia_Corpus.zip
  ntcir_topics: https://raw.githubusercontent.com/approach0/pya0/ab77bda/topics-and-qrels/topics.ntcir12-math-browsing.txt
  ntcir_qrels: https://raw.githubusercontent.com/approach0/pya0/ab77bda/topics-and-qrels/qrels.ntcir12-math-browsing-concrete.txt
  ntcir_runs:
    tangent-s: https://raw.githubusercontent.com/minhdzung2k/fastText_MIR/9d309cde756b120e71265dfbee3daf83a6961ac6/Retrieval_Results/tangents_res.dat
    approach0: https://raw.githubusercontent.com/minhdzung2k/fastText_MIR/0aa20e2d3b2a48309033ea66355c7b4953ea85e9/Retrieval_Results/approach0_res.dat
    tangent-cft: https://raw.githubusercontent.com/BehroozMansouri/TangentCFT/HEAD/Retrieval_Results/res_tangent_cft

corpus:
  shares: {validation: 0.1, test: 0.25}  # a small corpus needs a large test share

graph:
  category_threshold: 100
  shares: {dev: 0.1, test: 0.1}

pretrain:
  start: google/bert_uncased_L-2_H-128_A-2
  vocabulary: {min_papers: 3}
  layout: {max_length: 256}
  objectives: {formulas_alone: 0.5, subjects: 10, rewrites: 24}
  boost: 8
  training:
    steps: 450
    batch_size: 32
    learning_rate: 1.0e-3
    validate_every: 150
    validation_examples: 512
  snapshots: [100, 250]  # each costs one more fine-tuning for topics
  test_examples: 2000

retriever:
  start: sentence-transformers/all-MiniLM-L6-v2
  mining: {most: 5000, held_out: 64, hard_negatives: 0.1}
  weights: {names: 5, rewrites: 1, premises: 2.4, titles: 0.4, questions: 0.5, benchmarks: 2.2, own: 3}
  max_length: 96
  frozen_layers: 3
  boost: 0
  anchor: 10
  blends: [0.75, 1.0]
  training: {steps: 500, batch_size: 32, learning_rate: 1.0e-4, validate_every: 250, validation_examples: 64}

search:
  reranked_run: tangent-cft
  fused_run: approach0
  contrastive:
    steps: 360
    batch_size: 32
    learning_rate: 5.0e-4
    dropout: 0.0
    max_length: 256
    validate_every: 180

topics:
  # All of econ and q-fin: at this size econ.TH and q-fin.CP alone are too small.
  classes:
    Astrophysics: [astro-ph]
    Machine Learning: [cs.LG, stat.ML]
    Economics: [econ]
    Relativity: [gr-qc]
    High Energy Physics Theory: [hep-th]
    Number Theory: [math.NT]
    Nuclear Theory: [nucl-th]
    Atomic Physics: [physics.atom-ph]
    Quantitative Finance: [q-fin]
    Quantum Physics: [quant-ph]
  finetuning:
    steps: 350
    batch_size: 16
    learning_rate: 4.0e-4
    boost: 16
    dropout: 0.0  # less than one epoch needs none, and on a CPU it is slow
    max_length: 192
    formula_length: 96
    validate_every: 350  # in so short a run the last step is the best
  recurrent: {width: 64, steps: 450, batch_size: 32, max_length: 160, validate_every: 150}

headlines:
  selection: {questions: 4000}
  network: {vocabulary: 2000, width: 96, layers: 2, heads: 4}
  decoding: {max_length: 48}
  recurrent: {steps: 1400, batch_size: 16, learning_rate: 4.0e-3, max_length: 96, validate_every: 200}
  transformer: {steps: 1400, batch_size: 16, learning_rate: 2.0e-3, max_length: 96, validate_every: 200}
  fused: {steps: 700, batch_size: 16, learning_rate: 1.0e-3, max_length: 96, validate_every: 175}

premises:
  encoders:
    bert-tiny: google/bert_uncased_L-2_H-128_A-2
  validation_share: 0.15
  pools: {sampled_queries: 200, categories: [Algebra, Analysis, Number Theory]}
  reranking: {depth: 50}
  ranker: {networks: 3}
  biencoder: {steps: 200, batch_size: 32, learning_rate: 5.0e-4, max_length: 96, validate_every: 50}
  pairwise: {steps: 200, batch_size: 10, learning_rate: 3.0e-4, max_length: 80, validate_every: 100}

compute:
  threads: 8
  minutes: 120
