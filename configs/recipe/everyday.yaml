# @package _global_
# From a word model that knows the corpora (init=) to one for everyday text. Run it in a clone, for labels/.
corpora:
  - ${data}/corpora/*/train.knp*
  - ${data}/entities/*train.jsonl*
  - ${data}/reading/heteronyms.tsv*
  - ${data}/reading/anthy*.tsv*
  - ${data}/reading/ita.tsv*
  - ${data}/reading/rohan.tsv*
  - ${data}/documents/*train.jsonl*
  - labels/documents.jsonl.gz
  - labels/fiction.jsonl.gz
  - labels/entities.jsonl.gz
  - labels/readings.jsonl.gz
  - ${data}/casual/*.txt  # some chat, reviews and fiction, without labels
corpus_shares:
  {kwdlc: 1.4, wac: 0.6, documents: 0.55, fiction: 0.8, wikipedia_train: 2, gsd_train: 0.3, modern_train: 1.5, entities: 1.3,
   heteronyms: 2, readings: 2, anthy: 0.5, anthy3: 0.5, rohan: 0.2}
as_irex: true
# Tags are checked against the dictionaries, and augmentation rewrites them: both beat init's own scores.
silent: {reading: ignore, entities: ignore, pos: trust, conjugation_type: trust, conjugation_form: trust, word_features: trust, phrase_features: trust}
keep: {pos: 0.1, word_features: 0.2, phrase_features: 0.15, arcs: 0.6, dependency_types: 0.6, arguments: 0.8, bridging: 0.8, coreference: 0.8, discourse: 0.85}
loss_weights: {entities: 4.0, reading: 1.5, bridging: 1.5, coreference: 1.5}
steps: 4000
optimizer: {lr: 1.3e-4, head_lr: 7.0e-4, warmup: 60, average: 200}
