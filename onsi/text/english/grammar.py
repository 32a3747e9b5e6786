"""The closed classes of English words that shape clauses and turn opinions."""

import unicodedata
from collections.abc import Callable
from string import ascii_lowercase

from onsi.text.english.people import SHORT_RANKS, SHORT_TITLES
from onsi.text.tokens import Memo

(
    STOP,  # ends a sentence
    DOT,
    LINE,
    ABBREVIATION,
    INITIAL,
    AT,
    CONTRAST,  # begins a clause
    ALL_BUT,  # before it, "but" means "except"
    ANYTHING,
    PAUSE,  # begins a part of a clause
    TRIM,  # left off the ends of a quote
    NEGATOR,
    APOSTROPHE,
    SPLIT_NOT,  # the end of "didn ' t"
    ABLE,  # "can", "could" and their negations
    COMPARATIVE,
    SURPASS,
    THAN,
    ENOUGH,
    FOR,
    ONLY,
    STRONGER,
    WEAKER,
    REQUEST,  # asks for a change wherever it stands
    MODAL,  # asks for a change before a word of the next class
    CHANGE,
    ADVICE,  # after "must" or "should", speaks to other customers instead
    READER,
    POSSESSIVE,  # "our needs" and "to please" ask for nothing
    STATEMENT,  # a verb or subject which shows that an answer reports what was, and is not a bare wish
    COMMAND,  # asks for a change at the start of a part
) = (1 << bit for bit in range(31))

_CLASSES = {
    STOP: ". ! ? ; … 。 ！ ？ • |",
    DOT: ".",
    ABBREVIATION: " ".join(SHORT_TITLES | SHORT_RANKS) + " st vs approx asst dept rs e g",
    INITIAL: " ".join(ascii_lowercase),
    AT: "@",
    CONTRAST: "but however although though whereas except apart aside",
    ALL_BUT: "anything nothing",
    ANYTHING: "anything",
    PAUSE: ", : ( ) - – — and while yet because plus despite &",
    NEGATOR: """not no never none nothing nobody noone neither nor without hardly barely scarcely rarely cannot cant
        dont didnt doesnt isnt wasnt werent arent wont wouldnt couldnt shouldnt havent hasnt hadnt aint zero less""",
    APOSTROPHE: "'",
    SPLIT_NOT: "t",
    ABLE: "couldn can could cannot cant can't couldnt couldn't",
    COMPARATIVE: """more less better worse happier nicer kinder friendlier cleaner easier faster quicker simpler
        smoother fresher tastier safer finer greater cheaper bigger larger clearer quieter sooner shorter
        earlier fewer warmer""",
    SURPASS: "beat beaten improve improved bettered",
    THAN: "than even much far no",
    ENOUGH: "enough",
    FOR: "for about",
    ONLY: "only just doubt wonder mention",
    STRONGER: "very extremely really incredibly exceptionally absolutely super so truly totally highly amazingly",
    WEAKER: "bit little slightly somewhat fairly pretty quite rather relatively",
    REQUEST: "please pls plz kindly wish should must ought needs",
    MODAL: "could would need needed",
    CHANGE: "improve improved improvement improving updating upgrading prefer preferred use nice helpful",
    ADVICE: "try visit see say admit go stay buy read thank mention",
    READER: "you u a everyone anyone",
    POSSESSIVE: "to my our your his her their its the every all special",
    STATEMENT: "is are was were am been has have had i we it it's they all everything very thank thanks keep",
    COMMAND: "improve fix reduce increase be",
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
