"""What a model may see of a review."""

from collections.abc import Collection

from onsi.ontology.model import Ontology
from onsi.text.masking import masked
from onsi.text.tokens import tokenize


def hidden(text: str, public: Collection[str] = ()) -> str:
    """Masked, after markup and escapes are undone, since they could disguise an address."""
    tokens = tokenize([text])
    return masked([(tokens.mended or tokens).data.tobytes().decode()], public)[0]


def public_words(ontology: Ontology) -> set[str]:
    """The labels are sent anyway, and a feature named after a brand could not be found with that word hidden."""
    return set(tokenize([concept.label for concept in ontology.concepts]).words)
