"""What each review thinks of each feature: the one table that every analysis starts from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from onsi.core.errors import OnsiError
from onsi.ontology.model import Ontology
from onsi.tagging.batches import TaggedBatch, as_frame
from onsi.text.tokens import Flags, Floats, Ints


@dataclass
class Opinions:
    """`sentiment[r, f]` is the mean over review `r`'s mentions of feature `f`, or NaN if it has none.

    `is_main` is false for a sub-feature, whose mentions its parent already holds.
    """

    reviews: pd.DataFrame
    features: list[str]
    is_main: Flags
    sentiment: Floats

    @property
    def mentioned(self) -> Flags:
        return ~np.isnan(self.sentiment)

    def has(self, column: str) -> bool:
        return column in self.reviews and bool(self.reviews[column].notna().any())

    def require(self, column: str) -> None:
        if not self.has(column):
            raise OnsiError(f"No {column} was found in the reviews; name the column that holds it with --{column}.")

    def cells_of(self, mentions: pd.DataFrame) -> Ints:
        """Each mention's place in the flattened `sentiment`."""
        reviews = pd.Index(self.reviews["row"]).get_indexer(pd.Index(mentions["row"]))
        codes, labels = mentions["feature"].factorize()
        features = np.array([self.features.index(label) for label in labels])[codes]
        return np.asarray(reviews * len(self.features) + features)

    def where(self, wanted: Flags | Ints) -> "Opinions":
        return replace(self, reviews=self.reviews.iloc[wanted].reset_index(drop=True), sentiment=self.sentiment[wanted])


def mentions_of(batches: list[TaggedBatch]) -> pd.DataFrame:
    return as_frame(pa.concat_tables(batch.mentions() for batch in batches))


def opinions_of(ontology: Ontology, batches: list[TaggedBatch]) -> Opinions:
    """Empty rows, non-answers and other languages are left out, and so are the features that nobody mentions."""
    reviews, mentions = as_frame(pa.concat_tables(batch.reviews() for batch in batches)), mentions_of(batches)
    if not (reviews["status"] == "ok").any():
        raise OnsiError("Every row is empty, a non-answer or not English; check the file, and --text.")
    if mentions.empty:
        raise OnsiError("No review mentions a feature of this ontology; check that it was built from such reviews.")
    if "provider" in reviews:
        reviews = reviews.assign(provider=reviews["provider"].astype("category"))
    reviews = reviews[reviews["status"] == "ok"]
    found = set(mentions["feature"].unique())
    if unknown := found - {feature.label for feature in ontology.features}:
        raise OnsiError(f"The mentions have a feature that the ontology lacks ({min(unknown)!r}); tag them again.")
    features = [feature for feature in ontology.features if feature.label in found]
    is_main = np.array([feature.parent is None for feature in features])
    sentiment = np.full((len(reviews), len(features)), np.nan, np.float32)
    opinions = Opinions(reviews, [feature.label for feature in features], is_main, sentiment)
    means = mentions["sentiment"].groupby(opinions.cells_of(mentions)).mean().round(6)
    sentiment.flat[means.index.to_numpy()] = means.to_numpy()
    return opinions.where(_by_content(opinions))


def _by_content(opinions: Opinions) -> Ints:
    """An order of the reviews that makes resampling independent of the order of the file's rows."""
    reviews, irrationals = opinions.reviews, np.log(np.arange(len(opinions.features)) + np.pi)
    fingerprint = np.einsum("rf,f->r", np.nan_to_num(opinions.sentiment, nan=2), irrationals)
    keys = [reviews[column].factorize(sort=True)[0] for column in ("rating", "provider") if column in reviews]
    return np.lexsort([fingerprint, *keys])
