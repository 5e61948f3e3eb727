# Masked-LM training of the word module's encoder on raw text.
defaults: [training, _self_, {recipe: null}]

module: pretrain
init: FacebookAI/xlm-roberta-base
vocabulary_size: 12000
word_prefix: ""
encoder: {hidden_dropout_prob: 0.0}
loss_weights: {pieces: 1.0}
batch_tokens: 24576
optimizer: {lr: 2.0e-4, head_lr: 5.0e-4, warmup: 100}
quantize: false
