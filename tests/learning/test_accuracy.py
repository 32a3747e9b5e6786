"""A quick guard against regressions, on the model-written sample. Real reviews are harder: see docs/benchmarks.md."""

import pandas as pd

import onsi
from training.usual import usual_clauses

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


def test_points_tag_the_clauses_that_make_them():
    subjects = {"Rooms", "Beds", "Bathrooms", "Breakfast", "Cleanliness", "Noise", "Parking", "Staff attitude", "Price"}
    said = pd.DataFrame([each for each in usual_clauses() if each.subject in subjects]).drop_duplicates("text")
    model = onsi.build(said.text, features=sorted(subjects))
    tags = onsi.tag(model, said.text).assign(point=lambda tags: tags.point.str.split("|")).explode("point")
    found = {(row - 1, point) for row, point in zip(tags.row, tags.point, strict=True) if point}
    truth = {(row, statement) for row, statement in enumerate(said.statement) if model.find(statement)}
    assert len(model.points) >= 40 and 2 * len(found & truth) / (len(found) + len(truth)) >= 0.5
