"""Step 1: how related a term is to a requirement, by embedding and WordNet together."""

from collections.abc import Sequence

import numpy as np

from onsi.text.encoder import Encoder, unit
from onsi.text.english import wordnet
from onsi.text.english.lemmas import lemma
from onsi.text.tokens import Floats

REACH = 3
_TEMPLATES = (
    "{}",
    "{} concerns",
    "this is a {} issue",
    "they do not respect my {}",
    "I am worried about {}",
    "lack of {}",
)
# Half of what the templates say about any subject at all is taken out of a requirement's direction.
_ANY_SUBJECT = ("quality", "price", "design", "speed", "it", "something")


class Meaning:
    """A requirement's name and seed words, as directions for the encoder and as places in WordNet."""

    def __init__(self, words: Sequence[str], encoder: Encoder, embedding_share: float) -> None:
        self.words = list(dict.fromkeys(words))
        self.embedding_share = embedding_share
        background = unit(_in_templates(_ANY_SUBJECT, encoder).mean(axis=0))
        self._directions = unit(_in_templates(self.words, encoder) - background / 2)
        self._paths = [wordnet.distances(word, REACH) or wordnet.distances(lemma(word), REACH) for word in self.words]

    def wordnet_neighbours(self) -> list[str]:
        return sorted({word for paths in self._paths for word, distance in paths.items() if distance <= 1})

    def cosine(self, vectors: Floats) -> Floats:
        return np.asarray((vectors @ self._directions.T).max(axis=1))

    def relatedness(self, terms: Sequence[str], vectors: Floats) -> Floats:
        """λ · cosine + (1 − λ) / (1 + links in WordNet), to the seed word that suits each term best."""
        by_seed = vectors @ self._directions.T
        for column, paths in enumerate(self._paths):
            # A seed word that WordNet lacks goes by the embedding alone, unless that is switched off.
            share = self.embedding_share if paths or not self.embedding_share else 1
            links = np.array([_links(term, paths) for term in terms])
            by_seed[:, column] = share * by_seed[:, column] + (1 - share) / (1 + links)
        return np.where([term in self.words for term in terms], 1.0, by_seed.max(axis=1))


def _links(term: str, paths: dict[str, int]) -> float:
    """A phrase is as near as the nearest of its words."""
    return min(paths.get(form, np.inf) for word in (term, *term.split()) for form in (word, lemma(word)))


def _in_templates(words: Sequence[str], encoder: Encoder) -> Floats:
    vectors = encoder.encode([template.format(word) for word in words for template in _TEMPLATES])
    return unit(vectors.reshape(len(words), len(_TEMPLATES), -1).mean(axis=1))
