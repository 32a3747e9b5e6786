"""Rank providers by their scores, and say how sure the ranking is."""

import logging
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from onsi.analysis import mcdm
from onsi.analysis.certainty import bootstrap, other_weights, with_certainty
from onsi.analysis.intervals import Z
from onsi.analysis.opinions import Opinions
from onsi.analysis.overlap import overlap_warnings
from onsi.analysis.reading import read_opinions, write_result
from onsi.analysis.rule import MIN_REVIEWS, Rule
from onsi.analysis.scores import Scores
from onsi.analysis.weights import Weighting, weights_of
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.text.tokens import Flags, Floats

log = logging.getLogger(__name__)


class NothingToRankError(OnsiError):
    """The reviews, rather than an option, allow no ranking."""


@dataclass
class Ranking:
    """`table` has a row per provider, best first; `scores` one per provider and feature.

    `other_weights` names the winner under each other weighting that was tried.
    """

    table: pd.DataFrame
    scores: pd.DataFrame
    weights: pd.Series
    decision: mcdm.Decision
    other_weights: pd.DataFrame
    warnings: list[str]


def rank(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    method: str = "vikor",
    weights: Weighting = "equal",
    v: float = 0.5,
    min_reviews: int = MIN_REVIEWS,
    output: PathLike | None = None,
    scores: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Ranking:
    """Score each provider on each feature and rank them. `output` takes the ranking and `scores` the scores."""
    rule = Rule(method, weights, v, min_reviews)
    result = rank_providers(read_opinions(ontology, source, [output, scores], dates=False, options=options), rule)
    for warning in result.warnings:
        log.warning("%s", warning)
    write_result(result.table, output)
    write_result(result.scores, scores)
    return result


def rank_providers(opinions: Opinions, rule: Rule) -> Ranking:
    opinions.require("provider")
    named = opinions.reviews["provider"].notna().to_numpy()
    warnings = [] if named.all() else [f"Left out for naming no provider: {(~named).sum():,} of the reviews."]
    opinions = opinions.where(named)
    providers, codes = _providers(opinions), opinions.reviews["provider"].cat.codes
    enough = (providers["reviews"] >= rule.min_reviews).to_numpy()
    _check_rankable(enough & (providers["n"] > 0).to_numpy(), rule)
    if not (np.abs(opinions.sentiment) > 0).any():
        raise NothingToRankError("There is nothing to rank: no mention has a sentiment; use an ontology with opinions.")
    scores, compared = Scores(opinions), opinions.where(enough[codes])
    weights = weights_of(rule.weights, compared)
    missing = scores.n[:, weights > 0] == 0
    ranked = enough & ~missing.all(axis=1)
    _check_rankable(ranked, rule)
    matrix = pd.DataFrame(scores.score, providers.index, opinions.features)[ranked]
    decision = rule.decide(matrix, weights)
    losses, errors = bootstrap(scores, ranked, weights, rule)
    table = with_certainty(decision, losses).join(providers, how="right")
    table["missing"] = missing.sum(axis=1)
    table["note"] = np.select([ranked, enough], ["", "not ranked: no feature mentioned"], "not ranked: too few reviews")
    return Ranking(
        table.sort_values("rank", kind="stable").reset_index(),
        _score_table(scores, errors, ranked, providers.index, opinions.features),
        pd.Series(weights, opinions.features, name="weight")[weights > 0],
        decision,
        other_weights(matrix, decision, weights, compared, rule),
        warnings + overlap_warnings(compared),
    )


def _check_rankable(rankable: Flags, rule: Rule) -> None:
    if rankable.sum() < 2:
        raise NothingToRankError(
            f"There is nothing to rank: fewer than two providers have {rule.min_reviews} reviews and a mention of a "
            "feature that counts; add reviews, check --provider or lower --min-reviews."
        )


def _providers(opinions: Opinions) -> pd.DataFrame:
    speaks = pd.Series(opinions.mentioned.any(axis=1), opinions.reviews.index)
    grouped = speaks.groupby(opinions.reviews["provider"], observed=False)
    counts = pd.DataFrame({"reviews": grouped.size(), "n": grouped.sum()})
    return counts.set_axis(counts.index.astype(str))


def _score_table(
    scores: Scores, errors: Floats, ranked: Flags, providers: pd.Index, features: list[str]
) -> pd.DataFrame:
    score = np.where(scores.n > 0, scores.score, np.nan)
    places = pd.DataFrame(np.where(ranked[:, None], score, np.nan)).rank(ascending=False, method="min")
    columns = {
        "provider": providers.repeat(len(features)),
        "feature": features * len(providers),
        "score": score.ravel(),
        "low": (score - Z * errors).clip(-1).ravel().round(6),
        "high": (score + Z * errors).clip(max=1).ravel().round(6),
        "n": scores.n.ravel(),
        "rank": pd.array(places.to_numpy().ravel(), "Int64"),
    }
    return pd.DataFrame(columns)
