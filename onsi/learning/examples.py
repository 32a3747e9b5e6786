"""What a build or an update learns from: labelled examples first, then the other reviews."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from onsi.cfslda.corpus import Corpus
from onsi.cfslda.settings import Preprocessing
from onsi.learning.sampling import MAX_REVIEWS, Sample, plain, shuffle_key
from onsi.reviews.examples import read_examples
from onsi.reviews.options import Source
from onsi.reviews.sources import expanded, file_names
from onsi.text.tokens import Flags, Floats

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


@dataclass
class Material:
    corpus: Corpus
    ratings: Floats


def material(sample: Sample, examples: Examples, preprocessing: Preprocessing, named: Collection[str]) -> Material:
    """A review that is also an example counts once."""
    ratings = dict.fromkeys(examples.texts, np.nan) | dict(zip(sample.texts, sample.ratings.tolist(), strict=True))
    return Material(Corpus(list(ratings), preprocessing, named, sample.providers), np.array(list(ratings.values())))
