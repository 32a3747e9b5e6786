import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import onsi
from onsi.cfslda.seeds import Seed, parse_features
from onsi.text.encoder import MODEL_FILE, REPOSITORY, TOKENIZER_FILE

SUBJECTS = {
    "parking": ["The parking was full", "Parking is a nightmare", "No parking for my car", "Easy car parking"],
    "food": ["The food was cold", "Tasty food at lunch", "Lunch food was bland", "Lovely hot food"],
    "nurse": ["The nurses were kind", "A nurse was rude", "Kind nurses on the ward", "The ward nurse helped"],
}
SMALL = [f"{text}{tail}" for texts in SUBJECTS.values() for text in texts for tail in (".", ", as always.")]


def words_of(model):
    labels = [term.label for feature in model.features for term in feature.terms]
    return {word for label in labels + [f.label.lower() for f in model.features] for word in label.split()}


def run(*arguments, **environment):
    command = [sys.executable, "-c", "from onsi.cli.main import main; main()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


@pytest.fixture(scope="module")
def found(ds1, tmp_path_factory):
    extra = [f"Dr {name} saw me on ward {ward}." for name in ("Okonkwo", "Marsh Lindqvist") for ward in "ABCDEFGHIJ"]
    extra += [f"Priya and Jennifer {act} in Manchester." for act in ("helped", "smiled", "called", "came", "sat")]
    extra += [f"sister twinkle {act} and sweta sis too" for act in ("helped", "smiled", "called", "came", "sat")]
    extra += [f"Our thanks to Sister Twinkle, who {act}" for act in ("helped", "smiled", "called", "came", "sat")]
    extra += ["n/a", "Did not answer"] * 40 + [f"The zebra aquarium was magnificent {n}" for n in range(30)]
    reviews = pd.concat([ds1[["review", "hospital"]], pd.DataFrame({"review": extra})])
    return onsi.build(reviews, tmp_path_factory.mktemp("found") / "found.owl"), reviews


def test_discovered_features_cover_the_samples_subjects(found):
    model, _ = found
    assert 5 <= len({feature.label for feature in model.features}) == len(model.features) <= 36
    texts = ["The bill was too high", "The staff were rude", "A delay of two hours", "The toilets were dirty"]
    assert onsi.tag(model, texts).groupby("row").feature.first().nunique() == 4
    assert model.origin.path.stat().st_size <= 2_000_000


def test_praise_names_non_answers_and_floods_are_not_learned(found, ds1):
    model, _ = found
    unwanted = {"okonkwo", "marsh", "lindqvist", "priya", "jennifer", "manchester", "zebra", "aquarium"}
    unwanted |= {"twinkle", "sweta"}
    assert not {"father", "wife", "please"} & words_of(model)
    unwanted |= {name.split()[0].lower() for name in ds1.hospital}
    assert not unwanted & (words_of(model) | {opinion.label for opinion in model.opinions})
    assert onsi.tag(model, ["Excellent, highly recommended!", "Great", "n/a", "did not answer", "Thank you"]).empty


def test_terms_carry_their_scores_and_include_phrases(found):
    terms = [term for feature in found[0].features for term in feature.terms]
    assert all(0 < term.lda_score <= 1 and -1 <= term.correlation <= 1 for term in terms)
    assert any(" " in term.label for term in terms)
    assert all(sum(term.lda_score for term in feature.terms) <= 1.01 for feature in found[0].features)


def test_shuffled_rows_in_a_new_process_give_the_same_bytes_and_tags(found, tmp_path):
    model, reviews = found
    reviews.sample(frac=1, random_state=1).to_csv(tmp_path / "shuffled.csv", index=False)
    assert run("build", tmp_path / "shuffled.csv", "-o", tmp_path / "again.owl", PYTHONHASHSEED="7").returncode == 0
    assert (tmp_path / "again.owl").read_bytes() == model.origin.data
    assert run("tag", tmp_path / "again.owl", tmp_path / "shuffled.csv", "-o", tmp_path / "t.parquet").returncode == 0
    here, there = onsi.tag(model, tmp_path / "shuffled.csv"), pd.read_parquet(tmp_path / "t.parquet")
    assert here.to_dict("list").keys() == there.to_dict("list").keys()
    assert here.drop(columns="provider").values.tolist() == there.drop(columns="provider").values.tolist()


def test_named_features_find_related_words(named):
    tags = onsi.tag(named, ["The fees were steep", "A porter came", "Nice soup", "An endless delay"])
    assert tags.groupby("row").feature.agg(list).tolist() == [["Cost"], ["Staff"], ["Food"], ["Waiting time"]]


def test_a_named_feature_that_nobody_mentions_tags_next_to_nothing(ds1):
    model = onsi.build(ds1.review, features="Cost; Staff; Snorkelling; Bluetooth")
    counts = onsi.tag(model, ds1.review).feature.value_counts()
    assert counts.get("Snorkelling", 0) + counts.get("Bluetooth", 0) < len(ds1) / 100
    assert onsi.tag(model, ["The snorkelling was fun"]).feature.tolist() == ["Snorkelling"]


def test_odd_feature_names_come_back_exactly(tmp_path):
    names = ["A&E wait > 4h", 'Café "food"', "Food/drink", "Food drink"]
    onsi.build([f"{text}\x01\x0b" for text in SMALL], tmp_path / "x.owl", features="; ".join(names))
    assert sorted(feature.label for feature in onsi.load(tmp_path / "x.owl").features) == sorted(names)


def test_features_are_written_in_three_ways():
    expected = [Seed("Cost"), Seed("Staff", ("nurse", "night porter"))]
    assert parse_features(" Cost ;Staff: Nurse, night  porter,;") == expected
    assert parse_features(["Cost", "Staff: nurse", "staff: night porter"]) == expected
    assert parse_features('Cost; Staff: "nurse", “night porter”') == expected
    assert parse_features("Cost, The 10:30 slot") == [Seed("Cost"), Seed("The 10:30 slot")]
    assert parse_features({"Cost": [], "Staff": ["nurse", "night porter"]}) == expected


def test_a_small_sample_builds_with_a_warning(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": SMALL}).to_csv("few.csv", index=False)
    result = cli("build", "few.csv")
    assert (result.code, len(SMALL)) == (0, 24)
    assert "small sample" in result.err
    assert onsi.tag("few.owl", list(SUBJECTS)).feature.nunique() == 3
    assert all(feature.label in result.out for feature in onsi.load("few.owl").features)


def test_k_sets_the_number_of_features(ds1):
    assert len(onsi.build(ds1.review, k=5).features) == 5


def test_a_rebuild_replaces_only_its_own_untouched_output(cli, tmp_path):
    reviews, target = tmp_path / "few.txt", tmp_path / "x.owl"
    reviews.write_text("\n".join(SMALL))
    assert [cli("build", reviews, "-o", target).code for _ in range(2)] == [0, 0]
    target.write_bytes(edited := target.read_bytes().replace(b">Parking<", b">Cars<"))
    assert "--force" in cli("build", reviews, "-o", target).err
    assert target.read_bytes() == edited
    assert cli("build", reviews, "-o", target, "--force").code == 0
    assert "also an input" in cli("build", reviews, "-o", reviews, "--force").err


SPANISH = [
    f"La {thing} es muy {word} pero no me gusta nada" for thing in ("comida", "habitación") for word in ("cara", "mala")
]


@pytest.mark.parametrize(
    ("rows", "options", "said"),
    [
        ([], [], "no rows"),
        (["The food was cold"], [], "only one"),
        (["The food was cold"] * 30, [], "only one"),
        (["Cold soup", "Rude porter"], [], "recurs"),
        (["Good", "Very good", "Great", "So good", "Great, great"], [], "No subject"),
        (SMALL, ["--features", "A|B"], "joins labels"),
        (SPANISH, [], "not in English"),
        (SMALL, ["--features", ": nurse"], "lacks a name"),
        (SMALL, ["--features", "Food", "-k", "3"], "leave out -k"),
        (SMALL, ["--features", "Food", "--method", "classic"], "takes no --features"),
        (SMALL, ["--method", "bert"], "cfslda or classic"),
        (SMALL, ["-k", "0"], "from 1 to"),
        (SMALL, ["--seed", "-1"], "--seed"),
        (SMALL, ["--max-share", "2"], "--max-share"),
        (SMALL, ["--min-author-reviews", "3"], "--author"),
        (SMALL, ["--encoder", "nowhere"], "--method classic"),
    ],
)
def test_bad_input_gets_one_sentence_and_no_file(cli, tmp_path, rows, options, said):
    pd.DataFrame({"text": rows}).to_csv(tmp_path / "in.csv", index=False)
    result = cli("build", tmp_path / "in.csv", "-o", tmp_path / "x.owl", *options)
    assert result.code == 1
    assert said in result.err.splitlines()[-1]
    assert not (tmp_path / "x.owl").exists()


def test_with_no_network_only_learning_needs_the_encoder(named, tmp_path):
    from huggingface_hub import hf_hub_download

    offline = {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    reviews, target = tmp_path / "few.txt", tmp_path / "x.owl"
    reviews.write_text("\n".join(SMALL))
    refused = run("build", reviews, "-o", target, **offline)
    assert refused.returncode == 1
    assert "--encoder FOLDER" in refused.stderr
    assert "--method classic" in refused.stderr
    (tmp_path / "copy" / "onnx").mkdir(parents=True)
    for name in (MODEL_FILE, TOKENIZER_FILE):
        shutil.copy(hf_hub_download(REPOSITORY, name), tmp_path / "copy" / name)
    assert run("build", reviews, "-o", target, "--encoder", tmp_path / "copy", **offline).returncode == 0
    assert "cold" in run("tag", target, reviews, **offline).stdout


def test_preprocessing_options_act_and_are_recorded(tmp_path):
    regular = [(text, "ann") for text in SMALL]
    once = [(f"The swimming pool was {word}", word) for word in ("warm", "cold", "deep", "busy")]
    reviews = pd.DataFrame(regular + once, columns=["text", "user"])
    assert "pool" in words_of(onsi.build(reviews, catalogue="none"))
    options = onsi.Preprocessing(min_author_reviews=3, max_words=2)
    onsi.build(reviews, tmp_path / "x.owl", author="user", catalogue="none", preprocessing=options)
    model = onsi.load(tmp_path / "x.owl")
    assert not {"pool", "car"} & words_of(model)
    assert (model.settings["max_words"], model.settings["min_author_reviews"]) == (2, 3)


def test_examples_overrule_names_and_add_labels(ds1):
    texts = ds1.review[:600]
    lifts = texts.str.contains(r"\b(?:lift|elevator|ramp)s?\b", case=False)
    examples = pd.DataFrame({"text": texts, "features": np.where(lifts, "Group 7", "")})
    model = onsi.build(ds1.review, features="Cost", examples=examples)
    tags = onsi.tag(model, ["The elevator was broken", "The bill was huge", "The doctor listened"])
    assert tags[["row", "feature"]].values.tolist() == [[1, "Group 7"], [2, "Cost"]]


@settings(max_examples=8)
@given(st.lists(st.text(min_size=1), min_size=1, max_size=5))
def test_any_text_builds_a_readable_file(tmp_path_factory, odd):
    path = tmp_path_factory.mktemp("odd") / "x.owl"
    texts = SMALL + [f"The {subject} {text} was fine" for text in odd for subject in SUBJECTS]
    assert onsi.build(texts, path) == onsi.load(path)
    assert all(texts[tag.row - 1][tag.start : tag.end] == tag.quote for tag in onsi.tag(path, texts).itertuples())


@pytest.mark.parametrize("command", [["--help"], ["query", "ontologies/ds1.owl", "features"]])
def test_light_commands_load_no_scientific_library(ds1_path, command, monkeypatch):
    monkeypatch.chdir(ds1_path.parents[1])
    result = run(*command, PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert not loaded & {"numpy", "pandas", "pyarrow", "scipy", "sklearn", "rdflib", "nltk", "gensim"}


def test_typographic_quotes_and_spaces_change_nothing():
    typed = [f'{text} It\'s "so" - yes' for text in SMALL]
    processed = [f"{text} It’s\u00a0“so” – yes " for text in SMALL]
    assert onsi.build(typed) == onsi.build(processed)
