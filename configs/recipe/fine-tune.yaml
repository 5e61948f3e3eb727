# @package _global_
# A few careful steps from a trained model (init=) on your own files.
steps: 600
batch_tokens: 1024
rehearsal: 0.8
encoder: {hidden_dropout_prob: 0.0}
optimizer: {lr: 3.0e-5, head_lr: 1.0e-4, warmup: 20, muon: false}
