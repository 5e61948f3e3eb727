# Adds a verifier to a typo model. Of the raw text, nine documents in ten are counted, one in fifteen is fitted on,
# and the rest is left for measuring how much clean text changes.
data: data
init: typo  # the bundled model, or a folder
output: runs/verifier
seed: 0
text: ["${data}/text/*.txt*"]
corpora: ["${data}/corpora/*/train.knp*"]  # more clean sentences to fit on, which the network has never read
dev: ["${data}/corpora/*/dev.knp*"]  # the threshold is the lowest at which at most 1% of each one's sentences change
typo_pairs: ["${data}/typo/*train.jsonl*", "${data}/typo/*weak.jsonl*"]  # real typos, which the made-up ones imitate
confusions: ["${data}/typo/confusions.tsv*"]  # columns right and wrong
cells: 3000000  # of the table of counts, two bytes each
characters: 40000  # to fit on, from each file
shares: {kwdlc: 16, wac: 14, aozora: 12, chat_persona: 8, chat_films: 2, chat_multiparty: 2, laws: 3, wiki_general: 5, wiki_jaquad: 3, wiki_kyoto: 3, wikinews: 2}
typo_rate: 0.7  # the share of lines that get a typo
typo_rates: {aozora: 0.2}  # times that, by file: published fiction has few typos, and many odd spellings that are meant
clipped_rates: {chat_persona: 0.1, chat_multiparty: 0.1}  # the share of lines that are rewritten as casual speech
least_threshold: 0.87  # fiction changes more readily than the dev corpora do
screen: {width: 48, epochs: 4, dropout: 0.0, weight_decay: 0.05}
judge: {width: 128, epochs: 10, dropout: 0.3, weight_decay: 0.2}
