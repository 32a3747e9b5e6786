"""Which rows a model reads, and what becomes of its replies."""

import io
import json

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import onsi
from onsi.llm.reading import Review, shown
from onsi.ontology.model import Answer, Feature
from onsi.tagging.answers import review_key
from onsi.tagging.doubt import Doubt
from onsi.text.clauses import split_clauses
from onsi.text.tokens import tokenize


def lines(mentions, *columns):
    return [tuple(line) for line in mentions[list(columns)].values]


def test_a_reading_replaces_the_lookup_clause_by_clause(service, ontology):
    text = "The staff were kind. One sister shouted at me. I ate food at home. We sat there for hours."
    service.to_item = lambda item: [
        [1, "Staff", "praise"],
        [2, "Nurses", "complaint"],
        [4, "The wait was too long", "complaint"],
    ]
    mentions = onsi.tag(ontology, [text], llm=service.model(share=1))
    assert lines(mentions, "feature", "quote", "terms", "opinion", "point") == [
        ("Staff", "The staff were kind", "staff", "praise", ""),
        ("Nurses", "One sister shouted at me", "", "complaint", ""),
        ("Staff", "One sister shouted at me", "", "complaint", ""),
        ("Waiting", "We sat there for hours", "", "complaint", "The wait was too long"),
    ]
    assert set(mentions.source) == {"model"} and list(mentions.sentiment > 0) == [True, False, False, False]


def test_a_point_needs_its_opinion(service, ontology):
    service.to_item = lambda item: [[1, "The wait was too long", "praise"]]
    mentions = onsi.tag(ontology, ["Seen at once"], llm=service.model(share=1))
    assert lines(mentions, "feature", "opinion", "point") == [("Waiting", "praise", "")]


def test_a_persons_answer_wins(service, ontology):
    text = "The soup was cold"
    ontology.feature("Staff").answers[review_key(text)] = Answer(False)
    ontology.feature("Food").answers[review_key(text)] = Answer(True)
    service.to_item = lambda item: [[1, "Staff", "complaint"], [1, "Waiting", "neutral"]]
    mentions = onsi.tag(ontology, [text], llm=service.model(share=1))
    assert lines(mentions, "feature", "source") == [("Food", "person"), ("Waiting", "model")]


def test_the_model_sees_the_question(service, ontology):
    survey = pd.DataFrame({"What was good?": ["The café"], "What should we change?": ["The queue"]})
    service.to_item = lambda item: [[2, "Waiting", "request"]]
    mentions = onsi.tag(ontology, survey, text=list(survey), llm=service.model(share=1))
    assert service.items == [
        'In answer to "What was good?"\n1. "The café"\nIn answer to "What should we change?"\n2. "The queue"'
    ]
    assert lines(mentions, "quote", "question") == [("The queue", "What should we change?")]


def test_copies_cost_one_call_and_blank_or_huge_rows_none(service, ontology):
    service.to_item = lambda item: [[1, "Food", "complaint"]]
    texts = ["Cold soup", "", "n/a", "Cold soup", "The staff were kind. " * 500]
    mentions = onsi.tag(ontology, texts, llm=service.model(share=1))
    assert len(service.items) == 1
    assert set(lines(mentions, "row", "source")) == {(1, "model"), (4, "model"), (5, "lookup")}


def test_the_doubtful_rows_are_chosen_from_the_whole_input(service, ontology, tmp_path, monkeypatch):
    monkeypatch.setattr("onsi.tagging.consulting.SHORTEST_LIST", 0)
    paths = [tmp_path / f"{number}.txt" for number in range(4)]
    for number, path in enumerate(paths):
        plain = [f"We came by bus {number}{row} today" for row in range(100)]
        path.write_text("\n".join(plain + [f"My plate was empty on day {row}" for row in range(5) if number == 3]))
    onsi.tag(ontology, paths, llm=service.model(limit=5))
    assert len(service.items) == 5 and all("plate" in item for item in service.items)


def test_a_long_review_must_be_worth_its_length(service, ontology):
    short = "My plate was empty."
    onsi.tag(ontology, [short + " The staff were kind." * 300, short], llm=service.model(share=0.5))
    assert service.items == [f'1. "{short}"']


def test_replies_steer_the_next_round():
    """Both features are tagged alike, but only the first one's tags turn out to be wrong."""
    bands = np.repeat([[7, 0], [0, 7]], 50, axis=0)
    doubt = Doubt([Feature("Wrong"), Feature("Right")], bands, np.repeat(np.eye(2), 50, axis=0))
    assert np.isclose(doubt.gains()[49], doubt.gains()[99])
    for review in [*range(10), *range(50, 60)]:
        doubt.learn(review, np.array([False, review >= 50]))
    assert doubt.gains()[49] > 3 * doubt.gains()[99]


def test_a_folder_feeds_the_analyses(cli, service, files, tmp_path):
    service.to_item = lambda item: [[1, "Food", "complaint"]] if "food" in item or "soup" in item else []
    folder = f"{tmp_path}/mentions/"
    assert cli("tag", *files, *service.options, "--llm-share", 1, "-o", folder).code == 0
    assert onsi.count(*files).table.set_index("feature").reviews["Food"] == 50
    assert onsi.count(files[0], folder).table.set_index("feature").reviews["Food"] == 100
    assert cli("report", files[0], folder, "-o", tmp_path / "report.html").code == 0


def test_share_and_wide(cli, service, files):
    service.to_item = lambda item: [[1, "Waiting", "complaint"]]
    table = pd.read_csv(io.StringIO(cli("tag", *files, *service.options, "--wide").out))
    assert len(service.items) == table.Waiting.count() == 35 and len(table) == 100


@given(st.lists(st.sampled_from(["Dr. A. Rao", "Priya", "a.b@example.org", "020 7946 0958", "soup", "but", *'.\n"é'])))
def test_each_shown_clause_leads_to_a_written_one(pieces):
    text = " ".join(["The", *pieces])
    row, places = shown(Review(text), ())
    assert len(places) == len(row.splitlines()) and places == sorted(places)
    assert set(places) <= set(range(len(split_clauses(tokenize([text])))))
    assert not any(secret in json.dumps(row) for secret in ("Rao", "Priya", "example", "7946"))
