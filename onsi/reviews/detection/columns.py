"""Which column is the text, the provider, the date, the rating, the id and the question."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from onsi.core.errors import OnsiError
from onsi.core.wording import listed, quoted, quoted_header
from onsi.reviews.detection.dates import YEAR_FIRST, readings
from onsi.reviews.detection.profile import MOST, NEARLY_ALL, Profile
from onsi.reviews.detection.ratings import PERCENT, is_turned, parse_rating, parse_thumb
from onsi.reviews.detection.text_column import find_text
from onsi.reviews.detection.values import folded
from onsi.reviews.options import ReadOptions
from onsi.reviews.raw import RawTable
from onsi.text.english import column_names as names
from onsi.text.english.cell_words import SAYS_RATING
from onsi.text.english.column_names import name_score, name_words

ROLES = ("id", "provider", "date", "rating", "question")
_MENTION_COLUMNS = {"row", "feature", "score", "sentiment", "start", "end"}
_HOME = re.compile("[A-Z]{2}|.+, .+")
# A name that fits a role scores 10 or more (see column_names). Other evidence ranks below it, or among the weaker
# names: a recurring "name" is a likelier provider than a "location".
_BY_CONTENTS, _BY_AVERAGE, _BY_STARS, _BY_QUESTION, _BY_RECURRING_NAME = 1, 3, 4, 5, 15
# What breaks a tie, or keeps a column in the running when no other is.
_SLIGHTLY = 0.01
# The start of a question names its column from this many letters.
_TELLING_LETTERS = 8


@dataclass
class Columns:
    """`doubts` holds the candidates for each role that was left open because several fit equally."""

    text: list[str]
    roles: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, list[str]] = field(default_factory=dict)

    def __str__(self) -> str:
        others = [f"{role} {quoted_header(self.roles[role])}" for role in ROLES if role in self.roles]
        return ", ".join([f"text {' + '.join(map(quoted_header, self.text))}", *others])

    def doubt(self, role: str) -> str:
        return (
            f"The {role} could be {listed([quoted_header(name) for name in self.doubts[role]])}; choose with --{role}."
        )


def find_columns(table: RawTable, options: ReadOptions, reserved: Sequence[str] = ()) -> Columns:
    """`reserved` columns have another use. An empty option says that no column has that role."""
    asked = options.get("text") or []
    if not asked and set(table.sample) >= _MENTION_COLUMNS:
        raise OnsiError(
            f"{table.name} holds mentions, not reviews; give the reviews, or a folder from `tag -o folder/`."
        )
    text = [column_named(table, name, "--text") for name in ([asked] if isinstance(asked, str | int) else asked)]
    given = {role: options.get(role) for role in ROLES}
    roles = {role: column_named(table, str(name), f"--{role}") for role, name in given.items() if name}
    profiles = {name: Profile(name, cells) for name, cells in table.sample.items()}
    # People's own labels must never leak into what is learned or tagged.
    taken = {*roles.values(), *reserved, *(name for name in profiles if name.lower() == "features")}
    text = text or [find_text(table.name, profiles, taken)]
    columns = Columns(list(dict.fromkeys(text)), roles)
    for role in ("question", "provider", "date", "rating", "id"):
        if given[role] is None:
            free = [column for name, column in profiles.items() if name not in {*taken, *text, *roles.values()}]
            _choose(role, free, columns, profiles)
    return columns


def column_named(table: RawTable, wanted: str, option: str = "") -> str:
    """By its name in any case, by its number, by one row of its header, or by how a long header starts."""
    headers, key = list(table.sample), folded(str(wanted))
    tests: list[Callable[[int, str], bool]] = [
        lambda _, name: name == wanted,
        lambda _, name: folded(name) == key,
        lambda number, _: str(number) == key,
        lambda _, name: key in map(folded, name.split(": ")),
        lambda _, name: len(key) >= _TELLING_LETTERS and names.is_question(name) and folded(name).startswith(key),
    ]
    for test in tests:
        found = [(number, name) for number, name in enumerate(headers, 1) if test(number, name)]
        if len(found) == 1:
            return found[0][1]
        if found:
            choices = listed([f"{number} for {quoted_header(name)}" for number, name in found])
            raise OnsiError(f"Several columns of {table.name} fit {quoted(str(wanted))}; give {choices}.")
    choices = listed([quoted(name, 40) for name in headers], 20)
    remedy = f"give {option} one of {choices}" if option else f"add it, or rename one of {choices}"
    raise OnsiError(f"{table.name} has no column {quoted(str(wanted))}; {remedy}.")


def _choose(role: str, free: list[Profile], columns: Columns, profiles: dict[str, Profile]) -> None:
    provider = profiles.get(columns.roles.get("provider", ""))
    scorers: dict[str, Callable[[Profile], float]] = {
        "question": _as_question,
        "provider": lambda column: _as_provider(column, profiles[columns.text[0]]),
        "date": _as_date,
        "rating": lambda column: _as_rating(column, provider),
        "id": lambda column: _as_id(column, profiles[columns.text[0]], "question" in columns.roles),
    }
    scores = [scorers[role](column) for column in free]
    best = [column for column, score in zip(free, scores, strict=True) if 0 < score == max(scores)]
    if len(best) == 1 or len({_meaning(role, column) for column in best}) == 1:
        columns.roles[role] = _spelt_out(best[0], free) if role == "provider" else best[0].name
    elif best:
        columns.doubts[role] = [column.name for column in best]


def _spelt_out(provider: Profile, free: list[Profile]) -> str:
    """A `place_id` gives way to a `name` or `title` that groups the rows alike."""
    if provider.repeats and names.CODES.intersection(name_words(provider.name)):
        for column in free:
            is_name = " ".join(name_words(column.name)).removeprefix("parent ") in names.NAMES
            if is_name and _meaning("provider", column) == _meaning("provider", provider):
                return column.name
    return provider.name


def _meaning(role: str, column: Profile) -> tuple[object, ...]:
    """Equal for columns that say the same in different spellings."""
    if role == "date":
        return tuple(max(filter(None, readings(cell)[:YEAR_FIRST]), default=None) for cell in column.cells)
    if role == "rating":
        return tuple(f"{parse_rating(cell)} {parse_thumb(cell)}" for cell in column.cells)
    groups: dict[str, int] = {}
    return tuple(groups.setdefault(cell, len(groups)) for cell in column.cells)


def _if_empty(column: Profile, score: float) -> float:
    """A well-named column may fill up further down than was looked."""
    return score * _SLIGHTLY if column.may_fill_later else 0


def _as_question(column: Profile) -> float:
    """By its name, or because a few questions recur in it."""
    is_named = "question" in name_words(column.name)
    by_contents = column.repeats and column.share(names.is_question) > (1 - NEARLY_ALL if is_named else NEARLY_ALL)
    return (name_score(column.name, names.QUESTION) or by_contents) if column.values else 0


def _as_id(column: Profile, text: Profile, has_questions: bool) -> float:
    """An id that comes with several texts is the provider's, unless a respondent has a row for each question."""
    firsts = [cell for cell, _ in set(zip(column.cells, text.cells, strict=True))]
    is_own = has_questions or not Profile(column.name, firsts).repeats
    return name_score(column.name, names.ID) if column.values and is_own else 0


def _as_provider(column: Profile, text: Profile) -> float:
    score: float = name_score(column.name, names.PROVIDER)
    words = set(name_words(column.name))
    if not column.values:
        return _if_empty(column, score)
    if column.is_links or (column.is_ratings and not words & {*names.CODES, "provider"}):
        return 0
    if "parent" in words and not words & {*names.NAMES, "asin"}:
        return 0
    if score:
        score += (len(set(column.values)) > 1) * _SLIGHTLY
        # Reviewers have a location too: one that differs from row to row, "GB" or "Leeds, UK".
        return (
            score
            if score > _BY_RECURRING_NAME or (column.repeats and column.share(_HOME.fullmatch) < 1 - NEARLY_ALL)
            else 0
        )
    if len(words) == 1 and words <= names.NAMES:
        return _BY_RECURRING_NAME * column.repeats
    if names.is_question(column.name):
        asks_which = words & {"which"} and any(names.PROVIDER.keys.get(word) for word in words)
        return _BY_QUESTION * bool(asks_which and column.repeats)
    has_no_names = not name_score(text.name, names.TEXT) and not names.is_question(text.name)
    return has_no_names and column.repeats and column.is_proper_names


def _as_date(column: Profile) -> float:
    score, words = name_score(column.name, names.DATE), set(name_words(column.name))
    if not column.values:
        return _if_empty(column, score)
    if column.is_dates:
        if score:
            return score + _SLIGHTLY * (2 * (not column.is_numbers) + ("date" in words))
        is_other = names.names_reply(column.name) or words & names.OTHER_DATES or name_score(column.name, names.RATING)
        return 0 if is_other or column.is_numbers else _BY_CONTENTS
    # Dates that cannot be read are still reported by the commands that need them.
    return _BY_CONTENTS / 2 if score and "date" in words else 0


def _as_rating(column: Profile, provider: Profile | None) -> float:
    score = name_score(column.name, names.RATING)
    if not column.values:
        return _if_empty(column, score)
    asked = names.ASKS_FOR_RATING.intersection(name_words(column.name)) if names.is_question(column.name) else set()
    is_thumbs = name_score(column.name, names.THUMBS) > 0
    if column.share(lambda cell: parse_thumb(cell) >= 0) > MOST or (is_thumbs and set(column.values) == {"0", "1"}):
        # Any scale says more than yes or no.
        return _BY_CONTENTS / 2 * bool(score or asked or is_thumbs)
    if score and column.share(lambda cell: 0 <= parse_rating(cell) <= PERCENT or is_turned(cell)) > MOST:
        return _BY_AVERAGE + score * _SLIGHTLY if _is_average(column, provider) else score
    if not column.is_ratings:
        return 0
    if column.share(SAYS_RATING.search) > NEARLY_ALL:
        return _BY_STARS
    return _BY_CONTENTS + ("overall" in asked) if asked else 0


def _is_average(column: Profile, provider: Profile | None) -> bool:
    """A provider's own score is repeated on each of its reviews."""
    if provider and provider.repeats:
        return len(set(zip(provider.cells, column.cells, strict=True))) == len(set(provider.cells))
    return column.share(lambda cell: math.fmod(parse_rating(cell), 0.5) > 0) > MOST
