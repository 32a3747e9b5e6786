"""Ratings as people write them, without the codes for no answer, and on one scale."""

import logging
import math
import re
from collections import Counter

from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.reviews.detection.dates import readings
from onsi.reviews.detection.values import is_missing, plain
from onsi.text.english.cell_words import MONTH, RATING, STARS, THUMB, VERDICT

log = logging.getLogger(__name__)
# The tops of the usual scales.
THUMBS, FIVE, SEVEN, TEN, PERCENT = 1, 5, 7, 10, 100
# Fewer ratings show neither their scale nor which values it lacks.
_ENOUGH = 5
_ENOUGH_FOR_GAPS = 10
# The shares of a column that may be slips of the hand, and codes such as 99.
_SLIPS = 0.02
_CODES = 0.4
# On a scale of 10, even the worst provider hardly gets this many ratings in a row without one above 5.
_RUN_OF_LOW = 40


def parse_rating(cell: str, usual_scale: float | None = None) -> float:
    """NaN if it is no rating. "8/10" in a column that is mostly out of 5 is 4."""
    text = plain(cell)
    if match := RATING.fullmatch(text):
        value, scale = float(match["value"].replace(",", ".")), _stated_scale(cell)
        return math.nan if is_turned(cell) else value * usual_scale / scale if scale and usual_scale else value
    if text and not text.strip("★⭐☆\ufe0f "):
        return text.count("★") + text.count("⭐")
    return _named_group(VERDICT, cell) if VERDICT.fullmatch(text) else STARS.get(text, math.nan)


def parse_thumb(cell: str) -> float:
    """1 for "yes" or "true", 0 for "no" or "false", or NaN."""
    return _named_group(THUMB, cell)


def _named_group(pattern: re.Pattern[str], cell: str) -> float:
    return int(str(match.lastgroup)[1:]) if (match := pattern.fullmatch(plain(cell))) else math.nan


def _stated_scale(cell: str) -> float:
    match = RATING.fullmatch(plain(cell))
    return float((match["scale"] or "0").replace(",", ".")) if match else 0


def is_turned(cell: str) -> bool:
    """Whether it is a date, which a spreadsheet makes of 3/5 and may save as "03-May"."""
    return bool(re.fullmatch(rf"\d\d?[-. ]+{MONTH.pattern}|{MONTH.pattern}-\d\d?", plain(cell))) or any(readings(cell))


def settled_ratings(files: dict[str, Counter[str]]) -> dict[str, dict[str, float]]:
    """For each file, the rating that each cell stands for, on the scale of the first file."""
    parsed = {name: _parsed(name, cells) for name, cells in files.items()}
    counts = {name: _counts(ratings, files[name]) for name, ratings in parsed.items()}
    pooled = sum(counts.values(), Counter[float]())
    scales: dict[str, float] = {}
    for name, found in counts.items():
        codes = _codes(found if found.total() >= _ENOUGH_FOR_GAPS else pooled)
        parsed[name] = {
            cell: rating for cell, rating in parsed[name].items() if rating not in codes or _is_nought(cell, rating)
        }
        scale = _usual_scale(files[name]) or _scale(set(found) - codes)
        if found.total() >= _ENOUGH or _usual_scale(files[name]) or scale > min(scales.values(), default=FIVE):
            scales[name] = scale
    for name, scale in scales.items():
        first, wanted = next(iter(scales.items()))
        if scale != wanted:
            differ = f"The ratings run up to {wanted:g} in {first} and up to {scale:g} in {name}"
            if THUMBS in (scale, wanted):
                raise OnsiError(f'{differ}; read the files apart, or leave the ratings out with --rating "".')
            log.warning("%s, so those are scaled to %g.", differ, wanted)
            parsed[name] = {cell: rating * wanted / scale for cell, rating in parsed[name].items()}
    return parsed


def check_one_scale(name: str, cells: Counter[str], first_rows: dict[str, int], last_rows: dict[str, int]) -> None:
    """Refuse two exports in one file: ratings up to 5 in no order, before or after ones that are mostly higher."""
    ratings = {cell: rating for cell in cells if not _stated_scale(cell) and (rating := parse_rating(cell)) >= 0}
    codes = _codes(_counts(ratings, cells))
    high = [cell for cell, rating in ratings.items() if rating > FIVE and rating not in codes]
    low = [cell for cell, rating in ratings.items() if rating <= FIVE]
    if len(high) < 2 or not low:
        return
    start, end = min(map(first_rows.__getitem__, high)), max(map(last_rows.__getitem__, high))
    is_sorted = max(map(first_rows.__getitem__, low)) > min(map(last_rows.__getitem__, low))
    outside = sum(cells[cell] for cell in ratings) - (end - start + 1)
    if outside >= _RUN_OF_LOW and not is_sorted and 2 * sum(cells[cell] for cell in high) > end - start:
        raise OnsiError(
            f"The ratings of {name} seem to be on two scales, as only rows {start} to {end} go past 5; "
            'put each scale in a file of its own, or leave the ratings out with --rating "".'
        )


def _parsed(name: str, cells: Counter[str]) -> dict[str, float]:
    filled = Counter({cell: count for cell, count in cells.items() if not is_missing(cell)})
    turned = [cell for cell in filled if is_turned(cell)]
    if sum(filled[cell] for cell in turned) > _SLIPS * filled.total():
        # Only some scores are turned, so the rest are no fair sample. Nor can they be mended: 3.5 and 3/5 end alike.
        log.warning(
            "The ratings of %s are left out, as a spreadsheet has turned scores like 3/5 into dates, such as %s; "
            "import that column as text.",
            name,
            quoted(turned[0]),
        )
        return dict.fromkeys(filled, math.nan)
    are_thumbs = 2 * sum(count for cell, count in filled.items() if parse_thumb(cell) >= 0) > filled.total()
    scale = _usual_scale(cells)
    ratings = {cell: parse_thumb(cell) if are_thumbs else parse_rating(cell, scale) for cell in filled}
    return {cell: rating for cell, rating in ratings.items() if not math.isnan(rating)}


def _counts(ratings: dict[str, float], cells: Counter[str]) -> Counter[float]:
    counts: Counter[float] = Counter()
    for cell, rating in ratings.items():
        if not math.isnan(rating):
            counts[rating] += cells[cell]
    return counts


def _usual_scale(cells: Counter[str]) -> float:
    """What most ratings say that they are out of, or 0."""
    scales = _counts({cell: _stated_scale(cell) for cell in cells if not is_missing(cell)}, cells)
    return max(scales, key=scales.__getitem__, default=0)


def _is_nought(cell: str, rating: float) -> bool:
    """Such as "0/5", which is no code."""
    return rating == 0 and _stated_scale(cell) > 0


def _scale(values: set[float]) -> float:
    return next((top for top in (THUMBS, FIVE, TEN) if max(values, default=0) <= top), PERCENT)


def _codes(counts: Counter[float]) -> set[float]:
    """The values that lie off the scale which the others fill, as a survey's codes for no answer do."""

    def above(top: int) -> tuple[set[float], float]:
        values = {value for value in counts if value > top}
        return values, sum(counts[value] for value in values) / max(counts.total(), 1)

    is_varied = len(counts) >= _ENOUGH
    far = (values for values, share in map(above, (TEN, PERCENT)) if share < _CODES or (is_varied and len(values) == 1))
    codes = next(far, set())
    for top in (FIVE, SEVEN) if counts.total() >= _ENOUGH_FOR_GAPS else ():
        values, share = above(top)
        # Surveys use 8 and 9, but a scale that reaches 10, or has no gap below them, owns them.
        if share < _SLIPS * (top == FIVE) or (share < _CODES and not values & {top + 1, SEVEN, TEN}):
            codes |= values
            break
    rest = set(counts) - codes
    highest = max(rest, default=0)
    if -highest in rest:
        return codes  # A scale around zero.
    # Scales up to 5 or 7 start at 1. Yes or no, 0 to 4 and 0 to 10 start at 0.
    return codes | {value for value in rest if value < 0 or (value == 0 and highest in (FIVE, SEVEN))}
