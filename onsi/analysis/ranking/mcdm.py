"""VIKOR, TOPSIS and SAW on any decision matrix: one row per alternative, one column per criterion."""

import logging
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from onsi.analysis.ranking import formulas
from onsi.core.arrays import Floats
from onsi.core.errors import OnsiError

log = logging.getLogger(__name__)

Matrix = pd.DataFrame | ArrayLike
Weights = Sequence[float] | Mapping[Any, float] | pd.Series | None
Directions = Sequence[str] | Mapping[Any, str] | None


@dataclass
class Decision:
    """`table` keeps the matrix's row order. The two conditions and the compromise set are VIKOR's alone."""

    table: pd.DataFrame
    ignored: list[Hashable]
    acceptable_advantage: bool | None = None
    acceptable_stability: bool | None = None
    compromise: list[Hashable] = field(default_factory=list)


def vikor(matrix: Matrix, weights: Weights = None, directions: Directions = None, *, v: float = 0.5) -> Decision:
    """The compromise ranking, lowest Q first. `v` weighs the total shortfall S against the worst single one, R."""
    check_v(v)
    problem = _Problem(matrix, weights, directions)
    s, r, q = formulas.vikor(problem.values, problem.weights, v)
    decision = problem.decision(q, S=s, R=r, Q=q)
    rank, lead = decision.table["rank"].to_numpy(), (q - q.min())[:, 0]
    close = lead < 1 / (len(q) - 1) - formulas.tolerance(q)
    best_alone = (formulas.ranks(s) == 1) | (formulas.ranks(r) == 1)
    decision.acceptable_advantage = bool(close.sum() == 1)
    decision.acceptable_stability = bool(best_alone[rank == 1].all())
    chosen = rank <= 2 if decision.acceptable_advantage and not decision.acceptable_stability else close
    decision.compromise = decision.table[chosen].sort_values("rank", kind="stable").index.tolist()
    return decision


def topsis(
    matrix: Matrix, weights: Weights = None, directions: Directions = None, *, normalisation: str = "minmax"
) -> Decision:
    """Closeness to the ideal alternative, highest first."""
    if normalisation not in ("minmax", "vector"):
        raise OnsiError(f"There is no normalisation {normalisation!r}; choose minmax or vector.")
    problem = _Problem(matrix, weights, directions)
    closeness = formulas.topsis(problem.values, problem.weights, vector=normalisation == "vector")
    return problem.decision(-closeness, closeness=closeness)


def saw(matrix: Matrix, weights: Weights = None, directions: Directions = None) -> Decision:
    """The weighted sum of the criteria, each scaled from 0 (worst) to 1 (best), highest first."""
    problem = _Problem(matrix, weights, directions)
    score = formulas.saw(problem.values, problem.weights)
    return problem.decision(-score, score=score)


def check_v(v: float) -> None:
    if not 0 <= v <= 1:
        raise OnsiError(f"VIKOR's v is {v}; give a number from 0 to 1.")


class _Problem:
    """A checked matrix in the shape that the formulas take."""

    def __init__(self, matrix: Matrix, weights: Weights, directions: Directions) -> None:
        frame = _frame(matrix)
        self.alternatives = frame.index
        values = frame.to_numpy() * _signs(directions, frame.columns)
        # No method depends on a criterion's unit, and numbers near 1 can be squared safely.
        largest = np.abs(values).max(axis=0)
        self.values = (values / np.where(largest > 0, largest, 1))[:, :, None]
        constant = np.ptp(self.values, axis=0)[:, 0] <= formulas.tolerance(self.values)
        self.ignored = frame.columns[constant].tolist()
        if self.ignored:
            log.warning("Ignored, being the same for all: %s.", ", ".join(map(repr, self.ignored)))
        used = np.where(constant, 0, _weights(weights, frame.columns))
        self.weights = (used / (used.sum() or 1))[:, None]

    def decision(self, loss: Floats, **columns: Floats) -> Decision:
        figures = {"rank": formulas.ranks(loss), **columns}
        return Decision(pd.DataFrame({name: x[:, 0] for name, x in figures.items()}, self.alternatives), self.ignored)


def _frame(matrix: Matrix) -> pd.DataFrame:
    try:
        frame = (matrix if isinstance(matrix, pd.DataFrame) else pd.DataFrame(np.array(matrix, ndmin=2))).astype(float)
    except (TypeError, ValueError) as error:
        raise OnsiError("The decision matrix is not a table of numbers; give equal rows of numbers only.") from error
    if len(frame) < 2 or frame.empty:
        raise OnsiError("There is nothing to rank; give at least two alternatives and one criterion.")
    if len(gaps := np.argwhere(~np.isfinite(frame.to_numpy()))):
        row, column = frame.index[gaps[0, 0]], frame.columns[gaps[0, 1]]
        raise OnsiError(
            f"Alternative {row} has no finite value for criterion {column}; fill it in or drop one of them."
        )
    return frame


def _per_criterion(given: Weights | Directions, criteria: pd.Index, default: object, what: str) -> list[Any]:
    if given is None:
        return [default] * len(criteria)
    if isinstance(given, Mapping | pd.Series):
        if set(given.keys()) == set(criteria):
            return [given[criterion] for criterion in criteria]
    elif len(given) == len(criteria):
        return list(given)
    raise OnsiError(f"The {what} do not match the {len(criteria)} criteria; give one for each.")


def _signs(directions: Directions, criteria: pd.Index) -> Floats:
    named = _per_criterion(directions, criteria, "max", "directions")
    if not set(named) <= {"max", "min"}:
        raise OnsiError("A direction is neither 'max' nor 'min'; give one of those for each criterion.")
    return np.where(np.array(named) == "max", 1.0, -1.0)


def _weights(weights: Weights, criteria: pd.Index) -> Floats:
    return shares(_per_criterion(weights, criteria, 1.0, "weights"))


def shares(weights: list[Any]) -> Floats:
    """Weights scaled to add up to 1."""
    numbers = pd.to_numeric(pd.Series(weights), errors="coerce").to_numpy(float)
    if not (np.isfinite(numbers).all() and numbers.min() >= 0 and numbers.max() > 0):
        raise OnsiError("The weights cannot be used; give numbers of 0 or more, with at least one above 0.")
    relative = numbers / numbers.max()
    return np.asarray(relative / relative.sum())
