"""How a ranking stands up to other samples of reviews and to other weights."""

from contextlib import suppress

import numpy as np
import pandas as pd

from onsi.analysis.ranking import formulas, mcdm
from onsi.analysis.ranking.rule import Rule
from onsi.analysis.ranking.scores import Scores
from onsi.analysis.ranking.weights import SCHEMES, Criteria
from onsi.core.arrays import Flags, Floats, Ints
from onsi.core.errors import OnsiError

_TAIL = 0.025


def bootstrap(scores: Scores, ranked: Flags, weights: Floats, rule: Rule) -> Floats:
    """The ranked providers' losses in each resample."""
    count, counted = 1000 if ranked.sum() <= 100 else 200, weights > 0
    return np.hstack([rule.loss(batch, weights[counted, None]) for batch in scores.resamples(count, ranked, counted)])


def with_certainty(decision: mcdm.Decision, losses: Floats) -> pd.DataFrame:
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


def other_weights(
    matrix: pd.DataFrame, decision: mcdm.Decision, weights: Floats, criteria: Criteria, rule: Rule
) -> pd.DataFrame:
    tried = {}
    for scheme, description in SCHEMES.items():
        # Weighing by the rating needs ratings that the opinions explain.
        with suppress(OnsiError):
            if not isinstance(rule.weights, str) or scheme != rule.weights:
                tried[description] = criteria.weights(scheme)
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
