import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import onsi
from onsi.cfslda.correlation import best_other
from onsi.learning.catalogue.source import load_catalogue
from onsi.learning.points.trained import meanings
from training.usual import usual_clauses

STATED = "The wait was too long; Staff were kind; Add more parking spaces; The koi pond was leaking"


@pytest.fixture(scope="module")
def stated(ds1, tmp_path_factory):
    path = tmp_path_factory.mktemp("stated") / "x.owl"
    return onsi.build(ds1.review, path, features="Staff; Waiting time; Parking; Cost", points=STATED)


@pytest.fixture
def path(stated, tmp_path):
    (tmp_path / "x.owl").write_bytes(stated.origin.data)
    return tmp_path / "x.owl"


def made(model, text):
    return {point for points in onsi.tag(model, [text]).point for point in points.split("|") if point}


def test_a_statement_gives_its_opinion_and_its_feature(stated):
    assert {point.label: (point.opinion, point.parent) for point in stated.points} == {
        "The wait was too long": ("complaint", "Waiting time"),
        "Staff were kind": ("praise", "Staff"),
        "Add more parking spaces": ("request", "Parking"),
        "The koi pond was leaking": ("complaint", "Other"),
    }


def test_a_point_needs_its_words_and_its_opinion(stated, ds1):
    assert made(stated, "We waited for three hours in a terrible queue") == {"The wait was too long"}
    assert made(stated, "The nurses were so kind and caring") == {"Staff were kind"}
    assert made(stated, "There was no wait at all, wonderful") == made(stated, "The nurses were not kind") == set()
    assert not onsi.tag(stated, ds1.review).point.str.contains("koi").any()


def test_found_points_are_short_distinct_and_made_with_their_opinion(sample_model, ds1):
    points = {point.label: point for point in sample_model.points}
    assert 15 <= len(points) <= 60 and all(len(label.split()) <= 10 for label in points)
    tags = onsi.tag(sample_model, ds1.review)
    tags = tags[tags.point != ""].assign(point=tags.point.str.split("|")).explode("point")
    for tag in tags.itertuples():
        assert tag.feature == points[tag.point].parent
        assert tag.opinion == points[tag.point].opinion or (tag.opinion, points[tag.point].opinion) == (
            "request",
            "complaint",
        )


def test_two_words_for_a_topic_make_no_point(ds1):
    model = onsi.build(ds1.review, features="Parking; Staff", points="Parking is easy")
    assert made(model, "Happily, the car park had ample space") == {"Parking is easy"}
    assert made(model, "The car park has beautiful flowers") == set()


def test_a_statement_has_the_terms_of_its_own_point(sample_model):
    for point in sample_model.points:
        lines = onsi.explain(sample_model, point.label)
        assert lines[lines.point == point.label].score.max() >= 1, point.label


def test_a_wording_becomes_a_point_only_if_many_reviews_share_it(ds1):
    tails = ["", " again", " every time", " for me", " as usual", " in there", " all day", " once more"]
    shared = [f"The barrier is always faulty{tail}." for tail in tails]
    model = onsi.build(
        [*ds1.review[:300], *shared, "The vending kiosk swallowed my lucky coin."], features="Parking: barrier; Staff"
    )
    labels = [point.label for point in model.points]
    assert "The barrier is always faulty" in labels and not any("kiosk" in label for label in labels)


def test_points_are_edited_exported_compared_and_kept(cli, path, ds1, ds1_path, stated, tmp_path):
    assert cli("edit", path, "add-point", "The bill was too high", ds1_path).code == 0
    assert made(path, "Far too expensive, the bill was outrageous") == {"The bill was too high"}
    assert "already has" in cli("edit", path, "add-point", "the bill was too high", ds1_path).err
    with onsi.edit(path) as editor:
        editor.rename("Staff were kind", "Kind staff")
        editor.drop_feature("Add more parking spaces")
        editor.add_term("The wait was too long", "purgatory")
    before = onsi.load(path)
    assert cli("edit", path, "export", tmp_path / "t.csv").code == 0
    assert "No changes" in cli("edit", path, "import", tmp_path / "t.csv").out
    assert {"point added", "point renamed", "point dropped"} <= set(onsi.diff(stated, path).changes.change)
    result = onsi.update(path, ds1.review)
    assert onsi.load(path).points == before.points
    wanted = result.proposed_points.point[0]
    assert (
        onsi.update(path, ds1.review, accept=wanted).ontology.find(wanted).opinion == result.proposed_points.opinion[0]
    )


def test_a_deleted_point_can_be_stated_again(path, ds1):
    with onsi.edit(path) as editor:
        editor.drop_feature("Staff were kind")
    assert onsi.update(path, ds1.review[:300], points="Staff were kind").ontology.feature("Staff were kind").terms


@pytest.mark.parametrize("points", [" ; ", "Rude | slow", "12345", "x" * 300, "Staff"])
def test_a_bad_statement_gets_one_sentence(cli, ds1_path, tmp_path, points):
    result = cli("build", ds1_path, "-o", tmp_path / "x.owl", "--features", "Staff", "--points", points)
    assert result.code == 1 and result.err.count("\n") == 1


def test_complaints_that_fit_no_feature_are_counted(stated):
    reviews = pd.DataFrame({"text": ["The nurses were rude", "Awful, never again", "Please add a fountain", "Lovely"]})
    assert onsi.count(stated, reviews).no_feature == {"complaint": 1, "request": 1}


def test_the_shipped_meanings_are_those_of_the_catalogues_points():
    catalogue = load_catalogue()
    statements = {p.statement for subject in catalogue.subjects_in(catalogue.sectors).values() for p in subject.points}
    assert set(meanings().numbers) == {said.statement for said in usual_clauses()} - {""} <= statements


@pytest.mark.parametrize("catalogue", [None, "none"])
def test_a_statement_whose_words_no_review_has_is_still_found_later(ds1, catalogue):
    model = onsi.build(ds1.review[:300], features="Staff", points="The koi pond was leaking", catalogue=catalogue)
    assert made(model, "Sadly the koi pond was leaking badly") == {"The koi pond was leaking"}
    assert made(model, "The roof is terrible") == made(model, "I hated the koi") == set()


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1, 1)))
def test_each_scores_rival_is_the_best_of_the_others(scores):
    columns = range(scores.shape[1])
    expected = np.column_stack([np.delete(scores, at, axis=1).max(axis=1, initial=0) for at in columns])
    assert (best_other(scores) == expected).all()


def test_a_shared_wording_does_not_take_the_reviews_of_a_usual_point(sample_model):
    assert made(sample_model, "We waited four hours to be seen") == {"The wait was too long"}


def test_a_statement_of_several_clauses_gives_no_term_that_cannot_match(tmp_path):
    reviews = ["The food was great", "The food was great again", "Lovely food here"]
    onsi.build(reviews, tmp_path / "x.owl", features="Food", points="Cheap, but dull; Quiet. Far too quiet!")
    assert onsi.check(tmp_path / "x.owl").empty
