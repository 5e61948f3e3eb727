defaults: [training, _self_, {recipe: null}, {cohesion: null}]

module: word
init: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
vocabulary_size: 12000
word_prefix: ""  # "▁" for an encoder that was pretrained on words split by spaces
scratch_encoder: {hidden_size: 256, num_hidden_layers: 4, num_attention_heads: 4, intermediate_size: 768}
scratch_heads: {width: 384, pair_width: 256, rank: 64, coreference_first: false}
heads: {width: null, pair_width: null, rank: null, coreference_first: null}
augment: true
token_dropout: 0.03
nominal_predicates: true
rare_feature_weight: 3.0  # the most that an example of a rare base phrase feature weighs
# A link is made when it is this many times as likely as none. By default chosen on dev, or else those of init.
thresholds: {arguments: null, bridging: null, coreference: null, discourse: null}
loss_weights:  # 0 leaves a task out
  pos: 2.0
  conjugation_type: 1.0
  conjugation_form: 1.0
  reading: 0.5
  entities: 2.0
  word_features: 1.0
  phrase_features: 1.0
  arcs: 1.5
  dependency_types: 1.0
  arguments: 5.0
  bridging: 1.0
  coreference: 1.0
  discourse: 0.7
optimizer: {lr: 2.0e-4}
