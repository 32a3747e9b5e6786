"""Errors, limits, atomic files, and helpers for arrays and messages."""
