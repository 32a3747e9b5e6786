"""The user's choices of how scores become a ranking."""

from dataclasses import dataclass

import pandas as pd

from onsi.analysis.ranking import formulas, mcdm
from onsi.analysis.ranking.weights import DEFAULT_WEIGHTS, Weighting
from onsi.core.arrays import Floats
from onsi.core.errors import OnsiError

MIN_REVIEWS = 10
# R rests on a provider's one weakest score, which is its least certain. So the default ranking leans on S, while
# with weights of the user's choice v is the textbook's.
_DEFAULT_V, _TEXTBOOK_V = 0.8, 0.5


@dataclass(frozen=True)
class Rule:
    method: str = "vikor"
    weights: Weighting = DEFAULT_WEIGHTS
    v: float | None = None
    min_reviews: int = MIN_REVIEWS

    def __post_init__(self) -> None:
        if self.method not in ("vikor", "topsis", "saw"):
            raise OnsiError(f"There is no method {self.method!r}; choose vikor, topsis or saw.")
        mcdm.check_v(self.strategy)

    @property
    def strategy(self) -> float:
        """VIKOR's v."""
        is_default = isinstance(self.weights, str) and self.weights == DEFAULT_WEIGHTS
        return self.v if self.v is not None else _DEFAULT_V if is_default else _TEXTBOOK_V

    def decide(self, matrix: pd.DataFrame, weights: Floats) -> mcdm.Decision:
        if self.method == "vikor":
            return mcdm.vikor(matrix, weights.tolist(), v=self.strategy)
        return (mcdm.topsis if self.method == "topsis" else mcdm.saw)(matrix, weights.tolist())

    def loss(self, values: Floats, weights: Floats) -> Floats:
        return formulas.loss(self.method, values, weights.astype(values.dtype), self.strategy)
