# @package _global_
# The bundled char model. Give labels=FOLDER.
steps: 9000
batch_tokens: 16384
encoder: {hidden_dropout_prob: 0.0}
optimizer: {weight_decay: 0.05}
