"""Fit the weigher so that the sums of its weights tag the labelled clauses, and score it."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from onsi.core.arrays import Floats
from onsi.learning.points.trained import HEAVIEST, Weigher
from onsi.learning.points.weighing import WEAKEST
from training.weigher.cases import Case

HIDDEN, STEPS, CASES_A_STEP, RATE, DECAY = 12, 1000, 8, 0.015, 0.1
# The log odds that a clause makes a point are SLOPE times the logarithm of its score, plus those at the threshold.
SLOPE, LEAST_SCORE = 2.2, 0.05
# A usual point is shown unasked, so its quotes must be right. Whoever states a point wants its count, and F1 is best.
USUAL_AT_THE_THRESHOLD, STATED_AT_THE_THRESHOLD = -1.0, -1.3
# How sharply a weight below WEAKEST is dropped, as it will be in an ontology.
DROPPING = 30
# How often each kind of case is drawn.
SHARES = {"usual": 8, "broad": 4, "narrow": 4, "few reviews": 1, "no sector": 1, "no catalogue": 1}
OTHER_SHARE = 0.3


def fit(cases: Sequence[Case], seed: int = 0) -> Weigher:
    """By Adam with weight decay, on standardised evidence. The result takes the evidence as it is."""
    generator, rows = np.random.default_rng(seed), np.vstack([case.table[::5] for case in cases])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.1
    tables, shares = [(case.table - mean) / spread for case in cases], [SHARES.get(c.kind, OTHER_SHARE) for c in cases]
    start = generator.normal(0, 0.08, (len(mean), HIDDEN)), np.zeros(HIDDEN), generator.normal(0, 0.3, HIDDEN), [-2.5]
    weigher = Weigher(*(np.array(values, np.float32) for values in start))
    parameters = list(vars(weigher).values())
    moments = [np.zeros((2, *values.shape)) for values in parameters]
    for step in range(1, STEPS + 1):
        drawn = generator.choice(len(cases), CASES_A_STEP, p=np.divide(shares, sum(shares)))
        gradients = map(sum, zip(*(_gradients(weigher, cases[at], tables[at]) for at in drawn), strict=True))
        rate = RATE * min(step / 20, 1 - step / STEPS)
        for values, gradient, (first, second), decay in zip(
            parameters, gradients, moments, [DECAY, 0] * 2, strict=True
        ):
            first += max(0.1, 1 / step) * (gradient - first)
            second += max(0.02, 1 / step) * (gradient**2 - second)
            values -= rate * (first / (np.sqrt(second) + 1e-7) + decay * values)
    hidden = weigher.hidden / spread[:, None]
    return Weigher(hidden, weigher.hidden_bias - mean @ hidden, weigher.output, weigher.output_bias)


def _gradients(weigher: Weigher, case: Case, table: Floats) -> tuple[Floats, ...]:
    """Of the log loss, in which a common point counts for more than a rare one by the root of its size."""
    states = weigher.states(table)
    weights, sizes = weigher.weights(states), case.made.sum(axis=0)
    kept, worth = expit(DROPPING * (weights - WEAKEST)), (sizes + 3) ** -0.5
    scores = case.sums @ (weights * kept) + LEAST_SCORE
    offset = USUAL_AT_THE_THRESHOLD if case.is_usual else STATED_AT_THE_THRESHOLD
    errors = expit(SLOPE * np.log(scores) + offset) - case.made[case.clauses, case.points]
    by_score = errors * SLOPE / scores * (worth / (worth @ sizes + 1))[case.points]
    # A dropped weight keeps a little gradient, so that it can come back.
    by_weight = case.sums.T @ by_score.astype(np.float32) * (kept + weights * DROPPING * kept * (1 - kept) + 0.02)
    by_output = by_weight * weights * (1 - weights / HEAVIEST)
    by_state = (states > 0) * by_output[:, None] * weigher.output
    return table.T @ by_state, by_state.sum(axis=0), by_output @ states, by_output.sum(keepdims=True)


def scores(weigher: Weigher, case: Case) -> dict[str, float]:
    """Over all pairs of a clause and a statement, in percent."""
    weights, tagged = weigher.weights(weigher.states(case.table)), np.zeros_like(case.made)
    reached = case.sums @ (weights * (weights >= WEAKEST)) >= 1
    tagged[case.clauses[reached], case.points[reached]] = True
    right, tags, labels = 100 * (tagged & case.made).sum(), max(tagged.sum(), 1), case.made.sum()
    return {"precision": right / tags, "recall": right / labels, "F1": 2 * right / (tags + labels)}
