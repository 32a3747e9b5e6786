"""95% intervals for shares and mean sentiments."""

import numpy as np
import pandas as pd

from onsi.analysis.opinions import Opinions
from onsi.text.tokens import Floats, Ints

Z = 1.96


def share_interval(count: Ints, total: Ints) -> tuple[Floats, Floats]:
    """Wilson's interval."""
    centre = (count + Z**2 / 2) / (total + Z**2)
    half = Z * np.sqrt(count * (total - count) / np.maximum(total, 1) + Z**2 / 4) / (total + Z**2)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


def summarise(opinions: Opinions, groups: pd.DataFrame) -> pd.DataFrame:
    """One row for each feature and each combination of the `groups` columns: how often and how warmly it is named."""
    grouped = pd.DataFrame(opinions.sentiment, groups.index).groupby([groups[name] for name in groups], observed=True)
    sizes, width = grouped.size(), len(opinions.features)
    reviews, n = np.repeat(np.asarray(sizes, int), width), grouped.count().to_numpy().ravel()
    mean = grouped.mean().to_numpy(float).ravel().round(6)
    # Two imagined reviews that flatly disagree keep a handful that agree from looking certain.
    squares = grouped.var(ddof=0).to_numpy(float).ravel() * n + 2
    half = Z * np.sqrt(squares / (n + 1) / n.clip(1))
    share_low, share_high = share_interval(n, reviews)
    keys = sizes.index.repeat(width).set_names(list(groups)).to_frame(index=False)
    return keys.assign(
        feature=opinions.features * len(sizes),
        reviews=reviews,
        n=n,
        share=n / reviews,
        share_low=share_low,
        share_high=share_high,
        sentiment=mean,
        sentiment_low=(mean - half).clip(-1),
        sentiment_high=(mean + half).clip(max=1),
    )
