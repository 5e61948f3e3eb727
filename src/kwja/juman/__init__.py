"""The JUMAN tag grammar and dictionary, and what follows from them: readings, lemmas and semantics."""
