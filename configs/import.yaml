# From clones of the public corpora to a data folder: kwja train import +clones.kwdlc=KWDLC +clones.wac=WikipediaAnnotatedCorpus
clones: {}
data: data
model_size: base  # supplies the word and base phrase features where a corpus has none
