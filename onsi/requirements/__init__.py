"""Bag-of-Requirements."""
