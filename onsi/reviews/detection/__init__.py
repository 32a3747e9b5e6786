"""Which column is which, and how its values are written."""
