"""What every section of the report is made from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from onsi.analysis.sums.adding import Sums
from onsi.analysis.verdicts import shortened
from onsi.ontology.model import Ontology
from onsi.report.opinions import Opinions
from onsi.report.quotes import QuoteBook
from onsi.text.tokens import Ints

# A figure that rests on fewer reviews is held back: it is unsound, and could point to a person.
SMALLEST_CELL = 5
MOST_FEATURES_DRAWN = 24

View = dict[str, Any]


@dataclass
class Context:
    ontology: Ontology
    sums: Sums
    opinions: Opinions
    book: QuoteBook | None

    @cached_property
    def features(self) -> list[str]:
        """Those that enough reviews mention, the most mentioned first."""
        counts = self.opinions.mentioned.sum(axis=0)
        return [self.opinions.features[f] for f in np.argsort(-counts, kind="stable") if counts[f] >= SMALLEST_CELL]

    @property
    def drawn_features(self) -> list[str]:
        return self.features[:MOST_FEATURES_DRAWN]

    def cite(self, feature: str, side: int = 0) -> int | None:
        """The quotes of all reviews on a feature: only its complaints (-1) or praise (1), or else both."""
        if self.book is None:
            return None
        place = self.opinions.features.index(feature)
        sentiment = self.opinions.sentiment[:, place]
        reviews = np.flatnonzero(sentiment * side > 0 if side else ~np.isnan(sentiment))
        title = {-1: "Complaints about ", 0: "", 1: "Praise for "}[side] + shortened(feature)
        return self.book.cite(title, reviews, np.array([place])) if len(reviews) >= SMALLEST_CELL else None

    def cite_among(self, reviews: Ints, among: str, feature: str | None = None) -> int | None:
        """The quotes of some reviews, such as a provider's, on one feature or on all."""
        if self.book is None:
            return None
        if feature is None:
            return self.book.cite(among, reviews, np.flatnonzero(self.opinions.is_main), is_detail=True)
        place = np.array([self.opinions.features.index(feature)])
        return self.book.cite(f"{shortened(feature)}: {among}", reviews, place, is_detail=True)


def records(table: pd.DataFrame) -> list[View]:
    names = table.columns.tolist()
    return [dict(zip(names, row, strict=True)) for row in table.itertuples(index=False, name=None)]
