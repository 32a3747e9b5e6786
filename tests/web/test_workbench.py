"""Tagging only some reviews again, saving and undoing."""

import random
import shutil
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from werkzeug.test import Client

import onsi
from onsi import OnsiError
from onsi.ontology.model import MAKES_POINT, OPINIONS, Answer
from onsi.tagging.answers import review_key
from onsi.tagging.reader.network import Network
from onsi.web.app import make_app
from onsi.web.pages import actions
from onsi.web.work import collection
from onsi.web.work.cards import MOST_CHARACTERS, Focus, cards
from onsi.web.work.checking import Agreement, agreement, is_held_back
from onsi.web.work.collection import Collection
from onsi.web.work.desk import Desk, Job
from onsi.web.work.tags import MENTIONED, POINTLESS, Tags
from onsi.web.work.workbench import Workbench

TEXTS = pd.read_csv(Path(__file__).parents[2] / "data" / "ds1.csv", nrows=150).review.tolist()
POINT = "The wait was long"
WORDS = ["staff", "nurses", "waiting", "wait", "room", "waiting room", "long", "bill", "hospital", "doctor", "good"]


def edit(bench, change):
    def make(ontology):
        with onsi.edit(ontology) as editor:
            change(editor)
        return "A change"

    with bench.settled():
        bench.change(make)


def undo(bench):
    with bench.settled():
        bench.undo()


def change_at_random(editor, draw):
    ontology = editor.ontology
    concept, feature, word = draw.choice(ontology.concepts), draw.choice(ontology.features).label, draw.choice(WORDS)
    label, name, opinion = concept.label, "".join(draw.choices("AMZ", k=5)), draw.choice(list(MAKES_POINT))
    answer = Answer(draw.random() < 0.5, clause=draw.randrange(3), opinion=draw.choice(["", *OPINIONS]))
    draw.choice(
        [
            lambda: editor.add_term(label, word, weight=draw.choice([-1, 0.5, 1, 1])),
            lambda: [editor.add_term(each.label, word) for each in ontology.features],
            lambda: editor.drop_term(draw.choice([*(term.label for term in concept.terms), word]), feature=label),
            lambda: editor.rename(label, name),
            lambda: editor.rename(feature, name),
            lambda: editor.merge(label, into=feature),
            lambda: editor.move_feature(label, parent=draw.choice([feature, None])),
            lambda: len(ontology.features) > 2 and editor.drop_feature(label),
            lambda: editor.add_feature(name, word, parent=draw.choice([feature, None])),
            lambda: editor.add_point(name, word, feature=feature, opinion=opinion),
            lambda: editor.require(label, opinion),
            lambda: editor.add_opinion(word, draw.choice([-1, 1])),
            lambda: concept.answers.update({review_key(draw.choice(TEXTS)): answer}),
            lambda: setattr(ontology, "threshold", draw.choice([0.5, 1])),
        ]
    )()


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_leave_the_tags_of_a_fresh_start(folder, seed):
    draw, reviews = random.Random(seed), Collection(TEXTS, {})
    bench = Workbench(folder / "x.owl", reviews)
    for _ in range(40):
        try:
            undo(bench) if draw.random() < 0.15 else edit(bench, lambda editor: change_at_random(editor, draw))
        except OnsiError:
            continue
        fresh = Tags(bench.ontology, reviews)
        assert np.array_equal(bench.tags.marks, fresh.marks)
        assert np.array_equal(bench.tags.uncovered, fresh.uncovered)
        for concept in fresh.ontology.concepts:
            assert np.array_equal(bench.tags.looked_up(concept), fresh.looked_up(concept))
            assert np.array_equal(bench.tags.bands(concept), fresh.bands(concept))
    bench.flush()
    assert not bench.trouble and onsi.load(bench.path).concepts == bench.ontology.concepts
    mentions = onsi.tag(bench.path, TEXTS)
    for concept in bench.ontology.concepts:
        own = mentions[(mentions.feature == concept.label) | mentions.point.map(lambda p, c=concept: c.label in p)]
        assert set(np.flatnonzero(bench.tags.marks_of(concept) & MENTIONED) + 1) == set(own.row)


def test_the_counts_are_those_of_count(folder):
    ontology = onsi.load(folder / "x.owl")
    texts = [*TEXTS, "The wait was far too long and the bill was far too high."]
    tags, table = Tags(ontology, Collection(texts, {})), onsi.count(ontology, texts, quotes=False).table
    for line in table.itertuples():
        marks = tags.marks_of(ontology.feature(line.point or line.feature))
        assert np.count_nonzero(marks & MENTIONED) == line.reviews
        assert line.point or np.count_nonzero(marks & POINTLESS) == line.no_point
    assert tags.marks_of(ontology.feature("Cost"))[-1] & POINTLESS


def test_an_untagged_complaint_is_a_clause_and_no_feature_a_whole_review(folder):
    ontology, texts = onsi.load(folder / "x.owl"), ["The parking is awful.", "Kind staff, but the parking is awful."]
    assert Tags(ontology, Collection(texts, {})).uncovered[:, 0].tolist() == [0, 1]
    assert onsi.count(ontology, texts).no_feature == {"complaint": 1, "request": 0}


def test_moving_a_feature_does_not_ask_the_reader_again(bench, monkeypatch):
    before = bench.tags.marks_of(bench.ontology.feature("Staff"))
    monkeypatch.setattr(Network, "run", None)
    edit(bench, lambda editor: editor.move_feature("Staff", parent="Cost"))
    assert (bench.tags.marks_of(bench.ontology.feature("Cost")) & before == before).all()


@pytest.fixture
def bench(folder):
    """No save goes on into the next test."""
    opened = Workbench(folder / "x.owl", Collection(folder / "reviews.csv", {}))
    yield opened
    opened.flush()


@pytest.mark.parametrize(("failure", "place"), [("", "read"), ("It failed.", "start")])
@pytest.mark.parametrize("looks", range(3))
def test_a_start_may_end_at_any_moment_of_a_request(bench, folder, looks, failure, place):
    desk, seen = Desk(folder, folder), count()

    class Ending(Job):
        def __getattribute__(self, name):
            if name == "is_running" and next(seen) == looks:
                desk.bench, self.failure, self.is_running = None if failure else bench, failure, False
            return super().__getattribute__(name)

    desk.job, client = Ending(["Reading the reviews"]), Client(make_app(desk, "t"))
    response = client.get("/t/")
    if response.status_code == 200:
        desk.bench, desk.job = None if failure else bench, Job([], failure=failure, is_running=False)
        assert f'data-version="{client.get("/t/state").json["version"]}"' not in response.text
        response = client.get("/t/")
    assert response.location == place


def test_a_term_has_only_its_own_reviews_tagged_again(bench):
    edit(bench, lambda editor: editor.add_term("Cost", "parking"))
    assert bench.tags.redone.tolist() == bench.outcome.effect.shifts[0].gained.tolist() == [2, 4]


def test_undo_restores_what_another_editor_had_noted(bench):
    cost = bench.ontology.feature("Cost").iri
    note = f'<rdf:Description rdf:about="{cost}"><rdfs:comment>Ask finance</rdfs:comment></rdf:Description></rdf:RDF>'
    bench.path.write_text(bench.path.read_text().replace("</rdf:RDF>", note))
    before = bench.path.read_bytes()
    edit(bench, lambda editor: editor.rename("Staff", "People"))
    edit(bench, lambda editor: editor.drop_feature("Cost"))
    bench.flush()
    assert b"Ask finance" not in bench.path.read_bytes()
    undo(bench)
    bench.flush()
    assert b"Ask finance" in bench.path.read_bytes() and onsi.load(bench.path).find("People")
    undo(bench)
    bench.flush()
    assert bench.path.read_bytes() == before


def test_an_edit_between_a_change_and_its_saving_is_kept(bench):
    with bench.settled():
        edit(bench, lambda editor: editor.rename("Cost", "Money"))
        with onsi.edit(bench.path) as editor:
            editor.rename("Cost", "Fees")
    bench.flush()
    assert "not saved" in bench.trouble
    assert bench.ontology.find("Fees") and onsi.load(bench.path).find("Fees")
    with pytest.raises(OnsiError, match="nothing to undo"):
        undo(bench)


def test_a_broken_file_is_left_alone_until_it_is_mended(bench):
    whole = bench.path.read_bytes()
    bench.path.write_bytes(whole[:500])
    with pytest.raises(OnsiError, match="Nothing can be changed"):
        edit(bench, lambda editor: editor.rename("Cost", "Money"))
    assert bench.trouble and bench.path.read_bytes() == whole[:500]
    bench.path.write_bytes(whole)
    with bench.settled():
        assert not bench.trouble


def test_a_change_that_cannot_be_saved_is_taken_back(bench):
    bench.path.chmod(0o444)
    edit(bench, lambda editor: editor.rename("Cost", "Money"))
    bench.flush()
    with bench.settled():
        assert "read-only" in bench.trouble and bench.ontology.find("Cost")


def test_a_long_review_is_shown_around_its_mark(folder):
    filler = "It was a day like any other day. " * 500
    tags = Tags(onsi.load(folder / "x.owl"), Collection([f"{filler}The bill was high. {filler}"], {}))
    [card] = cards(tags, np.array([0]), Focus(tags.ontology.feature("Cost")))
    assert [piece.text for piece in card.pieces if piece.term] == ["bill"]
    assert sum(len(piece.text) for piece in card.pieces) < MOST_CHARACTERS + 10


def test_too_many_reviews_are_refused(monkeypatch):
    monkeypatch.setattr(collection, "MOST_REVIEWS", 100)
    with pytest.raises(OnsiError, match="at most 100 reviews"):
        Collection(TEXTS, {})


def test_nothing_is_learned_from_the_answers_that_judge(folder):
    bench = Workbench(folder / "x.owl", Collection(TEXTS, {}))
    cost = bench.ontology.feature("Cost")

    def answer_and_learn(places):
        for form in [*({"place": str(place)} for place in places), None]:
            act, form = actions.deny if form else actions.learn, {"concept": cost.iri, **(form or {})}
            with bench.settled():
                bench.change(lambda ontology, act=act, form=form: act(ontology, bench, form))
        return bench.ontology.feature("Cost").terms

    tagged = np.flatnonzero(bench.tags.looked_up(cost))
    held_back = [place for place in tagged if is_held_back(review_key(TEXTS[place]))]
    assert answer_and_learn(held_back) == cost.terms
    assert agreement(bench.tags) == Agreement(0, len(held_back)) != Agreement(0, 0)
    assert answer_and_learn(set(tagged) - set(held_back)) != cost.terms
    bench.flush()


@pytest.mark.parametrize(
    ("action", "form", "change"),
    [
        (actions.add_term, {"term": "queue", "to": POINT}, lambda e: e.add_term(POINT, "queue")),
        (actions.drop_term, {"term": "long", "concept": POINT}, lambda e: e.drop_term("long", feature=POINT)),
        (actions.move_term, {"term": "bill", "concept": "Cost", "to": POINT}, lambda e: e.move_term("bill", to=POINT)),
        (actions.rename, {"concept": POINT, "name": "It was slow"}, lambda e: e.rename(POINT, "It was slow")),
        (actions.merge, {"concept": "Waiting", "to": "Cost"}, lambda e: e.merge("Waiting", into="Cost")),
        (actions.move, {"concept": POINT, "parent": "Cost"}, lambda e: e.move_feature(POINT, parent="Cost")),
        (actions.delete, {"concept": "Waiting"}, lambda e: e.drop_feature("Waiting")),
    ],
)
def test_an_action_saves_the_file_that_the_api_would(bench, folder, action, form, change):
    with onsi.edit(bench.path) as editor:
        editor.add_opinion("dreary", -1)
    with onsi.edit(shutil.copy(bench.path, folder / "api.owl")) as editor:
        change(editor)
    with bench.settled():
        iris = {concept.label: concept.iri for concept in bench.ontology.concepts}
        bench.change(lambda ontology: action(ontology, bench, {key: iris.get(v, v) for key, v in form.items()}))
    bench.flush()
    assert bench.path.read_bytes() == (folder / "api.owl").read_bytes()
