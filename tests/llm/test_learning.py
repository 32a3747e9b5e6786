"""A model's answers in an update, and its names, terms and wordings in a build."""

import json
from pathlib import Path

import pandas as pd
import pytest

import onsi
from onsi.llm.naming import name_features, word_points
from onsi.ontology.model import Answer
from onsi.tagging.answers import review_key

REVIEWS = pd.read_csv(Path(__file__).parents[2] / "data" / "ds1.csv").head(250)
CLAUSE = "my aunt in bed nine waited all night for water"


def yes_to_food(item):
    return "yes" if item.startswith('Is this review about "Food"') else "no"


def test_a_models_answers_correct_the_count_and_are_marked(cli, service, files):
    service.to_item, before = lambda item: "no", files[0].read_bytes()
    run = cli("update", *files, *service.options, "--ask", 30, "--dry-run")
    assert "Would send up to 150 questions" in run.err and not service.requests and files[0].read_bytes() == before
    assert cli("update", *files, *service.options, "--ask", 30).code == 0
    answers = onsi.load(files[0]).feature("Food").answers.values()
    assert [(answer.yes, answer.source) for answer in answers] == [(False, "model")] * 30
    assert onsi.count(*files).table.set_index("feature").estimate["Food"] < 10  # The lookup tags 50.
    assert b"was cold" not in files[0].read_bytes()
    after, calls = files[0].read_bytes(), len(service.requests)
    assert cli("update", *files, *service.options, "--ask", 30).code == 0
    assert files[0].read_bytes() == after and len(service.requests) == calls


def test_questions_keep_to_the_limit_and_leave_a_persons_answers(service, ontology):
    texts = [f"Dr Rao brought food. {text}" for text in REVIEWS.review[:20]]
    ontology.feature("Food").answers[review_key(texts[0])] = Answer(False)
    service.to_item = lambda item: "maybe" if "Staff" in item else yes_to_food(item)
    updated = onsi.update(ontology, texts, llm=service.model(limit=12)).ontology
    assert len(service.items) == 10 and "Rao" not in json.dumps(service.requests)
    assert updated.feature("Food").answers[review_key(texts[0])] == Answer(False)
    assert [len(updated.feature(name).answers) for name in ("Food", "Staff", "Waiting")] == [3, 0, 2]


@pytest.mark.parametrize(
    "statement",
    [
        "",
        7,
        "Bad | worse",
        "=cmd(1)",
        "<b>Slow</b>",
        "Ring 020 7946 0958",
        "Dr Rao was late",
        "[name] was late",
        "Somebody waited all night for water there",
        "very " * 20,
    ],
)
def test_a_statement_that_is_not_plain_or_is_copied_is_refused(service, cache, statement):
    service.to_item = lambda item: statement
    assert word_points(service.model(), [("The wait was long", [CLAUSE])], False) == ["The wait was long"]
    assert b"night" not in next(cache.rglob("*.sqlite")).read_bytes()


def test_only_usable_terms_are_kept(service):
    offered = ["Water Jug", "the", "", None, "tap, glass", "a|b", CLAUSE, "Priya", "water jug", "thirsty"]
    service.to_item = lambda item: {"name": "Drinks; Cost: price", "terms": offered}
    assert name_features(service.model(), [("Water", [CLAUSE])], False) == [("Water", ["water jug", "thirsty"])]


def test_a_build_takes_names_terms_and_wordings(service, tmp_path):
    def reply(item):
        if "feature below" in service.requests[-1]["messages"][0]["content"]:
            return {"name": "Odds and ends", "terms": ["lawn mower"]}
        return "Things were not as they should be"

    service.to_item = reply
    onsi.build(REVIEWS, tmp_path / "x.owl", catalogue="none", llm=service.model(), dry_run=True)
    assert not service.requests and not (tmp_path / "x.owl").exists()
    found = onsi.build(REVIEWS, catalogue="none", llm=service.model())
    assert [feature.label for feature in found.features].count("Odds and ends") == 1 < len(found.features)
    assert list(onsi.tag(found, ["The lawn mower broke"]).feature) == ["Odds and ends"]
    named = onsi.build(REVIEWS, features="Staff; Sheds", llm=service.model())
    assert [feature.label for feature in named.features] == ["Sheds", "Staff"]
    assert list(onsi.tag(named, ["The lawn mower broke"]).feature) == ["Sheds"]
    assert [point.label for point in named.points].count("Things were not as they should be") == 1
