"""OWL in and out."""
