# The lines with typos that a verifier and a referee learn from: held-out raw text, and the corpora.
characters: 80000  # to fit on, from each file
shares: {kwdlc: 8, wac: 7, aozora: 11, chat_persona: 7, chat_films: 2, chat_multiparty: 2, laws: 2, ict_whitepaper: 2, wiki_general: 13,
  wiki_jaquad: 8, wiki_kyoto: 5, wiki_countries: 3, wikinews: 4}
typo_rate: 0.7  # the share of lines that get a typo
typo_rates: {aozora: 0.2}  # times that, by file: published fiction has few typos, and many odd spellings that are meant
least_threshold: 0.92  # fiction changes more readily than the dev corpora do
