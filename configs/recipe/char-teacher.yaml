# @package _global_
# A 12 × 768 teacher for the char model. Give init=ENCODER.
steps: 2000
batch_tokens: 4096
optimizer: {lr: 1.0e-4, layer_decay: 0.92, head_lr: 1.0e-3, muon: false}
quantize: false
encoder: {hidden_dropout_prob: 0.1}
