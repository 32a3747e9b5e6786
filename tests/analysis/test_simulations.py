"""Intervals and flags are as reliable as they claim, on simulated opinions whose truth is known."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from onsi.analysis.counts import find_counts
from onsi.analysis.drivers import find_drivers
from onsi.analysis.ranking.mcdm import vikor
from onsi.analysis.ranking.providers import rank_providers
from onsi.analysis.ranking.rule import Rule
from onsi.analysis.sums import adding, groups, ratings
from onsi.analysis.sums.adding import add_up
from onsi.analysis.trends import find_trends
from onsi.core.errors import OnsiError
from onsi.ontology.model import Feature, Ontology
from onsi.tagging.batches import TaggedBatch
from onsi.tagging.summary import Summary
from onsi.tagging.tagging import Tagging
from onsi.text.language import Status

MONTHS = pd.date_range("2024-01-01", periods=12, freq="MS")


def opinions(rng, warmth, share=0.5):
    """Reviews × features: +1 or -1 with the mean `warmth`, or NaN. A review's opinions often share one mood."""
    shape = np.shape(warmth)
    luck = np.where(rng.random(shape) < 0.5, rng.random((shape[0], 1)), rng.random(shape))
    return np.where(rng.random(shape) < share, np.where(luck < (warmth + 1) / 2, 1.0, -1.0), np.nan)


def summed(said, batch_size=10**6, **columns):
    """The sums of reviews that were tagged so. The column `site` is the one to break down by."""
    labels, summary, batches = [f"f{feature}" for feature in range(said.shape[1])], Summary(), []
    if "provider" in columns:
        columns["provider"] = [f"p{number:02}" for number in columns["provider"]]
    reviews = pa.table({"row": np.arange(len(said)) + 1, **columns})
    for start in range(0, len(said), batch_size):
        some = said[start : start + batch_size]
        owner, feature = np.nonzero(~np.isnan(some))
        sentiment, status = some[owner, feature], np.full(len(some), Status.OK)
        found = {
            "feature": pa.array(labels).take(feature),
            "sentiment": sentiment,
            "start": feature,
            "opinion": pa.array(["complaint", "praise"]).take(1 * (sentiment > 0)),
            "point": pa.repeat("", len(owner)),
        }
        summary.add(Summary.of(status, owner, summary.unknown))
        batches.append(TaggedBatch(reviews[start : start + batch_size], status, pa.table(found), owner, summary))
    by = {"site": "site"} if "site" in columns else {}
    return add_up(Tagging(Ontology([Feature(label) for label in labels]), batches, summary, by=by))


def simulate(rng, provider, warmth, share=0.5, **columns):
    return summed(opinions(rng, warmth, share), provider=provider, **columns)


def test_shrinking_beats_plain_means_and_the_intervals_cover_the_truth():
    rng, errors, covered, ranks_covered = np.random.default_rng(0), [], [], []
    for _ in range(12):
        truth = (rng.normal(0.2, 0.2, (30, 1)) + rng.normal(0, 0.12, (30, 4))).clip(-1, 1)
        provider = np.repeat(np.arange(30), rng.integers(12, 80, 30))
        said = opinions(rng, truth[provider])
        ranking = rank_providers(summed(said, provider=provider), Rule())
        scores, table = ranking.scores.assign(truth=truth.ravel()).dropna(), ranking.table.sort_values("provider")
        plain = pd.DataFrame(said).groupby(provider).mean().to_numpy()
        errors.append([((scores.score - scores.truth) ** 2).mean(), np.nanmean((plain - truth) ** 2)])
        covered.append(scores.truth.between(scores.low, scores.high).mean())
        true_rank = vikor(truth, ranking.weights.tolist(), v=Rule().strategy).table["rank"].to_numpy()
        ranks_covered.append(((table.rank_low <= true_rank) & (true_rank <= table.rank_high)).mean())
    shrunk, plain = np.mean(errors, axis=0)
    assert shrunk < 0.6 * plain
    assert 0.9 < np.mean(covered) < 0.99
    assert np.mean(ranks_covered) > 0.9


@pytest.mark.parametrize("providers", [2, 6])
def test_providers_that_are_alike_seldom_have_a_clear_winner(providers):
    rng, provider = np.random.default_rng(0), np.repeat(np.arange(providers), 40)
    tables = [
        rank_providers(simulate(rng, provider, np.full((len(provider), 3), 0.4)), Rule()).table for _ in range(20)
    ]
    assert sum((table.group == 1).sum() == 1 for table in tables) <= 1


def steady(rng, count, share):
    return simulate(rng, rng.integers(3, size=count), np.full((count, 3), 0.8), share, date=rng.choice(MONTHS, count))


def joining_and_leaving(rng, count, share, role="provider"):
    """A much-criticised provider with talkative reviewers takes over from a quiet and much-praised one."""
    month = rng.integers(12, size=count)
    provider = np.where(rng.random(count) < 0.4, 0, np.where(month < 6, 1, 2))
    warmth = np.tile(np.array([0.2, 0.9, -0.8])[provider, None], 3)
    said = opinions(rng, warmth, share * np.array([1, 0.5, 2])[provider, None])
    return summed(said, date=MONTHS[month], **{role: provider})


@pytest.mark.parametrize(
    ("make", "count", "share", "by_provider"),
    [
        (steady, 2000, 0.4, False),
        (steady, 400, 0.06, False),
        (steady, 900, 0.3, True),
        (joining_and_leaving, 2000, 0.4, False),
    ],
)
def test_steady_data_raises_a_flag_in_at_most_5_percent_of_runs(make, count, share, by_provider):
    rng = np.random.default_rng(0)
    flagged = [
        len(find_trends(make(rng, count, share), "month", by_provider=by_provider).changes) > 0 for _ in range(60)
    ]
    assert np.mean(flagged) <= 0.05


@pytest.mark.parametrize("role", ["provider", "question"])
def test_a_move_of_the_mix_is_no_change_and_is_named(role):
    trends = find_trends(joining_and_leaving(np.random.default_rng(0), 2000, 0.4, role), "month")
    assert trends.changes.empty
    assert trends.mix[["first", "lasting", "mix_of"]].to_numpy().tolist() == [["2024-07", True, f"{role}s"]] * 6
    assert not find_trends(joining_and_leaving(np.random.default_rng(0), 2000, 0.4, "id"), "month").changes.empty


@pytest.mark.parametrize("seed", range(3))
def test_planted_changes_are_found_and_dated(seed):
    rng = np.random.default_rng(seed)
    month = rng.integers(12, size=3000)
    warmth, share = np.full((3000, 3), 0.5), np.full((3000, 3), 0.4)
    warmth[month >= 8, 0] = 0
    warmth[month == 3, 1] = -0.3
    share[(month >= 5) & (month < 8), 2] = 0.65
    changes = find_trends(simulate(rng, rng.integers(3, size=3000), warmth, share, date=MONTHS[month]), "month").changes
    changes = changes.sort_values("feature")
    assert changes[["feature", "measure", "first", "last", "lasting"]].to_numpy().tolist() == [
        ["f0", "sentiment", "2024-09", "2024-12", True],
        ["f1", "sentiment", "2024-04", "2024-04", False],
        ["f2", "share", "2024-06", "2024-08", False],
    ]
    assert changes.change.tolist() == pytest.approx([-0.5, -0.8, 0.25], rel=0.3)


def test_the_intervals_of_trends_and_effects_cover_the_truth():
    rng, of_trends, of_effects = np.random.default_rng(0), [], []
    for _ in range(30):
        said, effects = opinions(rng, np.full((600, 3), 0.4)), np.array([1, 0.4, 0])
        rating = 3 + np.nan_to_num(said) @ effects + rng.normal(0, 0.7, 600)
        sums = summed(said, date=rng.choice(MONTHS, 600), rating=rating)
        table = find_trends(sums, "month").table
        of_trends += [((table.sentiment_low <= 0.4) & (table.sentiment_high >= 0.4)).mean()]
        of_trends += [((table.share_low <= 0.5) & (table.share_high >= 0.5)).mean()]
        table = find_drivers(sums).table.sort_values("feature")
        of_effects.append(((table.effect_low <= effects) & (effects <= table.effect_high)).mean())
    assert 0.92 < np.mean(of_trends) < 0.98
    assert np.mean(of_effects) > 0.9


# Twenty features, from a common one to a rare one. The seventh is in a tenth of the reviews.
SHARES = 0.7 / np.arange(1, 21)


def by_site(rng, sites, size, factor=1):
    site = np.repeat(np.arange(sites), size)
    shares = np.tile(SHARES, (len(site), 1))
    shares[site == 1, 6] *= factor
    return find_counts(summed(opinions(rng, np.full(shares.shape, 0.3), shares), site=site.astype(str))).differences


def test_a_shuffled_column_raises_a_flag_in_at_most_5_percent_of_runs():
    rng = np.random.default_rng(0)
    assert np.mean([len(by_site(rng, *sizes)) > 0 for sizes in [(2, 500), (8, 60)] * 40]) <= 0.05


def test_a_doubled_share_of_a_tenth_is_found_with_500_reviews_a_group():
    rng = np.random.default_rng(0)
    found = [by_site(rng, 2, 500, factor=2).query("measure == 'share' and value > others") for _ in range(50)]
    assert np.mean(["f6" in table.feature.tolist() for table in found]) >= 0.9


def test_thin_features_do_not_decide_the_default_ranking():
    """Providers differ in the five subjects that people talk about, and only by luck in fifteen rare ones."""
    rng, provider, regrets = np.random.default_rng(0), np.repeat(np.arange(7), 150), {"differences": [], "equal": []}
    for _ in range(15):
        quality = rng.normal(0.1, 0.15, (7, 1)) + rng.normal(0, 0.08, (7, 5))
        warmth = np.hstack([quality, np.zeros((7, 15))])
        sums = simulate(rng, provider, warmth[provider], np.repeat([0.4, 0.03], [5, 15]))
        for weights, regret in regrets.items():
            ranks = rank_providers(sums, Rule(weights=weights)).table.sort_values("provider", ignore_index=True)["rank"]
            regret.append(1 - ranks.corr(pd.Series(-quality.mean(axis=1)), "spearman"))
        assert rank_providers(sums, Rule()).weights.idxmax() in ("f0", "f1", "f2", "f3", "f4")
    assert np.mean(regrets["differences"]) < np.mean(regrets["equal"])


def test_sums_are_the_same_however_the_reviews_arrive_and_do_not_grow_with_them(monkeypatch):
    monkeypatch.setattr(groups, "_LEAST_MERGED", 100)
    monkeypatch.setattr(ratings, "MOST_SAMPLED", 1000)
    rng = np.random.default_rng(0)
    said = opinions(rng, np.full((4000, 3), 0.4)) * rng.random((4000, 3)).round(3)
    rating = (3 + np.nansum(said, axis=1) + rng.normal(0, 0.5, 4000)).round()
    columns = {"provider": rng.integers(3, size=4000), "date": rng.choice(MONTHS, 4000), "rating": rating}
    whole, pieces = summed(said, **columns), summed(said, 300, **columns)
    assert len(pieces.groups.keys) == 3 * 12
    for analyse in (find_counts, find_trends, find_drivers, lambda sums: rank_providers(sums, Rule())):
        pd.testing.assert_frame_equal(analyse(whole).table, analyse(pieces).table, check_exact=True)
    sampled = find_drivers(pieces)
    monkeypatch.undo()
    exact = find_drivers(summed(said, **columns))
    pd.testing.assert_frame_equal(sampled.table, exact.table, atol=0.01)
    assert sampled.error == pytest.approx(exact.error, rel=0.05)


def test_large_sums_go_by_month_and_give_the_same_trends(monkeypatch):
    rng = np.random.default_rng(0)
    said, days = opinions(rng, np.full((3000, 3), 0.4)), rng.choice(pd.date_range("2023-01-20", "2024-06-10"), 3000)
    by_day = summed(said, 500, date=days)
    monkeypatch.setattr(adding, "_LARGE", 1000)
    by_month = summed(said, 500, date=days)
    assert len(by_month.groups.keys) < len(by_day.groups.keys)
    pd.testing.assert_frame_equal(find_trends(by_month).table, find_trends(by_day).table)
    with pytest.raises(OnsiError, match="by month"):
        find_trends(by_month, "week")
