"""What is known of words: the JUMAN grammar, the dictionaries, numbers, readings and lemmas."""
