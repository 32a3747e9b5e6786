"""Learning: topics, correlated terms, weights and the opinion lexicon."""
