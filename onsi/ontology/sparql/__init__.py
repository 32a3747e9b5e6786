"""SPARQL queries, their guards and their results."""
