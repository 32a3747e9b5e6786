"""What moves the rating, and so what to fix first."""

import logging
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from onsi.analysis.intervals import Z
from onsi.analysis.opinions import Opinions
from onsi.analysis.reading import read_opinions, write_result
from onsi.core.files import PathLike
from onsi.ontology.model import Ontology
from onsi.reviews.options import ReadOptions, Source
from onsi.text.tokens import Floats

log = logging.getLogger(__name__)

MIN_RATED = 30
FOLDS = 5
# As much as one review that shows no effect: enough to part features that always occur together.
_RIDGE = 1.0


@dataclass
class Drivers:
    """`table` is the fix-first list. `no_model` says why it goes by complaints alone, and is otherwise empty.

    `error` and `baseline_error` are cross-validated root mean square errors, of the model and of guessing the mean.
    """

    table: pd.DataFrame
    rated: int
    error: float | None = None
    baseline_error: float | None = None
    no_model: str = ""


def drivers(
    ontology: Ontology | PathLike, source: Source, *, output: PathLike | None = None, **options: Unpack[ReadOptions]
) -> Drivers:
    """Model the rating from each feature's complaints and praise, and list the features in the order to fix them."""
    result = find_drivers(read_opinions(ontology, source, [output], dates=False, options=options))
    if result.no_model:
        log.warning("The list goes by the number of complaints, since %s.", result.no_model)
    write_result(result.table, output)
    return result


def find_drivers(opinions: Opinions) -> Drivers:
    sentiment = opinions.sentiment[:, opinions.is_main]
    table = pd.DataFrame(
        {
            "feature": np.array(opinions.features, object)[opinions.is_main],
            "n": (~np.isnan(sentiment)).sum(axis=0),
            "complaints": (sentiment < 0).sum(axis=0),
            "praise": (sentiment > 0).sum(axis=0),
        }
    )
    ratings = opinions.reviews["rating"].to_numpy(float) if opinions.has("rating") else np.full(len(sentiment), np.nan)
    rated = np.isfinite(ratings)
    result = Drivers(table, int(rated.sum()), no_model=_unusable(ratings[rated]))
    if not result.no_model:
        design = _design(sentiment[rated])
        # On a busy machine, threads make such small products a hundred times slower.
        with threadpool_limits(1, "blas"):
            result.error, result.baseline_error = _cross_validate(design, ratings[rated])
            table = table.assign(**_effects(design, ratings[rated]))
        table["gain"] = table["complaints"] * table["effect"].clip(lower=0) / len(sentiment)
        if result.error >= result.baseline_error:
            result.no_model = "the opinions predict the rating no better than its mean does"
    order = ["complaints"] if result.no_model else ["gain", "complaints"]
    result.table = table.sort_values(order, ascending=False, kind="stable", ignore_index=True)
    result.table.insert(0, "priority", range(1, len(table) + 1))
    return result


def _unusable(ratings: Floats) -> str:
    if not len(ratings):
        return "the reviews have no ratings"
    if len(ratings) < MIN_RATED:
        return f"fewer than {MIN_RATED} reviews have a rating"
    return "" if np.ptp(ratings) else "all the ratings are the same"


def _design(sentiment: Floats) -> Floats:
    """A constant, then each feature's complaints, then its praise. The average complaint is -1 and praise +1."""
    sides = np.hstack([np.fmin(sentiment, 0), np.fmax(sentiment, 0)])
    typical = np.abs(sides).sum(axis=0, dtype=float) / np.count_nonzero(sides, axis=0).clip(1)
    return np.column_stack([np.ones(len(sides)), sides / np.where(typical > 0, typical, 1)])


def _inverse(gram: Floats) -> Floats:
    return np.linalg.inv(gram + np.diag([0] + [_RIDGE] * (len(gram) - 1)))


def _cross_validate(design: Floats, ratings: Floats) -> tuple[float, float]:
    gram, moments = design.T @ design, design.T @ ratings
    squares = np.zeros(2)
    for fold in np.array_split(np.random.default_rng(0).permutation(len(ratings)), FOLDS):
        x, y = design[fold], ratings[fold]
        guess = (x @ (_inverse(gram - x.T @ x) @ (moments - x.T @ y))).clip(ratings.min(), ratings.max())
        mean = (moments[0] - y.sum()) / (len(ratings) - len(y))
        squares += ((y - guess) ** 2).sum(), ((y - mean) ** 2).sum()
    error, baseline = np.sqrt(squares / len(ratings)).tolist()
    return error, baseline


def _effects(design: Floats, ratings: Floats) -> dict[str, Floats]:
    inverse = _inverse(design.T @ design)
    effect = inverse @ (design.T @ ratings)
    squares = (ratings - design @ effect) ** 2
    # White's variance allows for the angry being less predictable; the classical one is safer when they are few.
    robust = np.diag(inverse @ ((design.T * squares) @ design) @ inverse)
    classical = np.diag(inverse) * squares.sum() / max(len(ratings) - len(inverse), 1)
    half = Z * np.sqrt(np.maximum(robust, classical))
    effect[~design.any(axis=0)] = np.nan
    sides = zip(("effect", "praise_effect"), effect[1:].reshape(2, -1), half[1:].reshape(2, -1), strict=True)
    return {
        name + suffix: middle + sign * margin
        for name, middle, margin in sides
        for suffix, sign in (("", 0), ("_low", -1), ("_high", 1))
    }
