"""A quick guard against regressions, on the model-written sample. Real reviews are harder: see docs/benchmarks.md."""

import pandas as pd

import onsi

NAMES = {
    "Cost": "Cost",
    "Medicare": "Medical care",
    "Staff": "Staff",
    "Infrastructure": "Facilities",
    "Time": "Waiting time",
}


def f1_by_feature(model, ds1):
    truth, tags = (
        ds1.features.str.get_dummies("|").astype(bool)[list(NAMES)].rename(columns=NAMES),
        onsi.tag(model, ds1.review),
    )
    found = pd.crosstab(tags.row - 1, tags.feature).reindex(truth.index, columns=truth.columns, fill_value=0) > 0
    return 2 * (truth & found).sum() / (truth.sum() + found.sum())


def test_features_from_their_names(ds1):
    scores = f1_by_feature(onsi.build(ds1.review[:1000], features=list(NAMES.values())), ds1[1000:].reset_index())
    assert scores.mean() >= 0.89 and scores.min() >= 0.8


def test_opinions_follow_the_ratings(sample_model, ds1):
    sentiment = onsi.tag(sample_model, ds1.review).groupby("row").sentiment.mean()
    assert sentiment.corr(pd.to_numeric(ds1.rating).set_axis(ds1.index + 1)) >= 0.62
