import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Store, parse

import onsi
from onsi.ontology.model import Answer
from onsi.tagging.answers import review_key

KINDS = ["index.ttl", "index.nt", "index"]
EVERYTHING = "CONSTRUCT WHERE { ?s ?p ?o }"


@pytest.mark.parametrize("name", KINDS)
def test_the_shipped_queries_agree_with_tag(cli, owl, reviews, tmp_path, name):
    cli("edit", owl, "move-feature", "Food", "--parent", "Wards")
    index, mentions = tmp_path / name, onsi.tag(owl, reviews)
    assert f"9 reviews with {len(mentions)} mentions" in cli("index", owl, reviews, "-o", index).err

    def ask(query, **parameters):
        return onsi.query(owl, query, index=index, **parameters)

    expected = mentions.groupby(["provider", "feature"], as_index=False).agg(
        reviews=("row", "nunique"), mentions=("row", "size"), sentiment=("sentiment", "mean")
    )
    pd.testing.assert_frame_equal(ask("sentiment-by-provider"), expected, check_dtype=False)
    assert list(ask("reviews-about", feature="wards")["row"]) == [1, 5, 7, 8, 10]
    assert list(ask("worst-quotes", feature="Staff", provider="south")["quote"]) == ["The doctor was awful"]
    assert ask("features-together").to_numpy().tolist()[:2] == [["Food", "Staff", 2], ["Food", "Wards", 2]]
    review = ask("SELECT * { [] onsi:row 9 ; onsi:text ?text ; onsi:date ?date ; onsi:rating ?rating }").iloc[0]
    assert review.to_dict() == {"text": pd.read_csv(reviews)["review"][8], "date": "2024-02-05", "rating": 2}


@pytest.mark.parametrize("name", KINDS)
def test_appending_adds_only_what_is_new(owl, reviews, tmp_path, name):
    index, frame = tmp_path / name, pd.read_csv(reviews)
    assert onsi.write_index(owl, frame[3:7], index, append=True).reviews == 4
    added = onsi.write_index(owl, frame.assign(hospital=frame["hospital"].str.upper()), index, append=True)
    assert (added.reviews, added.known) == (5, 4)
    before = onsi.query(owl, EVERYTHING, index=index)
    assert onsi.write_index(owl, frame[::-1], index, append=True).reviews == 0
    assert onsi.query(owl, EVERYTHING, index=index).equals(before)
    by_provider = onsi.query(owl, "sentiment-by-provider", index=index)
    assert set(by_provider["provider"]) == {"North", "South"}
    assert by_provider["mentions"].sum() == len(onsi.tag(owl, reviews))
    assert onsi.write_index(owl, frame[:1], index).reviews == 1
    assert len(onsi.query(owl, "SELECT * { ?r a onsi:Review }", index=index)) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([name, "reviews.csv", "x.owl"])


def test_a_review_is_known_again_in_a_later_export(owl, tmp_path):
    first = pd.DataFrame({"review": ["The nurse\nwas rude", "Good food"], "date": ["a week ago", "yesterday"]})
    later = pd.DataFrame({"review": ["The nurse\r\nwas rude", "Good food "], "date": ["2 months ago", "a month ago"]})
    onsi.write_index(owl, first, tmp_path / "index.ttl")
    assert onsi.write_index(owl, later, tmp_path / "index.ttl", append=True).known == 2


def test_dates_that_a_later_export_could_settle_must_be_settled_now(owl, tmp_path):
    index = tmp_path / "index.ttl"
    frame = pd.DataFrame({"review": ["Good food", "A rude nurse"], "date": ["03/04/2024", "13/04/2024"]})
    with pytest.raises(onsi.OnsiError, match="--date-format"):
        onsi.write_index(owl, frame[:1], index)
    onsi.write_index(owl, frame[:1], index, date_format="%d/%m/%Y")
    assert onsi.write_index(owl, frame, index, append=True).known == 1


@pytest.mark.parametrize("name", ["index.ttl", "index"])
def test_another_version_of_the_ontology_is_reported(cli, refused, owl, reviews, add_turtle, tmp_path, name):
    index = tmp_path / name
    cli("index", owl, reviews, "-o", index)
    commented = add_turtle(owl, ':Cost rdfs:comment "Only a note" .')
    assert onsi.query(commented, 'ASK { ?m a ?c . ?c rdfs:comment "Only a note" }', index=index) is True
    assert onsi.query(owl, 'ASK { ?c rdfs:comment "Only a note" }', index=index) is False
    cli("edit", owl, "drop-term", "price")
    assert "another version" in refused("query", owl, "features-together", "--index", index)
    assert "another version" in refused("index", owl, reviews, "-o", index, "--append")
    assert cli("index", owl, reviews, "-o", index).code == 0
    assert cli("query", owl, "features-together", "--index", index).code == 0


KILLED = """
import os, sys, onsi
from onsi.index import rdf
def die_halfway(store, writer, piece):
    store.bulk_load(writer.prologue + b" .\\n".join(piece.body.split(b" .\\n")[:3]) + b" .", rdf.RdfFormat.TURTLE)
    os._exit(9)
rdf._load = die_halfway
onsi.write_index(*sys.argv[1:4], append=sys.argv[4] == "True")
"""


@pytest.mark.parametrize("append", [False, True])
def test_a_killed_run_is_simply_run_again(refused, owl, reviews, tmp_path, append):
    index = tmp_path / "index"
    onsi.write_index(owl, reviews, index, where="hospital=North")
    assert subprocess.run([sys.executable, "-c", KILLED, owl, reviews, index, str(append)]).returncode == 9
    if append:
        assert "interrupted" in refused("query", owl, "features-together", "--index", index)
    else:
        assert set(onsi.query(owl, "sentiment-by-provider", index=index)["provider"]) == {"North"}
    onsi.write_index(owl, reviews, index, append=append)
    onsi.write_index(owl, reviews, tmp_path / "whole")
    assert onsi.query(owl, EVERYTHING, index=index).equals(onsi.query(owl, EVERYTHING, index=tmp_path / "whole"))


def test_nothing_but_an_index_is_overwritten(refused, owl, reviews, tmp_path):
    notes = shutil.copy(owl, tmp_path / "notes.ttl")
    onsi.write_index(owl, reviews, tmp_path / "store")
    shutil.copy(owl, tmp_path / "store" / "mine.owl")
    for target in notes, tmp_path, owl, reviews, tmp_path / "store", tmp_path / "no" / "folder":
        refused("index", owl, reviews, "-o", target)
    refused("index", owl, reviews, "-o", notes, "--append")
    assert notes.read_bytes() == owl.read_bytes() == (tmp_path / "store" / "mine.owl").read_bytes()


def test_a_missing_or_cut_index_is_refused(refused, owl, reviews, tmp_path):
    index = tmp_path / "index.nt"
    assert "no index" in refused("query", owl, "features-together", "--index", index)
    onsi.write_index(owl, reviews, index)
    assert len(rdflib.Graph().parse(index)) > 100
    index.write_text("".join(index.read_text().splitlines(True)[:50]))
    assert "cut short" in refused("query", owl, "features-together", "--index", index)


@pytest.fixture(params=KINDS)
def format_1(request, tmp_path):
    """An ontology and its index, as the first release wrote them."""
    owl, index = Path(__file__).with_name("format-1.owl"), tmp_path / request.param
    if index.suffix == ".ttl":
        return owl, shutil.copy(owl.with_name("format-1-index.ttl"), index)
    store = Store(None if index.suffix else index)
    store.load(path=owl.with_name("format-1-index.ttl"))
    if index.suffix:
        index.write_text("# An OnSI index of reviews\n" + "".join(f"{quad} .\n" for quad in store), encoding="utf-8")
    return owl, index


def test_an_index_of_format_1_opens_whole_and_gains_opinions(format_1):
    owl, index = format_1
    before = Store()
    before.load(path=owl.with_name("format-1-index.ttl"))
    for _ in range(2):
        found = onsi.query(
            owl, "SELECT * { ?m onsi:sentiment ?s ; onsi:opinion ?o ; onsi:source 'lookup' }", index=index
        )
        assert dict(zip(found["s"], found["o"], strict=True)) == {
            -0.905: "complaint", -0.723: "complaint", 0: "neutral", 0.537: "praise", 0.834: "praise"
        }  # fmt: skip
        worst = onsi.query(owl, "worst-quotes", index=index, provider="South", feature="Staff")
        assert worst[["row", "quote"]].to_numpy().tolist() == [[5, "The doctor was awful"]]
    onsi.query(owl, EVERYTHING, index=index, output=index.with_name("all.nt"))
    assert set(before) <= set(parse(path=index.with_name("all.nt")))


def test_reviews_are_added_to_an_index_of_format_1(format_1, reviews):
    owl, index = format_1
    added = onsi.write_index(owl, reviews, index, append=True)
    assert (added.known, added.reviews) == (5, 4)
    assert onsi.write_index(owl, reviews, index, append=True).known == 9
    assert onsi.query(owl, "opinions-by-feature", index=index)["mentions"].sum() == 5 + added.mentions
    assert onsi.query(owl, "ASK { ?m onsi:opinion ?one, ?other FILTER (?one != ?other) }", index=index) is False


def test_a_read_only_index_is_queried_and_left_as_it_is(format_1, reviews):
    owl, index = format_1
    index.chmod(0o555)
    before = {path: path.read_bytes() for path in [index, *index.glob("*")] if path.is_file()}
    assert onsi.query(owl, "opinions-by-feature", index=index)["mentions"].sum() == 5
    for append in (False, True):
        with pytest.raises(onsi.OnsiError, match="read-only"):
            onsi.write_index(owl, reviews, index, append=append)
    assert {path: path.read_bytes() for path in [index, *index.glob("*")] if path.is_file()} == before


def test_an_index_of_a_later_format_is_refused(refused, owl, reviews, tmp_path):
    index = tmp_path / "index.ttl"
    onsi.write_index(owl, reviews, index)
    index.write_text(index.read_text().replace('formatVersion> "2"', 'formatVersion> "3"'))
    assert "later format" in refused("query", owl, "points-made", "--index", index)
    assert "later format" in refused("index", owl, reviews, "-o", index, "--append")


@pytest.mark.parametrize("name", KINDS)
def test_opinions_points_and_sources_agree_with_tag(with_points, reviews, tmp_path, name):
    model, index = onsi.load(with_points), tmp_path / name
    model.feature("It is a ripoff").answers = {review_key("The receptionist was rude."): Answer(True)}
    onsi.write_index(model, reviews, index)
    mentions = onsi.tag(model, reviews)
    opinions = mentions.groupby(["feature", "opinion"], as_index=False).agg(
        reviews=("row", "nunique"), mentions=("row", "size")
    )
    pd.testing.assert_frame_equal(onsi.query(model, "opinions-by-feature", index=index), opinions, check_dtype=False)
    made = mentions.assign(point=mentions["point"].str.split("|")).explode("point").query("point != ''")
    counts = onsi.query(model, "points-made", index=index).set_index("point")["reviews"]
    assert counts.to_dict() == made.groupby("point")["row"].nunique().to_dict() and len(counts) == 3
    quotes = onsi.query(model, "quotes-of-point", index=index, point="it is a ripoff")
    assert quotes[["row", "source"]].to_numpy().tolist()[:2] == [[2, "person"], [4, "lookup"]]
    assert set(onsi.query(model, "sentiment-by-provider", index=index)["feature"]) == set(mentions["feature"])


@pytest.mark.parametrize("name", KINDS)
def test_kept_columns_are_properties_of_the_review(owl, tmp_path, name):
    frame = pd.DataFrame({"review": ["Good food", "A rude nurse"], "Ward": ["A", None], "Bed <no>.": ["1", '"2"']})
    index = tmp_path / name
    for rows in frame[:1], frame:
        onsi.write_index(owl, rows, index, append=True, text="review", keep=["Ward", "Bed <no>."])
    assert list(onsi.query(owl, "SELECT ?w { [] column:Ward ?w }", index=index)["w"]) == ["A"]
    by_label = 'SELECT ?v { ?column rdfs:label "Bed <no>." . [] ?column ?v } ORDER BY ?v'
    assert list(onsi.query(owl, by_label, index=index)["v"]) == ['"2"', "1"]
    assert onsi.write_index(owl, frame, index, append=True, text="review").known == 2
    assert list(onsi.search(owl, frame, "food", text="review", keep="Ward")["Ward"]) == ["A"]


@settings(max_examples=15)
@given(st.lists(st.text(st.sampled_from('"\\\n\r\t\x07\x85\u2028 .;#<>é😀u')), min_size=1, max_size=4))
def test_any_text_reads_back_the_same_from_each_syntax(make_model, tmp_path_factory, endings):
    folder, texts = tmp_path_factory.mktemp("index"), [f"The food {ending}!" for ending in endings]
    graphs = []
    for name in "index.ttl", "index.nt":
        onsi.write_index(make_model(), texts, folder / name)
        graphs.append(set(parse(path=folder / name)))
    assert graphs[0] == graphs[1]
    assert sorted(quad.object.value for quad in graphs[0] if quad.predicate.value.endswith("#text")) == sorted(texts)


def test_search_counts_and_prefers_a_point(with_points):
    texts = ["The food was awful.", "The food was cold.", "The food was lovely.", "Cold, awful food.", "No parking."]
    for words in "The food was cold", "cold food":
        found = onsi.search(with_points, texts, words, top=3)
        assert set(found["row"][:2]) == {2, 4} and list(found["point"]) == ["The food was cold"] * 2 + [""]
        assert (found.attrs["reviews"], found.attrs["matching"]) == (5, 2)
    assert onsi.search(with_points, texts, "awful food", top=1).attrs == {"reviews": 5, "matching": 3, "with_words": 2}
    assert onsi.search(with_points, texts, "parking").attrs["matching"] == 1


def test_search_tells_a_request_from_a_complaint(owl):
    texts = ["The food was awful.", "Please add more vegan food.", "The food was lovely."]
    found = onsi.search(owl, texts, "I wish there was more food")
    assert list(found["opinion"][:2]) == ["request", "complaint"] and found.attrs["matching"] == 1


def test_search_puts_the_subject_before_the_opinion_word(owl):
    found = onsi.search(owl, ["The doctor was awful.", "The nurse was rude."], "awful nurse")
    assert list(found["row"]) == [2, 1]


def test_search_finds_related_terms_with_the_same_feeling(cli, owl):
    texts = [
        "The food was awful.",
        "Our receptionist was lovely.",
        "The service was awful.",
        "The receptionists were rude.",
        "Nothing to add about the stay.",
    ]
    found = onsi.search(owl, texts, "rude receptionist")
    assert list(found["row"]) == [4, 3, 2]
    assert list(found["quote"][:2]) == ["The receptionists were rude", "The service was awful"]
    assert list(onsi.search(owl, texts, "good service", top=1)["row"]) == [2]
    assert set(onsi.search(owl, texts, "Service")["row"]) == {2, 3, 4}
    assert list(onsi.search(owl, texts, "stays")["row"]) == [5]
    assert onsi.search(owl, texts, "helicopter").empty


def test_search_on_the_command_line(cli, refused, owl, reviews, tmp_path):
    result = cli("search", owl, reviews, "awful nurse")
    assert "complaints about Staff" in result.err and "The doctor was awful" in result.out
    assert "in 1 of 10 reviews (unchecked)" in result.err
    cli("search", owl, reviews, "rent", "-o", tmp_path / "found.csv")
    assert pd.read_csv(tmp_path / "found.csv")[["row", "provider"]].to_numpy().tolist() == [[4, "South"]]
    assert "No review fits" in cli("search", owl, reviews, "helicopter").err
    assert "no word" in refused("search", owl, reviews, "?!")
