# @package _global_
# After pretraining (init=FOLDER): typos about as sparse as real ones, and the real pairs.
steps: 1200
characters_per_typo: 100
pair_share: 0.02
optimizer: {lr: 3.0e-4, head_lr: 3.0e-4, warmup: 30}
