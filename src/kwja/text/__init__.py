"""The text that users write: graphemes, folding, lines and offsets."""
