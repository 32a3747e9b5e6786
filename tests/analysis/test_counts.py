"""`count`, breakdowns, points and folders of mentions, as their users meet them."""

import io
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import onsi
from onsi import OnsiError
from onsi.analysis.counts import find_counts
from onsi.analysis.sums.adding import add_up
from onsi.analysis.verdicts import counts_verdict
from onsi.ontology.model import MODEL, PERSON, Answer, Feature, Ontology, Opinion, Point, Term
from onsi.ontology.storage import save_built
from onsi.tagging import folder
from onsi.tagging.answers import review_key
from onsi.tagging.tagging import open_tagging

RUDE, COLD = "The nurses were rude", "The food was cold"
SAYINGS = [
    "The nurse was rude.",
    "The nurse was lovely.",
    "The doctor was awful.",
    "The doctor was lovely. The nurse was awful.",
    "The meal was cold and awful.",
    "The meal was lovely.",
    "Please add a vegan meal.",
    "I saw the doctor on Tuesday.",
    "We will see about it.",
]


def ontology():
    return Ontology(
        [
            Feature("Staff", [Term("staff")]),
            Feature("Nurses", [Term("nurse")], parent="Staff"),
            Feature("Doctors", [Term("doctor")], parent="Staff"),
            Feature("Food", [Term("meal")]),
            Feature("Parking", [Term("parking")]),
        ],
        [Opinion("lovely", 1), Opinion("awful", -1), Opinion("rude", -1)],
        points=[Point(RUDE, [Term("rude")], parent="Nurses"), Point(COLD, [Term("cold")], parent="Food")],
    )


def reviews(count=600, seed=0):
    """A rude nurse costs two stars and a cold meal one. Nothing depends on the site, the age or the date."""
    rng = np.random.default_rng(seed)
    text = pd.Series([" ".join(rng.choice(SAYINGS, 2, replace=False)) for _ in range(count)])
    stars = 4 - 2 * text.str.contains("rude") - text.str.contains("cold") + rng.integers(2, size=count)
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(366, size=count), "D")
    columns = {"provider": rng.choice(["A", "B", "C"], count), "rating": stars, "date": dates}
    return pd.DataFrame({"text": text, **columns, "ward": rng.choice(["North", "South"], count)}).assign(
        age=rng.integers(18, 90, count)
    )


REVIEWS = reviews()


def lines(table):
    return table.set_index(table.point.where(table.point != "", table.feature))


@pytest.fixture
def files(tmp_path):
    save_built(ontology(), tmp_path / "x.owl")
    REVIEWS.to_csv(tmp_path / "reviews.csv", index=False)
    return tmp_path / "x.owl", tmp_path / "reviews.csv"


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from([*SAYINGS, "", "n/a"]), max_size=4).map(" ".join), max_size=12))
def test_counts_are_what_tag_gives(texts):
    texts = [*texts, SAYINGS[-1]]
    tags, table = onsi.tag(ontology(), texts), lines(onsi.count(ontology(), texts).table)
    tags = pd.concat([tags, tags[tags.point != ""].assign(feature=tags.point[tags.point != ""])], ignore_index=True)
    for column, opinion in {
        "reviews": ".",
        "complaints": "complaint",
        "praise": "praise",
        "requests": "request",
    }.items():
        expected = tags[tags.opinion.str.match(opinion)].groupby("feature").row.nunique()
        assert table[column].to_dict() == expected.reindex(table.index, fill_value=0).to_dict()


def test_a_review_with_both_counts_as_both_and_a_neutral_one_as_neither():
    texts = ["The doctor was lovely. The nurse was awful.", "I saw the doctor on Tuesday.", "We will see about it."]
    staff = lines(onsi.count(ontology(), texts).table).loc["Staff"]
    assert staff[["reviews", "of", "complaints", "praise", "requests"]].tolist() == [2, 3, 1, 1, 0]


def test_lines_are_nested_and_what_makes_no_point_is_counted():
    counts = onsi.count(ontology(), [SAYINGS[0]] * 3 + [SAYINGS[2]] * 2 + [SAYINGS[4], SAYINGS[6]])
    table = lines(counts.table)
    assert table.index.tolist() == ["Staff", "Nurses", RUDE, "Doctors", "Food", COLD, "Parking"]
    assert table.no_point.dropna().to_dict() == {"Staff": 2, "Nurses": 0, "Doctors": 2, "Food": 1, "Parking": 0}
    assert counts.no_point == 3
    assert table.quote[[RUDE, "Parking"]].tolist() == ["The nurse was rude", ""]


def test_what_fits_no_feature_is_counted():
    sums = add_up(open_tagging(ontology(), SAYINGS))
    sums.summary.uncovered = Counter(complaint=4, request=1)
    assert "Reviews that mention no feature: 4 with a complaint, 1 with a request." in counts_verdict(find_counts(sums))


def test_a_quote_names_nobody():
    named = ["Nurse Priya Nair was rude to me", "Dr Okafor is a lovely doctor"]
    quotes = lines(onsi.count(ontology(), [*named, "the nurse was so rude"]).table).quote
    assert quotes[RUDE] == "the nurse was so rude"
    assert "[name]" in quotes["Doctors"]
    assert "quote" not in onsi.count(ontology(), named, quotes=False).table


def answered(source):
    model, texts = ontology(), REVIEWS.text.drop_duplicates()[:20]
    model.points[0].answers = {review_key(t): Answer("rude" in t, source, 6 * ("rude" in t)) for t in texts}
    return model


@pytest.mark.parametrize("source", [PERSON, MODEL])
def test_a_count_says_who_checked_it_also_from_a_folder(cli, files, tmp_path, source):
    save_built(answered(source), model := tmp_path / "answered.owl")
    table = lines(onsi.count(model, files[1]).table)
    assert table.check.to_dict() == dict.fromkeys(table.index, "unchecked") | {RUDE: f"checked by a {source}"}
    assert table.estimate.count() == 1
    assert table.estimate_low[RUDE] <= REVIEWS.text.str.contains("rude").sum() <= table.estimate_high[RUDE]
    assert (table.by_model[RUDE] > 0) == (source == MODEL)
    onsi.tag(model, files[1], output=f"{tmp_path}/out/")
    assert_frame_equal(lines(onsi.count(model, tmp_path / "out").table), table)
    assert f"), checked by a {source}" in cli("count", model, tmp_path / "out").out
    assert set(onsi.count(model, tmp_path / "out", where="provider=A").table.check) == {"unchecked"}


def test_count_command_prints_and_writes(cli, files, tmp_path):
    run = cli("count", *files)
    assert f"    - {RUDE}" in run.out
    assert "An unchecked count" in run.out
    written = pd.read_csv(io.StringIO(cli("count", *files, "-o", "-").out))
    assert list(written)[:4] == ["feature", "point", "reviews", "share"]
    assert written.point.dropna().tolist() == [RUDE, COLD]
    assert written[["estimate", "estimate_low", "estimate_high"]].isna().all(axis=None)
    assert "No difference stands out" in cli("count", *files, "--by", "ward", "--by", "provider").out
    run = cli("count", *files, "--by", "rating", "--differences", tmp_path / "d.csv")
    assert f"- {RUDE} (Nurses) [rating = 2]: in " in run.out
    assert RUDE in pd.read_csv(tmp_path / "d.csv").point.tolist()


@pytest.mark.parametrize("command", ["tag", "count", "drivers", "trends"])
def test_tagging_next_to_nothing_blames_the_text_column_once(cli, files, command):
    REVIEWS.assign(route=["The meal was lovely."] + ["We flew from London to Rome."] * 599).to_csv(
        files[1], index=False
    )
    assert cli(command, *files, "--text", "route").err.count("text column is probably wrong") == 1
    assert "probably wrong" not in cli(command, *files, "--text", "text").err


def test_groups_add_up_and_two_columns_cross():
    counts = onsi.count(ontology(), REVIEWS, by=["WARD", "provider"])
    assert counts.by == ["ward", "provider"]
    rude = counts.table[counts.table.point == RUDE].set_index(counts.by)
    expected = REVIEWS.text.str.contains("rude").groupby([REVIEWS.ward, REVIEWS.provider]).agg(["sum", "size"])
    assert rude[["reviews", "of"]].to_numpy().tolist() == expected.to_numpy().tolist()
    assert rude.reviews.sum() == lines(counts.overall).reviews[RUDE]


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        (["North", "north ", "North", "South", None], ["North", "South", "(blank)"]),
        ([10, 9, 1, None], ["1", "9", "10", "(blank)"]),
        ([*range(20), "unknown"], ["0 to 3", "4 to 7", "8 to 11", "12 to 15", "16 to 19", "unknown"]),
        ([f"{code:03}" for code in range(15)], [f"{code:03}" for code in range(15)]),
        ([f"2.{minor}" for minor in range(15)], [f"2.{minor}" for minor in range(15)]),
    ],
)
def test_values_become_groups(cells, groups):
    data = pd.DataFrame({"text": SAYINGS[0], "share": cells * 10})
    assert onsi.count(ontology(), data, by="share", text="text").table["share (group)"].unique().tolist() == groups


def test_dates_become_periods():
    assert onsi.count(ontology(), REVIEWS, by="date").table.date.iloc[[0, -1]].tolist() == ["2024-01", "2024-12"]


def test_small_groups_are_held_back(cli, files):
    REVIEWS.assign(ward=REVIEWS.ward.mask(REVIEWS.index < 9, "Secret")).to_csv(files[1], index=False)
    assert onsi.count(*files, by="ward").held_back == [9]
    for command in ("count", "trends"):
        assert "Secret" not in cli(command, *files, "--by", "ward").out
    assert "too few groups" in cli("count", *files, "--by", "ward", "--where", "ward=Secret").out


@pytest.mark.parametrize(
    ("by", "message"),
    [("wing", 'no column "wing"'), ("question", "--question"), (["ward", "age", "rating"], "at most 2")],
)
def test_a_bad_breakdown_is_refused(by, message):
    with pytest.raises(OnsiError, match=message):
        onsi.count(ontology(), REVIEWS, by=by)


def test_kept_columns_reach_the_mentions_and_keep_their_roles():
    data = REVIEWS.rename(columns={"provider": "hospital", "age": "score"})
    tags = onsi.tag(ontology(), data, keep=["ward", "hospital", "score"], rating="rating")
    assert list(tags)[-6:] == ["provider", "date", "rating", "ward", "hospital", "score (kept)"]
    assert tags.ward.tolist() == data.ward[tags.row - 1].tolist()


@pytest.mark.parametrize("on_dask", [False, True])
def test_a_folder_gives_every_analysis_the_same(tmp_path, monkeypatch, on_dask):
    monkeypatch.setattr(folder, "_ROWS_AT_ONCE", 170)
    if on_dask:
        import dask.dataframe as dd

        onsi.tag_partitions(ontology(), dd.from_pandas(REVIEWS, npartitions=3), output=tmp_path, keep=["ward", "age"])
    else:
        onsi.tag(ontology(), REVIEWS, output=tmp_path, keep=["ward", "age"])
    for analyse, options in [
        (onsi.count, {"by": "age", "where": "ward=north"}),
        (onsi.trends, {"by": "ward", "points": True}),
        (onsi.rank, {}),
        (onsi.drivers, {"points": True}),
    ]:
        assert_frame_equal(*(analyse(ontology(), source, **options).table for source in (tmp_path, REVIEWS)))
    with pytest.raises(OnsiError, match="--keep"):
        onsi.count(ontology(), tmp_path, by="wing")


def test_a_folder_of_format_1_opens_whole(tmp_path):
    model, old = Path(__file__).parents[1] / "ontology/format-1.owl", tmp_path / "old"
    shutil.copytree(Path(__file__).with_name("format-1"), old)
    (old / ".DS_Store").touch()
    mentions, table = pd.read_parquet(old), lines(onsi.count(model, old).table).query("reviews > 0")
    assert "opinion" not in mentions
    assert table.reviews.to_dict() == mentions.groupby("feature").row.nunique().to_dict()
    assert table.complaints.to_dict() == {"Money": 0, "Food": 0, "Staff": 10}
    assert table.praise.to_dict() == (table.reviews - table.complaints).to_dict()
    assert onsi.rank(model, old).table.provider.tolist() == ["North", "South"]
    with pytest.raises(OnsiError, match="another ontology"):
        onsi.count(ontology(), old)
    onsi.tag(model, ["Nothing new"], output=old)
    assert "opinion" in pd.read_parquet(old)


def test_a_caller_sees_each_batch():
    seen = []
    sums = add_up(open_tagging(ontology(), REVIEWS), see=seen.append)
    assert sum(len(batch.found["quote"]) for batch in seen) == sums.summary.mentions > len(REVIEWS)


def test_drivers_nest_the_levels_and_count_nothing_twice(cli, files):
    result = onsi.drivers(*files, points=True)
    table = lines(result.table)
    assert table.index.tolist() == ["Staff", "Nurses", RUDE, "Doctors", "Food", COLD]
    assert table.priority.dropna().to_dict() == {"Staff": 1, "Food": 2}
    assert table.points[["Staff", "Doctors", "Food"]].tolist() == [RUDE, "", COLD]
    assert table.effect[[RUDE, COLD]].tolist() == pytest.approx([2, 1], abs=0.15)
    assert table.to_fix["Food"] == REVIEWS.text.str.contains("cold|vegan").sum()
    flat = ontology()
    flat.features, flat.points = [Feature("Staff", [Term("nurse"), Term("doctor")]), flat.features[3]], []
    nested = onsi.drivers(ontology(), REVIEWS).table.set_index("feature").gain[["Staff", "Food"]]
    assert onsi.drivers(flat, REVIEWS).table.gain.tolist() == pytest.approx(nested.tolist(), abs=0.03)
    assert onsi.drivers(*files).table.feature.tolist() == ["Staff", "Nurses", "Doctors", "Food"]
    assert f"    - {RUDE}" in cli("drivers", *files).out


def test_scores_have_points_only_on_request(cli, files):
    plain, scores = onsi.rank(*files).scores, onsi.rank(*files, points=True).scores
    assert_frame_equal(scores[scores.point == ""][list(plain)].reset_index(drop=True), plain)
    expected = REVIEWS.text.str.contains("rude").groupby(REVIEWS.provider).mean()
    assert scores[scores.point == RUDE].share.tolist() == pytest.approx(expected.tolist())
    assert cli("rank", *files, "--points").code == 0


def test_trends_open_with_what_is_new_and_what_lies_behind_it(cli, files):
    data = reviews(1500).assign(text=lambda data: data.text.str.replace("cold and ", ""))
    late = (data.date >= "2024-11-01") & (data.provider == "B")
    data.assign(text=data.text.mask(late, data.text + " My meal was stone cold and awful.")).to_csv(
        files[1], index=False
    )
    result = onsi.trends(*files, period="month")
    news = result.news.set_index(["point", "measure"])
    assert news.loc[COLD, "share"][["kind", "first", "providers"]].tolist() == ["first appeared", "2024-11", "B"]
    assert news.loc["", "sentiment"][["feature", "kind", "points"]].tolist() == ["Food", "fell", COLD]
    assert "point" not in result.table
    assert COLD in onsi.trends(*files, points=True).table.point.tolist()
    out = cli("trends", *files).out
    assert out.startswith("What is new")
    assert '"My meal was stone cold and awful"' in out
    assert "stone" not in cli("trends", *files, "--no-quotes").out


def test_too_few_reviews_are_never_called_no_change(cli, files):
    for data in (REVIEWS[:15], REVIEWS.assign(date="2024-03-14")):
        data.to_csv(files[1], index=False)
        out = cli("trends", *files).out
        assert "too few reviews to test" in out
        assert "No change" not in out
    REVIEWS.assign(text=REVIEWS.text.mask(REVIEWS.index < 3, "The parking was awful.")).to_csv(files[1], index=False)
    assert "Too few reviews to test: Parking." in cli("trends", *files).out


@pytest.mark.parametrize(
    ("dates", "period"), [(["2023-01-01", "2024-01-01"], "year"), (["2024-02-01", "2024-03-01"], "month")]
)
def test_the_periods_are_no_finer_than_the_dates(dates, period):
    result = onsi.trends(ontology(), REVIEWS.assign(date=dates * 300))
    assert result.period == period
    assert not result.table.partial.any()


def test_diff_names_the_points_that_a_review_gains():
    before = ontology()
    del before.points[0]
    rows = onsi.diff(before, ontology(), SAYINGS).rows
    assert rows[["row", "gained", "lost", "turned"]].to_numpy().tolist() == [[1, RUDE, "", ""]]
