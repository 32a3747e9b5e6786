"""Scores, weights and the order of providers."""
