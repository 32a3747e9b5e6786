"""Shares and mean sentiments, with 95% intervals."""

import numpy as np
import pandas as pd

from onsi.analysis.sums.cells import Concepts
from onsi.analysis.sums.groups import Groups
from onsi.core.arrays import Floats, Ints

Z = 1.96
ALPHA = 0.05
OPINION_COUNTS = ["complaints", "praise", "requests"]


def share_interval(count: Ints | Floats, total: Ints | Floats) -> tuple[Floats, Floats]:
    """Wilson's interval."""
    centre = (count + Z**2 / 2) / (total + Z**2)
    half = Z * np.sqrt(count * (total - count) / np.maximum(total, 1) + Z**2 / 4) / (total + Z**2)
    return (centre - half).round(12).clip(0, 1), (centre + half).round(12).clip(0, 1)


def with_interval(name: str, count: Floats, total: Floats) -> dict[str, Floats]:
    low, high = share_interval(count, total)
    return {name: count / total, f"{name}_low": low, f"{name}_high": high}


def summarise(groups: Groups, concepts: Concepts, places: Ints) -> pd.DataFrame:
    """A line for each group and each concept in `places`: `n` of its `reviews` mention it, and how warmly."""

    def flat(measure: str) -> Floats:
        return groups[measure][:, places].ravel()

    reviews, n = groups.column("reviews").repeat(len(places)), flat("n")
    mean = flat("total") / np.where(n > 0, n, np.nan)
    # A prior of two reviews that flatly disagree keeps a handful that agree from looking certain.
    half = Z * np.sqrt((flat("squares") - n * mean**2 + 2) / (n + 1) / n.clip(1))
    lines = groups.keys.loc[groups.keys.index.repeat(len(places))].reset_index(drop=True)
    return lines.assign(
        **concepts.names(np.tile(places, len(groups.keys))),
        reviews=reviews,
        n=n,
        **with_interval("share", n, reviews),
        sentiment=mean.round(6),
        sentiment_low=(mean - half).clip(-1),
        sentiment_high=(mean + half).clip(max=1),
        **{opinion: flat(opinion) for opinion in OPINION_COUNTS},
    )
