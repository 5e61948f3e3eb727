# @package _global_
# The 12 × 768 word model and teacher. Give init=ENCODER, best one from `kwja train pretrain`.
init: FacebookAI/xlm-roberta-base
steps: 2000
batch_tokens: 4096
token_dropout: 0.06
encoder: {hidden_dropout_prob: 0.1}
optimizer: {lr: 1.5e-4, layer_decay: 0.9, head_lr: 1.0e-3}
