"""The closed classes of English words that shape clauses."""

import unicodedata
from collections.abc import Callable
from string import ascii_lowercase

from onsi.core.memo import Memo
from onsi.text.english.people import SHORT_RANKS, SHORT_TITLES

(
    STOP,  # ends a sentence
    DOT,
    LINE,
    ABBREVIATION,
    INITIAL,
    AT,
    CONTRAST,  # begins a clause
    BEFORE_FROM,  # begins one only before "from"
    FROM,
    ALL_BUT,  # before it, "but" means "except"
    PAUSE,  # begins a part of a clause
    TRIM,  # left off the ends of a quote
    NEGATOR,
) = (1 << bit for bit in range(13))

_CLASSES = {
    STOP: ". ! ? ; … 。 ！ ？ • |",
    DOT: ".",
    ABBREVIATION: " ".join(SHORT_TITLES | SHORT_RANKS) + " st vs approx asst dept rs e g",
    INITIAL: " ".join(ascii_lowercase),
    AT: "@",
    CONTRAST: "but however although though whereas except apart aside",
    BEFORE_FROM: "apart aside",
    FROM: "from",
    ALL_BUT: "anything nothing",
    PAUSE: ", : ( ) - – — and while yet because plus despite &",
    NEGATOR: """not no never none nothing nobody noone neither nor without hardly barely scarcely rarely cannot cant
        dont didnt doesnt isnt wasnt werent arent wont wouldnt couldnt shouldnt havent hasnt hadnt aint zero less""",
}
_ROLES: dict[str, int] = {"\n": STOP | LINE}
for _role, _words in _CLASSES.items():
    for _word in _words.split():
        _ROLES[_word] = _ROLES.get(_word, 0) | _role


def _roles(word: str) -> int:
    roles = _ROLES.get(word, 0)
    if word.endswith(("n't", "'nt")):
        roles |= NEGATOR
    if roles & (STOP | CONTRAST) or unicodedata.category(word[0])[0] == "P":
        roles |= TRIM
    return roles


roles_of: Callable[[str], int] = Memo(_roles).__getitem__
"""The classes of a token, as bits."""
