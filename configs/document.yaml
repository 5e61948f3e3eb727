# The document pass of a word model (init=), which itself stays as it is.
defaults: [training, _self_]

module: word
init: base
output: runs/document
corpora: ["${data}/corpora/*/train.knp*", "${data}/documents/*train.jsonl*", "labels/documents.jsonl.gz", "labels/fiction.jsonl.gz"]
corpus_shares: {kwdlc: 0.6, wac: 0.25}
vocabulary_size: 0
heads: {width: 160, pair_width: 64, rank: 16, layers: 1, dropout: 0.25}
thresholds: {far_arguments: null, far_coreference: null}
loss_weights: {far_arguments: 3.0, far_coreference: 1.0}
batch_tokens: 1500  # base phrases
steps: 3600
optimizer: {head_lr: 3.0e-3, warmup: 50, weight_decay: 0.05, average: 200}
cuda_graphs: false
