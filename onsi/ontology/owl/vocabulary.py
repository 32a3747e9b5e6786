"""The IRIs that OnSI reads and writes. ontologies/onsi.owl says what each means."""

from functools import cache

from pyoxigraph import NamedNode

from onsi.core.files import shipped

FORMAT = 2

ONSI = "https://onsi.example/vocabulary#"
# The properties of an index's kept columns.
COLUMN = "https://onsi.example/column#"
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
PREFIXES = {"onsi": ONSI, "owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}

TYPE = NamedNode(RDF + "type")
LABEL = NamedNode(RDFS + "label")
SUBCLASS_OF = NamedNode(RDFS + "subClassOf")
CLASS = NamedNode(OWL + "Class")
ONTOLOGY = NamedNode(OWL + "Ontology")
DECIMAL = NamedNode(XSD + "decimal")

FEATURE = NamedNode(ONSI + "Feature")
OPINION = NamedNode(ONSI + "Opinion")
TOP_TERM = NamedNode(ONSI + "topTerm")
WEIGHT = NamedNode(ONSI + "weight")
LDA_SCORE = NamedNode(ONSI + "ldaScore")
CORRELATION = NamedNode(ONSI + "correlation")
POLARITY = NamedNode(ONSI + "polarity")
REQUIRES = NamedNode(ONSI + "requiresOpinion")
ANSWERS = NamedNode(ONSI + "answers")
FORMAT_VERSION = NamedNode(ONSI + "formatVersion")
THRESHOLD = NamedNode(ONSI + "threshold")
BEST_ONLY = NamedNode(ONSI + "bestOnly")
SETTINGS = NamedNode(ONSI + "settings")
BASELINE = NamedNode(ONSI + "baseline")


def prefixes(base_iri: str) -> dict[str, str]:
    return {"": base_iri + "#", **PREFIXES}


def query_prefixes(base_iri: str) -> dict[str, str]:
    return {**prefixes(base_iri), "column": COLUMN}


@cache
def query_text(name: str) -> str:
    return (shipped("queries") / f"{name}.rq").read_text(encoding="utf-8")
