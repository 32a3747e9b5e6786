"""Labelled rows, and how well a method's tags agree with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from onsi.core.arrays import Flags, Floats, Ints
from onsi.core.errors import OnsiError
from onsi.ontology.baseline import successor
from onsi.ontology.model import Ontology
from onsi.ontology.normal import clean_label, name_key
from onsi.reviews.examples import read_examples
from onsi.reviews.reading import Reviews
from onsi.tagging.batches import as_frame
from onsi.tagging.tagging import open_tagging

FIGURES = ["precision", "recall", "f1", "accuracy"]
# What a method saw of the training rows' labels.
MATCHING, NAMES, ALL = "only to match topics", "only their names", "yes"


@dataclass
class Labelled:
    """The rows that have text. `truth` is rows by features."""

    rows: Ints
    texts: list[str]
    features: list[str]
    truth: Flags

    @classmethod
    def read(cls, reviews: Reviews, ontology: Ontology | None = None) -> "Labelled":
        """A label stands for the feature of `ontology` that it has been renamed to or merged into."""
        frame = reviews.table().select(["row", "text", "features"]).to_pandas()
        frame = frame[[bool(text.strip()) for text in frame["text"]]]
        labels = [labels for _, labels in read_examples(frame[["text", "features"]])] if len(frame) else []
        if ontology:
            heirs = {label: heir.label for label in set().union(*labels) if (heir := successor(ontology, label))}
            labels = [frozenset(heirs.get(label, label) for label in own) for own in labels]
        names = {name_key(label): clean_label(label) for label in sorted(set().union(*labels), reverse=True)}
        if not names:
            raise OnsiError('No row has both a text and a label; fill the "features" column, joining labels by "|".')
        columns = {key: column for column, key in enumerate(sorted(names))}
        truth = np.zeros((len(labels), len(names)), bool)
        for row, own in enumerate(labels):
            truth[row, [columns[name_key(label)] for label in own]] = True
        return cls(frame["row"].to_numpy(), frame["text"].tolist(), [names[key] for key in columns], truth)

    def part(self, rows: Ints, features: Flags) -> "Labelled":
        names = [name for name, is_kept in zip(self.features, features, strict=True) if is_kept]
        return Labelled(self.rows[rows], [self.texts[row] for row in rows], names, self.truth[rows][:, features])


@dataclass
class Fitted:
    """A method that is ready to tag texts with the labels' features."""

    predict: Callable[[Sequence[str]], Flags]
    seconds: float
    setting: str


def mentions_of(ontology: Ontology, texts: Sequence[str], quotes: bool = False) -> pd.DataFrame:
    batches = open_tagging(ontology, list(texts), quotes=quotes).batches
    return as_frame(pa.concat_tables(batch.mentions() for batch in batches))


def as_flags(mentions: pd.DataFrame, size: int, features: Sequence[str]) -> Flags:
    """Texts by features, which are matched by name."""
    columns = {name_key(name): column for column, name in enumerate(features)}
    places, names = pd.factorize(mentions["feature"])
    column_of = np.array([columns.get(name_key(name), -1) for name in names], int)
    found = np.zeros((size, len(features) + 1), bool)
    found[mentions["row"].to_numpy() - 1, column_of[places]] = True
    return found[:, :-1]


def figures(truth: Flags, found: Flags) -> dict[str, Floats]:
    """Each of FIGURES for each column. Accuracy is (TP + TN) / all; a feature that is never found has precision 0."""
    right, labelled, tagged = (truth & found).sum(axis=0), truth.sum(axis=0), found.sum(axis=0)
    return {
        "precision": right / np.maximum(tagged, 1),
        "recall": right / np.maximum(labelled, 1),
        "f1": 2 * right / np.maximum(labelled + tagged, 1),
        "accuracy": (truth == found).mean(axis=0),
    }


def by_feature(labelled: Labelled, found: Flags) -> pd.DataFrame:
    counts = {"feature": labelled.features, "labelled": labelled.truth.sum(axis=0), "tagged": found.sum(axis=0)}
    return pd.DataFrame({**counts, **figures(labelled.truth, found)}).round(4)


def match_topics(topics: Flags, truth: Flags) -> Flags:
    """Topics by features: the closest pairs go first, and a topic joins one feature, if it raises that one's F1."""
    overlap = topics.T.astype(float) @ truth
    closeness = overlap / np.maximum(topics.sum(axis=0)[:, None] + truth.sum(axis=0), 1)
    serves, covered = np.zeros(closeness.shape, bool), np.zeros(truth.shape, bool)
    for pair in np.argsort(-closeness, axis=None, kind="stable")[: np.count_nonzero(closeness)]:
        topic, feature = divmod(pair, truth.shape[1])
        if serves[topic].any():
            continue
        choices = np.column_stack([covered[:, feature], covered[:, feature] | topics[:, topic]])
        before, after = figures(truth[:, [feature]], choices)["f1"]
        if after > before:
            serves[topic, feature], covered[:, feature] = True, choices[:, 1]
    return serves
