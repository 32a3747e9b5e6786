"""The reviews in this file are model-written."""

import io
import random
from itertools import chain, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import onsi
from onsi.requirements import batches, learning
from onsi.text.encoder import Encoder

COLUMNS = ["row", "requirement", "score", "relevant", "informative", "terms", "text"]
PRIVACY = [
    "This app is an invasion of privacy.",
    "They sell your personal information to advertisers.",
    "It shares my personal information without consent.",
    "My private data is sent to other companies.",
    "I don't want my private data collected and tracked.",
    "Read the privacy policy, they keep your personal information for ever.",
]
SAFETY = ["Strangers harass children here and it is not safe.", "The driver threatened me and I felt unsafe."]
BOTH = "Showing my home address is a danger to my safety and a violation of my privacy."
FAULTS = [
    f"The {part} {fault}."
    for part, fault in product(
        ["map", "video player", "checkout page", "search bar", "calendar"],
        ["crashes when I open it", "takes a minute to load", "freezes after the update", "shows a blank screen"],
    )
]
PRAISE = ["Great app!", "I love it so much", "Best app ever, five stars", "nice", "Awesome, thank you"]
REVIEWS = [*PRIVACY, *SAFETY, BOTH, *FAULTS, *PRAISE]


def met(frame, requirement):
    return frame.text[(frame.requirement == requirement) & frame.relevant].tolist()


@pytest.fixture(scope="module")
def bag():
    return onsi.BagOfRequirements("privacy; safety").fit(REVIEWS)


@pytest.fixture
def reviews_file(tmp_path):
    pd.DataFrame({"review": REVIEWS}).to_csv(tmp_path / "reviews.csv", index=False)
    return tmp_path / "reviews.csv"


def test_finds_each_requirement_and_names_the_terms_behind_it():
    found = onsi.filter_reviews(REVIEWS, "privacy; safety")
    assert list(found.columns) == COLUMNS
    assert met(found, "privacy") == [*PRIVACY, BOTH]
    assert met(found, "safety") == [*SAFETY, BOTH]
    assert found.terms[0].split("|")[0] == "privacy"
    assert [REVIEWS[row - 1] for row in found.row] == found.text.tolist()
    assert found.attrs["summary"].relevant == {"privacy": 7, "safety": 3}


OBLIQUE = {
    "privacy": ["Spyware", "Stole my data", "Collects too much personal data", "They sell my details"],
    "security": ["Stole my data", "My account got hacked", "Full of phishing links"],
    "safety": ["A stalker keeps messaging me", "The charger caught fire"],
    "fairness": ["The owner is racist"],
    "accessibility": ["Useless with TalkBack", "There is no ramp"],
    "cost": ["Way overpriced"],
}


@pytest.mark.parametrize("others", [[], FAULTS + PRAISE])
def test_the_catalogue_finds_what_never_names_the_requirement_in_a_small_file(others):
    found = onsi.filter_reviews(list(dict.fromkeys(chain(*OBLIQUE.values(), others))), list(OBLIQUE))
    assert {name: met(found, name) for name in OBLIQUE} == OBLIQUE


def test_a_requirement_keeps_what_is_below_it_and_leaves_its_neighbours_alone():
    texts = ["Spyware", "Full of scammers", *FAULTS]
    found = onsi.filter_reviews(texts, "privacy; surveillance")
    assert met(found, "privacy") == met(found, "surveillance") == ["Spyware"]


def test_a_teams_own_catalogue_replaces_the_shipped_one_and_is_never_written_over(cli, tmp_path):
    reviews, own = tmp_path / "reviews.csv", tmp_path / "own.owl"
    pd.DataFrame({"review": ["The hoist is stuck", "Useless with TalkBack", *FAULTS]}).to_csv(reviews, index=False)
    onsi.filter_reviews(reviews, "accessibility: hoist", catalogue="none", save=own)

    def found(*options):
        run = cli("filter", reviews, "--requirements", "accessibility", *options)
        return pd.read_csv(io.StringIO(run.out)).row.tolist()

    assert (found(), found("--catalogue", own), found("--catalogue", "none")) == ([2], [1], [])
    assert "also an input" in cli("filter", reviews, "--catalogue", own, "--save", own).err


def test_a_requirement_that_nobody_mentions_returns_nothing():
    found = onsi.filter_reviews(REVIEWS, "astronomy; religion; parking")
    assert found.empty
    assert list(found.columns) == COLUMNS


def test_the_default_requirements_leave_plain_faults_and_praise_alone():
    found = onsi.filter_reviews(FAULTS + PRAISE, all_rows=True)
    assert found.requirement.nunique() == 8
    assert not found.relevant.any()


def test_a_word_that_wordnet_lacks_works_through_the_embedding():
    attacks = ["Hackers launched an attack on my account.", "Poor security lets hackers steal passwords."]
    assert met(onsi.filter_reviews(FAULTS + attacks, "cybersecurity"), "cybersecurity") == attacks


def test_one_review_is_enough():
    assert met(onsi.filter_reviews(["No respect for my privacy."], "privacy"), "privacy")


def test_seed_words_add_a_meaning():
    texts = [*FAULTS, "There are no subtitles."]
    assert onsi.filter_reviews(texts, "Inclusion").empty
    assert met(onsi.filter_reviews(texts, "Inclusion: subtitles"), "Inclusion") == texts[-1:]


def test_examples_teach_add_requirements_and_leave_the_others_learned():
    taught = [f"It wants my {what} for no reason." for what in ("birthday", "shoe size", "maiden name", "salary")]
    examples = pd.DataFrame(
        [(text, "Privacy") for text in taught * 3] + [(t, "Speed" if "minute" in t else "") for t in FAULTS],
        columns=["text", "features"],
    )
    texts = [*REVIEWS, "It wants my postcode for no reason."]
    assert texts[-1] not in met(onsi.filter_reviews(texts, "privacy"), "privacy")
    found = onsi.filter_reviews(texts, "privacy; safety", examples=examples)
    assert {texts[-1], PRIVACY[0]} <= set(met(found, "privacy"))
    assert met(found, "Speed") == [text for text in FAULTS if "minute" in text]
    assert set(SAFETY) <= set(met(found, "safety"))


def test_each_half_of_relatedness_brings_its_own_terms():
    def related(share):
        bag = onsi.BagOfRequirements("privacy", catalogue="none", embedding_share=share)
        vectors = bag.fit(REVIEWS).enriched_vectors()
        return dict(zip(vectors.term, vectors.relatedness, strict=True))

    by_wordnet, by_embedding = related(0), related(1)
    assert (by_wordnet["secrecy"], by_wordnet["confidentiality"]) == (1, 0.5)
    assert by_wordnet.get("information", 0) == 0
    assert by_embedding["personal information"] > 0.4


def test_a_higher_threshold_finds_fewer():
    strict = met(onsi.filter_reviews(REVIEWS, "privacy", catalogue="none", threshold=0.55), "privacy")
    assert PRIVACY[0] in strict
    assert PRIVACY[1] not in strict


def test_every_kind_of_row_is_told_apart_and_counted():
    flood = [f"This app crashes when the moon is full so boycott it now {n}" + "!" * n for n in range(6)]
    others = {
        "promotion": ["Use my referral code ZX81 to get a free bonus", "Follow me and subscribe to my channel"],
        "gibberish": ["asdkj qwpoe", "crash " * 12],
        "not English": ["Не работает после обновления"],
        "empty": ["", "😀😀"],
        "vague": ["Worst app ever."],
        "empty praise": PRAISE,
        "flood": flood,
    }
    texts = FAULTS + [text for kind in others.values() for text in kind]
    found = onsi.filter_reviews(texts, "privacy", all_rows=True)
    assert found.row.tolist() == list(range(1, len(texts) + 1))
    assert found.text[found.informative].tolist() == FAULTS
    assert found.attrs["summary"].kinds == {"informative": len(FAULTS)} | {k: len(v) for k, v in others.items()}


def test_a_short_complaint_that_many_share_is_no_flood_and_a_fault_among_praise_counts():
    texts = ["Crashes on startup"] * 10 + ["I love it. Best app ever! But the map freezes when I zoom in."]
    assert onsi.filter_reviews(texts, "privacy", all_rows=True).informative.all()


def test_the_order_of_rows_and_the_size_of_batches_change_nothing(monkeypatch):
    def results(texts):
        found = onsi.filter_reviews(texts, "privacy; safety", all_rows=True).drop(columns="row")
        return found.sort_values(["text", "requirement"], ignore_index=True)

    expected = results(REVIEWS)
    monkeypatch.setattr(batches, "BATCH_BYTES", 200)
    pd.testing.assert_frame_equal(results(random.Random(0).sample(REVIEWS, len(REVIEWS))), expected)


def test_the_encoder_reads_a_bounded_number_of_clauses(monkeypatch):
    texts = [f"{text} for {days} days" for text in ("No privacy", "The map froze") for days in range(300)]
    seen, encode = set(), Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: seen.update(texts) or encode(self, texts))
    monkeypatch.setattr(learning, "ENCODED_TOKENS", 300)
    bag = onsi.BagOfRequirements("privacy").fit(texts)
    assert bag.predict(texts)[:, 0].tolist() == [True] * 300 + [False] * 300
    assert 0 < len(seen & set(texts)) <= 50


def test_the_transformer_fits_a_pipeline(bag):
    truth = [text in PRIVACY or text == BOTH for text in REVIEWS]
    pipeline = make_pipeline(clone(bag), LogisticRegression(C=100)).fit(REVIEWS, truth)
    assert pipeline.predict(["No privacy at all.", "It is slow."]).tolist() == [True, False]
    frame = pipeline[0].set_output(transform="pandas").transform(pd.Series(["privacy", None]))
    assert list(frame.columns) == ["privacy", "safety"]
    assert frame.privacy[0] > 2
    assert not frame.iloc[1].any()
    assert bag.transform([]).shape == (0, 2)
    with pytest.raises(onsi.OnsiError, match="one text per review"):
        bag.transform(pd.DataFrame({"text": REVIEWS}))


def test_a_score_is_the_bag_of_words_times_the_enriched_vector(bag):
    vectors = bag.enriched_vectors().query("requirement == 'privacy'").set_index("term").weight
    assert bag.transform(["Privacy, privacy and confidentiality"])[0, 0] == pytest.approx(
        vectors["privacy"] + vectors["confidentiality"]
    )


@given(st.lists(st.text(max_size=40) | st.sampled_from(REVIEWS), min_size=1, max_size=5))
def test_a_text_scores_the_same_alone_and_in_company(bag, texts):
    assert np.array_equal(bag.transform(texts), np.vstack([bag.transform([text]) for text in texts]))


def test_the_command_writes_lines_and_a_summary(cli, reviews_file):
    run = cli("filter", reviews_file, "--requirements", "privacy; safety", "--all")
    lines = pd.read_csv(io.StringIO(run.out))
    assert list(lines.columns) == COLUMNS
    assert len(lines) == 2 * len(REVIEWS)
    assert met(lines, "safety") == [*SAFETY, BOTH]
    assert "5 empty praise" in run.err


def test_the_saved_ontology_serves_the_other_commands(cli, reviews_file, tmp_path):
    saved = tmp_path / "requirements.owl"
    assert cli("filter", reviews_file, "--requirements", "privacy; safety", "--save", saved).code == 0
    assert "confidentiality" in cli("show", saved, "privacy").out
    tags = onsi.tag(saved, reviews_file)
    assert [REVIEWS[row - 1] for row in tags.row[tags.feature == "privacy"].unique()] == [*PRIVACY, BOTH]
    assert tags.sentiment[tags.row == REVIEWS.index(SAFETY[1]) + 1].max() < 0


def test_save_keeps_a_file_that_it_did_not_write(cli, reviews_file, tmp_path):
    saved = tmp_path / "mine.owl"
    saved.write_text("my work")
    assert cli("filter", reviews_file, "--save", saved).code == 1
    assert saved.read_text() == "my work"
    assert cli("filter", reviews_file, "--requirements", "privacy", "--save", saved, "--force").code == 0
    assert [feature.label for feature in onsi.load(saved).features] == ["privacy"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--lambda", "1.5"], "from 0 to 1"),
        (["--threshold", "nan"], "above 0"),
        (["--requirements", " ; "], "lacks a name"),
        (["--requirements", "???"], "no word"),
        (["--requirements", ";".join(f"r{n}" for n in range(41))], "limit is 40"),
        (["--encoder", "nowhere"], "holds no encoder"),
        (["-o", "reviews.csv"], "also an input"),
        (["--save", "reviews.csv", "--force"], "also an input"),
        (["--examples", "examples.csv", "-o", "examples.csv"], "also an input"),
        (["--save", "out.csv", "-o", "out.csv"], "same file"),
    ],
)
def test_bad_input_gets_one_sentence(cli, reviews_file, monkeypatch, arguments, message):
    monkeypatch.chdir(reviews_file.parent)
    reviews_file.with_name("examples.csv").write_text("text,features\nNo privacy,privacy\n")
    run = cli("filter", reviews_file, *arguments)
    assert run.code == 1
    assert message in run.err.splitlines()[-1]


def test_rows_without_text_are_refused():
    with pytest.raises(onsi.OnsiError, match="text"):
        onsi.filter_reviews(["", " "])


def test_a_screen_is_not_accessibility_by_default():
    screens = [f"The {kind} screen {fault}." for kind in ("home", "lock") for fault in ("flickers", "is blank", "lags")]
    hard = "I am blind and this app is not accessible for people with disabilities."
    assert met(onsi.filter_reviews([*REVIEWS, *screens, hard]), "accessibility") == [hard]


def test_the_transformer_takes_a_generator(bag):
    assert np.array_equal(clone(bag).fit_transform(iter(REVIEWS)), bag.transform(REVIEWS))
