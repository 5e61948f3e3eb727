# Teachers' scores on raw text, for `labels=` of a student.
defaults: [sources, _self_]

teachers: ???  # char or word model folders; their probabilities are averaged
output: runs/labels
drafts: null  # a folder from `kwja train draft`, which does the work that needs no GPU beforehand
char_model: null  # splits the text for word teachers; by default the bundled one
device: null  # CUDA if there is one
batch_tokens: 16384
shard: 0  # several processes can share the work: this is number `shard` of `shards`
shards: 1
