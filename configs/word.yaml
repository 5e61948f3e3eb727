defaults: [training, _self_, {recipe: null}, {cohesion: null}]

module: word
init: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
vocabulary_size: 12000
word_prefix: ""  # "▁" for an encoder that was pretrained on words split by spaces
scratch_encoder: {hidden_size: 256, num_hidden_layers: 4, num_attention_heads: 4, intermediate_size: 768}
heads: {width: 384, pair_width: 256, rank: 64, coreference_first: false}
augment: true
token_dropout: 0.03
nominal_predicates: true
# A link is made when it is this many times as likely as none. Chosen on dev.
thresholds: {arguments: 0.8, bridging: 0.5, coreference: 0.55, discourse: 0.4}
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
