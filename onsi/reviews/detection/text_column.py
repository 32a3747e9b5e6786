"""Which column holds the reviews."""

from collections.abc import Collection

from onsi.core.errors import OnsiError
from onsi.core.wording import listed, quoted, quoted_header
from onsi.reviews.detection.names import (
    PROVIDER,
    TEXT,
    is_question,
    name_score,
    name_words,
    names_reply,
    names_secondary_text,
)
from onsi.reviews.detection.profile import Profile

# The score of "text" and "review", as against "comment" or "description".
_SURE_NAME = max(TEXT.keys.values())
# A body has this many times the prose of its title.
_LEAD = 3


def find_text(source: str, profiles: dict[str, Profile], taken: Collection[str]) -> str:
    columns = [column for name, column in profiles.items() if name not in taken]
    found = columns if len(profiles) == 1 and columns and columns[0].is_words else _plausible(columns)
    found = found or [column for column in columns if column.name.lower() == "text"]
    found = list({tuple(column.cells): column for column in reversed(found)}.values())[::-1]
    if len(found) == 1:
        return found[0].name
    if not found:
        choices = listed([quoted(name, 40) for name in profiles], 20)
        raise OnsiError(f"No column of {source} looks like reviews; name one of {choices} with --text.")
    numbers = {name: number for number, name in enumerate(profiles, 1)}
    lines = "".join(f"\n  --text {numbers[column.name]:<3} {_described(column)}" for column in found[:50])
    raise OnsiError(f"Several columns of {source} hold free text; choose with --text, repeated to read several:{lines}")


def _described(column: Profile) -> str:
    return f"{quoted_header(column.name, 100)} (filled in {sum(map(bool, column.cells))} of {len(column.cells)} rows)"


def _plausible(columns: list[Profile]) -> list[Profile]:
    columns = [column for column in columns if not names_reply(column.name)]
    named = [column for column in columns if name_score(column.name, TEXT) and column.is_words]
    free = [column for column in columns if column.prose and not column.is_choices and not column.is_replies]
    primary = [column for column in free if not names_secondary_text(column.name)]
    rivals = [column for column in primary if column not in named]
    best = _best_named(named, primary)
    if best and (not rivals or any(column.values for column in best)):
        is_sure = any(name_score(column.name, TEXT) >= _SURE_NAME and column.prose for column in best)
        most = max(column.prose for column in best)
        rivals = [column for column in rivals if _is_asked(column) or (not is_sure and column.prose > most)]
        if not any(column.prose for column in best) and rivals:
            best = [column for column in best if not column.is_choices]
        return [column for column in columns if column in best or column in rivals]
    return _leading(primary or free) or _only_words([c for c in columns if not names_secondary_text(c.name)])


def _is_asked(column: Profile) -> bool:
    """A survey question, or one side of a review such as "Cons"."""
    sides = {"pros", "cons", "liked", "disliked", "positive", "negative", "review", "comment", "comments", "feedback"}
    words = set(name_words(column.name))
    return is_question(column.name) or bool(words & sides and not words & {"clean", "cleaned", "processed"})


def _best_named(named: list[Profile], free: list[Profile]) -> list[Profile]:
    written = [column for column in named if column in free]
    if written:
        sure = [column for column in written if name_score(column.name, TEXT) >= _SURE_NAME]
        # Beside a review, a "description" is the product's and a "response" is the owner's.
        beside = {"description", "response", "responses", "answer", "snippet"}
        return [column for column in written if not (sure and beside.intersection(name_words(column.name)))]
    filled = [column for column in named if column.values] or named
    return sorted(filled, key=lambda column: (name_score(column.name, TEXT), column.prose), reverse=True)[:1]


def _leading(free: list[Profile]) -> list[Profile]:
    if any(map(_is_asked, free)):
        return free
    most = max((column.prose for column in free), default=0)
    return [column for column in free if _LEAD * column.prose > most]


def _only_words(columns: list[Profile]) -> list[Profile]:
    """Reviews of a word or two will do if nothing else could be meant."""
    worded = [column for column in columns if column.values and column.is_words and not column.is_choices]
    found = [column for column in worded if not (column.is_replies or column.is_proper_names or column.repeats)]
    found = [column for column in found if is_question(column.name)] or found
    return found if len(found) == 1 and name_score(found[0].name, PROVIDER) == 0 else []
