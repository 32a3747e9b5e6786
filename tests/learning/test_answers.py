import numpy as np
import pandas as pd
import pytest

import onsi
from onsi.analysis.estimates import estimates
from onsi.learning.questions import draw
from onsi.ontology.model import Answer, Feature, Ontology, Term
from onsi.tagging.bands import BANDS, expected_log_odds
from onsi.tagging.summary import Summary

POINT = "The wait was too long"


@pytest.fixture(scope="module")
def built(ds1, tmp_path_factory):
    path = tmp_path_factory.mktemp("answers") / "x.owl"
    return onsi.build(ds1.review[:600], path, features="Cost; Waiting time", points=POINT).origin.data


@pytest.fixture
def path(built, tmp_path):
    (tmp_path / "x.owl").write_bytes(built)
    return tmp_path / "x.owl"


@pytest.fixture(scope="module")
def reviews(ds1):
    return ds1[["review"]][:600]


def rows_with(path, reviews, label):
    tags = onsi.tag(path, reviews)
    return set(tags.row[(tags.feature == label) | tags.point.str.contains(label)])


def test_answers_hold_are_never_asked_again_and_store_no_text(path, reviews):
    asked = onsi.sample(path, reviews, ask=12)
    assert list(asked.columns[:5]) == ["row", "feature", "point", "quote", "answer"] and len(asked) == 36
    assert all(line.quote in reviews.review[line.row - 1] for line in asked.itertuples())
    onsi.update(path, reviews, answers=asked.assign(answer=["yes", "No", ""] * 12))
    for label, lines in (
        asked.assign(yes=[True, False, None] * 12).dropna().groupby(asked.point.where(asked.point != "", asked.feature))
    ):
        if label != "Waiting time":  # A yes to its point also speaks for it.
            assert [row in rows_with(path, reviews, label) for row in lines.row] == list(lines.yes)
    answered = asked[np.arange(36) % 3 < 2]
    assert onsi.sample(path, reviews, ask=200).merge(answered, on=["row", "feature", "point"]).empty
    assert not any(quote in path.read_text() for quote in asked.quote if len(quote) > 40)
    assert set(onsi.tag(path, reviews).source) == {"lookup", "person"}


def test_a_changed_answer_replaces_the_old_and_outlives_an_update(path, reviews, ds1):
    line = onsi.sample(path, reviews, ask=1)[:1]
    for answer in ("yes", "no"):
        onsi.update(path, reviews, answers=line.assign(answer=answer))
    before = path.read_bytes()
    onsi.update(path, reviews, answers=line.assign(answer="no"))
    assert path.read_bytes() == before
    onsi.update(path, ds1.review[600:900])
    assert [answer.yes for answer in onsi.load(path).feature(POINT).answers.values()] == [False]
    assert line.row[0] not in rows_with(path, reviews, POINT)


def test_answers_improve_the_tags_of_other_reviews_and_check_the_count(path, reviews, ds1):
    """Here the point is taken to cover whatever is wrong with timing, which the lookup cannot know."""
    tags = onsi.tag(path, reviews)
    about_time = set(np.flatnonzero(ds1.features.str.contains("Time")) + 1)
    truth, seen = set(tags.row[(tags.feature == "Waiting time") & (tags.opinion == "complaint")]) & about_time, set()
    first = rows_with(path, reviews, POINT)

    def f1(found):
        return 2 * len(found & truth - seen) / (len(found - seen) + len(truth - seen))

    for _ in range(3):
        asked = onsi.sample(path, reviews, ask=10).query("point != ''")
        seen |= set(asked.row)
        onsi.update(path, reviews, answers=asked.assign(answer=np.where(asked.row.isin(truth), "yes", "no")))
    assert f1(rows_with(path, reviews, POINT)) > f1(first)
    counts = onsi.count(path, reviews).table.set_index("point")
    assert counts.answers[POINT] == 30 and counts.estimate[POINT] == pytest.approx(len(truth), rel=0.5)
    assert onsi.count(path, ds1.review[600:]).table.estimate.isna().all()


def test_answers_for_other_reviews_or_a_lost_point_are_reported_and_cost_nothing(cli, path, reviews, ds1, tmp_path):
    asked = onsi.sample(path, reviews, ask=2).assign(answer="yes")
    asked.assign(point=asked.point.replace(POINT, "Gone")).to_csv(tmp_path / "a.csv", index=False)
    ds1[["review"]][700:].to_csv(tmp_path / "other.csv", index=False)
    before = path.read_bytes()
    result = cli("update", path, tmp_path / "other.csv", "--answers", tmp_path / "a.csv")
    assert result.code == 0 and "'Gone'" in result.err and "not in these reviews" in result.err
    asked.assign(answer="maybe").to_csv(tmp_path / "a.csv", index=False)
    assert "yes or no" in cli("update", path, tmp_path / "other.csv", "--answers", tmp_path / "a.csv").err
    assert path.read_bytes() == before


@pytest.mark.parametrize("options", [[], ["--ask", "2"]])
def test_a_sample_does_not_replace_a_persons_work(cli, path, ds1_path, tmp_path, options):
    (sheet := tmp_path / "examples.csv").write_text("corrected")
    assert "--force" in cli("sample", path, ds1_path, "-o", sheet, *options).err
    assert sheet.read_text() == "corrected"
    assert cli("sample", path, ds1_path, "-o", sheet, "--force", *options).code == 0
    assert len(pd.read_csv(sheet))


@pytest.mark.parametrize(
    ("shift", "questions", "least"),
    [(0, 40, 0.9), (0.7, 40, 0.9), (-0.7, 40, 0.9), (0, 10, 0.9), (1.5, 200, 0.9), (2, 40, 0.85)],
)
def test_intervals_cover_the_true_count(shift, questions, least):
    """Each run has its own bands and its own error rates, `shift`ed in log odds from what the estimate expects."""
    generator, inside, runs = np.random.default_rng(1), 0, 120
    for _ in range(runs):
        bands = generator.choice(BANDS, 4000, p=generator.dirichlet([60, 20, 6, 6, 2, 1, 1, 1, 1]))
        odds = (
            expected_log_odds(np.bincount(bands, minlength=BANDS))
            + shift
            + generator.normal(0, 0.6)
            + generator.normal(0, 0.6, BANDS)
        )
        truth = generator.random(len(bands)) < 1 / (1 + np.exp(-odds[bands]))
        found = estimate_of(bands, truth, questions, generator)
        inside += found.low <= truth.sum() <= found.high
    assert inside / runs >= least


def test_an_estimate_sees_reviews_for_which_the_lookup_has_no_term():
    bands, truth = np.repeat([6, 0], [50, 250]), np.arange(300) < 100
    found = [estimate_of(bands, truth, 40, np.random.default_rng(seed)) for seed in range(40)]
    assert np.mean([each.low <= 100 <= each.high for each in found]) >= 0.8


def estimate_of(bands, truth, questions, generator):
    asked = draw(bands, questions, generator)
    feature = Feature("F", answers={str(at): Answer(bool(truth[at]), band=int(bands[at])) for at in asked})
    summary = Summary()
    summary.answered.update(("F", str(at), int(bands[at])) for at in asked)
    summary.bands.update({("F", band): int(count) for band, count in enumerate(np.bincount(np.delete(bands, asked)))})
    return estimates(Ontology([feature]), summary)["F"]


@pytest.mark.parametrize(
    "review",
    [
        "The nurse said &quot;go away&quot; to us",
        "The nurse <b>never</b> came",
        "The nurse didnâ€™t come",
        "The nurse sent us to https://example.org/form for help",
    ],
)
def test_an_answer_holds_for_a_review_with_debris(review):
    ontology = Ontology([Feature("Staff", [Term("nurse")])])
    asked = onsi.sample(ontology, [review], ask=1).assign(answer="no")
    assert len(onsi.update(ontology, [review], answers=asked).ontology.feature("Staff").answers) == 1
