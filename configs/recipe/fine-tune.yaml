# @package _global_
# A few careful steps from a trained model (init=FOLDER) on your own corpus.
steps: 500
batch_tokens: 1024
encoder: {hidden_dropout_prob: 0.1}
optimizer: {lr: 5.0e-5, head_lr: 1.0e-4, warmup: 20, muon: false}
