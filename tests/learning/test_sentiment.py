import pandas as pd
import pytest

import onsi
from onsi.text.english.questions import question_lean


def moods(model, text, **options):
    table = onsi.explain(model, text, **options).query("mentioned")
    return dict(zip(table.feature, table.sentiment, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "The nurses were lovely but the food was cold",
        "The food was cold but the nurses were lovely",
        "The nurses were lovely and the food was cold",
        "Cold food, lovely nurses",
    ],
)
def test_each_feature_gets_its_own_opinion(named, text):
    found = moods(named, text)
    assert found["Staff"] > 0 > found["Food"]


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("No complaints about the food", "Food"),
        ("I can't fault the nurses", "Staff"),
        ("I can’t fault the nurses", "Staff"),
        ("The care couldn't have been better", "Care"),
        ("The staff could not have been more helpful", "Staff"),
        ("I cannot thank the nurses enough", "Staff"),
        ("Nothing but praise for the staff", "Staff"),
        ("The fees were less expensive here", "Cost"),
        ("Never a problem with the staff", "Staff"),
        ("The food was not bad at all", "Food"),
        ("The food was not only good", "Food"),
        ("The care was second to none", "Care"),
        ("You must try the delicious food", "Food"),
        ("The food was better than expected", "Food"),
    ],
)
def test_praise(named, text, feature):
    assert moods(named, text)[feature] > 0


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("The nurses were not helpful", "Staff"),
        ("The nurses weren ' t helpful", "Staff"),
        ("We waited four hours", "Waiting time"),
        ("Kindly improve the food", "Food"),
        ("Please serve good food", "Food"),
        ("Staff could be more friendly", "Staff"),
        ("The staff should be polite", "Staff"),
        ("I wish the food was better", "Food"),
        ("The food was anything but fresh", "Food"),
        ("The food wasn't so great", "Food"),
        ("This kind of food is not acceptable", "Food"),
        ("The food left a lot to be desired", "Food"),
        ("There was no food", "Food"),
        ("More staff at night", "Staff"),
        ("The care could not have been worse", "Care"),
    ],
)
def test_complaints(named, text, feature):
    assert moods(named, text)[feature] < 0


def test_explain_shows_the_words_behind_a_sentiment(named):
    assert "helpful (negated) -" in onsi.explain(named, "The nurses were not helpful").opinions[0]


def test_the_question_decides_a_bare_answer(named):
    improve, liked = "How could we improve?", "What did we do well?"
    answers = pd.DataFrame(
        [
            ("Better communication", improve),
            ("Nothing", improve),
            ("Friendly staff", improve),
            ("Friendly staff", liked),
            ("Nothing, the staff were great", improve),
        ],
        columns=["text", "question"],
    )
    signs = onsi.tag(named, answers).groupby("row").sentiment.mean() > 0
    assert signs.to_dict() == {1: False, 3: False, 4: True, 5: True}


@pytest.mark.parametrize(
    ("question", "lean"),
    [
        ("What could we have done better?", -1),
        ("What didn't you like?", -1),
        ("What did you like least?", -1),
        ("What did you like most?", 1),
        ("What was good, and what could we improve?", 0),
        ("Any other comments?", 0),
        ("review", 0),
    ],
)
def test_what_a_question_asks_for(question, lean):
    assert question_lean(question) == lean


def test_ratings_teach_words_that_nothing_else_does():
    things = "room desk table chair lamp door window floor shelf sofa wall stair".split()
    rows = [
        (f"The {thing} {tail} {word}.", stars)
        for thing in things
        for tail in ("is", "was", "seems")
        for word, stars in (("blue", 5), ("green", 1))
    ]
    polarities = []
    for ratings in ({5: 5, 1: 1}, {5: 1, 1: 5}):
        reviews = pd.DataFrame([(text, ratings[stars]) for text, stars in rows], columns=["text", "rating"])
        learned = {each.label: each.polarity for each in onsi.build(reviews, features="Furniture").opinions}
        polarities.append(learned["blue"] - learned["green"])
    assert polarities[0] > 0 > polarities[1]


def test_answers_to_opposite_questions_do_not_colour_each_other(named):
    survey = pd.DataFrame({"What did we do well?": ["Food"], "How could we improve?": ["Terrible rude staff"]})
    tags = onsi.tag(named, survey, text=list(survey))
    assert dict(zip(tags.feature, tags.sentiment > 0, strict=True)) == {"Food": True, "Staff": False}


def test_degree_shows_in_the_strength(named):
    strengths = [moods(named, f"The food was {words}")["Food"] for words in ("fairly good", "good", "very good")]
    assert strengths == sorted(set(strengths))
