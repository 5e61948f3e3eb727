# @package _global_
# The paper's word module (its Table 4). For the other sizes, put tiny or base in the name given as init=.
init: ku-nlp/deberta-v2-large-japanese
word_prefix: "▁"
vocabulary_size: 32000
batch_tokens: 1536  # about 16 documents
steps: 9500  # 20 epochs of KWDLC and WAC
optimizer: {lr: 1.0e-4, head_lr: 1.0e-4, warmup: 100, clip: 0.5, beta2: 0.99, cosine: true}
