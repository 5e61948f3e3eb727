# What every module's training shares.
defaults: [sources, _self_]

output: runs/${module}  # the model folder; an interrupted run resumes from the checkpoint in it
init: null  # a model folder to fine-tune, or an encoder's name or folder for transformers
labels: null  # a folder from `kwja train label`, to distil from
gold_share: 0.1  # with labels: gold batches for each labelled one
steps: 10000  # training ends here or after `minutes`, whichever is first
scratch_encoder: {}  # arguments of DebertaV2Config when there is no init
encoder: {}  # further arguments, which also apply to an init
heads: {}
optimizer:
  lr: 1.0e-3  # of the encoder's top layer
  layer_decay: 1.0
  head_lr: 1.0e-3
  warmup: 200
  weight_decay: 0.01
  beta2: 0.98
  clip: 1.0
  cosine: false  # the decay of the learning rate; otherwise flat for a fifth, then linear
  muon: false
trainer: {accelerator: auto, devices: 1}  # arguments of Lightning's Trainer
cuda_graphs: true  # on a single CUDA device, replay whole steps
quantize: true  # false keeps 16-bit weights and writes no graphs: for a teacher or a later init, not for analysis
