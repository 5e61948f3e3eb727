"""From words and characters to the arrays that models read: windows, vocabularies and dictionary features."""
