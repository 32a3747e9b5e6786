"""Hide people's names, e-mail addresses and phone numbers."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from string import ascii_lowercase

from onsi.core.memo import Memo
from onsi.text.english import people, wordnet
from onsi.text.english.lemmas import is_english, lemma
from onsi.text.english.lexicon import is_common_form, part_of_speech
from onsi.text.english.stopwords import STOP_WORDS

_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*")
_HANDLE = re.compile(r"(?<!\w)@[^\W\d](?:\.?\w)+")
_DIGITS = re.compile(r"(?<!\d)[+(]{0,2}\d(?:[ .()/\u00a0\u2010-\u2015-]{0,3}\d){6,}")
# Dates, spans of years and round prices have many digits too.
_NO_PHONE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./-])\d\d?\1\d{4}|(19|20)\d\d ?[-/–] ?(19|20)\d\d|\d+00 ?[-–] ?\d+000")
# A title that runs into its name ("DrSmith"), or else letters with their ending ("Rao's", "didn't").
_WORD = re.compile(r"(?:Dr|Mrs?)(?=[A-Z][a-z])|([^\W\d_]+(?:['’](?!(?i:s|ll|d|ve|re)\b)[^\W\d_]+)*)(?:['’]\w+)?")
_WITHIN_NAME, _AFTER_TITLE = re.compile(r" +|-"), re.compile(r"[ .:,()-]*")
_AFTER_ROLE, _IN_LIST = re.compile(r" *[:(-]? *"), re.compile(r" *[,&/] *")
# After these, any word may be a name. The empty word is a title that runs into its name.
_ANNOUNCING = people.SHORT_TITLES | people.SHORT_RANKS | {"name", "named", ""}
# Shorter words are too often one letter away from a name: "Smita" and "smite".
_SHORTEST_MISSPELLING = 6
# Longer words that only the large dictionaries know are jargon, and longer runs of letters are no words at all.
_LONGEST_RARE_NAME, _LONGEST_WORD = 7, 30
_LONGEST_ACRONYM = 4


class _Kind(IntEnum):
    """How little it takes to make a word a name."""

    NEVER = 0
    WORD = 1  # a capital, and a title or name before it
    WORD_NAME = 2  # a title or name beside it
    RARE = 3  # that, a role such as "nurse", a list of names, or a capital in mid-sentence
    GIVEN_NAME = 4  # that, or a capital
    NAME = 5


@dataclass(slots=True)
class _Word:
    text: str
    lower: str
    start: int
    gap: str
    kind: _Kind
    has_capital: bool
    is_name: bool = False


def masked(texts: Iterable[str], public: Collection[str] = ()) -> list[str]:
    """The texts with [name], [e-mail] and [phone] in place of these.

    A word that no dictionary knows is taken for a name, unless it is a misspelling or is among the lower-case words
    in `public`, such as a product's name.
    """
    return [_without_names(_without_contacts(text), public) for text in texts]


def may_name_someone(text: str) -> bool:
    """Whether there is anything to mask, or any word that could be a name although it would not be masked."""
    return _without_contacts(text) != text or any(
        word.is_name
        or (word.kind >= (_Kind.RARE if word.text.islower() else _Kind.WORD_NAME))
        or word.lower in _ANNOUNCING
        for word in _words(text, ())
    )


def _without_contacts(text: str) -> str:
    if "@" in text:
        text = _HANDLE.sub("[name]", _EMAIL.sub("[e-mail]", text))
    return _DIGITS.sub(lambda digits: digits[0] if _NO_PHONE.fullmatch(digits[0]) else "[phone]", text)


def _without_names(text: str, public: Collection[str]) -> str:
    pieces, done = list[str](), 0
    for word in _words(text, public):
        if word.is_name:
            if not pieces or text[done : word.start].strip(" .-"):
                pieces += [text[done : word.start], "[name]"]
            done = word.start + len(word.text)
    return "".join(pieces) + text[done:]


def _words(text: str, public: Collection[str]) -> list[_Word]:
    """Nothing, for the many texts in which no word could be a name or announces one."""
    spellings = {letters.lower().replace("’", "'") for letters in _WORD.findall(text)}
    if spellings.isdisjoint(_ANNOUNCING) and all(_KINDS[spelling] <= _Kind.WORD for spelling in spellings):
        return []
    words, end = list[_Word](), 0
    for found in _WORD.finditer(text):
        letters = found[1] or found[0]
        lower = letters.lower().replace("’", "'")
        kind = _KINDS[lower]
        is_acronym = len(letters) <= _LONGEST_ACRONYM and letters.isupper() and lower not in people.NAMES
        if kind == _Kind.NAME and is_acronym and not text.isupper():
            kind = _Kind.RARE
        words.append(_Word(letters, lower, found.start(), text[end : found.start()], kind, letters.istitle()))
        end = found.start() + len(letters)
    # Where "The" and "Was" have capitals in mid-sentence, a capital says nothing.
    if sum(w.has_capital and w.lower in STOP_WORDS and w.gap == " " and len(w.text) > 1 for w in words) > 1:
        for word in words:
            word.has_capital = False
    for word in words:
        suffices = _Kind.NAME if not word.has_capital else _Kind.RARE if word.gap == " " else _Kind.GIVEN_NAME
        word.is_name = word.kind >= suffices and word.lower not in public
    _spread_names(words)
    return words


def _spread_names(words: list[_Word]) -> None:
    """Find the names that are known by their neighbours: from left to right, and then back."""
    for place, (before, word) in enumerate(pairwise(words)):
        listed = place > 0 and before.lower == "and" and words[place - 1].is_name and word.gap == " "
        word.is_name = word.is_name or _follows_as_name(before, word) or (listed and _fits_list(word))
        word.is_name = word.is_name or _is_enclosed(
            words[max(place - 1, 0) : place + 1], word, words[place + 2 : place + 3]
        )
    for place in reversed(range(len(words) - 1)):
        word, after = words[place : place + 2]
        listed = after.lower == "and" and any(other.is_name for other in words[place + 2 : place + 3])
        word.is_name = word.is_name or _leads_as_name(word, after) or (listed and _fits_list(word))


def _follows_as_name(before: _Word, word: _Word) -> bool:
    is_short_title = before.lower in people.SHORT_TITLES or before.lower in people.SHORT_RANKS
    if word.lower in people.BEFORE_NAME or word.lower in people.AFTER_NAME:
        return False
    if (is_short_title or (before.is_name and len(before.text) == 1)) and _AFTER_TITLE.fullmatch(word.gap):
        return _fits_name(word)
    if before.is_name and _WITHIN_NAME.fullmatch(word.gap):
        return _fits_name(word)
    if before.is_name and word.gap == ".":
        return word.kind >= _Kind.WORD_NAME and word.lower not in STOP_WORDS
    if before.lower in people.BEFORE_NAME and _AFTER_ROLE.fullmatch(word.gap):
        return _fits_list(word) or (before.lower == "named" and _fits_name(word))
    if before.is_name and _IN_LIST.fullmatch(word.gap):
        return _fits_list(word)
    return word.gap == " " and all(w.has_capital and w.kind == _Kind.WORD_NAME for w in (before, word))


def _leads_as_name(word: _Word, after: _Word) -> bool:
    if word.lower in people.BEFORE_NAME or word.lower in people.AFTER_NAME:
        return False
    if after.is_name and len(word.text) == 1:
        return _is_initial(word) and word.text.isupper() and after.gap in (".", ". ", " ")
    if after.is_name and _WITHIN_NAME.fullmatch(after.gap):
        return _fits_list(word)
    is_beside = (
        _IN_LIST.fullmatch(after.gap) if after.is_name else after.lower in people.AFTER_NAME and after.gap == " "
    )
    return bool(is_beside) and _fits_list(word)


def _is_enclosed(before: list[_Word], word: _Word, after: list[_Word]) -> bool:
    """A surname after two initials, or any word between two names in a list."""
    if len(before) == 2 and all(len(other.text) == 1 for other in before) and _is_initial(before[1]):
        return word.kind >= _Kind.WORD_NAME and word.lower not in STOP_WORDS
    is_between = before[-1].is_name and any(other.is_name and other.gap.strip() == "," for other in after)
    return is_between and word.gap.strip() == "," and word.kind > _Kind.NEVER and word.lower not in people.BEFORE_NAME


def _is_initial(word: _Word) -> bool:
    return len(word.text) == 1 and word.text not in "aIiu" and "'" not in word.gap


def _fits_list(word: _Word) -> bool:
    return word.kind >= _Kind.RARE or (word.kind == _Kind.WORD_NAME and word.has_capital)


def _fits_name(word: _Word) -> bool:
    if _is_initial(word) or word.lower in people.PARTICLES:
        return True
    if word.kind == _Kind.WORD:
        return word.has_capital and not word.lower.endswith(people.WORD_ENDINGS)
    return word.kind > _Kind.WORD and (word.has_capital or word.lower not in STOP_WORDS)


def _kind(word: str) -> _Kind:
    word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    for names, kind in _LISTED:
        if word in names:
            return kind
    if word in STOP_WORDS or word.endswith("n't") or (len(word) == 1 and word.isascii()) or len(word) > _LONGEST_WORD:
        return _Kind.NEVER
    if is_common_form(word) or is_common_form(lemma(word)) or lemma(word) in people.NEWER_WORDS:
        return _Kind.WORD
    category = wordnet.noun_category(lemma(word))
    if wordnet.is_proper_name(word):
        return _Kind.WORD_NAME if category in ("noun.location", "noun.object") else _Kind.NAME
    if category == "noun.time" or part_of_speech(word) == "JJ":
        return _Kind.WORD
    if category or is_english(word):
        if part_of_speech(word).startswith("NNP") and not category:
            return _Kind.NAME
        return _Kind.WORD if len(word) > _LONGEST_RARE_NAME or word.endswith(people.WORD_ENDINGS) else _Kind.RARE
    return _Kind.RARE if word.isascii() and not part_of_speech(word) and _is_misspelt(word) else _Kind.NAME


def _is_misspelt(word: str) -> bool:
    """Whether an unknown word looks like a short form ("vry"), a drawn-out word ("sooo") or a slip ("servise")."""
    if len(word) <= 2 or not set(word) & set("aeiou") or re.search(r"(.)\1\1", word):
        return True
    if len(word) < _SHORTEST_MISSPELLING or word.endswith(people.NAME_ENDINGS):
        return False
    return word.endswith(people.WORD_ENDINGS) or any(map(is_common_form, _one_edit_away(word)))


def _one_edit_away(word: str) -> Iterator[str]:
    """The first letter is seldom the wrong one."""
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


_LISTED = (
    (people.NAMES, _Kind.NAME),
    (people.GIVEN_NAMES, _Kind.GIVEN_NAME),
    (people.WORD_NAMES, _Kind.WORD_NAME),
    (people.PLACES, _Kind.NEVER),
    (people.NEWER_WORDS | people.BEFORE_NAME | people.AFTER_NAME, _Kind.WORD),
)
_KINDS = Memo(_kind)
