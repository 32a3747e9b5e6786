"""From the values of a column to the groups that a table shows."""

import numpy as np
import pandas as pd

from onsi.reviews.detection.values import folded

BLANK = "(blank)"
# A scale from 0 to 10, or the months, stay as they are.
_MOST_UNBANDED, _BANDS = 12, 5
# A leading zero marks a code.
_NUMBER = r"-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?"
# The others are answers such as "prefer not to say".
_LEAST_NUMERIC = 0.8


def grouped(cells: pd.Series, reviews: np.ndarray, *, band: bool) -> pd.Categorical:
    """Spellings that differ in case or spacing are one group. Many numbers become bands of about equal size."""
    written = cells.astype(str).fillna("").str.strip()
    sizes = pd.Series(reviews).groupby(written.to_numpy()).sum().sort_values(ascending=False, kind="stable")
    values = pd.DataFrame({"size": sizes, "written": sizes.index.astype(str)})
    values["label"] = values.groupby(values["written"].map(folded))["written"].transform("first").replace("", BLANK)
    digits = values["written"].where(values["written"].str.fullmatch(_NUMBER))
    values["number"] = digits.str.replace(",", "").astype(float)
    numeric = values.dropna(subset="number").sort_values(["number", "written"])
    plain, count = numeric["label"].str.removesuffix(".0"), numeric["number"].nunique()
    is_mostly_numeric = numeric["size"].sum() >= _LEAST_NUMERIC * sizes.drop("", errors="ignore").sum()
    if (numeric["number"] % 1 == 0).all():
        numeric["label"] = plain
    # Where 2.1 and 2.10 both occur, they are versions.
    if band and is_mostly_numeric and _MOST_UNBANDED < count == plain.str.replace(",", "").nunique():
        numeric["label"] = _bands(numeric)
    values.loc[numeric.index, "label"] = numeric["label"]
    # Labels go by the numbers in them, so that "Ward 9" comes before "Ward 10".
    values["order"] = values["label"].str.lower().str.replace(r"\d+", lambda digits: digits[0].zfill(20), regex=True)
    by_value = ["number"] * bool(count == plain.nunique())
    order = values.assign(last=values["label"] == BLANK).sort_values(["last", *by_value, "order"])["label"].unique()
    return pd.Categorical(written.map(values["label"]), order, ordered=True)


def _bands(numeric: pd.DataFrame) -> pd.Series:
    sizes = numeric.groupby("number")["size"].sum()
    band = numeric["number"].map((sizes.cumsum() - sizes / 2) / sizes.sum() * _BANDS // 1)
    low, high = (numeric["label"].groupby(band).transform(end) for end in ("first", "last"))
    return low.where(low == high, low + " to " + high)
