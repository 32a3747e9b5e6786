"""Learn from labelled reviews, on top of what the names alone gave."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from onsi.cfslda.correlation import MAX_WEIGHT, Correlated
from onsi.cfslda.regression import fit_weights
from onsi.cfslda.space import Space
from onsi.cfslda.vocabulary import incidence
from onsi.text.encoder import unit
from onsi.text.tokens import Flags, Floats

# A feature with this many examples is turned half as far towards them as one with any number.
HALF_TRUST, PULL = 4, 1.2
# How much of the margins that the names gave the judge starts from, and the largest that it takes.
SOFTEN, LIMIT = 0.5, 4.0
BIAS_PENALTY, PRIOR_PENALTY, MEANING_PENALTY, TERM_PENALTY = 0.5, 5.0, 0.1, 1.0
# F1 is highest when clauses with about a one in four chance are tagged.
LENIENCE, SHARPNESS = 1.0, 2.5
TRUTH_SHARE = 0.2
# How far the judge's view of a term's meaning moves the first guess at its weight.
REVISION = 1.5
FIRMNESS, LOWEST = 2.0, -1.5


def taught_directions(space: Space, first: Floats, labels: Flags) -> Floats:
    """Turn each feature towards its examples, the more so the more it has."""
    reviews = space.corpus.clauses.texts[space.sampled]
    labelled = np.flatnonzero(reviews < len(labels))
    shares = 1 / (np.bincount(reviews)[reviews[labelled]] * np.maximum(labels.sum(axis=1), 1)[reviews[labelled]])
    towards = unit((labels[reviews[labelled]] * shares[:, None]).T @ space.clauses[labelled])
    count = labels.sum(axis=0)[:, None]
    return unit(first + PULL * count / (count + HALF_TRUST) * towards).astype(np.float32)


def teach(space: Space, learned: Correlated, labels: Flags) -> Correlated:
    """`labels` are those of the corpus's first reviews. A feature with no example stays as it was."""
    taught = np.asarray(labels.any(axis=0))
    prior = np.clip(SOFTEN * learned.margins[:, taught], -LIMIT, LIMIT)
    judge = _Judge(space, prior, labels[:, taught])
    chances = expit(SHARPNESS * (judge.logits + LENIENCE))
    chances[judge.labelled] += TRUTH_SHARE * (judge.credited() - chances[judge.labelled])
    before = learned.weights[:, taught]
    odds = np.log(np.clip(before, 0.01, 1.9) / (MAX_WEIGHT - np.clip(before, 0.01, 1.9)))
    guess = MAX_WEIGHT * expit(odds + REVISION * (space.vectors @ judge.by_meaning))
    guess[space.is_phrase] = before[space.is_phrase]
    weights = learned.weights.copy()
    weights[:, taught] = fit_weights(space.present, chances, guess, FIRMNESS, LOWEST)
    return replace(learned, weights=weights, taught=taught)


class _Judge:
    """Logistic regression on a clause's meaning and terms, where a review has a label if any of its clauses has."""

    def __init__(self, space: Space, prior: Floats, labels: Flags) -> None:
        reviews = space.corpus.clauses.texts[space.sampled]
        self.labelled = np.flatnonzero(reviews < len(labels))
        seen, self._review = np.unique(reviews[self.labelled], return_inverse=True)
        self._labels = labels[seen]
        self._sum = incidence(self._review, np.arange(len(self.labelled)), (len(seen), len(self.labelled)))
        meaning = space.clauses
        self._inputs = meaning[self.labelled], space.present[self.labelled], prior[self.labelled]
        sizes = [1, 1, meaning.shape[1], len(space.terms)]
        self._cuts = np.cumsum(sizes)[:-1]
        self._scales = np.repeat([BIAS_PENALTY, PRIOR_PENALTY, MEANING_PENALTY, TERM_PENALTY], sizes)[:, None] ** -0.5
        start = np.zeros(sum(sizes) * labels.shape[1])
        found = minimize(self._loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
        parameters = (found.reshape(len(self._scales), -1) * self._scales).astype(np.float32)
        self.by_meaning = np.split(parameters, self._cuts)[2]
        self.logits = self._logits(parameters, meaning, space.present, prior)

    def credited(self) -> Floats:
        """For each labelled clause, the chance that it is what earned its review's label."""
        logits = self.logits[self.labelled]
        in_review = -np.expm1(-(self._sum @ np.logaddexp(0, logits)))
        return np.asarray(np.minimum(expit(logits) * (self._labels / (in_review + 1e-9))[self._review], 1))

    def _logits(self, parameters: Floats, meaning: Floats, present: Floats, prior: Floats) -> Floats:
        bias, slope, by_meaning, by_term = np.split(parameters, self._cuts)
        return np.asarray(bias + (1 + slope) * prior + meaning @ by_meaning + present @ by_term)

    def _loss(self, flat: Floats) -> tuple[float, Floats]:
        meaning, present, prior = self._inputs
        logits = self._logits((flat.reshape(len(self._scales), -1) * self._scales).astype(np.float32), *self._inputs)
        # Minus the logarithm of the chance that no clause of a review mentions the feature.
        none = self._sum @ np.logaddexp(0, logits).astype(float) + 1e-9
        loss = np.where(self._labels, -np.log(-np.expm1(-none)), none).sum()
        slopes = np.where(self._labels, np.exp(-none) / np.expm1(-none), 1)
        errors = (slopes[self._review] * expit(logits)).astype(np.float32)
        gradient = np.vstack([errors.sum(axis=0), (errors * prior).sum(axis=0), meaning.T @ errors, present.T @ errors])
        return float(loss + flat @ flat / 2), (gradient * self._scales).ravel() + flat
