defaults: [training, noise, _self_, {recipe: null}]

module: typo
vocabulary_size: 4200
scratch_encoder:
  hidden_size: 256
  num_hidden_layers: 5
  num_attention_heads: 4
  intermediate_size: 768
  position_biased_input: false
  pos_att_type: [c2p]
  conv_kernel_size: 3
  conv_act: gelu
  hidden_dropout_prob: 0.0
scratch_heads: {width: 192}
heads: {width: null}
pair_share: 0.0  # of the examples that are real pairs
characters_per_typo: 25
thresholds: {typo: null}  # by default the lowest at which under 1% of the dev sentences change, or else that of init
loss_weights: {operation: 1.0, inserts: 1.0, replacement: 0.05, insertion: 0.02}
optimizer: {lr: 2.0e-3, head_lr: 2.0e-3, weight_decay: 0.05, muon: true}
