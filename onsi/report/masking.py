"""Hide e-mail addresses, phone numbers and titled names in a quote."""

import re
from collections.abc import Iterator

from onsi.text.english.lemmas import is_english
from onsi.text.english.lexicon import part_of_speech
from onsi.text.english.stopwords import STOP_WORDS

_EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)*")
_DIGITS = re.compile(r"(?<!\d)[+(]{0,2}\d(?:[ .()/\u00a0\u2010-\u2015-]{0,3}\d){6,}")
# Dates, spans of years and round prices have many digits too.
_NO_PHONE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([./-])\d\d?\1\d{4}|(19|20)\d\d ?[-/–] ?(19|20)\d\d|\d+00 ?[-–] ?\d+000")
# A name nearly always follows these, whereas "the nurse" or "my doctor" mostly stands alone.
_TITLES = "dr|drs|mr|mrs|ms|mx|prof|smt|shri"
_ROLES = "doctor|doc|nurse|sister|matron|midwife|miss|mister|madam|sir|dame|professor|officer|captain|chef"
_SHORT_ROLES = "rev|sr|fr|capt|col|lt|sgt|pc"
_TITLED = re.compile(
    rf"\b(?:((?i:{_TITLES}))(?:\b[ .:()-]*(?:, ?(?=[A-Z][a-z]))?|(?=[A-Z][a-z]))"
    rf"|(?i:{_ROLES})\b ?|(?i:{_SHORT_ROLES})\b\.? ?)"
)
_WORD = re.compile(r"([^\W\d_]+(?:['’-][^\W\d_]+)*)([ .]*)")
_NEXT_IN_LIST = re.compile(r"(?: ?[,&][ .]*| and )(?=([^\W\d_]+))")
_BEFORE_TITLE = re.compile(r"\b(?:[^\W\d_]+ ){1,3}(?=(?:sir|madam|ma['’]?a?m)\b)", re.IGNORECASE)
_PARTICLES = frozenset(["van", "von", "der", "den", "de", "la", "le", "da", "di", "du", "al", "el", "bin", "st"])
_LONGEST_NAME = 5


def masked(text: str) -> str:
    text = _EMAIL.sub("[e-mail]", text)
    text = _DIGITS.sub(lambda digits: digits[0] if _NO_PHONE.fullmatch(digits[0]) else "[phone]", text)
    pieces, done = [], 0
    for title in _TITLED.finditer(text):
        for start, end in _names(text, title) if title.start() >= done else ():
            pieces += [text[done:start], "[name]"]
            done = end
    return _BEFORE_TITLE.sub(_last_words_masked, "".join(pieces) + text[done:])


def may_be_name(word: str) -> bool:
    """Whether a lower-case word is a proper noun or in no dictionary."""
    tag = part_of_speech(word)
    return word not in STOP_WORDS and (tag.startswith("NNP") or not tag or (tag == "NN" and not is_english(word)))


def _names(text: str, title: re.Match[str]) -> Iterator[tuple[int, int]]:
    """One title can serve a list of names."""
    start = title.end()
    end = _name_end(text, start, expected=bool(title[1]))
    while end > start or (title[1] and start == title.end()):
        if end > start:
            yield start, end
        if not (joint := _NEXT_IN_LIST.match(text, end)) or not (joint[1].istitle() or may_be_name(joint[1].lower())):
            return
        start, end = joint.end(), _name_end(text, joint.end(), expected=False)


def _name_end(text: str, start: int, expected: bool) -> int:
    """Where the name that begins at `start` ends; `start` itself if there is none."""
    end = position = start
    for count in range(_LONGEST_NAME):
        if not (word := _WORD.match(text, position)) or _TITLED.fullmatch(word[1]):
            break
        is_initial = len(word[1]) == 1 and ("." in word[2] or word[1] not in "aIi")
        is_surname = count > 0 and not text.endswith(("'s", "’s"), start, end) and _may_be_surname(word[1].lower())
        if not (is_initial or is_surname or word[1] in _PARTICLES or _is_name(word[1], expected)):
            break
        end, position, expected = word.end(1), word.end(), expected and is_initial
    return end


def _may_be_surname(word: str) -> bool:
    """Many a surname is also a noun or a foreign word, and is typed without its capital."""
    return word not in STOP_WORDS and word.isalpha() and (part_of_speech(word) == "NN" or not is_english(word))


def _is_name(word: str, expected: bool) -> bool:
    lower = word.lower().replace("’", "'")
    if lower in STOP_WORDS or lower.endswith("n't"):
        return expected and word.istitle() and part_of_speech(lower) == "MD"
    if word.istitle() or may_be_name(lower):
        return True
    # "Dr brown" is a name, and "dr explained" is not.
    return expected and not part_of_speech(lower).startswith(("VBD", "VBN", "VBZ", "VBG", "RB"))


def _last_words_masked(before_title: re.Match[str]) -> str:
    words = before_title[0].split()
    kept = len(words)
    while kept and may_be_name(words[kept - 1].lower()):
        kept -= 1
    return " ".join([*words[:kept], *["[name]"] * (kept < len(words)), ""])
