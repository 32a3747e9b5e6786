"""Learn the opinion lexicon: label clauses by first opinions, meaning and ratings, then distil that into terms."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from onsi.cfslda.regression import logistic
from onsi.cfslda.space import Space
from onsi.ontology.model import Opinion
from onsi.tagging.sentiment import OpinionReader
from onsi.text.clauses import Clauses
from onsi.text.english.opinion_words import core_opinions, first_polarity
from onsi.text.english.probes import VERDICTS
from onsi.text.phrasebook import keys_of
from onsi.text.tokens import Floats

MAX_OPINIONS, WEAKEST = 1200, 0.05
PHRASE_CLAUSES = 3
# What a clause's first label takes from its meaning, its neighbours and its review's rating, beside its words.
MEANING, NEIGHBOURS, RATING = 0.5, 0.5, 0.8
# Words of praise come more easily than words of complaint.
POLITENESS = 0.12
# Each round, a ridge regression on the clause vectors gives this share of the label.
ROUNDS, RIDGE, REGRESSED_SHARE, REGRESSED_GAIN = 2, 1.5, 0.6, 2.0
# Nouns and the core words need more evidence to move than other terms do.
FIRMNESS, FIRMER = 1.5, 40.0

log = logging.getLogger(__name__)


def first_opinions(terms: Iterable[str]) -> list[Opinion]:
    """The lexicon with no learning: the core, and whichever of these words VADER knows."""
    labels = _with_core(term for term in terms if " " not in term)
    return _lexicon(labels, np.array([first_polarity(label) for label in labels]))


def learn_opinions(space: Space, ratings: Floats) -> list[Opinion]:
    """`ratings` has one for each review of the corpus, or NaN."""
    log.info("Learning opinion terms.")
    usable = (~space.is_phrase | (space.frequency >= PHRASE_CLAUSES)) & ~space.brands
    labels = _with_core(space.terms[at] for at in np.flatnonzero(usable))
    first = np.array([first_polarity(label) for label in labels])
    turns, cues = _design(space.corpus.clauses, labels, first)
    moods = _moods(space, np.tanh(turns @ first + cues), _centred(ratings))
    nouns = {space.terms[at] for at in np.flatnonzero(space.nouns)}
    firm = [label in core_opinions() or (label in nouns and not first[at]) for at, label in enumerate(labels)]
    firmness, offsets = FIRMNESS * np.where(firm, FIRMER, 1)[:, None], cues[space.sampled, None]
    # With a slope of 2, the chance of praise is the matcher's tanh moved to the range from 0 to 1.
    polarities = logistic(turns[space.sampled], (moods[:, None] + 1) / 2, first[:, None], firmness, 2, offsets)
    return _lexicon(labels, polarities.ravel())


def _with_core(terms: Iterable[str]) -> list[str]:
    labels = [*terms, *core_opinions()]
    return sorted(dict(zip(keys_of(labels), labels, strict=True)).values())


def _design(clauses: Clauses, labels: Sequence[str], polarities: Floats) -> tuple[sparse.csr_array, Floats]:
    """A clause's sum as the matcher reads it is `turns @ polarities + cues`."""
    evidence = OpinionReader(list(map(Opinion, labels, polarities.tolist()))).read(clauses)
    places = clauses.clause_of[evidence.found.positions], evidence.found.entries
    turns = sparse.csr_array((evidence.turns, places), shape=(len(clauses), len(labels)))
    return turns, np.bincount(clauses.clause_of[evidence.cues], evidence.cue_values, len(clauses)).astype(float)


def _centred(ratings: Floats) -> Floats:
    """From -1 to 1 over the scale that was used, and 0 where there is no rating."""
    if len(given := np.unique(ratings[~np.isnan(ratings)])) < 2:
        return np.zeros(len(ratings))
    return np.asarray(np.nan_to_num((ratings - given[0]) / (given[-1] - given[0]) * 2 - 1))


def _moods(space: Space, by_words: Floats, ratings: Floats) -> Floats:
    """From -1 to 1 for each sampled clause."""
    praise, complaints = (space.place(list(side)).mean(axis=0) for side in zip(*VERDICTS, strict=True))
    axis = praise - complaints
    by_meaning = 2 * (space.clauses - (praise + complaints) / 2) @ axis / (axis @ axis)
    texts, others = space.corpus.clauses.texts, space.corpus.clauses.mean_of_others(by_words)
    given = (
        (by_words + NEIGHBOURS * others + RATING * ratings[texts])[space.sampled] + MEANING * by_meaning - POLITENESS
    )
    moods = np.tanh(given)
    gram = space.clauses.T @ space.clauses + RIDGE * np.eye(space.clauses.shape[1])
    for _ in range(ROUNDS):
        regressed = space.clauses @ np.linalg.solve(gram, space.clauses.T @ (moods - moods.mean())) + moods.mean()
        moods = np.tanh((1 - REGRESSED_SHARE) * given + REGRESSED_SHARE * REGRESSED_GAIN * regressed)
    return np.asarray(moods)


def _lexicon(labels: Sequence[str], polarities: Floats) -> list[Opinion]:
    strongest = np.argsort(-np.abs(polarities), kind="stable")[:MAX_OPINIONS]
    return [Opinion(labels[at], round(float(polarities[at]), 2)) for at in strongest if abs(polarities[at]) >= WEAKEST]
