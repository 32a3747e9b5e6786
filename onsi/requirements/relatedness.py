"""Step 1: how related a term is to a requirement, by embedding and WordNet together, or by the catalogue."""

from collections.abc import Sequence

import numpy as np

from onsi.cfslda.seeds import Seed
from onsi.core.arrays import Floats
from onsi.learning.catalogue.source import Subject
from onsi.text.encoder import Encoder, unit
from onsi.text.english import wordnet
from onsi.text.english.lemmas import lemma
from onsi.text.english.requirement_words import ANY_SUBJECT, TEMPLATES
from onsi.text.phrasebook import Key, keys_of

# Beyond this many links in WordNet, nearly every word is reached.
MAX_LINKS = 3
# How much of what the templates say about any subject at all is taken out of a requirement's direction.
CONTRAST = 0.5
# The least relatedness of a sure term of the catalogue: enough alone, in a review of usual length. A weak term is only
# a candidate, since a head start for those let in more wrong reviews than right ones.
SURE = 0.75
# For reading clauses, how far a seed word's direction is turned towards the mean of all the sure terms.
TURN = 1.5
# The mean of one subject's sure terms lies nearer to any clause than a seed word does, so its cosine counts for less.
SUBJECT_DISCOUNT = 0.7


class Meaning:
    """A requirement as directions for the encoder, as places in WordNet and as terms of the catalogue."""

    def __init__(self, seed: Seed, subjects: Sequence[Subject], encoder: Encoder, embedding_share: float) -> None:
        self.words = list(dict.fromkeys([*seed.name_terms, *seed.words]))
        self.embedding_share = embedding_share
        background = unit(_in_templates(ANY_SUBJECT, encoder).mean(axis=0))
        self._directions = unit(_in_templates(self.words, encoder) - CONTRAST * background)
        self._paths = [
            wordnet.distances(word, MAX_LINKS) or wordnet.distances(lemma(word), MAX_LINKS) for word in self.words
        ]
        sure = [term for subject in subjects for term in subject.sure]
        self.known_terms = [*sure, *(term for subject in subjects for term in subject.weak)]
        self._least = dict.fromkeys(keys_of(sure), SURE) | dict.fromkeys(keys_of(self.words), 1.0)
        self._clause_directions = self._directions
        if sure:
            each = [encoder.encode(subject.sure) for subject in subjects if subject.sure]
            means = unit(np.array([vectors.mean(axis=0) for vectors in (np.vstack(each), *each)]))
            centres = unit(means - CONTRAST * background)
            turned = unit(self._directions + TURN * centres[0])
            self._clause_directions = np.vstack([turned, SUBJECT_DISCOUNT * centres[1:]])

    def wordnet_neighbours(self) -> list[str]:
        return sorted({word for paths in self._paths for word, distance in paths.items() if distance <= 1})

    def cosine(self, vectors: Floats) -> Floats:
        """Of clauses, to the nearest seed word or subject."""
        return np.asarray((vectors @ self._clause_directions.T).max(axis=1))

    def relatedness(self, terms: Sequence[str], keys: Sequence[Key], vectors: Floats) -> Floats:
        """λ · cosine + (1 − λ) / (1 + links in WordNet), to the seed word that suits each term best."""
        by_seed = vectors @ self._directions.T
        # A phrase is as near as the nearest of its words.
        forms = [{term, *term.split(), *key} for term, key in zip(terms, keys, strict=True)]
        for column, paths in enumerate(self._paths):
            # A seed word that WordNet lacks goes by the embedding alone, unless that is switched off.
            share = self.embedding_share if paths or not self.embedding_share else 1
            links = np.array([min(map(paths.__getitem__, paths.keys() & own), default=np.inf) for own in forms])
            by_seed[:, column] = share * by_seed[:, column] + (1 - share) / (1 + links)
        return np.asarray(np.maximum([self._least.get(key, 0.0) for key in keys], by_seed.max(axis=1)))


def _in_templates(words: Sequence[str], encoder: Encoder) -> Floats:
    vectors = encoder.encode([template.format(word) for word in words for template in TEMPLATES])
    return unit(vectors.reshape(len(words), len(TEMPLATES), -1).mean(axis=1))
