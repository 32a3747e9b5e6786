"""The RDF index of reviews, and search."""
