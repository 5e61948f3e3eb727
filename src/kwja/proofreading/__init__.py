"""Finding typos: the network and the lexicon propose corrections, and a verifier weighs the evidence for each."""
