# @package _global_
# The bundled char model's last step: chat, kana and old spelling. Add raw text, an utterance a line, to corpora=.
init: char
silent: {boundaries: trust, normalization: trust}
corpus_shares: {kwdlc: 3.0, wac: 2.5}
steps: 2000
validations: 1  # dev has none of what this step teaches
batch_tokens: 4096
encoder: {hidden_dropout_prob: 0.0}
optimizer: {lr: 6.0e-4, head_lr: 1.0e-3, warmup: 50, weight_decay: 0.02, average: 200}
