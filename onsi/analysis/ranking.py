"""Rank providers by their scores, and say how sure the ranking is."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from onsi.analysis import formulas, mcdm
from onsi.analysis.intervals import Z
from onsi.analysis.opinions import Opinions
from onsi.analysis.overlap import overlap_warnings
from onsi.analysis.reading import read_opinions, write_result
from onsi.analysis.scores import Scores
from onsi.analysis.weights import SCHEMES, Weighting, weights_of
from onsi.errors import OnsiError
from onsi.files import PathLike
from onsi.ontology.model import Ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.text.tokens import Flags, Floats, Ints

log = logging.getLogger(__name__)

MIN_REVIEWS = 10
_TAIL = 0.025


class NothingToRankError(OnsiError):
    """The reviews, rather than an option, allow no ranking."""


@dataclass(frozen=True)
class Rule:
    """How scores become a ranking."""

    method: str = "vikor"
    weights: Weighting = "equal"
    v: float = 0.5
    min_reviews: int = MIN_REVIEWS

    def __post_init__(self) -> None:
        if self.method not in ("vikor", "topsis", "saw"):
            raise OnsiError(f"There is no method {self.method!r}; choose vikor, topsis or saw.")
        mcdm.check_v(self.v)

    def decide(self, matrix: pd.DataFrame, weights: Floats) -> mcdm.Decision:
        if self.method == "vikor":
            return mcdm.vikor(matrix, weights.tolist(), v=self.v)
        return (mcdm.topsis if self.method == "topsis" else mcdm.saw)(matrix, weights.tolist())

    def loss(self, values: Floats, weights: Floats) -> Floats:
        return formulas.loss(self.method, values, weights.astype(values.dtype), self.v)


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
    providers = _providers(opinions)
    ranked = ((providers["reviews"] >= rule.min_reviews) & (providers["n"] > 0)).to_numpy()
    if ranked.sum() < 2:
        raise NothingToRankError(
            f"There is nothing to rank: fewer than two providers have {rule.min_reviews} reviews and a mention of a "
            "feature; add reviews, check --provider or lower --min-reviews."
        )
    if not (np.abs(opinions.sentiment) > 0).any():
        raise NothingToRankError("There is nothing to rank: no mention has a sentiment; use an ontology with opinions.")
    scores = Scores(opinions)
    compared = opinions.where(ranked[opinions.reviews["provider"].cat.codes])
    weights = weights_of(rule.weights, compared)
    matrix = pd.DataFrame(scores.score, providers.index, opinions.features)[ranked]
    decision = rule.decide(matrix, weights)
    losses, errors = _bootstrap(scores, ranked, weights, rule)
    table = _with_certainty(decision, losses).join(providers, how="right")
    table["missing"] = (scores.n[:, weights > 0] == 0).sum(axis=1)
    table["note"] = np.where(ranked, "", "not ranked: too few reviews")
    table.loc[(providers["reviews"] >= rule.min_reviews) & ~ranked, "note"] = "not ranked: no feature mentioned"
    return Ranking(
        table.sort_values("rank", kind="stable").reset_index(),
        _score_table(scores, errors, ranked, providers.index, opinions.features),
        pd.Series(weights, opinions.features, name="weight")[weights > 0],
        decision,
        _other_weights(matrix, decision, weights, compared, rule),
        warnings + overlap_warnings(compared),
    )


def _providers(opinions: Opinions) -> pd.DataFrame:
    speaks = pd.Series(opinions.mentioned.any(axis=1), opinions.reviews.index)
    grouped = speaks.groupby(opinions.reviews["provider"], observed=False)
    counts = pd.DataFrame({"reviews": grouped.size(), "n": grouped.sum()})
    return counts.set_axis(counts.index.astype(str))


def _bootstrap(scores: Scores, ranked: Flags, weights: Floats, rule: Rule) -> tuple[Floats, Floats]:
    """The ranked providers' losses in each resample, and every score's standard error."""
    count = 1000 if ranked.sum() <= 100 else 200
    losses, squares = [], np.zeros(scores.n.shape)
    for batch in scores.resamples(count):
        losses.append(rule.loss(batch[ranked], weights[:, None]))
        batch -= scores.score[:, :, None].astype(batch.dtype)
        squares += np.einsum("pfb,pfb->pf", batch, batch)
    return np.hstack(losses), np.sqrt(squares / count)


def _with_certainty(decision: mcdm.Decision, losses: Floats) -> pd.DataFrame:
    rank, resampled = decision.table["rank"].to_numpy(), formulas.ranks(losses)
    low, high = np.quantile(resampled, [_TAIL, 1 - _TAIL], axis=1, method="nearest")
    places = {
        "rank": rank,
        "rank_low": low.clip(max=rank),
        "rank_high": high.clip(rank),
        "group": _groups(rank, losses),
    }
    table = pd.DataFrame(places, decision.table.index, dtype="Int64").join(decision.table.drop(columns="rank"))
    if decision.compromise:
        table["compromise"] = pd.array(table.index.isin(decision.compromise), "boolean")
    return table


def _groups(rank: Ints, losses: Floats) -> Ints:
    """The best provider not yet in a group starts the next, with all those left that it does not reliably beat."""
    groups, left = np.zeros_like(rank), np.argsort(rank, kind="stable")
    while len(left):
        alike = ((losses[left] <= losses[left[0]]).mean(axis=1) > _TAIL) | (rank[left] == rank[left[0]])
        groups[left[alike]] = groups.max() + 1
        left = left[~alike]
    return groups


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


def _other_weights(
    matrix: pd.DataFrame, decision: mcdm.Decision, weights: Floats, opinions: Opinions, rule: Rule
) -> pd.DataFrame:
    tried = {}
    for scheme, description in SCHEMES.items():
        # Weighing by the rating needs ratings that the opinions explain.
        with suppress(OnsiError):
            if scheme != rule.weights:
                tried[description] = weights_of(scheme, opinions)
    counted = np.flatnonzero(weights).tolist()
    for place in counted if len(counted) > 1 else ():
        for change, factor in (("doubled", 2), ("left out", 0)):
            tried[f"{matrix.columns[place]} {change}"] = weights * np.where(np.arange(len(weights)) == place, factor, 1)
    values, first = matrix.to_numpy()[:, :, None], decision.table["rank"].to_numpy() == 1
    rows = []
    for description, other in tried.items():
        places = formulas.ranks(rule.loss(values, other[:, None] / other.sum()))[:, 0]
        holds = bool(places[first].min() == 1)
        rows.append((description, matrix.index[first & (places == 1) if holds else places == 1][0], holds))
    return pd.DataFrame(rows, columns=["weights", "winner", "same"])
