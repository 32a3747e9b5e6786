"""Which column holds the reviews."""

from collections.abc import Collection
from math import inf

from onsi.core.errors import OnsiError
from onsi.core.wording import listed, quoted, quoted_header
from onsi.reviews.detection.profile import Profile
from onsi.text.english import column_names as names
from onsi.text.english.column_names import PROVIDER, TEXT, is_asked, name_score, name_words, names_secondary_text

# The score of "text" and "review", as against "comment" or "description".
_SURE_NAME = max(TEXT.keys.values())
# A body has this many times the prose of a column with no telling name, and of one that is called a title.
_LEAD, _LEAD_OVER_TITLE = 3, 1.5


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
    columns = [column for column in columns if not names.names_reply(column.name)]
    named = [column for column in columns if name_score(column.name, TEXT) and column.is_words]
    free = [column for column in columns if column.prose and not column.is_choices and not column.is_replies]
    primary = [column for column in free if not names_secondary_text(column.name)]
    rivals = [column for column in primary if column not in named]
    best = _best_named(named, primary)
    if best and (not rivals or any(column.values for column in best)):
        is_sure = any(name_score(column.name, TEXT) >= _SURE_NAME and column.prose for column in best)
        most = max(column.prose for column in best)
        rivals = [column for column in rivals if is_asked(column.name) or (not is_sure and column.prose > most)]
        if not any(column.prose for column in best) and rivals:
            best = [column for column in best if not column.is_choices]
        return [column for column in columns if column in best or column in rivals]
    # With no body that is named, or plainly longer, the title may be all that people wrote.
    most = max((column.prose for column in primary if not is_asked(column.name)), default=inf)
    titles = [c for c in free if names.TITLES & set(name_words(c.name)) and _LEAD_OVER_TITLE * c.prose > most]
    return _leading([c for c in free if c in primary or c in titles] or free) or _only_words(
        [c for c in columns if not names_secondary_text(c.name)]
    )


def _best_named(named: list[Profile], free: list[Profile]) -> list[Profile]:
    written = [column for column in named if column in free]
    if written:
        sure = [column for column in written if name_score(column.name, TEXT) >= _SURE_NAME]
        return [column for column in written if not (sure and names.BESIDE_REVIEWS & set(name_words(column.name)))]
    filled = [column for column in named if column.values] or named
    return sorted(filled, key=lambda column: (name_score(column.name, TEXT), column.prose), reverse=True)[:1]


def _leading(free: list[Profile]) -> list[Profile]:
    if any(is_asked(column.name) for column in free):
        return free
    most = max((column.prose for column in free), default=0)
    return [column for column in free if _LEAD * column.prose > most]


def _only_words(columns: list[Profile]) -> list[Profile]:
    """Reviews of a word or two will do if nothing else could be meant."""
    worded = [column for column in columns if column.values and column.is_words and not column.is_choices]
    found = [column for column in worded if not (column.is_replies or column.is_proper_names or column.repeats)]
    found = [column for column in found if names.is_question(column.name)] or found
    return found if len(found) == 1 and name_score(found[0].name, PROVIDER) == 0 else []
