# @package _global_
# The paper's char module (its Table 4). For the other sizes, put tiny or base in the name given as init=.
init: ku-nlp/deberta-v2-large-japanese-char-wwm
batch_tokens: 3584  # about 32 documents
steps: 5000  # 20 epochs of KWDLC and WAC
optimizer: {lr: 2.0e-5, head_lr: 2.0e-5, warmup: 2000, clip: 0.5, beta2: 0.99, cosine: true, muon: false}
