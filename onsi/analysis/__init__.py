"""Provider scores, ranking, trends, drivers and the comparison."""
