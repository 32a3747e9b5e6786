"""The one error that OnSI raises for bad input."""


class OnsiError(Exception):
    """Its message is one plain sentence that names the cause and the remedy."""
