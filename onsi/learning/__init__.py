"""Build and update: the catalogue, points, examples and answers."""
