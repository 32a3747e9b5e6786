"""What a column's name says about it."""

import re
from functools import lru_cache
from typing import NamedTuple

# A longer cell is no plain name, and the start of a header says all there is to say.
_LONGEST_NAME, _READ_CHARACTERS = 40, 1000
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
_QUESTION = re.compile(
    r"\?|^(q\d+\W*|\d+\W+)?(please|what|why|how|which|tell us|describe|any|anything|is there|do you|if you)\b.* ",
    re.IGNORECASE,
)
_RUN_TOGETHER = re.compile(r"(review|hotel|product|app|place|business|provider)(text|body|date|rating|id|name|title)")


def _ranked(*tiers: str) -> dict[str, int]:
    """Words by how surely they name a role, best first."""
    return {word: 10 * (len(tiers) - at) for at, tier in enumerate(tiers) for word in tier.split()}


class Vocabulary(NamedTuple):
    """A name fits if it has one of the `keys` and otherwise only `company`, which adds to its score or takes away."""

    keys: dict[str, int]
    company: dict[str, int]


def _company(neutral: str, **weighted: int) -> dict[str, int]:
    wrappers = "the of a data attributes node label value im results items entry feed fields"
    return dict.fromkeys(f"{wrappers} {neutral}".split(), 0) | weighted


TEXT = Vocabulary(
    _ranked(
        "text review reviews body verbatim",
        "comment comments feedback content answer answers response responses message opinion testimonial remarks "
        "snippet description narrative complaint tweet sentence",
    ),
    _company("customer user patient guest your full free open ended original raw main written additional consumer"),
)
PROVIDER = Vocabulary(
    _ranked(
        "provider",
        "hospital hotel restaurant business company clinic airline place property organisation organization practice "
        "school university bank venue facility app application product listing lounge course employer firm",
        "brand store shop branch trust vendor seller merchant supplier package asin airport entity item outlet parent "
        "doctor physician professor instructor dealer agency drug movie film book game",
        "location site ward department unit team",
    ),
    _company("reviewed visited attended display info", name=2, title=2, id=-2, code=-2, slug=-1, handle=-1),
)
DATE = Vocabulary(
    _ranked(
        "date datetime timestamp time at created published posted submitted submit written recorded reviewed day "
        "received completion",
        "month period when updated",
        "quarter year",
    ),
    _company(
        "on and utc iso unix epoch millis since local creation create publish submission dates "
        "comment response post",
        review=4, reviews=4, end=-1, start=-2, last=-5, update=-5, stay=-4, visit=-4, experience=-4, experienced=-4,
    ),
)  # fmt: skip
RATING = Vocabulary(
    _ranked("rating stars star", "score overall rate ratings nps csat satisfaction grade"),
    _company("out to given your number num", review=4, reviews=4, reviewer=4, user=3, customer=3, guest=3),
)
THUMBS = Vocabulary(
    _ranked("voted vote thumb thumbs recommend recommended recommends recommendation liked like satisfied positive"),
    _company("up down or is would you do i does us to a friend review reviews user customer"),
)
ID = Vocabulary(
    _ranked("id uuid guid", "ref reference"),
    _company("unique", review=4, reviews=4, response=3, comment=3, feedback=3, submission=3, respondent=2, record=1),
)
QUESTION = Vocabulary(_ranked("question prompt"), _company("survey asked", text=2, title=1, wording=2, name=0))

TITLES = frozenset("title summary headline heading subject".split())
# A provider has one of these, and one of those.
NAMES, CODES = frozenset(["name", "title"]), frozenset(["id", "code", "asin"])
OTHER_DATES = frozenset("response birth dob scraped version parent".split())
# Beside a review, a "description" is the product's and a "response" is the owner's.
BESIDE_REVIEWS = frozenset("description response responses answer snippet".split())
ASKS_FOR_RATING = frozenset("rate rating overall recommend satisfied stars".split())

_SIDES = frozenset("pros cons liked disliked positive negative review comment comments feedback".split())
_DERIVED = frozenset(["clean", "cleaned", "processed"])
_REPLY = {"reply", "replies", "replied", "owner", "developer", "management", "manager"}
_RESPONDER = {"business", "company", "hotel", "seller", "provider", "host", "official", "our", "from", "staff"}
_SECONDARY = TITLES | set(
    "translated translation address name url link question prompt parent labels tags categories quote terms".split()
)


@lru_cache(maxsize=20_000)
def name_words(name: str) -> tuple[str, ...]:
    """The words of "reviewText", "review_text" or "Review text"."""
    words = [word.lower() for word in _WORD.findall(name[:_READ_CHARACTERS])]
    return tuple(part for word in words for part in _parts(word))


def _parts(word: str) -> tuple[str, ...]:
    match = _RUN_TOGETHER.fullmatch(word)
    return match.groups() if match else (word,)


def name_score(name: str, vocabulary: Vocabulary) -> int:
    """0 if the name does not fit. Of a header in several rows, any one row may fit."""
    return max(_score(name_words(part), vocabulary) for part in name.split(": "))


def _score(words: tuple[str, ...], vocabulary: Vocabulary) -> int:
    keys, company = vocabulary
    if not any(word in keys for word in words) or not all(word in keys or word in company for word in words):
        return 0
    return max(keys.get(word, 0) for word in words) + sum(company.get(word, 0) for word in set(words))


def names_text(cell: str) -> bool:
    return len(cell) < _LONGEST_NAME and ":" not in cell and name_score(cell, TEXT) > 0


def is_question(name: str) -> bool:
    return bool(_QUESTION.search(name[:_READ_CHARACTERS]))


def is_asked(name: str) -> bool:
    """A survey question, or one side of a review such as "Cons"."""
    words = set(name_words(name))
    return is_question(name) or bool(words & _SIDES and not words & _DERIVED)


def names_reply(name: str) -> bool:
    words = set(name_words(name))
    is_answer = words & {"response", "answer"} and words & _RESPONDER
    return not is_question(name) and bool(words & _REPLY or is_answer)


def names_secondary_text(name: str) -> bool:
    """A title, a translation or an address has words in it, but is not the review."""
    return not is_question(name) and not _SECONDARY.isdisjoint(name_words(name))
