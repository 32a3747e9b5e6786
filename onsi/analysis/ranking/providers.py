"""Rank providers by their scores, and say how sure the ranking is."""

import logging
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from onsi.analysis.intervals import Z, summarise
from onsi.analysis.outputs import check_outputs, write_result
from onsi.analysis.ranking import mcdm
from onsi.analysis.ranking.certainty import bootstrap, other_weights, with_certainty
from onsi.analysis.ranking.overlap import overlap_warnings
from onsi.analysis.ranking.rule import MIN_REVIEWS, Rule
from onsi.analysis.ranking.scores import Scores
from onsi.analysis.ranking.weights import DEFAULT_WEIGHTS, Criteria, Weighting
from onsi.analysis.sums.adding import Sums, add_up
from onsi.analysis.sums.groups import Groups
from onsi.core.arrays import Flags
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.tagging.tagging import open_tagging

log = logging.getLogger(__name__)

_TOO_FEW = "not ranked: too few reviews"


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
    weights: Weighting = DEFAULT_WEIGHTS,
    v: float | None = None,
    min_reviews: int = MIN_REVIEWS,
    points: bool = False,
    output: PathLike | None = None,
    scores: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Ranking:
    """Score each provider on each feature and rank them.

    `output` takes the ranking and `scores` the scores, which with `points` have lines for the points too.
    """
    rule, tagging = Rule(method, weights, v, min_reviews), open_tagging(ontology, source, quotes=False, **options)
    check_outputs(tagging, output, scores)
    result = rank_providers(add_up(tagging, dates=False), rule, points=points)
    for warning in result.warnings:
        log.warning("%s", warning)
    write_result(result.table, output)
    write_result(result.scores, scores)
    return result


def rank_providers(sums: Sums, rule: Rule, *, points: bool = False) -> Ranking:
    sums.require("provider")
    sums.require_mentions()
    groups, places = sums.groups.by(["provider"]), sums.mentioned()
    is_named, warnings = groups.keys["provider"].notna().to_numpy(), []
    if nameless := groups.column("reviews")[~is_named].sum():
        warnings.append(f"Left out for naming no provider: {nameless:,} of the reviews.")
    groups = groups.where(is_named)
    sizes = {"reviews": groups.column("reviews"), "n": groups.column("tagged")}
    providers = pd.DataFrame(sizes, pd.Index(groups.keys["provider"]))
    enough = (providers["reviews"] >= rule.min_reviews).to_numpy()
    _check_rankable(rankable := enough & (providers["n"] > 0).to_numpy(), rule)
    if not (groups["praise"] + groups["to_fix"]).any():
        raise NothingToRankError("There is nothing to rank: no mention has an opinion; check the text with `onsi tag`.")
    scores, features = Scores(groups, places, sums.concepts.is_main), sums.concepts.names(places)["feature"]
    criteria = Criteria(sums, features, sums.concepts.is_main[places], scores.score[rankable], scores.n[rankable])
    weights = criteria.weights(rule.weights)
    missing = scores.n[:, weights > 0] == 0
    _check_rankable(ranked := enough & ~missing.all(axis=1), rule)
    matrix = pd.DataFrame(scores.score, providers.index, features)[ranked]
    decision = rule.decide(matrix, weights)
    providers["missing"] = missing.sum(axis=1)
    providers["note"] = np.select([ranked, enough], ["", "not ranked: no feature mentioned"], _TOO_FEW)
    everyone = providers.reindex(pd.Index(sums.providers, name="provider"))
    everyone = everyone.fillna({"reviews": 0, "n": 0, "missing": missing.shape[1], "note": _TOO_FEW})
    table = with_certainty(decision, bootstrap(scores, ranked, weights, rule))
    table = table.join(everyone.astype(providers.dtypes), how="right")
    score_table = _score_table(scores, ranked, providers.index, features)
    return Ranking(
        table.sort_values("rank", kind="stable").reset_index(),
        _with_points(score_table, groups, sums) if points else score_table,
        pd.Series(weights, features, name="weight")[weights > 0],
        decision,
        other_weights(matrix, decision, weights, criteria, rule),
        warnings + overlap_warnings(sums.reviews[sums.reviews["provider"].isin(providers.index[enough])]),
    )


def _check_rankable(rankable: Flags, rule: Rule) -> None:
    if rankable.sum() < 2:
        raise NothingToRankError(
            f"There is nothing to rank: fewer than two providers have {rule.min_reviews} reviews and a mention of a "
            "feature that counts; add reviews, check --provider or lower --min-reviews."
        )


def _with_points(scores: pd.DataFrame, providers: Groups, sums: Sums) -> pd.DataFrame:
    """A point has no score, since it has one opinion: it has the share of the provider's reviews that make it."""
    shares = summarise(providers, sums.concepts, sums.mentioned(points=True))
    table = shares[["provider", "feature", "point", "n", "share", "share_low", "share_high"]]
    table = table.merge(scores.drop(columns="n").assign(point=""), "left", ["provider", "feature", "point"])
    return table[["provider", "feature", "point", *scores.columns[2:], "share", "share_low", "share_high"]]


def _score_table(scores: Scores, ranked: Flags, providers: pd.Index, features: list[str]) -> pd.DataFrame:
    score = np.where(scores.n > 0, scores.score, np.nan)
    places = pd.DataFrame(np.where(ranked[:, None], score, np.nan)).rank(ascending=False, method="min")
    columns = {
        "provider": providers.repeat(len(features)),
        "feature": features * len(providers),
        "score": score.ravel(),
        "low": (score - Z * scores.errors).clip(-1).ravel().round(6),
        "high": (score + Z * scores.errors).clip(max=1).ravel().round(6),
        "n": scores.n.ravel(),
        "rank": pd.array(places.to_numpy().ravel(), "Int64"),
    }
    return pd.DataFrame(columns)
