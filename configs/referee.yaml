# The referee of corrections of a word model (init=), which itself stays as it is. The shape here suits base.
defaults: [training, noise, miswriting, _self_, {recipe: null}]

module: word
init: base
output: runs/referee
typo_model: typo  # whose verifier's candidates it learns from
vocabulary_size: 0
heads: {first_layer: 2, layers: 7, adapter_width: 48, width: 128}
thresholds:
  referee: 0.1  # the verifier's confidence from which a candidate is heard
  typo: null  # by default the lowest at which at most 1% of each dev corpus's sentences change
loss_weights: {}
batch_tokens: 1280
steps: 8000
optimizer: {head_lr: 1.5e-3, warmup: 50, weight_decay: 0.05}
cuda_graphs: false
