"""Counts that allow for wrong tags and for missed ones, from the answers to questions drawn by chance.

A review's chance of a yes depends on its band. The answers turn a prior over the bands' chances into a posterior,
and that gives the count among the unanswered reviews.
"""

from dataclasses import dataclass

import numpy as np

from onsi.core.arrays import Flags, Floats, Ints
from onsi.ontology.model import MODEL, Ontology
from onsi.tagging.bands import BANDS, TAGGED, expected_log_odds
from onsi.tagging.summary import Summary

# The standard deviations with which the low bands stray together, the high ones, and each band alone.
MISSES, TAGGING, BAND = 1.4, 0.7, 0.6
# Now and then the lookup is far better or worse than usual: multiples of those deviations, and their prior chances.
WIDTHS = {1.0: 0.9, 2.5: 0.1}
# Learning tags reviews of a kind that no question has met yet. So the log odds are this much lower, and this much less
# sure, in proportion to the answers that have changed band.
DRIFT, DRIFT_SPREAD = -0.25, 0.4
DRAWS, STEPS = 1500, 200


@dataclass(frozen=True)
class Estimate:
    """The reviews that a careful reader would count, with a 95% interval. `by_model` of the `answers` are a model's."""

    estimate: int
    low: int
    high: int
    answers: int
    by_model: int


def estimates(ontology: Ontology, summary: Summary) -> dict[str, Estimate]:
    """For each feature and point of which some of the summary's reviews were asked."""
    found = {}
    for concept in ontology.concepts:
        seen = {(key, band): count for (label, key, band), count in summary.answered.items() if label == concept.label}
        seen = {(key, band): count for (key, band), count in seen.items() if count and key in concept.answers}
        drawn = {key: concept.answers[key] for key, _ in seen if concept.answers[key].band is not None}
        if drawn:
            known = sum(count for (key, _), count in seen.items() if concept.answers[key].yes)
            unanswered = np.array([summary.bands[concept.label, band] for band in range(BANDS)])
            now = dict(sorted(seen.keys()))
            bands = np.array([[drawn[key].band, now[key]] for key in sorted(drawn)]).clip(0, BANDS - 1).T
            yeses = np.array([drawn[key].yes for key in sorted(drawn)])
            middle, low, high = (known + round(count) for count in _among(unanswered, bands, yeses))
            by_model = sum(answer.source == MODEL for answer in drawn.values())
            found[concept.label] = Estimate(middle, low, high, len(drawn), by_model)
    return found


def _among(unanswered: Ints, bands: Ints, yeses: Flags) -> Floats:
    """The median and the 95% interval of the number of yeses among the unanswered reviews.

    `bands` has a row for the answers' bands when they were asked, and one for now. Neither is quite true of a
    lookup that has learned in between, so each gets half the posterior.
    """
    generator, counts, weights = np.random.default_rng(0), [], []
    for row in bands:
        asked, said = np.bincount(row, minlength=BANDS), np.bincount(row, yeses, BANDS)
        parts = [_posterior(asked, said, expected_log_odds(unanswered + asked), width, generator) for width in WIDTHS]
        logs = np.concatenate([own + np.log(share) for (_, own), share in zip(parts, WIDTHS.values(), strict=True)])
        weights.append((own := np.exp(logs - logs.max())) / own.sum())
        odds = np.vstack([odds for odds, _ in parts])
        odds += np.mean(bands[0] != bands[-1]) * generator.normal(DRIFT, DRIFT_SPREAD, (len(odds), 1))
        counts.append(generator.binomial(unanswered, 1 / (1 + np.exp(-odds))).sum(axis=1))
    ends = [0.5, 0.025, 0.975]
    return np.asarray(np.quantile(np.concatenate(counts), ends, weights=np.concatenate(weights), method="inverted_cdf"))


def _posterior(
    asked: Ints, yeses: Floats | Ints, expected: Floats, width: float, generator: np.random.Generator
) -> tuple[Floats, Floats]:
    """Draws of the bands' log odds and their log weights: importance sampling around the Laplace approximation."""
    bands = np.arange(BANDS)
    ways = np.array([MISSES * np.clip(1 - bands / TAGGED, 0, 1) ** 0.5, TAGGING * np.clip(bands / TAGGED, 0, 1)])
    precision = np.linalg.inv(ways.T @ ways + BAND**2 * np.eye(BANDS)) / width**2
    # With a quarter as the curvature, no step overshoots.
    mode, step = expected.copy(), np.linalg.inv(precision + np.diag(asked / 4))
    for _ in range(STEPS):
        chances = 1 / (1 + np.exp(-mode))
        mode += step @ (yeses - asked * chances - precision @ (mode - expected))
    # A little wider than the posterior, so that its tails are reached.
    spread = 1.2 * np.linalg.cholesky(np.linalg.inv(precision + np.diag(asked * chances * (1 - chances))))
    noise = generator.standard_normal((DRAWS, BANDS))
    odds = mode + noise @ spread.T
    prior = np.linalg.slogdet(precision)[1] / 2 - ((odds - expected) @ precision * (odds - expected)).sum(axis=1) / 2
    proposal = -np.log(np.diag(spread)).sum() - (noise**2).sum(axis=1) / 2
    return odds, odds @ yeses - np.logaddexp(0, odds) @ asked + prior - proposal
