# What every module's training shares.
defaults: [sources, _self_]

output: runs/${module}  # the model folder; an interrupted run resumes from the checkpoint in it
init: null  # to fine-tune: tiny, base, large, char, typo or a model folder. Or an encoder's name or folder for transformers
corpora: ["${data}/corpora/*/train.knp*"]  # KNP; JSONL or TSV with some labels; .txt with none
corpus_shares: {}  # by file or folder name: how often each pass reads it
discourse_votes: ["${data}/discourse/train.jsonl*"]
as_irex: false  # read OntoNotes' and Stockmark's entity classes as IREX's, not as new ones
dev: null  # files to validate on; by default those named as a corpus is, with dev for train
validations: 6  # during a run. The weights that err least on dev are kept
score: true  # write the scores on dev into the manifest
labeller: null  # the word model that analyses what the files leave out; by default init, or else base
imitate: null  # the model whose answers stand where the files say nothing; by default init. It must share init's pieces
blend: 0.0  # the share of the imitated model's weights in those that training starts from
silent: {}  # by head, where the files say nothing: imitate (the default), ignore, or trust the labeller's analysis
keep: {}  # by head, in KNP files: the share of the imitated model's answer in the target
rehearsal: 0.0  # the share of the text that is our own (labels/), on which the model imitates init and so forgets less
frozen: false  # train the heads alone
frozen_tokens: 1000000  # a frozen encoder reads so many once; the heads then learn from them again and again
labels: null  # a folder from `kwja train label`, to distil from
gold_share: 0.1  # with labels: gold batches for each labelled one
steps: 10000  # training ends here or after `minutes`, whichever is first
scratch_encoder: {}  # arguments of DebertaV2Config when there is no init
encoder: {}  # further arguments, which also apply to an init
scratch_heads: {}  # arguments of the network when init is no model of this module
heads: {}  # the same, in any case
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
  average: 0  # the weights kept are a moving average over about so many steps
trainer: {accelerator: auto, devices: 1}  # arguments of Lightning's Trainer
cuda_graphs: true  # on a single CUDA device, replay whole steps
quantize: true  # false keeps 16-bit weights and writes no graphs: for a teacher or a later init, not for analysis
