"""Opinions read in context, questions, and a user's own opinion terms."""

import html

import numpy as np
import pandas as pd
import pytest

import onsi
from onsi.ontology.baseline import record_learned
from onsi.ontology.model import OPINIONS, Feature, Ontology, Opinion, Point, Term
from onsi.ontology.normal import normalise
from onsi.tagging.reader.network import WEIGHTS, pooled
from onsi.tagging.reader.questions import question_lean
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.clauses import MAX_LENGTH, split_clauses
from onsi.text.tokens import tokenize


@pytest.fixture
def model():
    terms = {"Staff": "staff nurse receptionist", "Food": "food lunch", "Parking": "parking", "Care": "care"}
    features = [Feature(name, list(map(Term, words.split()))) for name, words in terms.items()]
    ontology = Ontology(features, [Opinion("cold", -0.5), Opinion("dreadful", -2)])
    normalise(ontology)
    record_learned(ontology)
    return ontology


def read(model, text, column="opinion", question=""):
    lines = onsi.explain(model, text, question=question).query("mentioned")
    return dict(zip(lines.feature, lines[column], strict=True))


@pytest.mark.parametrize(
    ("text", "opinion"),
    [
        ("No complaints about the food", "praise"),
        ("I can’t fault the nurses", "praise"),
        ("The care couldn't have been better", "praise"),
        ("I cannot thank the nurses enough", "praise"),
        ("Nothing but praise for the staff", "praise"),
        ("Never a problem with the staff", "praise"),
        ("The food was not bad at all", "praise"),
        ("The care was second to none", "praise"),
        ("You must try the delicious food", "praise"),
        ("Without the nurses I could not have coped.", "praise"),
        ("Nurses ❤️❤️", "praise"),
        ("The nurses were not helpful", "complaint"),
        ("The nurses weren ' t helpful", "complaint"),
        ("The food was anything but fresh", "complaint"),
        ("The food wasn't so great", "complaint"),
        ("The food left a lot to be desired", "complaint"),
        ("There was no food", "complaint"),
        ("The care could not have been worse", "complaint"),
        ("The receptionist hung up on me.", "complaint"),
        ("The staff used to be so good.", "complaint"),
        ("Parking: one star", "complaint"),
        ("Parking 👎", "complaint"),
        ("Food\n☐ Excellent\n☐ Good\n☑ Terrible", "complaint"),
        ("Kindly improve the food", "request"),
        ("Please serve good food", "request"),
        ("The staff should be polite", "request"),
        ("More staff at night", "request"),
        ("A few more parking spaces would be great.", "request"),
        ("I saw the nurse on Tuesday.", "neutral"),
        ("Lunch is served at noon.", "neutral"),
        ("No comment on the food", "neutral"),
    ],
)
def test_an_opinion_is_read_in_context(model, text, opinion):
    assert set(read(model, text).values()) == {opinion}


@pytest.mark.parametrize(
    "text",
    [
        "The nurses were lovely but the food was cold",
        "The food was cold and the nurses were lovely",
        "Cold food, lovely nurses",
        "staff were great food was awful",
        "Food 2/10, staff 10/10",
        "Pros: staff\nCons: noise, signs, the lifts, the shop, food",
        "Disliked · The food\nLiked · The staff",
    ],
)
def test_each_feature_gets_its_own_opinion(model, text):
    assert read(model, text) == {"Staff": "praise", "Food": "complaint"}


def test_sentiment_runs_from_worst_to_best(model):
    verdicts = ["absolutely disgusting", "a bit bland", "served at noon", "fairly good", "extremely good"]
    moods = onsi.tag(model, [f"The food was {words}" for words in verdicts]).sentiment.tolist()
    assert moods == sorted(set(moods))


def test_escaping_as_html_changes_no_opinion(model):
    texts = ["The nurse wasn't helpful", 'The "food" & drink weren\'t bad', "I can't fault the staff"]
    plain, escaped = (onsi.tag(model, each) for each in (texts, list(map(html.escape, texts))))
    assert escaped.sentiment.tolist() == plain.sentiment.tolist()
    assert escaped.quote.tolist() == list(map(html.escape, texts))


def test_a_long_batch_gives_each_text_what_it_gets_alone(model):
    words = "the staff food parking was not good bad , . but please cons : more \n".split(" ")
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(words, random.integers(1, 900))) for _ in range(50)]
    together = onsi.tag(model, texts)
    assert together.sentiment.tolist() == [mood for text in texts for mood in onsi.tag(model, [text]).sentiment]


def test_pooling_matches_a_plain_loop():
    random = np.random.default_rng(0)
    states = random.integers(0, 256, (5 * MAX_LENGTH, 3), np.uint8)
    marks = np.cumsum(random.integers(0, MAX_LENGTH, (300, 5)), axis=1)
    stretches = [[(a, b), (b, c), (c, d), (d, e), (c, c)] for a, b, c, d, e in marks]
    expected = [[states[first : last + 1].max(axis=0) for first, last in row] for row in stretches]
    assert np.array_equal(pooled(states, marks), expected)


def test_clauses_have_opinions_without_an_ontology():
    texts = ["Superb sound, but the strap broke. Please add a case", "", "It came on Monday", "!"]
    chances = clause_opinions(split_clauses(tokenize(texts)))
    assert [OPINIONS[best] for best in chances.argmax(axis=1)[:4]] == ["praise", "complaint", "request", "neutral"]
    assert chances.sum(axis=1) == pytest.approx([1] * 5)


@pytest.mark.parametrize(
    ("question", "opinion"),
    [
        ("What one thing would have made your visit better?", "request"),
        ("How might the museum improve?", "request"),
        ("What let us down?", "complaint"),
        ("What did you like least?", "complaint"),
        ("NegativeReview", "complaint"),
        ("What should we keep doing?", "praise"),
        ("Which part of the ferry crossing did you enjoy most?", "praise"),
        ("What was good, and what could we improve?", "neutral"),
        *((header, "neutral") for header in ("Any other comments?", "review", "text", "review_text", "col_7", "")),
    ],
)
def test_what_a_question_asks_for(question, opinion):
    assert OPINIONS[question_lean(question)] == opinion


def test_the_question_decides_a_bare_answer_but_not_an_outspoken_one(model):
    answers = [
        ("Friendly staff", "How could we improve?", "request"),
        ("Friendly staff", "What did we do well?", "praise"),
        ("The staff", "What did you like least?", "complaint"),
        ("Nothing, the staff were great", "How could we improve?", "praise"),
    ]
    survey = pd.DataFrame(answers, columns=["text", "question", "meant"])
    assert onsi.tag(model, survey[["text", "question"]]).opinion.tolist() == survey.meant.tolist()


def test_each_text_column_is_its_own_answer(model):
    best, least = "What did you like best?", "What did you like least?"
    survey = pd.DataFrame(
        {
            best: ["Café food", "", "(Translated by Google) Staff (Original) Personal"],
            least: ["Food", "Staff", "Parking"],
        }
    )
    assert onsi.tag(model, survey, text=[best, least])[["row", "feature", "opinion", "question"]].values.tolist() == [
        [1, "Food", "praise", best],
        [1, "Food", "complaint", least],
        [2, "Staff", "complaint", least],
        [3, "Staff", "praise", best],
        [3, "Parking", "complaint", least],
    ]


def test_a_users_term_decides_the_mentions_that_it_stands_in(model):
    model.opinions = [Opinion("cold", 1.5), Opinion("dreadful", -2), Opinion("rare old", -1), Opinion("lovely", 0)]
    assert read(model, "The food was cold and the staff were rude") == {"Food": "praise", "Staff": "complaint"}
    assert read(model, "The food was small, cold. The staff were rude") == {"Food": "praise", "Staff": "complaint"}
    assert read(model, "Rare old, the wonderful staff") == {"Staff": "complaint"}
    assert read(model, "The food was not cold") == {"Food": "complaint"}
    assert read(model, "Lovely staff") == {"Staff": "neutral"}
    assert read(model, "The food should be cold") == {"Food": "request"}
    assert read(model, "The food was cold", "opinions") == {"Food": "cold +1.50 (corrected)"}


def test_a_dropped_term_is_hidden_from_the_reader(model):
    before = read(model, "The food was dreadful", "sentiment")["Food"]
    model.opinions = [Opinion("cold", -0.5)]
    assert before < read(model, "The food was dreadful", "sentiment")["Food"]
    assert read(model, "The food was dreadful", "sentiment") == read(model, "The food was qzxv", "sentiment")


def test_explain_shows_how_sure_the_reader_is_and_why(model):
    line = onsi.explain(model, "On the ward the food was dreadful").iloc[0]
    assert (line.opinion, line.confidence > 0.8, line.opinions) == ("complaint", True, "dreadful")
    assert "not" in read(model, "The nurses were not helpful", "opinions")["Staff"]
    assert "lovely" in read(model, "The nurses were lovely", "opinions")["Staff"]


def test_explain_shows_points_that_are_made_and_those_that_are_not(model):
    model.points = [Point("The food was cold", [Term("cold")], parent="Food", opinion="complaint")]
    lines = onsi.explain(model, "The food was cold and awful. We loved the cold food").query("point != ''")
    assert lines[["point", "mentioned", "opinion"]].values.tolist() == [
        ["The food was cold", True, "complaint"],
        ["The food was cold", False, "praise"],
    ]


def test_the_reader_fits_in_a_wheel():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 5_000_000
