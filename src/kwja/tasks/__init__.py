"""One file a task, in NumPy only: its heads, `targets` from gold, `decode` into a document, `items` to score."""
