"""The reviews in this file are model-written."""

from itertools import product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import precision_recall_fscore_support

import onsi
from onsi.compare import comparison
from onsi.compare import rivals as compare_rivals
from onsi.compare.comparison import split
from onsi.compare.scoring import Labelled, figures, match_topics
from onsi.ontology.model import Feature, Ontology, Term
from onsi.ontology.storage import save_built
from onsi.reviews.reading import open_reviews

SUBJECTS = {
    "Food": (["food", "meal", "soup", "breakfast"], ["was tasty", "was cold", "tasted stale", "was delicious"]),
    "Staff": (["nurse", "doctor", "staff", "porter"], ["was rude", "was kind", "listened to me", "was friendly"]),
    "Cost: all in": (["bill", "price", "cost", "fee"], ["was high", "was cheap", "doubled", "was expensive"]),
}
REVIEWS = pd.DataFrame(
    [
        (f"{opening} {noun} {verdict}.", feature)
        for feature, (nouns, verdicts) in SUBJECTS.items()
        for opening, noun, verdict in product(["The", "Today the", "Again the"], nouns, verdicts)
    ]
    + [(f"{word} {when}.", "") for word, when in product(["Thanks", "Never again", "I came"], ["then", "now", "too"])],
    columns=["text", "features"],
)
ONTOLOGY = Ontology([Feature("food", [Term("food"), Term("cold")]), Feature("Parking", [Term("car")])])
AUDITED = pd.DataFrame(
    [
        ("", "Food"),
        ("The food was good", "Food"),
        ("The ward was cold", "Ward"),
        ("A cold and draughty room", ""),
        ("The soup was very thin indeed", "FOOD|Ward"),
        ("Salty soup", "Food"),
    ],
    columns=["text", "features"],
)


def labelled(frame):
    return Labelled.read(open_reviews(frame, extra=["features"]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("compare")


@pytest.fixture(scope="module")
def result(folder):
    return onsi.compare(REVIEWS, plot=folder / "curve.svg", output=folder / "scores.csv")


def test_every_method_is_scored_and_says_what_it_saw(result, folder):
    scores = result.scores.set_index("method")
    assert list(scores.index[scores.saw_labels == "yes"]) == ["OnSI taught", "Naive Bayes"]
    assert len(scores) == 8
    assert scores.f1[["OnSI named", "OnSI taught", "Naive Bayes"]].min() > 0.9
    assert scores.f1[["k-means", "LDA", "LSI"]].min() > 0.5
    assert np.allclose(result.by_feature.groupby("method").f1.mean()[scores.index], scores.f1, atol=1e-3)
    assert pd.read_csv(folder / "scores.csv").f1.tolist() == scores.f1.tolist()


def test_the_curve_ends_at_the_whole_query_set_and_is_drawn(result, folder):
    last = result.curve[result.curve.documents == round(0.3 * len(REVIEWS))]
    assert last.f1.tolist() == result.scores.f1.tolist()
    assert ElementTree.parse(folder / "curve.svg").getroot().tag.endswith("svg")


def test_a_rival_is_reported_exactly_where_it_wins(result):
    f1 = result.scores.set_index("method").f1
    for rival, own in [("Naive Bayes", "OnSI named"), *product(["k-means", "LDA", "LSI"], ["OnSI classic"])]:
        said = [line for line in result.rival_wins if line.startswith(f"{rival} beats {own} on ")]
        wins = said[0].removesuffix(".").partition(" on ")[2].split("; ") if said else []
        assert ("F1" in wins) == (f1[rival] > f1[own])


def test_the_command_prints_scores_sizes_and_wins(cli, tmp_path, result, monkeypatch):
    monkeypatch.setattr(comparison, "compare", lambda *_, **__: result)
    printed = cli("compare", tmp_path / "reviews.csv").out
    assert all(text in printed for text in ("OnSI named .owl", "term-document .csv", "LSI", *result.rival_wins[:1]))


def test_the_size_of_the_matrix_is_that_of_its_csv():
    documents = compare_rivals.Documents.of(["café " * 12 + "soup", "café soup", "bill", "bill soup"])
    matrix = pd.DataFrame(documents.counts.toarray(), columns=documents.vectorizer.get_feature_names_out())
    assert documents.csv_bytes() == len(matrix.to_csv(index=False, lineterminator="\n").encode())


@given(st.integers(0, 2**31 - 1))
def test_the_split_is_seeded_and_shares_no_text(seed):
    rows = pd.concat([REVIEWS, REVIEWS[::3]])
    training, query = split(labelled(rows), seed)
    assert not set(training.texts) & set(query.texts)
    assert len(set(training.texts)) == round(0.7 * len(REVIEWS))
    assert len(training.texts) + len(query.texts) == len(rows)
    assert split(labelled(rows[::-1]), seed)[1].texts == query.texts


@given(arrays(bool, (2, 12, 3)))
def test_the_figures_agree_with_scikit_learn(pair):
    ours, theirs = figures(*pair), precision_recall_fscore_support(*pair, zero_division=0)
    assert np.allclose([ours["precision"], ours["recall"], ours["f1"]], theirs[:3])


def test_topics_join_a_feature_only_where_they_help():
    truth = np.array([[1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 0, 0, 0, 0, 0]], bool).T
    topics = np.array([[1, 1] + [0] * 8, [0, 0, 1, 1] + [0] * 6, [0, 0, 0, 0, 1] + [0] * 5, [1] * 10], bool).T
    assert match_topics(topics, truth).tolist() == [[True, False], [True, False], [False, True], [False, False]]


def test_an_ontology_is_scored_feature_by_feature_with_its_mistakes(caplog):
    audit = onsi.compare(AUDITED, ontology=ONTOLOGY)
    food, ward = audit.scores.to_numpy().tolist()
    assert food[1:] == [3, 3, 0.3333, 0.3333, 0.3333, 0.2]
    assert ward == ["Ward", 2, 0, 0, 0, 0, 0.6]
    assert [line[1:] for line in audit.mistakes.to_numpy().tolist()[:2]] == [
        ["wrongly tagged", "cold", 2, 3, "The ward was cold"],
        ["missed", "soup", 2, 6, "Salty soup"],
    ]
    assert 'no feature named "Ward"' in caplog.text


def test_labels_follow_a_rename_and_a_merge(tmp_path):
    features = [Feature(name, [Term(noun) for noun in nouns]) for name, (nouns, _) in SUBJECTS.items()]
    save_built(Ontology(features), tmp_path / "x.owl")
    with onsi.edit(tmp_path / "x.owl") as editor:
        editor.rename("Cost: all in", "Money")
        editor.merge("Food", into="Staff")
    scores = onsi.compare(REVIEWS, ontology=tmp_path / "x.owl").scores
    assert scores[["feature", "labelled", "f1"]].to_numpy().tolist() == [["Money", 48, 1], ["Staff", 96, 1]]


def test_the_command_scores_an_ontology(cli, tmp_path):
    AUDITED.to_csv(tmp_path / "labels.csv", index=False)
    save_built(Ontology([Feature("Food", [Term("cold")])]), tmp_path / "x.owl")
    run = cli("compare", tmp_path / "labels.csv", "--ontology", tmp_path / "x.owl")
    assert "wrongly tagged" in run.out
    assert "(mean)" in run.out


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (REVIEWS[["text"]], {}, "features"),
        (REVIEWS.assign(features=""), {}, "No row has both"),
        (REVIEWS[:10], {}, "needs 30 different texts"),
        (REVIEWS.assign(features=REVIEWS.text), {}, "limit is 100"),
        (REVIEWS[:50].assign(features=REVIEWS.text), {}, "No label is on both"),
        (REVIEWS, {"plot": "curve.gif"}, ".svg or .png"),
        (REVIEWS, {"plot": "curve.svg", "ontology": ONTOLOGY}, "leave one of them out"),
        (REVIEWS.assign(features="Zoo"), {"ontology": ONTOLOGY}, "is a feature of the ontology"),
    ],
)
def test_bad_input_is_refused(rows, options, message):
    with pytest.raises(onsi.OnsiError, match=message):
        onsi.compare(rows, **options)
