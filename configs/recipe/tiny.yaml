# @package _global_
# The fastest word model, distilled from scratch. Give labels=FOLDER.
init: null
scratch_encoder:
  hidden_size: 192
  num_hidden_layers: 4
  num_attention_heads: 3
  intermediate_size: 512
  pos_att_type: [c2p]
  position_biased_input: false
  conv_kernel_size: 3
  conv_act: gelu
  hidden_dropout_prob: 0.0
scratch_heads: {width: 192, pair_width: 96, rank: 32}
steps: 20000
batch_tokens: 16384
gold_share: 0.03
optimizer: {lr: 2.0e-3, head_lr: 2.0e-3, muon: true, weight_decay: 0.03}
