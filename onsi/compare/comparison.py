"""`onsi compare`: OnSI beside Naive Bayes, k-means, LDA and LSI on one split of labelled rows."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from onsi.cfslda.seeds import MAX_FEATURES
from onsi.cfslda.settings import check_seed
from onsi.compare.audit import Audit, audit
from onsi.compare.figure import check_figure, draw_curve
from onsi.compare.scoring import ALL, FIGURES, MATCHING, Labelled, by_feature, figures
from onsi.core.arrays import Flags
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.core.wording import listed, quoted
from onsi.learning.sampling import shuffle_key
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.output.writing import check_table_output, write_table
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import open_reviews

TRAINING_SHARE, LEAST_ROWS, CURVE_POINTS = 0.7, 30, 10
# Each rival is held against the ways of running OnSI that see as much of the labels, and Naive Bayes also against less.
_HELD_AGAINST = {ALL: ("OnSI taught", "OnSI named"), MATCHING: ("OnSI discovered", "OnSI classic")}

log = logging.getLogger(__name__)


@dataclass
class Comparison:
    """`scores` has a line per method; `sizes` is in bytes; `rival_wins` says in sentences where OnSI lost."""

    scores: pd.DataFrame
    by_feature: pd.DataFrame
    curve: pd.DataFrame
    sizes: dict[str, int]
    rival_wins: list[str]


def compare(
    source: Source,
    *,
    ontology: Ontology | PathLike | None = None,
    output: PathLike | None = None,
    plot: PathLike | None = None,
    seed: int = 0,
    encoder: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> Comparison | Audit:
    """Compare the methods on reviews with a `features` column, or score one `ontology` against all its rows."""
    if ontology is not None and plot is not None:
        raise OnsiError("--plot draws the comparison of methods, which --ontology replaces; leave one of them out.")
    reviews = open_reviews(source, extra=["features"], **options)
    check_table_output(output, reviews.paths)
    if plot is not None:
        check_figure(plot, reviews.paths)
    result: Comparison | Audit
    if ontology is None:
        result = _compare_methods(*split(Labelled.read(reviews), check_seed(seed)), seed, encoder)
        if plot is not None:
            draw_curve(result.curve, plot)
    else:
        model = as_ontology(ontology)
        result = audit(model, Labelled.read(reviews, model))
    if output is not None:
        write_table(result.scores, output)
    return result


def split(labelled: Labelled, seed: int) -> tuple[Labelled, Labelled]:
    """Copies of a text stay on one side, so that no method is asked about a row that it has learned."""
    distinct = sorted(set(labelled.texts), key=lambda text: shuffle_key(text, seed))
    if len(distinct) < LEAST_ROWS:
        raise OnsiError(f"A comparison needs {LEAST_ROWS} different texts and there are {len(distinct)}; label more.")
    if len(labelled.features) > MAX_FEATURES:
        raise OnsiError(f"There are {len(labelled.features):,} labels, and the limit is {MAX_FEATURES}; group them.")
    place = {text: number for number, text in enumerate(distinct)}
    places = np.array([place[text] for text in labelled.texts])
    order = np.argsort(places, kind="stable")
    training, query = np.split(order, [np.count_nonzero(places < round(TRAINING_SHARE * len(distinct)))])
    on_both = np.asarray(labelled.truth[training].any(axis=0) & labelled.truth[query].any(axis=0))
    if not on_both.any():
        raise OnsiError("No label is on both a training row and a query row; label more rows with each feature.")
    if rare := [quoted(name) for name, is_kept in zip(labelled.features, on_both, strict=True) if not is_kept]:
        log.warning("Left out, as too rare to be on both sides of the split: %s.", listed(rare))
    log.info("Modelling on %s rows and querying %s.", f"{len(training):,}", f"{len(query):,}")
    return labelled.part(training, on_both), labelled.part(query, on_both)


def _compare_methods(training: Labelled, query: Labelled, seed: int, encoder: PathLike | None) -> Comparison:
    from onsi.compare.methods import fit_methods

    lines, features, curves, sizes = [], [], [], dict[str, int]()
    for method, saw_labels, fitted in fit_methods(training, seed, encoder, sizes):
        start, found = time.perf_counter(), fitted.predict(query.texts)
        seconds = {"model_seconds": fitted.seconds, "query_seconds": time.perf_counter() - start}
        means = _means(query.truth, found)
        lines.append({"method": method, "saw_labels": saw_labels, **means, **seconds, "settings": fitted.setting})
        features.append(by_feature(query, found).assign(method=method))
        for count in np.unique(np.linspace(0, len(found), CURVE_POINTS + 1).astype(int).clip(1))[1:]:
            curves.append({"method": method, "documents": count, **_means(query.truth[:count], found[:count])})
    scores, per_feature = pd.DataFrame(lines).round(4), pd.concat(features, ignore_index=True)
    return Comparison(scores, per_feature, pd.DataFrame(curves).round(4), sizes, list(_rival_wins(scores, per_feature)))


def _means(truth: Flags, found: Flags) -> dict[str, float]:
    """Over the features that these rows have."""
    present = truth.any(axis=0)
    return {name: values[present].mean() if present.any() else np.nan for name, values in figures(truth, found).items()}


def _rival_wins(scores: pd.DataFrame, per_feature: pd.DataFrame) -> Iterator[str]:
    lines = {line["method"]: line for line in scores.to_dict("records")}
    f1 = per_feature.pivot(index="feature", columns="method", values="f1")
    for rival, line in lines.items():
        for own in () if rival.startswith("OnSI") else _HELD_AGAINST[line["saw_labels"]]:
            wins = [name.replace("f1", "F1") for name in FIGURES if line[name] > lines[own][name]]
            wins += [
                f"time to {job}" for job in ("model", "query") if line[f"{job}_seconds"] < lines[own][f"{job}_seconds"]
            ]
            if better := [quoted(name) for name in f1.index[f1[rival] > f1[own]]]:
                wins.append(f"F1 for {len(better)} of {len(f1)} features ({listed(better, 3)})")
            if wins:
                yield f"{rival} beats {own} on {'; '.join(wins)}."
