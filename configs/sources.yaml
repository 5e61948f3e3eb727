# What every job of `kwja train` reads and writes. docs/training.md describes the data folder.
data: data
text: ["${data}/text/*.txt*"]
text_shares: {aozora: 0.5, wiki_kyoto: 0.6, laws: 0.5}  # by file name: how much of it each pass reads
seed: 0
minutes: null  # a time budget
batch_tokens: 2048
workers: 0  # processes that prepare batches
compile: false  # torch.compile the encoder's layers; pays on a GPU
