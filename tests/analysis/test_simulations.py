"""Intervals and flags are as reliable as they claim, on simulated opinions whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from onsi.analysis.opinions import Opinions

from onsi.analysis.drivers import find_drivers
from onsi.analysis.ranking.mcdm import vikor
from onsi.analysis.ranking.providers import rank_providers
from onsi.analysis.ranking.rule import Rule
from onsi.analysis.trends import find_trends

MONTHS = pd.date_range("2024-01-01", periods=12, freq="MS")


def simulate(rng, provider, warmth, share=0.5, **columns):
    """Opinions of +1 or -1 with the mean `warmth`. A review's opinions often share one mood."""
    shape = np.shape(warmth)
    luck = np.where(rng.random(shape) < 0.5, rng.random((shape[0], 1)), rng.random(shape))
    sentiment = np.where(rng.random(shape) < share, np.where(luck < (warmth + 1) / 2, 1, -1), np.nan)
    reviews = pd.DataFrame({"provider": pd.Categorical([f"p{number:02}" for number in provider]), **columns})
    return Opinions(reviews, [f"f{f}" for f in range(shape[1])], np.ones(shape[1], bool), sentiment.astype(np.float32))


def test_shrinking_beats_plain_means_and_the_intervals_cover_the_truth():
    rng, errors, covered, ranks_covered = np.random.default_rng(0), [], [], []
    for _ in range(12):
        truth = (rng.normal(0.2, 0.2, (30, 1)) + rng.normal(0, 0.12, (30, 4))).clip(-1, 1)
        provider = np.repeat(np.arange(30), rng.integers(12, 80, 30))
        opinions = simulate(rng, provider, truth[provider])
        ranking = rank_providers(opinions, Rule())
        scores, table = ranking.scores.assign(truth=truth.ravel()).dropna(), ranking.table.sort_values("provider")
        plain = pd.DataFrame(opinions.sentiment).groupby(provider).mean().to_numpy()
        errors.append([((scores.score - scores.truth) ** 2).mean(), np.nanmean((plain - truth) ** 2)])
        covered.append(scores.truth.between(scores.low, scores.high).mean())
        true_rank = vikor(truth).table["rank"].to_numpy()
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


def joining_and_leaving(rng, count, share):
    """A much-criticised provider with talkative reviewers takes over from a quiet and much-praised one."""
    month = rng.integers(12, size=count)
    provider = np.where(rng.random(count) < 0.4, 0, np.where(month < 6, 1, 2))
    warmth = np.tile(np.array([0.2, 0.9, -0.8])[provider, None], 3)
    return simulate(rng, provider, warmth, share * np.array([1, 0.5, 2])[provider, None], date=MONTHS[month])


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


def test_a_new_question_fakes_no_change():
    opinions = joining_and_leaving(np.random.default_rng(0), 2000, 0.4)
    opinions.reviews = opinions.reviews.rename(columns={"provider": "question"})
    assert find_trends(opinions, "month").changes.empty
    opinions.reviews = opinions.reviews.drop(columns="question")
    assert not find_trends(opinions, "month").changes.empty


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
        opinions = simulate(rng, np.zeros(600, int), np.full((600, 3), 0.4), date=rng.choice(MONTHS, 600))
        table = find_trends(opinions, "month").table
        of_trends += [((table.sentiment_low <= 0.4) & (table.sentiment_high >= 0.4)).mean()]
        of_trends += [((table.share_low <= 0.5) & (table.share_high >= 0.5)).mean()]
        effects = np.array([1, 0.4, 0])
        opinions.reviews["rating"] = 3 + np.nan_to_num(opinions.sentiment) @ effects + rng.normal(0, 0.7, 600)
        table = find_drivers(opinions).table.sort_values("feature")
        of_effects.append(((table.effect_low <= effects) & (effects <= table.effect_high)).mean())
    assert 0.92 < np.mean(of_trends) < 0.98
    assert np.mean(of_effects) > 0.9
