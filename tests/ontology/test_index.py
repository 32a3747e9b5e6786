import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import rdflib

import onsi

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
    store.bulk_load(writer.prologue + "".join(piece.body[::2]), rdf.RdfFormat.TURTLE)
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


def test_an_index_of_format_1_is_still_queried_and_added_to(reviews, tmp_path):
    owl = Path(__file__).with_name("format-1.owl")
    index = shutil.copy(owl.with_name("format-1-index.ttl"), tmp_path)
    worst = onsi.query(owl, "worst-quotes", index=index, provider="South", feature="Staff")
    assert worst[["row", "quote"]].to_numpy().tolist() == [[5, "The doctor was awful"]]
    added = onsi.write_index(owl, reviews, index, append=True)
    assert (added.known, added.reviews) == (5, 4)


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
    cli("search", owl, reviews, "rent", "-o", tmp_path / "found.csv")
    assert pd.read_csv(tmp_path / "found.csv")[["row", "provider"]].to_numpy().tolist() == [[4, "South"]]
    assert "No review fits" in cli("search", owl, reviews, "helicopter").err
    assert "no word" in refused("search", owl, reviews, "?!")
