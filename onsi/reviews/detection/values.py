"""Ratings and providers' names as people write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onsi.core.arrays import arrow, distinct, mapped, strings

_MISSING = {"", "-", "–", "—", "?", "n/a", "na", "#n/a", "nan", "nat", "null", "none", "unknown", "not applicable"}
_NUMBER = r"\d+(?:[.,]\d+)?(?:e[-+]?\d\d?)?"
_RATING = re.compile(
    rf"(?:(?:rated|rating|score):? ?)?(?P<value>-?{_NUMBER})(?: ?stars?)?"
    rf"(?: ?(?:/|out of|of) ?(?P<scale>{_NUMBER}))?(?: ?[-–=:(]? ?[^\W\d][^\d]*| ?[★⭐*]\ufe0f?)?"
)
_STAR_WORDS = {word: number for number, word in enumerate(["one", "two", "three", "four", "five"], 1)}
_VERY = "(very|extremely|highly)"
_LIKED, _DISLIKED = "(good|satisfied|likely)", "(poor|bad|dissatisfied|unsatisfied|unlikely)"
# The answers of a five-point survey scale, worst first.
_VERDICTS = re.compile(
    rf"(?P<_1>{_VERY} {_DISLIKED}|terrible)|(?P<_2>(somewhat |fairly )?{_DISLIKED})"
    rf"|(?P<_3>neither \w+ n?or \w+|neutral|average|fair)"
    rf"|(?P<_4>(somewhat |fairly )?{_LIKED})|(?P<_5>{_VERY} {_LIKED}|excellent)"
)
_PLAIN_MARKS = str.maketrans("’‘`ʼ–—‐‑“”", "''''----\"\"", "\u200b\ufeff\0")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def unreadable(cells: pa.ChunkedArray, is_null: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which of the cells that gave no value were meant to."""
    return is_null & ~mapped(cells, is_missing, bool) if is_null.any() else is_null


def parse_rating(cell: str, usual_scale: float | None = None) -> float:
    """NaN if it is no rating. "8/10" in a column that is mostly out of 5 is 4."""
    text = _plain(cell)
    if match := _RATING.fullmatch(text):
        value, scale = _number(match["value"]), _number(match["scale"] or "0")
        return value * usual_scale / scale if scale and usual_scale else value
    if text and not text.strip("★⭐☆\ufe0f "):
        return text.count("★") + text.count("⭐")
    if verdict := _VERDICTS.fullmatch(text):
        return int(str(verdict.lastgroup)[1:])
    return _STAR_WORDS.get(text.removesuffix("s").removesuffix(" star"), math.nan)


def is_verdict(cell: str) -> bool:
    """Such as "Very good", which may be a rating or a short review."""
    return bool(_VERDICTS.fullmatch(_plain(cell)))


def highest_rating(cells: Iterable[str]) -> float:
    """Among ratings that run up to 10, a 99 or a -99 is a survey's code for no answer."""
    sizes = [abs(rating) for rating in map(parse_rating, cells) if not math.isnan(rating)]
    return 10 if sum(size <= 10 for size in sizes) > 0.8 * len(sizes) else math.inf


def rating_scale(cells: Iterable[str]) -> float | None:
    """What most ratings say that they are out of."""
    scales = Counter(match["scale"] for cell in cells if len(cell) > 1 and (match := _RATING.fullmatch(_plain(cell))))
    usual = max(scales, key=scales.__getitem__, default=None)
    return _number(usual) if usual else None


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:100]).lower().split())


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))


def folded(name: str) -> str:
    """The same for names that differ only in case, spacing or typography."""
    return "".join(unicodedata.normalize("NFKC", name.translate(_PLAIN_MARKS)).casefold().split())


class Providers:
    """Gives each provider one spelling: the commonest in the first rows, or else the first to be met."""

    def __init__(self, sample: Iterable[str]) -> None:
        self._by_key: dict[str, str] = {}
        self._by_cell: dict[str, str] = {}
        self.meet(cell for cell, _ in Counter(sample).most_common())

    def meet(self, cells: Iterable[str]) -> None:
        for cell in cells:
            if cell not in self._by_cell:
                # "NA" may well be North America.
                name = "" if is_missing(cell) and cell.strip() != "NA" else " ".join(cell.split())
                self._by_cell[cell] = self._by_key.setdefault(folded(name), name)

    def unified(self, cells: pa.ChunkedArray) -> pa.Array:
        """Null where there is no name."""
        spellings, places = distinct(cells)
        self.meet(spellings)
        return or_null(strings([self._by_cell[cell] for cell in spellings])).take(arrow(places))


def or_null(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    return pc.if_else(pc.binary_length(cells).cast(pa.bool_()), cells, pa.nulls(1, cells.type)[0])
