"""The one tagging rule, on ontologies written by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import onsi
from onsi.ontology.model import Feature, Ontology, Opinion, Term
from onsi.tagging.matcher import Matcher
from onsi.text.clauses import MAX_LENGTH, split_clauses
from onsi.text.phrasebook import Phrasebook
from onsi.text.tokens import tokenize


def ontology(best_only=False, **features):
    listed = [Feature(name, [Term(*pair) for pair in terms.items()]) for name, terms in features.items()]
    return Ontology(listed, threshold=0.0 if best_only else 1.0, best_only=best_only)


CHAPTER = ontology(
    best_only=True,
    Medicare={"treatment": 0.2},
    Cost={"room": 0.38, "rent": 0.26},
    Infrastructure={"room": 0.17, "maintain": 0.30},
)


def mentions(model, text, *columns):
    table = Matcher(model).match(tokenize([text])).table()
    return [tuple(row[name] for name in columns or ("feature", "score")) for row in table.to_pylist()]


def test_chapter_all_terms_in_one_feature():
    assert mentions(CHAPTER, "the treatment is good") == [("Medicare", 0.2)]


def test_chapter_terms_in_different_features(cli, tmp_path):
    text = "the treatment is good but the rent is costly"
    assert mentions(CHAPTER, text, "feature", "quote") == [
        ("Medicare", "the treatment is good"),
        ("Cost", "the rent is costly"),
    ]
    onsi.save(CHAPTER, tmp_path / "chapter.owl")
    assert "Main feature: Cost." in cli("explain", tmp_path / "chapter.owl", text).out


def test_chapter_neighbours_decide_a_shared_term():
    text = "the rooms are maintained neatly but the room rent is costly"
    assert mentions(CHAPTER, text) == [("Infrastructure", 0.47), ("Cost", 0.64)]


def test_chapter_unknown_term_is_reported(cli, tmp_path):
    onsi.save(ontology(Cost={"rent": 1}), tmp_path / "x.owl")
    assert "Unknown terms: ambulance." in cli("explain", tmp_path / "x.owl", "the rent of the ambulances").out


def test_a_tie_goes_to_the_first_label():
    assert mentions(ontology(Zed={"desk": 1}, alpha={"desk": 1}), "the desk") == [("alpha", 1.0)]


def test_weak_terms_need_company_and_negative_ones_object():
    model = ontology(Time={"hour": 0.7, "long": 0.2, "late": 0.1, "happy": -0.5})
    assert mentions(model, "an hour") == []
    assert mentions(model, "a long hour late") == [("Time", 1.0)]
    assert mentions(model, "a long happy hour late") == []
    assert mentions(model, "an hour. Long and late") == []


def test_an_objection_stands_though_the_term_supports_another_feature():
    assert mentions(ontology(Food={"bar": 1, "soap": -1}, Bath={"soap": 1}), "a bar of soap") == [("Bath", 1.0)]


def test_longest_match_and_inflections():
    model = ontology(Time={"waiting time": 1}, Room={"waiting room": 1, "check in": 1}, Any={"wait": 1, "time": 1})
    assert mentions(model, "Wait times; waiting rooms; waited; check-in", "feature", "terms") == [
        ("Time", "waiting time"),
        ("Room", "waiting room"),
        ("Any", "wait"),
        ("Room", "check in"),
    ]


def test_a_form_with_its_own_entry_is_not_its_lemma():
    model = ontology(Parking={"parking": 1}, Area={"park": 1})
    assert mentions(model, "parking. parks", "feature") == [("Parking",), ("Area",)]


def test_explain_shows_near_misses():
    table = onsi.explain(ontology(Time={"hour": 0.5}, Food={"soup": 1}), "soup in an hour")
    assert table[["feature", "mentioned", "terms"]].values.tolist() == [
        ["Food", True, "soup 1"],
        ["Time", False, "hour 0.5"],
    ]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Dr. A. K. Rao was rude", 1),
        ("Dr.\nRao and Dr,. Sen were rude", 1),
        ("Capt. Quill was rude", 1),
        ("Write to jane.doe@example.org today", 1),
        ("It cost 4.50 in all", 1),
        ("Good.Bad", 2),
        ("Fine but slow\nand dear", 3),
    ],
)
def test_clause_ends(text, count):
    assert len(split_clauses(tokenize([text]))) == count


def test_a_review_with_no_punctuation_has_short_clauses():
    bounds = split_clauses(tokenize(["word " * 5000])).bounds
    assert max(bounds[1:] - bounds[:-1]) == MAX_LENGTH


PIECES = st.sampled_from([*"a b c a b c . , but not good dr é 😀 ’ - @ t more please".split(), " ", "\n", "\x00"])
TEXTS = st.one_of(st.text(), st.lists(PIECES).map(" ".join), st.lists(PIECES).map("".join))
MIXED = ontology(One={"a": 1, "a b": 1, "é": 1}, Two={"a": 1, "b c": 2, "b": 0.5, "😀": 1})
MIXED.opinions = [Opinion("good", 1), Opinion("b c", -1)]


@given(st.lists(TEXTS, max_size=6))
def test_a_text_gets_the_same_tags_alone_and_in_a_batch(texts):
    matcher = Matcher(MIXED)
    together = matcher.match(tokenize(texts)).table().to_pylist()
    alone = [
        row | {"text_index": index}
        for index, text in enumerate(texts)
        for row in matcher.match(tokenize([text])).table().to_pylist()
    ]
    assert together == alone
    assert all(texts[row["text_index"]][row["start"] : row["end"]] == row["quote"] for row in together)


WORDS = st.lists(st.sampled_from("xyz"), min_size=1, max_size=3).map(tuple)


@given(st.lists(WORDS, min_size=1, max_size=6, unique=True), st.lists(st.sampled_from("xyz"), max_size=25))
def test_phrases_match_as_a_plain_loop_would(entries, words):
    expected, free = {}, [True] * len(words)
    for length in (3, 2, 1):
        for start in range(len(words) - length + 1):
            if (piece := tuple(words[start : start + length])) in entries and all(free[start : start + length]):
                expected[start], free[start : start + length] = entries.index(piece), [False] * length
    found = Phrasebook([" ".join(entry) for entry in entries]).find(split_clauses(tokenize([" ".join(words)])))
    assert dict(zip(found.positions.tolist(), found.entries.tolist(), strict=True)) == expected
