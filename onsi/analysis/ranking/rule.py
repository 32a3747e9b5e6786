"""The user's choices of how scores become a ranking."""

from dataclasses import dataclass

import pandas as pd

from onsi.analysis.ranking import formulas, mcdm
from onsi.analysis.ranking.weights import DEFAULT_WEIGHTS, Weighting
from onsi.core.arrays import Floats
from onsi.core.errors import OnsiError

MIN_REVIEWS = 10


@dataclass(frozen=True)
class Rule:
    method: str = "vikor"
    weights: Weighting = DEFAULT_WEIGHTS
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
