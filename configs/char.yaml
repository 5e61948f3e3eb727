defaults: [training, _self_, {recipe: null}]

module: char
vocabulary_size: 4000
scratch_encoder:
  hidden_size: 160
  num_hidden_layers: 3
  num_attention_heads: 2
  intermediate_size: 384
  position_buckets: 16
  position_biased_input: false
  pos_att_type: [c2p]
  conv_kernel_size: 3
  conv_act: gelu
scratch_heads: {width: 128}
heads: {width: null}
augment: true
loss_weights: {boundaries: 1.0, normalization: 1.0}
optimizer: {lr: 2.0e-3, head_lr: 2.0e-3, muon: true}
