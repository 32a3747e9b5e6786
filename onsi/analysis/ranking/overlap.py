"""Whether providers were reviewed at the same times and on the same questions."""

import numpy as np
import pandas as pd

from onsi.core.wording import listed, quoted

_LEAST_OVERLAP = 0.25
_TIME_BANDS = 10


def overlap_warnings(reviews: pd.DataFrame) -> list[str]:
    """`reviews` is `Sums.reviews`, for the providers that are compared."""
    warnings = []
    if "date" in reviews:
        month = reviews["date"].dt.year * 12 + reviews["date"].dt.month
        sizes = reviews["reviews"].groupby(month).sum()
        if apart := _apart(reviews, month.map(np.ceil((sizes.cumsum() - sizes / 2) / sizes.sum() * _TIME_BANDS))):
            warnings.append(
                f"The reviews of {apart} hardly overlap in time with the others', so a difference may be one of "
                "period; a common period would compare them more fairly."
            )
    if "question" in reviews and (apart := _apart(reviews, reviews["question"])):
        warnings.append(
            f"The reviewers of {apart} mostly answered other questions than the rest, so a difference may be one of "
            "question; a common question would compare them more fairly."
        )
    return warnings


def _apart(reviews: pd.DataFrame, kind: pd.Series) -> str:
    """The providers whose mix of kinds has too little in common with that of all the others."""
    cells = reviews.assign(kind=kind).groupby(["provider", "kind"])["reviews"].sum()
    of_provider = cells.groupby("provider", observed=True).transform("sum")
    others = (cells.groupby("kind", observed=True).transform("sum") - cells) / (cells.sum() - of_provider)
    common = (cells / of_provider).clip(upper=others).groupby("provider", observed=True).sum()
    return listed([quoted(name) for name in common.index[common < _LEAST_OVERLAP]])
