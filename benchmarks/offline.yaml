# Points the cpu preset at local copies of the real data, from the root of a checkout:
#   ./run --preset cpu --configfile benchmarks/offline.yaml
sources:
  arxiv: ../shared/data/arxiv/src
  arxiv_metadata: ../shared/data/arxiv/metadata.jsonl
  proofwiki: ../shared/data/proofwiki/rebuilt-dump.xml.gz
  star: ../shared/data/proofwiki/star
  questions:
    - ../shared/data/headlines/OFEQ-10k
    - ../shared/data/headlines/questions.jsonl.gz
  ntcir_corpus: ../shared/data/ntcir12/pool.tsv.gz
  ntcir_topics: ../shared/data/ntcir12/topics.xml.gz
  ntcir_qrels: ../shared/data/ntcir12/qrels-official.txt
  ntcir_runs:
    tangent-s: ../shared/data/ntcir12/runs/tangent-s.run.gz
    approach0: ../shared/data/ntcir12/runs/approach0.run.gz
    tangent-cft: ../shared/data/ntcir12/runs/tangent-cft.run.gz

encoders:
  minilm: sentence-transformers/all-MiniLM-L6-v2

benchmarks:
  arqmath-formulas:
    path: ../shared/data/retrieval/arqmath-formulas
    queries: formula
    documents: formula
    judged_only: true
  arqmath-answers: {path: ../shared/data/retrieval/arqmath-answers, judged_only: true}
  duplicates: ../shared/data/retrieval/duplicates
  stacks: ../shared/data/retrieval/stacks
  named-formulas: {path: ../shared/data/retrieval/named-formulas, documents: formula}

retriever: {scored: true}
retrieval: {encoder: retriever, max_length: 128}
premises: {recommender_encoder: retriever, ranker: {queries: 4000}}

systems:
  # MiniLM is the retriever's start, so wherever documents are ranked it is scored as `start`.
  minilm: {benchmarks: [topicmath]}
  # Not on the rebuilt dump, whose links a script made: its 20,000 statements take long to encode.
  start:
    benchmarks: [ntcir12, star, arqmath-formulas, arqmath-answers, duplicates, stacks, named-formulas]
  mathbert-pairwise: {benchmarks: [star]}

headlines:
  splits: {validation_for_training: 0.8}  # this copy of OFEQ-10k has no training file
