"""Fit every method of the comparison on the training rows."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from onsi.compare import rivals
from onsi.compare.scoring import ALL, MATCHING, NAMES, Fitted, Labelled, as_flags, match_topics, mentions_of
from onsi.core.arrays import Flags
from onsi.core.files import PathLike, scratch_folder
from onsi.learning.build import build
from onsi.text.encoder import load_encoder

log = logging.getLogger(__name__)


def fit_methods(
    training: Labelled, seed: int, encoder: PathLike | None, sizes: dict[str, int]
) -> Iterator[tuple[str, str, Fitted]]:
    """Each method's name, what it saw of the labels, and its model. `sizes` gets the bytes of the models' files."""
    documents = rivals.Documents.of(training.texts)
    # A download is no part of the time to model.
    load_encoder(encoder)
    names: dict[str, list[str]] = {name: [] for name in training.features}
    labels = ["|".join(np.array(training.features)[row]) for row in training.truth]
    ways: dict[str, tuple[str, dict[str, Any]]] = {
        "OnSI discovered": (MATCHING, {}),
        "OnSI named": (NAMES, {"features": names}),
        "OnSI taught": (
            ALL,
            {"features": names, "examples": pd.DataFrame({"text": training.texts, "features": labels})},
        ),
        "OnSI classic": (MATCHING, {"method": "classic"}),
    }
    for method, (saw_labels, settings) in ways.items():
        log.info("Fitting %s.", method)
        fitted, sizes[f"{method} .owl"] = _onsi(training, saw_labels, settings | {"seed": seed, "encoder": encoder})
        yield method, saw_labels, fitted
    sizes["term-document .csv"] = documents.csv_bytes()
    log.info("Fitting Naive Bayes.")
    yield "Naive Bayes", ALL, rivals.naive_bayes(documents, training.truth)
    for method, model in {"k-means": rivals.k_means, "LDA": rivals.lda, "LSI": rivals.lsi}.items():
        log.info("Fitting %s.", method)
        yield method, MATCHING, rivals.topic_rival(model, documents, training.truth, seed)


def _onsi(training: Labelled, saw_labels: str, settings: dict[str, Any]) -> tuple[Fitted, int]:
    with scratch_folder() as folder, _without_progress():
        path, start = folder / "model.owl", time.perf_counter()
        ontology = build(training.texts, path, **settings)
        seconds, size = time.perf_counter() - start, path.stat().st_size
    features = [feature.label for feature in ontology.features] if saw_labels == MATCHING else training.features

    def tags(texts: Sequence[str]) -> Flags:
        return as_flags(mentions_of(ontology, texts), len(texts), features)

    serves = match_topics(tags(training.texts), training.truth) if saw_labels == MATCHING else np.eye(len(features)) > 0
    return Fitted(lambda texts: tags(texts) @ serves, seconds, f"defaults, {len(features)} features"), size


@contextmanager
def _without_progress() -> Iterator[None]:
    """Four builds would repeat each other's messages."""
    builds = logging.getLogger("onsi.cfslda")
    level = builds.level
    builds.setLevel(logging.ERROR)
    try:
        yield
    finally:
        builds.setLevel(level)
