"""Learn from labelled reviews, on top of what the names alone gave."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from onsi.cfslda.corpus import Corpus, term_counts
from onsi.cfslda.correlation import MAX_WEIGHT, Correlated
from onsi.cfslda.regression import any_clause_loss, fit_weights
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats
from onsi.text.encoder import unit

# A feature with this many examples is turned half as far towards them as one with any number.
HALF_TRUST, PULL = 4, 1.2
# The classifier's L2 penalties.
BIAS_PENALTY, PRIOR_PENALTY, MEANING_PENALTY, TERM_PENALTY = 0.5, 5.0, 0.15, 3.0
# F1 is highest when clauses with about a one in five chance are tagged.
LENIENCE, SHARPNESS = 1.5, 2.5
# How far the classifier's view of a term's meaning moves the first guess at its weight.
REVISION = 1.5
# The L2 penalty of the last fit, and the strongest objection that a term may make.
L2_PENALTY, LOWEST = 2.0, -1.5


def taught_directions(space: Space, first: Floats, labels: Flags) -> Floats:
    """Turn each feature towards its examples, the more so the more it has."""
    reviews = space.corpus.clauses.texts[space.sampled]
    labelled = np.flatnonzero(reviews < len(labels))
    shares = 1 / (np.bincount(reviews)[reviews[labelled]] * np.maximum(labels.sum(axis=1), 1)[reviews[labelled]])
    towards = unit((labels[reviews[labelled]] * shares[:, None]).T @ space.clauses[labelled])
    count = labels.sum(axis=0)[:, None]
    return unit(first + PULL * count / (count + HALF_TRUST) * towards).astype(np.float32)


def teach(space: Space, learned: Correlated, labels: Flags) -> Correlated:
    """`labels` are those of the corpus's first reviews. A feature with no example stays as it was.

    A classifier that sees meaning learns from the examples. The weights are then fitted to its verdicts on every
    sampled clause, and on every term taken as a clause by itself.
    """
    taught = np.asarray(labels.any(axis=0))
    before = learned.weights[:, taught]
    classifier = _Classifier(space, before, labels[:, taught])
    alone = Corpus(space.terms)
    within_terms = alone.by_review @ term_counts(alone.clauses, space.terms) > 0
    present = sparse.vstack([space.present, within_terms.astype(np.float32)], "csr")
    chances = expit(
        SHARPNESS * (classifier.logits(np.vstack([space.clauses, space.place(space.terms)]), present) + LENIENCE)
    )
    revised = logit(np.clip(before / MAX_WEIGHT, 0.005, 0.95)) + REVISION * (space.vectors @ classifier.by_meaning)
    guess = np.where(space.is_phrase[:, None], before, MAX_WEIGHT * expit(revised))
    weights = learned.weights.copy()
    weights[:, taught] = fit_weights(present, chances, guess, L2_PENALTY, LOWEST)
    return replace(learned, weights=weights, vouched=learned.vouched & (weights >= 1), taught=taught)


class _Classifier:
    """Logistic regression on a clause's meaning, its terms and the score that it has so far.

    Labels belong to reviews, so a review has a label if any of its clauses has.
    """

    def __init__(self, space: Space, weights: Floats, labels: Flags) -> None:
        reviews = space.corpus.clauses.texts[space.sampled]
        labelled = np.flatnonzero(reviews < len(labels))
        seen, self._review = np.unique(reviews[labelled], return_inverse=True)
        self._weights, self._labels = weights, labels[seen]
        present = space.present[labelled]
        self._inputs = space.clauses[labelled], present, self._prior(present)
        sizes = [1, 1, space.clauses.shape[1], len(space.terms)]
        self._cuts = np.cumsum(sizes)[:-1]
        # In these units every parameter has the same penalty.
        self._units = np.repeat([BIAS_PENALTY, PRIOR_PENALTY, MEANING_PENALTY, TERM_PENALTY], sizes)[:, None] ** -0.5
        from scipy.optimize import minimize  # A build without examples need not load it.

        start = np.zeros(sum(sizes) * labels.shape[1])
        self._adopt(minimize(self._loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x)

    def logits(self, meaning: Floats, present: sparse.csr_array) -> Floats:
        return self._logits(meaning, present, self._prior(present))

    def _logits(self, meaning: Floats, present: sparse.csr_array, prior: Floats) -> Floats:
        so_far = self._bias + (1 + self._trust) * prior
        return np.asarray(so_far + meaning @ self.by_meaning + present @ self._by_term)

    def _prior(self, present: sparse.csr_array) -> Floats:
        return np.asarray(np.clip(2 * np.log(present @ self._weights + 0.01), -4, 4))

    def _adopt(self, flat: Floats) -> None:
        parameters = (flat.reshape(len(self._units), -1) * self._units).astype(np.float32)
        self._bias, self._trust, self.by_meaning, self._by_term = np.split(parameters, self._cuts)

    def _loss(self, flat: Floats) -> tuple[float, Floats]:
        self._adopt(flat)
        meaning, present, prior = self._inputs
        logits = self._logits(meaning, present, prior)
        loss, errors = any_clause_loss(logits, self._review, self._labels)
        errors = errors.astype(np.float32)
        by_prior = (errors * prior).sum(axis=0)
        gradient = np.vstack([errors.sum(axis=0), by_prior, meaning.T @ errors, present.T @ errors])
        return float(loss + flat @ flat / 2), (gradient * self._units).ravel() + flat
