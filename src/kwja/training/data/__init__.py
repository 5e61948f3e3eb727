"""What training reads: corpora, raw text, augmentation and noise, made into batches of examples."""
