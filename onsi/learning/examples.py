"""Reviews that a person has labelled with their features."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from onsi.core.arrays import Flags
from onsi.learning.sampling import MAX_REVIEWS, plain, shuffle_key
from onsi.reviews.examples import read_examples
from onsi.reviews.options import Source
from onsi.reviews.sources import expanded, file_names

LONGEST_EXAMPLE = 10_000


class Examples:
    """Distinct labelled texts in a seeded order."""

    def __init__(self, source: "Source | None", seed: int) -> None:
        found: dict[str, frozenset[str]] = {}
        for text, labels in [] if source is None else read_examples(source):
            short = plain(text[:LONGEST_EXAMPLE])
            found[short] = found.get(short, labels) | labels
        self.texts = sorted(found, key=lambda text: shuffle_key(text, seed))[:MAX_REVIEWS]
        self._labels = [found[text] for text in self.texts]
        self.names: set[str] = set().union(*found.values())
        names = [] if source is None else file_names(source) or []
        self.paths: list[Path] = [path for name in names if name != "-" for path in expanded(name)]

    def matrix(self, features: Sequence[str], feature_of: Callable[[str], str | None]) -> Flags:
        """Examples by features. `feature_of` gives the feature that a label stands for, if any."""
        meant = {name: feature_of(name) for name in self.names}
        rows = [{meant[label] for label in labels} for labels in self._labels]
        return np.array([[name in row for name in features] for row in rows], bool).reshape(len(rows), len(features))
