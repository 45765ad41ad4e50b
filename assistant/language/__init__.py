"""Reading what people write: sentences, words, dates, subjects and kinds of statement. Knows nothing of the vault."""
