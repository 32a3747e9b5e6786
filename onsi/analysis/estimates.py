"""Counts that allow for wrong tags and for missed ones, from the answers to questions drawn by chance.

A review's chance of a yes is taken to rise with its band along a logistic curve, from which each band may stray. The
answers turn a prior over such curves into a posterior, and that gives the count among the unanswered reviews.
"""

from dataclasses import dataclass

import numpy as np

from onsi.ontology.model import MODEL, Answer, Ontology
from onsi.tagging.bands import BANDS, LOG_ODDS, TAGGED
from onsi.tagging.summary import Summary
from onsi.text.tokens import Floats, Ints

# The standard deviations with which all bands, the tagged against the others, the slope and each band alone stray.
LEVEL, TAGGING, SLOPE, BAND = 0.9, 0.6, 0.15, 0.75
DRAWS = 4000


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
        copies = {key: count for key in concept.answers if (count := summary.answered[concept.label, key])}
        drawn = [concept.answers[key] for key in copies if concept.answers[key].band is not None]
        if drawn:
            known = sum(count for key, count in copies.items() if concept.answers[key].yes)
            unanswered = np.array([summary.bands[concept.label, band] for band in range(BANDS)])
            middle, low, high = (known + round(count) for count in _among(unanswered, drawn))
            found[concept.label] = Estimate(middle, low, high, len(drawn), sum(a.source == MODEL for a in drawn))
    return found


def _among(unanswered: Ints, drawn: list[Answer]) -> Floats:
    """The median and the 95% interval of the number of yeses among the unanswered reviews."""
    bands = np.clip([answer.band or 0 for answer in drawn], 0, BANDS - 1)
    asked, yeses = np.bincount(bands, minlength=BANDS), np.bincount(bands, [a.yes for a in drawn], BANDS)
    generator = np.random.default_rng(0)
    odds, weights = _posterior(asked, yeses, generator)
    counts = generator.binomial(unanswered, 1 / (1 + np.exp(-odds))).sum(axis=1)
    return np.asarray(np.quantile(counts, [0.5, 0.025, 0.975], weights=weights, method="inverted_cdf"))


def _posterior(asked: Ints, yeses: Floats | Ints, generator: np.random.Generator) -> tuple[Floats, Floats]:
    """Draws of the bands' log odds and their weights: importance sampling around the Laplace approximation."""
    ways = np.array(
        [np.full(BANDS, LEVEL), TAGGING * (np.arange(BANDS) >= TAGGED), SLOPE * (LOG_ODDS - LOG_ODDS[TAGGED])]
    )
    precision = np.linalg.inv(ways.T @ ways + BAND**2 * np.eye(BANDS))
    # With a quarter as the curvature, no step overshoots.
    mode, step = LOG_ODDS.copy(), np.linalg.inv(precision + np.diag(asked / 4))
    for _ in range(500):
        chances = 1 / (1 + np.exp(-mode))
        mode += step @ (yeses - asked * chances - precision @ (mode - LOG_ODDS))
    spread = np.linalg.cholesky(np.linalg.inv(precision + np.diag(asked * chances * (1 - chances))))
    noise = generator.standard_normal((DRAWS, BANDS))
    odds = mode + 1.2 * noise @ spread.T  # A little wider than the posterior, so that its tails are reached.
    fit = (
        odds @ yeses
        - np.logaddexp(0, odds) @ asked
        - ((odds - LOG_ODDS) @ precision * (odds - LOG_ODDS)).sum(axis=1) / 2
    )
    weights = fit + (noise**2).sum(axis=1) / 2
    return odds, np.exp(weights - weights.max())
