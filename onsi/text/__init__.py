"""Tokens, clauses, lemmas, nouns, WordNet and the encoder."""
