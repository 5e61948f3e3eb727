# @package _global_
# The default word model, distilled. Give labels=FOLDER.
encoder: {num_hidden_layers: 7, num_attention_heads: 6, intermediate_size: 1024, pos_att_type: [c2p], hidden_dropout_prob: 0.0}
scratch_heads: {width: 384, pair_width: 192, rank: 64}
steps: 20000
batch_tokens: 16384
gold_share: 0.03
optimizer: {lr: 6.0e-4, head_lr: 1.0e-3, muon: true, weight_decay: 0.03}
