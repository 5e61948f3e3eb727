# @package _global_
# One teacher (init=FOLDER) learns what all of them say together (labels=FOLDER).
encoder: {hidden_dropout_prob: 0.0}
steps: 3000
batch_tokens: 16384
gold_share: 0.03
optimizer: {lr: 1.5e-4, layer_decay: 0.92, head_lr: 5.0e-4, warmup: 100}
