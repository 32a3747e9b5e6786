"""Learn the opinion terms: the words that go with the reader's verdicts on a corpus."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from onsi.cfslda.regression import logistic
from onsi.cfslda.space import Space
from onsi.core.arrays import Floats
from onsi.ontology.model import Opinion
from onsi.tagging.reader.sentiment import NEGATED
from onsi.text.english.opinion_words import core_opinions, first_polarity
from onsi.text.phrasebook import Phrasebook, keys_of

MAX_OPINIONS, WEAKEST = 600, 0.05
PHRASE_CLAUSES = 3
# Nouns and the core words need more evidence to move than other terms do.
L2_PENALTY, FOR_CORE_WORDS = 1.5, 40.0

log = logging.getLogger(__name__)


def first_opinions(terms: Iterable[str]) -> list[Opinion]:
    """The lexicon with no learning: the core, and whichever of these words VADER knows."""
    labels = _with_core(term for term in terms if " " not in term)
    return _lexicon(labels, np.array([first_polarity(label) for label in labels]))


def learn_opinions(space: Space, chances: Floats) -> list[Opinion]:
    """`chances` are the reader's probabilities of the opinions in each clause of the corpus."""
    log.info("Learning opinion terms.")
    usable = (~space.is_phrase | (space.frequency >= PHRASE_CLAUSES)) & ~space.brands
    labels = _with_core(space.terms[at] for at in np.flatnonzero(usable))
    first = np.array([first_polarity(label) for label in labels])
    clauses = space.corpus.clauses
    found = Phrasebook(labels).find(clauses)
    places, turns = (
        (clauses.clause_of[found.positions], found.entries),
        np.where(clauses.is_negated(found.positions), NEGATED, 1),
    )
    design = sparse.csr_array((turns, places), shape=(len(clauses), len(labels)))
    praise, _, _, neutral = chances.T
    nouns = {space.terms[at] for at in np.flatnonzero(space.nouns)}
    firm = [label in core_opinions() or (label in nouns and not first[at]) for at, label in enumerate(labels)]
    l2_penalty = L2_PENALTY * np.where(firm, FOR_CORE_WORDS, 1)[:, None]
    # With a slope of 2, a plain "good" alone is praise about nine times in ten.
    polarities = logistic(
        design[space.sampled], (praise + neutral / 2)[space.sampled, None], first[:, None], l2_penalty, 2, 0
    )
    return _lexicon(labels, polarities.ravel())


def _with_core(terms: Iterable[str]) -> list[str]:
    labels = [*terms, *core_opinions()]
    return sorted(dict(zip(keys_of(labels), labels, strict=True)).values())


def _lexicon(labels: Sequence[str], polarities: Floats) -> list[Opinion]:
    strongest = np.argsort(-np.abs(polarities), kind="stable")[:MAX_OPINIONS]
    return [Opinion(labels[at], round(float(polarities[at]), 2)) for at in strongest if abs(polarities[at]) >= WEAKEST]
