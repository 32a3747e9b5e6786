"""The rivals and their scoring."""
