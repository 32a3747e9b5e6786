"""Two qualities of learning: whether found features recur across seeds, and how much an update recovers."""

import argparse
import logging
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import print_heading, print_line

import onsi

SEEDS = range(5)


def clauses_by_feature(reviews, seed):
    tags = onsi.tag(onsi.build(reviews, seed=seed), reviews)
    return [set(zip(rows.row, rows.start, strict=True)) for _, rows in tags.groupby("feature")]


def recurrence(reviews):
    """The share of one seed's features that another has too, over all pairs, at a Dice overlap of 0.5."""
    builds = [clauses_by_feature(reviews, seed) for seed in SEEDS]
    return np.mean(
        [
            any(4 * len(feature & other) >= len(feature) + len(other) for other in second)
            for first in builds
            for second in builds
            if first is not second
            for feature in first
        ]
    )


def update_scores(path):
    """Test F1 of builds from the labels' names: on a tenth of the training rows, updated with the rest, and on all."""
    rows = pd.read_csv(path, keep_default_na=False)
    train, test = rows.text[rows.split == "train"], rows[rows.split == "test"]
    names, tenth = list(rows.features.str.get_dummies("|")), len(train) // 10
    small = onsi.build(train[:tenth], features=names)
    models = small, onsi.update(small, train[tenth:]).ontology, onsi.build(train, features=names)
    return [100 * onsi.compare(test[["text", "features"]], ontology=model).scores.f1.mean() for model in models]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=Path, nargs="*", default=[], help="review files to build with five seeds")
    parser.add_argument("--update", type=Path, nargs="*", default=[], help='CSV files: "text", "features", "split"')
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    print_heading("reviews", "features that recur")
    for path in arguments.seeds:
        print_line(path.name, f"{recurrence(path):.0%}")
    print_heading("reviews", "a tenth", "updated", "all", "gap recovered")
    scores = {path.name: update_scores(path) for path in arguments.update}
    for name, (small, updated, whole) in (scores | {"mean": np.mean([*scores.values()], 0)} if scores else {}).items():
        print_line(name, f"{small:.1f}", f"{updated:.1f}", f"{whole:.1f}", f"{(updated - small) / (whole - small):.0%}")
