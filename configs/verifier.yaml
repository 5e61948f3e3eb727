# Adds a verifier to a typo model. Of the raw text, four documents in five are counted, one in six is fitted on,
# and the rest is left for measuring how much clean text changes.
defaults: [noise, miswriting, _self_]

data: data
init: typo  # the bundled model, or a folder
output: runs/verifier
seed: 0
text: ["${data}/text/*.txt*"]
corpora: ["${data}/corpora/*/train.knp*"]  # more clean sentences to fit on, which the network has never read
dev: ["${data}/corpora/*/dev.knp*"]  # the threshold is the lowest at which at most 1% of each one's sentences change
cells: 3000000  # of the table of counts, two bytes each
screen: {width: 48, epochs: 4, dropout: 0.0, weight_decay: 0.05}
judge: {width: 192, epochs: 12, dropout: 0.2, weight_decay: 0.05}
