"""What ships for learning points: the usual points' meanings, and the weigher. `training/weigher` makes both."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from onsi.core.arrays import Floats

FOLDER = Path(__file__).parent / "weights"
MEANINGS_FILE, WEIGHER_FILE = "meanings.npz", "weigher.npz"
# What 1 stands for in a meaning's whole numbers.
STEP = 1 / 500
HEAVIEST = 1.5


@dataclass
class Meanings:
    """Each of `vectors` is the mean encoding of clauses that make one of the `statements`, and `centre` that of all.

    `opinions` are the weights of the regression that tells which opinion a statement requires.
    """

    statements: NDArray[np.str_]
    vectors: NDArray[np.int8]
    centre: Floats
    opinions: Floats

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {statement: number for number, statement in enumerate(self.statements.tolist())}


@dataclass
class Weigher:
    """A network with one hidden layer, from the evidence on a term and a point to the term's weight."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def states(self, evidence: Floats) -> Floats:
        return np.asarray(np.maximum(evidence @ self.hidden + self.hidden_bias, 0))

    def weights(self, states: Floats) -> Floats:
        return np.asarray(HEAVIEST * expit(states @ self.output + self.output_bias))


@cache
def meanings() -> Meanings:
    return Meanings(**_arrays(MEANINGS_FILE))


@cache
def weigher() -> Weigher:
    return Weigher(**_arrays(WEIGHER_FILE))


def _arrays(name: str) -> dict[str, Any]:
    with np.load(FOLDER / name) as arrays:
        return dict(arrays)
