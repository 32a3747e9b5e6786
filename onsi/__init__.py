"""Ontology-based semantic indexing of reviews. The public names are in `__init__.pyi`, and load on first use."""

import lazy_loader

# Python binds a package to its name when it is first imported. Doing that now leaves `onsi.compare` to the function.
from onsi import compare as _package  # noqa: F401

del globals()["compare"]

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
