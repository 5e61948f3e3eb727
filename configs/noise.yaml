# The typos that are put into clean text, for the typo network and its verifiers.
typo_pairs: ["${data}/typo/*train.jsonl*", "${data}/typo/*weak.jsonl*", labels/typo/train.jsonl.gz]  # to imitate; some are held out
confusions: ["${data}/typo/confusions.tsv*"]  # columns right and wrong
clipped_rates: {chat_persona: 0.1, chat_multiparty: 0.1}  # by file: the share of lines that are rewritten as casual speech
