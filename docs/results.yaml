# The run that docs/results.md shows, and its tables. That page has the commands.

# To save time, this leaves out the trained systems of the rebuilt dump, and a few others.
systems:
  minilm: false
  retriever: &not_the_dump
    benchmarks:
      [ntcir12, topicmath, questions, star, arqmath-formulas, arqmath-answers, duplicates, stacks, named-formulas]
  mathmill: *not_the_dump
  bert-tiny: *not_the_dump
  pvdbow: *not_the_dump
  tfidf-characters: *not_the_dump
  mathbert: {benchmarks: [ntcir12, topicmath]}
  mathbert-pairwise: false
  mathbert-step-100: false

report:
  names:
    mathmill-no-model: mathmill, with no model
    start: Starting model (MiniLM)
    stacks: Stacks Project
    duplicates: Duplicate questions
    named-formulas: Named formulas
    arqmath-formulas: ARQMath formulas
    arqmath-answers: ARQMath answers
  tables:
    pretraining:
      caption: Accuracy at the pre-training objectives on test papers
      datasets: [{dataset: arxiv, setting: full, name: Test papers}]
      measures: [mlm_accuracy, ccp_accuracy, msp_accuracy]
      systems: [chance, start, mathbert]
      names:
        {mlm_accuracy: MLM, ccp_accuracy: CCP, msp_accuracy: MSP,
         start: Before pre-training, mathbert: After pre-training}
      intervals: true
    retrieval:
      caption: Retrieval from all documents, on the dev splits
      datasets: [duplicates, named-formulas, {dataset: stacks, measures: [nDCG@10, MAP]}]
    judged:
      caption: Retrieval from each query's judged documents, on the test splits
      datasets: [arqmath-formulas, arqmath-answers]
      measures: [nDCG′, bpref]
    search:
      caption: Formula search on NTCIR-12's concrete topics
      datasets:
        - {dataset: ntcir12, setting: re-ranking, name: Re-ranking}
        - {dataset: ntcir12, setting: searching the corpus, name: Searching the pool}
        - {dataset: ntcir12, setting: whole corpus and fusion, name: Fusing published runs}
      names: {bpref harmonic mean: bpref}
    topics:
      caption: Topic classification, split by paper
      datasets:
        - {dataset: topicmath, setting: formula only, name: Formula only}
        - {dataset: topicmath, setting: with context, name: With context}
      intervals: true
    headlines:
      caption: Headline generation
      datasets: [questions]
      measures: [ROUGE-1, ROUGE-1 without markup, ROUGE-2, ROUGE-L, BLEU-4, METEOR]
    premises:
      caption: Premise selection, ranking every candidate
      datasets:
        - {dataset: star, name: STAR}
        - {dataset: star, setting: queries with no near-copy in training, name: "STAR, no near-copy"}
        - {dataset: star, setting: premises never cited in training, name: "STAR, never cited"}
    retriever:
      caption: The retriever beside its start, on the dev splits and NTCIR-12's concrete topics
      datasets:
        - named-formulas
        - duplicates
        - {dataset: stacks, measures: [MAP]}
        - {dataset: star, name: STAR}
        - {dataset: arqmath-formulas, split: dev, measures: [nDCG′]}
        - {dataset: arqmath-answers, split: dev, measures: [nDCG′]}
        - {dataset: ntcir12, setting: re-ranking, name: NTCIR-12}
      systems: [start, retriever]
      baseline: start
