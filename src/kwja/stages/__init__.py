"""The three links of the chain typo → char → word. Each runs one model over documents in memory."""
