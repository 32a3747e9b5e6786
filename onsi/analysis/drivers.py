"""What moves the rating, and so what to fix first."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from onsi.analysis.intervals import OPINION_COUNTS, Z
from onsi.analysis.outputs import check_outputs, write_result
from onsi.analysis.sums.adding import Sums, add_up
from onsi.analysis.sums.cells import Concepts
from onsi.analysis.sums.ratings import Ratings
from onsi.core.arrays import Floats, Ints
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.tagging.tagging import open_tagging

log = logging.getLogger(__name__)

MIN_RATED = 30
FOLDS = 5
# As much as one review that shows no effect: enough to part features that always occur together.
_RIDGE = 1.0
_POINTS_NAMED = 3
_EFFECTS = [side + end for side in ("effect", "praise_effect") for end in ("", "_low", "_high")]


@dataclass
class Drivers:
    """`table` is the fix-first list. `no_model` says why it goes by complaints alone, and is otherwise empty.

    Only a main feature has a `priority`; what lies below it follows it, and is part of its figures. `tree` is `table`
    with the points. `error` and `baseline_error` are cross-validated root mean square errors, of the model and of
    guessing the mean.
    """

    table: pd.DataFrame
    tree: pd.DataFrame
    rated: int
    error: float | None = None
    baseline_error: float | None = None
    no_model: str = ""


def drivers(
    ontology: Ontology | PathLike,
    source: Source,
    *,
    points: bool = False,
    output: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Drivers:
    """Model the rating from each feature's complaints and praise, and list the features in the order to fix them."""
    tagging = open_tagging(ontology, source, quotes=False, **options)
    check_outputs(tagging, output)
    result = find_drivers(add_up(tagging, dates=False), points=points)
    if result.no_model:
        log.warning("The list goes by the number of complaints and requests, since %s.", result.no_model)
    write_result(result.table, output)
    return result


def find_drivers(sums: Sums, *, points: bool = False) -> Drivers:
    sums.require_mentions()
    concepts, everyone, places = sums.concepts, sums.groups.by(), sums.mentioned(points=True)
    table = pd.DataFrame(concepts.names(np.arange(len(concepts.all))))
    table = table.assign(**{name: everyone[name][0] for name in ("n", *OPINION_COUNTS, "to_fix")})
    error, baseline, no_model = None, None, _unusable(sums.ratings)
    if not no_model:
        # On a busy machine, threads make such small products a hundred times slower.
        with threadpool_limits(1, "blas"):
            models = list(_models(sums, places))
            squares = models[0].squared_errors()
            table = table.join(pd.concat([model.effects() for model in models]))
        table["gain"] = table["to_fix"] * table["effect"].clip(lower=0) / everyone["reviews"].sum()
        error, baseline = np.sqrt(squares.mean(axis=1)).tolist()
        lead = squares[1] - squares[0]
        if lead.mean() <= lead.std() / np.sqrt(len(lead)):  # Within a standard error, a lead is luck.
            no_model = "the opinions predict the rating no better than its mean does"
    table["parent"] = [sums.ontology.feature(feature).parent or "" for feature in table["feature"]]
    table["points"] = [_chief_points(concepts, place, table["to_fix"].to_numpy()) for place in range(len(table))]
    order = [-table[name].fillna(-1).to_numpy() for name in ["gain"] * (not no_model) + ["to_fix"]]
    tree = table.iloc[places := concepts.nested(places, *order)].reset_index(drop=True)
    is_main = concepts.is_main[places]
    tree.insert(0, "priority", pd.Series(is_main.cumsum(), dtype="Int64").where(is_main))
    features = tree[tree["point"] == ""].drop(columns="point").reset_index(drop=True)
    return Drivers(tree if points else features, tree, sums.ratings.rated, error, baseline, no_model)


def _chief_points(concepts: Concepts, place: int, to_fix: Floats) -> str:
    points = [below for below in concepts.under(place) if concepts.is_point[below] and to_fix[below]]
    return "|".join(concepts.labels[point] for point in sorted(points, key=lambda p: -to_fix[p])[:_POINTS_NAMED])


def _unusable(ratings: Ratings) -> str:
    if not ratings.rated:
        return "the reviews have no ratings"
    if ratings.rated < MIN_RATED:
        return f"fewer than {MIN_RATED} reviews have a rating"
    return "" if ratings.lowest < ratings.highest else "all the ratings are the same"


def _models(sums: Sums, places: Ints) -> Iterator["_Model"]:
    """One for each level of features, and one for the points. No mention enters a model twice."""
    depths, is_point = sums.concepts.depths[places], sums.concepts.is_point[places]
    for depth in np.unique(depths[~is_point]):
        yield _Model(sums.ratings, places[~is_point & (depths == depth)], places[depths < depth + is_point])
    if is_point.any():
        yield _Model(sums.ratings, places[is_point], places[~is_point])


class _Model:
    """A ridge regression of the rating on the concepts at `places`, and on the rest of the `others`.

    The average complaint is -1 and the average praise +1.
    """

    def __init__(self, ratings: Ratings, places: Ints, others: Ints) -> None:
        self._ratings, self._places = ratings, places
        own, rest = ratings.columns(places), ratings.columns(others, rest=True)
        columns = np.concatenate([[ratings.RATING, ratings.CONSTANT], own, rest])
        gram, self._is_said = ratings.gram(columns), ratings.nonzero[own] > 0
        scale = ratings.nonzero[columns] / np.where(gram[1] > 0, gram[1], 1)
        scale[0] = 1
        scale[2 : 2 + len(self._places)] *= -1
        gram, sample = gram * np.outer(scale, scale), ratings.sample(columns).multiply(scale).tocsr()
        self._gram, self._moments = gram[1:, 1:], gram[0, 1:]
        self._x, self._y = sample[:, 1:], sample[:, [0]].toarray()[:, 0]

    def squared_errors(self) -> Floats:
        """Each sampled review's, when it is held out: of the model, and of guessing the mean."""
        squares = []
        for fold in np.array_split(np.random.default_rng(0).permutation(len(self._y)), FOLDS):
            x, y = self._x[fold], self._y[fold]
            guess = x @ (_inverse(self._gram - (x.T @ x).toarray()) @ (self._moments - x.T @ y))
            guess = guess.clip(self._ratings.lowest, self._ratings.highest)
            mean = (self._moments[0] - y.sum()) / (self._ratings.rated - len(y))
            squares.append([(y - guess) ** 2, (y - mean) ** 2])
        return np.hstack(squares)

    def effects(self) -> pd.DataFrame:
        inverse, x, rated = _inverse(self._gram), self._x, self._ratings.rated
        effect = inverse @ self._moments
        squares = (self._y - x @ effect) ** 2 * rated / len(self._y)
        # White's variance allows for the angry being less predictable; the classical one is safer when they are few.
        robust = np.diag(inverse @ (x.T.multiply(squares) @ x).toarray() @ inverse)
        classical = np.diag(inverse) * squares.sum() / max(rated - np.count_nonzero(np.diag(self._gram)), 1)
        own = slice(1, 1 + len(self._is_said))
        middle, half = np.where(self._is_said, effect[own], np.nan), Z * np.sqrt(np.maximum(robust, classical))[own]
        figures = np.hstack(np.split(np.column_stack([middle, middle - half, middle + half]), 2))
        return pd.DataFrame(figures, self._places, _EFFECTS)


def _inverse(gram: Floats) -> Floats:
    return np.linalg.inv(gram + np.diag([0] + [_RIDGE] * (len(gram) - 1)))
