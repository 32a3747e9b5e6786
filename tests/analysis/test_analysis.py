"""`rank`, `trends` and `drivers` as their users meet them."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import onsi
from onsi import OnsiError
from onsi.ontology.model import Feature, Ontology, Opinion, Term
from onsi.ontology.storage import save_built

NOUNS = {"Cost": "price", "Staff": "nurse", "Food": "meal"}


def ontology(nouns=NOUNS, parents=None):
    features = [Feature(label, [Term(noun)], noun, (parents or {}).get(label)) for label, noun in nouns.items()]
    return Ontology(features, [Opinion("good", 1), Opinion("bad", -1)])


def reviews(chances, count=60, seed=0):
    """`chances` gives each provider's chance of praise per feature. A rating follows Staff more than Cost."""
    rng, rows = np.random.default_rng(seed), []
    for provider, of_praise in chances.items():
        for _ in range(count):
            moods = {feature: 1 if rng.random() < chance else -1 for feature, chance in of_praise.items()}
            moods = {feature: mood for feature, mood in moods.items() if rng.random() < 0.8} or moods
            text = " ".join(f"The {NOUNS[f]} was {'good' if mood > 0 else 'bad'}." for f, mood in moods.items())
            rating = round(3 + moods.get("Staff", 0) + 0.4 * moods.get("Cost", 0) + rng.normal(0, 0.3))
            date = pd.Timestamp("2024-01-01") + pd.Timedelta(days=rng.integers(366))
            rows.append((text, provider, np.clip(rating, 1, 5), date))
    return pd.DataFrame(rows, columns=["text", "provider", "rating", "date"])


def said(*groups):
    """Reviews from (provider, text, how many) triples."""
    return pd.DataFrame(
        [(text, name) for name, text, count in groups for _ in range(count)], columns=["text", "provider"]
    )


THREE = reviews(
    {
        "Best": {"Cost": 0.7, "Staff": 0.95, "Food": 0.95},
        "Cheap": {"Cost": 0.98, "Staff": 0.4, "Food": 0.4},
        "Worst": {"Cost": 0.05, "Staff": 0.05, "Food": 0.05},
    }
)


@pytest.fixture
def files(tmp_path):
    save_built(ontology(), tmp_path / "x.owl")
    THREE.to_csv(tmp_path / "reviews.csv", index=False)
    return tmp_path / "x.owl", tmp_path / "reviews.csv"


@pytest.mark.parametrize("method", ["vikor", "topsis", "saw"])
def test_clear_differences_give_a_sure_ranking(method):
    table = onsi.rank(ontology(), THREE, method=method).table
    assert table.provider.tolist() == ["Best", "Cheap", "Worst"]
    assert table[["rank", "rank_low", "rank_high", "group"]].T.to_numpy().tolist() == [[1, 2, 3]] * 4


def test_the_ranking_is_the_public_method_on_the_scores():
    result = onsi.rank(ontology(), THREE, weights="Cost=2,Staff=1,Food=1", v=0.8)
    matrix = result.scores.pivot(index="provider", columns="feature", values="score")
    expected = onsi.vikor(matrix, {"Cost": 2, "Staff": 1, "Food": 1}, v=0.8).table
    assert result.table.set_index("provider").Q.to_dict() == pytest.approx(expected.Q.to_dict())


def test_each_provider_has_a_rank_per_feature():
    ranks = onsi.rank(ontology(), THREE).scores.pivot(index="provider", columns="feature", values="rank")
    assert ranks.loc["Cheap"].to_dict() == {"Cost": 1, "Staff": 2, "Food": 2}


def test_a_review_counts_once_per_feature():
    ranting = said(
        ("A", "The nurse was bad. " * 9, 1), ("A", "The nurse was good.", 11), ("B", "The nurse was bad.", 12)
    )
    scores = onsi.rank(ontology(), ranting).scores
    assert scores.n.tolist() == [12, 12]
    good = onsi.tag(ontology(), ["The nurse was good."]).sentiment[0]
    assert scores.score[0] == pytest.approx(good * (11 - 1) / 12, abs=0.01)


def test_a_thin_cell_is_pulled_toward_the_providers_level_and_has_a_wider_interval():
    lucky = said(("Thin", "The nurse was bad. The price was bad.", 30), ("Thin", "The meal was good.", 1))
    scores = onsi.rank(ontology(), pd.concat([THREE[["text", "provider"]], lucky])).scores
    food = scores[scores.feature == "Food"].set_index("provider")
    assert food.score["Worst"] < food.score["Thin"] < food.score["Best"] / 2
    assert (food.high - food.low).idxmax() == "Thin"


def test_five_complaints_out_of_five_are_never_a_good_score():
    lovely = "The nurse was good. The price was good."
    groups = [
        (f"P{number}", f"{lovely} The meal was {mood}.", count)
        for number in range(40)
        for mood, count in (("good", 17), ("bad", 3))
    ]
    scores = onsi.rank(ontology(), said(*groups, ("Odd", lovely, 90), ("Odd", "The meal was bad.", 5))).scores
    cell = scores.set_index(["provider", "feature"]).loc["Odd", "Food"]
    assert cell.score < 0
    assert cell["rank"] == 41


def test_an_advantage_that_may_be_luck_is_not_called_acceptable(cli, files):
    said(
        *[
            (name, f"The nurse was {mood}.", n)
            for name, mood, n in [("A", "good", 11), ("A", "bad", 9), ("B", "good", 10), ("B", "bad", 10)]
        ]
    ).to_csv(files[1], index=False)
    assert onsi.rank(*files).decision.acceptable_advantage
    run = cli("rank", *files)
    assert "cannot tell it apart from B" in run.out
    assert "advantage" not in run.out


def test_an_unmentioned_feature_is_missing_and_not_zero():
    silent = said(("Silent", "The nurse was good. The price was good.", 40))
    both = said(("Middling", "The nurse was good. The price was good. The meal was bad.", 40))
    data = pd.concat([THREE[["text", "provider"]], silent, both])
    result = onsi.rank(ontology(), data)
    cell = result.scores.set_index(["provider", "feature"]).loc["Silent", "Food"]
    assert cell.n == 0
    assert cell[["score", "low", "high", "rank"]].isna().all()
    table = result.table.set_index("provider")
    assert table.missing["Silent"] == 1
    assert table["rank"]["Silent"] < table["rank"]["Middling"]
    by_food = onsi.rank(ontology(), data, weights="Food=1").table.set_index("provider")
    assert by_food.note["Silent"] == "not ranked: no feature mentioned"


def test_small_and_speechless_providers_are_listed_as_not_ranked():
    more = said(("Tiny", "The nurse was good.", 9), ("Vague", "We will see about it.", 10), ("Blank", "", 12))
    data = pd.concat([THREE[["text", "provider"]], more])
    table = onsi.rank(ontology(), data).table.set_index("provider")
    assert table.note[table["rank"].isna()].to_dict() == {
        "Blank": "not ranked: too few reviews",
        "Tiny": "not ranked: too few reviews",
        "Vague": "not ranked: no feature mentioned",
    }
    assert onsi.rank(ontology(), data, min_reviews=9).table["rank"].count() == 4


@pytest.mark.parametrize("method", ["vikor", "topsis", "saw"])
def test_providers_with_the_same_reviews_tie_and_cannot_be_told_apart(method):
    twins = pd.concat([THREE, THREE[THREE.provider == "Best"].assign(provider="Twin")])
    top = onsi.rank(ontology(), twins, method=method).table.head(2)
    assert top[["provider", "rank", "rank_high", "group"]].to_numpy().tolist() == [["Best", 1, 2, 1], ["Twin", 1, 2, 1]]


def test_row_order_changes_nothing():
    shuffled = THREE.sample(frac=1, random_state=1)
    pd.testing.assert_frame_equal(onsi.rank(ontology(), THREE).scores, onsi.rank(ontology(), shuffled).scores)
    assert onsi.drivers(ontology(), THREE).error == onsi.drivers(ontology(), shuffled).error


def test_weights():
    def weights(weighting):
        return onsi.rank(ontology(), THREE, weights=weighting).weights.to_dict()

    counts = pd.Series({feature: THREE.text.str.contains(noun).sum() for feature, noun in NOUNS.items()})
    assert weights("equal") == pytest.approx(dict.fromkeys(NOUNS, 1 / 3))
    assert weights("mentions") == pytest.approx((counts / counts.sum()).to_dict())
    assert weights("rating") == pytest.approx({"Staff": 0.75, "Cost": 0.25}, abs=0.08)
    assert weights(pd.Series({"Cost": 3, "Staff": 1})) == {"Cost": 0.75, "Staff": 0.25}
    assert weights(" cost = 3, Staff=1.0 ") == weights({"Cost": 3, "Staff": 1}) == {"Cost": 0.75, "Staff": 0.25}


def test_typed_weights_take_any_feature_name():
    odd = ontology({"Price, all in": "price", "A=B staff": "nurse"})
    weights = onsi.rank(odd, THREE, weights="Price, all in=3,A=B staff=1").weights
    assert weights.to_dict() == {"Price, all in": 0.75, "A=B staff": 0.25}


def test_a_sub_feature_is_scored_but_not_counted_twice():
    nested = ontology(parents={"Food": "Staff"})
    result = onsi.rank(nested, THREE, weights="equal")
    assert result.weights.to_dict() == {"Cost": 0.5, "Staff": 0.5}
    assert set(result.scores.feature) == set(NOUNS)
    for weights in ("differences", "mentions", "rating"):
        assert "Food" not in onsi.rank(nested, THREE, weights=weights).weights


def test_other_weights_show_whether_the_winner_survives():
    assert onsi.rank(ontology(), THREE).other_weights.same.all()
    others = onsi.rank(ontology(), THREE, weights="Cost=1").other_weights.set_index("weights")
    assert others.loc["equal weights"].tolist() == ["Best", False]


def test_little_overlap_in_time_or_questions_is_a_warning(caplog):
    assert onsi.rank(ontology(), THREE.assign(question=["How was it?", "Anything to add?"] * 90)).warnings == []
    early = THREE.assign(date=THREE.date.mask(THREE.provider == "Cheap", THREE.date - pd.Timedelta(days=900)))
    [warning] = onsi.rank(ontology(), early).warnings
    assert warning.startswith('The reviews of "Cheap" hardly overlap in time')
    assert warning in caplog.text
    asked = THREE.assign(question=np.where(THREE.provider == "Worst", "How was it?", "Anything to add?"))
    [warning] = onsi.rank(ontology(), asked).warnings
    assert warning.startswith('The reviewers of "Worst" mostly answered other questions')


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["A", "B", "C", None]),
            st.sampled_from(
                ["The nurse was good.", "The price was bad. The nurse came.", "The meal was good", "", "It is"]
            ),
            st.integers(1, 3),
        ),
        max_size=6,
    ),
    st.sampled_from(["vikor", "topsis", "saw"]),
)
def test_any_small_corpus_ranks_without_gaps(groups, method):
    data = said(("A", "The nurse was good.", 1), ("B", "The price was bad.", 1), *groups)
    result = onsi.rank(ontology(), data, method=method, min_reviews=1, provider="provider", text="text")
    ranked, cells = result.table[result.table.note == ""], result.scores[result.scores.n > 0]
    assert ranked.notna().all(axis=None)
    assert ((ranked.rank_low <= ranked["rank"]) & (ranked["rank"] <= ranked.rank_high)).all()
    assert ((cells.low >= -1) & (cells.low <= cells.score) & (cells.score <= cells.high) & (cells.high <= 1)).all()


def test_rank_command_prints_and_writes(cli, files, tmp_path):
    run = cli("rank", *files, "--scores", tmp_path / "s.csv")
    assert "Best ranks first, clearly ahead" in run.out
    sure = cli("rank", *files, "--weights", "Staff=1").out
    assert "Acceptable advantage: yes. Acceptable stability: yes. Compromise set: Best." in sure
    assert "Rank per feature" in run.out
    assert list(pd.read_csv(tmp_path / "s.csv")) == ["provider", "feature", "score", "low", "high", "n", "rank"]
    assert pd.read_csv(io.StringIO(cli("rank", *files, "-o", "-").out)).provider.tolist() == ["Best", "Cheap", "Worst"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rank", "--method", "ahp"], "choose vikor, topsis or saw"),
        (["rank", "--v", "2"], "from 0 to 1"),
        (["rank", "--weights", "Cots=1"], 'names "Cots"'),
        (["rank", "--weights", "Cost=1,Staff"], "Cannot read --weights"),
        (["rank", "--weights", "Cost=-1"], "0 or more"),
        (["rank", "--weights", "Cost=1,cost=2"], "twice"),
        (["rank", "--where", "provider=Best"], "nothing to rank"),
        (["rank", "--min-reviews", "100"], "nothing to rank"),
        (["rank", "-o", "a.csv", "--scores", "a.csv"], "two results"),
        (["rank", "-o", "a.csv", "--scores", "reviews.csv"], "also an input"),
        (["trends", "--period", "decade"], "choose one of day, week"),
        (["drivers", "-o", "reviews.csv"], "also an input"),
    ],
)
def test_bad_options_get_one_sentence_and_write_nothing(cli, files, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = cli(*arguments, *files)
    assert run.code == 1
    assert message in run.err.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("analysis", "data", "options", "message"),
    [
        ("rank", THREE[["text"]], {}, "--provider"),
        ("rank", THREE[["text", "provider"]], {"weights": "rating"}, "no ratings"),
        (
            "rank",
            said(("A", "I saw the nurse on Tuesday.", 10), ("B", "I saw the nurse on Monday.", 10)),
            {},
            "no mention has an opinion",
        ),
        ("trends", THREE[["text"]], {}, "--date"),
        ("trends", THREE[["text", "date"]], {"by_provider": True}, "--provider"),
        ("drivers", ["", "n/a"], {}, "Every row is empty"),
        ("drivers", ["We will see about it."], {}, "No review mentions a feature"),
    ],
)
def test_what_the_reviews_lack_is_named(analysis, data, options, message):
    with pytest.raises(OnsiError, match=message):
        getattr(onsi, analysis)(ontology(), data, **options)


def test_trends_count_per_period_and_mark_partial_ones():
    days = ["2024-01-20"] * 4 + ["2024-02-10"] * 4 + ["2024-03-31"] * 2 + [None]
    texts = ["The nurse was good.", "The nurse was bad.", "The meal was good.", "We will see."]
    data = pd.DataFrame({"text": (texts * 3)[:11], "date": days})
    staff = onsi.trends(ontology(), data, period="month").table.query("feature == 'Staff'")
    assert staff[["period", "partial", "reviews", "n", "share", "sentiment"]].to_numpy().tolist() == [
        ["2024-01", True, 4, 2, 0.5, 0],
        ["2024-02", False, 4, 2, 0.5, 0],
        ["2024-03", False, 2, 2, 1, 0],
    ]
    # Wilson's interval for 2 of 4.
    assert staff.iloc[0][["share_low", "share_high"]].tolist() == pytest.approx([0.15, 0.85], abs=0.001)


@pytest.mark.parametrize(("days", "period"), [(1, "day"), (4, "day"), (35, "week"), (150, "month"), (366, "quarter")])
def test_the_period_fits_the_reviews(days, period):
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(len(THREE)) % days * max(1, days // 180), "D")
    assert onsi.trends(ontology(), THREE.assign(date=dates)).period == period


def test_trends_command_flags_the_provider_that_changed(cli, files, tmp_path):
    assert "No change stands out" in cli("trends", *files).out
    later = (THREE.provider == "Best") & (THREE.date >= "2024-07-01")
    THREE.assign(text=THREE.text.mask(later, THREE.text.str.replace("nurse was good", "nurse was bad"))).to_csv(
        files[1], index=False
    )
    run = cli("trends", *files, "--by-provider", "--period", "quarter", "-o", tmp_path / "t.csv")
    assert re.fullmatch(
        r"- Staff \[provider = Best]: sentiment fell from 0.\d+ to -0.\d+ since 2024Q3.", run.out.splitlines()[1]
    )
    flagged = pd.read_csv(tmp_path / "t.csv").dropna(subset="change")
    assert flagged[["provider", "feature", "period", "change"]].to_numpy().tolist() == [
        ["Best", "Staff", "2024Q3", "sentiment down"]
    ]


def test_drivers_find_the_planted_effects(cli, files):
    result = onsi.drivers(ontology(), THREE)
    table = result.table.set_index("feature")
    assert table.index.tolist() == ["Staff", "Cost", "Food"]
    assert table.effect.to_dict() == pytest.approx({"Staff": 1, "Cost": 0.4, "Food": 0}, abs=0.2)
    assert table.effect_low["Food"] < 0 < table.effect_low["Cost"]
    assert table.gain["Staff"] == pytest.approx(table.effect["Staff"] * THREE.text.str.contains("nurse was bad").mean())
    assert result.error < 0.5 < 1 < result.baseline_error
    assert f"misses by {onsi.drivers(files[0], THREE).baseline_error:.2f}" in cli("drivers", *files).out


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (THREE[["text"]], "no ratings"),
        (THREE[::9], "fewer than 30"),
        (THREE.assign(rating=5), "all the ratings are the same"),
        (THREE.assign(rating=np.random.default_rng(0).integers(1, 6, len(THREE))), "no better than its mean"),
    ],
)
def test_without_useful_ratings_the_list_goes_by_complaints(data, cause):
    result = onsi.drivers(ontology(), data)
    assert cause in result.no_model
    counts = {feature: data.text.str.contains(f"{noun} was bad").sum() for feature, noun in NOUNS.items()}
    assert result.table.set_index("feature").complaints.to_dict() == counts
    assert result.table.complaints.is_monotonic_decreasing
