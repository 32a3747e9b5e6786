"""Ontology-based semantic indexing of reviews. Names load on first use, so importing this costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from onsi.errors import OnsiError as OnsiError

_HOMES = {
    "OnsiError": "errors",
    "Ontology": "ontology.model",
    "load": "ontology.storage",
    "save": "ontology.storage",
    "show": "ontology.tables",
    "query": "ontology.sparql",
    "edit": "ontology.edits",
    "check": "ontology.check",
    "tag": "index.tagging",
    "explain": "index.explain",
    "diff": "index.diff",
    "search": "index.search",
    "write_index": "index.rdf",
    "tag_partitions": "index.partitions",
    "build": "cfslda.build",
    "Preprocessing": "cfslda.settings",
    "update": "cfslda.update",
    "sample": "cfslda.sample",
    "filter_reviews": "requirements.filtering",
    "BagOfRequirements": "requirements.bag",
    "rank": "analysis.ranking",
    "vikor": "analysis.mcdm",
    "topsis": "analysis.mcdm",
    "saw": "analysis.mcdm",
    "trends": "analysis.trends",
    "drivers": "analysis.drivers",
    "compare": "analysis.compare",
    "write_report": "report.page",
    "plot": "report.spring",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'onsi' has no attribute {name!r}")
    return getattr(import_module(f"onsi.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
