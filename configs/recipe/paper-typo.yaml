# @package _global_
# The paper's typo module (its Table 4), on JWTD v2: give typo_pairs=[FILE]. For the other sizes, change init=.
init: ku-nlp/deberta-v2-large-japanese-char-wwm
pair_share: 1.0
batch_tokens: 24576  # about 352 sentences
steps: 40000  # 20 epochs
optimizer: {lr: 2.0e-5, head_lr: 2.0e-5, warmup: 1000, clip: 0.5, beta2: 0.99, cosine: true, weight_decay: 0.01, muon: false}
