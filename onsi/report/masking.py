"""Hide e-mail addresses, phone numbers and titled names in a quote."""

import re

from onsi.text.lemmas import is_english
from onsi.text.lexicon import part_of_speech
from onsi.text.stopwords import STOP_WORDS

_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*")
_DIGITS = re.compile(r"(?<!\d)[+(]{0,2}\d(?:[ .()/\u00a0\u2010-\u2015-]{0,3}\d){6,}")
# Dates, spans of years and round prices have many digits too.
_NO_PHONE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./-])\d\d?\1\d{4}|(19|20)\d\d ?[-/–] ?(19|20)\d\d|\d+00 ?[-–] ?\d+000")
# A name nearly always follows these, whereas "the nurse" or "my doctor" mostly stands alone.
_TITLES = "dr|drs|mr|mrs|ms|mx|prof|smt|shri"
_ROLES = "doctor|doc|nurse|sister|matron|midwife|miss|mister|madam|sir|dame|professor|officer|captain|chef|rev|sr"
_TITLED = re.compile(rf"\b(?:((?i:{_TITLES}))(?:\b[ .:-]*|(?=[A-Z][a-z]))|(?i:{_ROLES})\b ?)")
_AND = re.compile(r" (?:and|&) ")
_WORD = re.compile(r"([^\W\d_]+(?:['’-][^\W\d_]+)*)([ .]*)")
_BEFORE_TITLE = re.compile(r"\b([^\W\d_]+)(?= (?:sir|madam|ma'?am|mam)\b)", re.IGNORECASE)
_PARTICLES = frozenset(["van", "von", "der", "den", "de", "la", "le", "da", "di", "du", "al", "el", "bin", "st"])
_LONGEST_NAME = 5


def masked(text: str) -> str:
    text = _EMAIL.sub("[e-mail]", text)
    text = _DIGITS.sub(lambda digits: digits[0] if _NO_PHONE.fullmatch(digits[0]) else "[phone]", text)
    pieces, done = [], 0
    for title in _TITLED.finditer(text):
        start, expected = title.end(), bool(title[1])
        while start > done and (end := _name_end(text, start, expected)) > start:
            pieces += [text[done:start], "[name]"]
            # One title can serve two names.
            done, start, expected = end, joint.end() if (joint := _AND.match(text, end)) else 0, False
    text = "".join(pieces) + text[done:]
    return _BEFORE_TITLE.sub(lambda word: "[name]" if may_be_name(word[1].lower()) else word[0], text)


def _name_end(text: str, start: int, expected: bool) -> int:
    """Where the name that begins at `start` ends; `start` itself if there is none."""
    end = position = start
    for _ in range(_LONGEST_NAME):
        if not (word := _WORD.match(text, position)) or _TITLED.fullmatch(word[1]):
            break
        is_initial = len(word[1]) == 1 and ("." in word[2] or word[1] not in "aIi")
        if not (is_initial or word[1] in _PARTICLES or _is_name(word[1], expected)):
            break
        end, position, expected = word.end(1), word.end(), expected and is_initial
    return end


def _is_name(word: str, expected: bool) -> bool:
    lower = word.lower().replace("’", "'")
    if lower in STOP_WORDS or lower.endswith("n't"):
        return expected and word.istitle() and part_of_speech(lower) == "MD"
    if word.istitle() or may_be_name(lower):
        return True
    # "Dr brown" is a name, and "dr explained" is not.
    return expected and not part_of_speech(lower).startswith(("VBD", "VBN", "VBZ", "VBG", "RB"))


def may_be_name(word: str) -> bool:
    tag = part_of_speech(word)
    return word not in STOP_WORDS and (tag.startswith("NNP") or not tag or (tag == "NN" and not is_english(word)))
