"""From the text that users write to the arrays that models read."""
