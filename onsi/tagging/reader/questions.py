"""What each token stands under: a survey question, or a heading such as "Cons:"."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from onsi.core.arrays import Ints
from onsi.ontology.model import COMPLAINT, NEUTRAL, OPINIONS, PRAISE, REQUEST
from onsi.tagging.reader.network import IN_QUESTION, Passage, chances, network
from onsi.text.clauses import Clauses, split_clauses
from onsi.text.english import headings as h
from onsi.text.tokens import Tokens, tokenize

OPEN = OPINIONS.index(NEUTRAL)
# A question taken the wrong way would colour every answer, so a doubtful one counts as open.
SURE = 0.75
# In tokens. What comes later than this after a heading is seldom still part of its list.
HEADING_REACH = 48
_LONGEST_QUESTION = 500
_HEADINGS = {
    word: OPINIONS.index(opinion)
    for opinion, words in [
        (PRAISE, h.PRAISE_HEADINGS),
        (COMPLAINT, h.COMPLAINT_HEADINGS),
        (REQUEST, h.REQUEST_HEADINGS),
        (NEUTRAL, h.CLOSING_HEADINGS),
    ]
    for word in words
}


@dataclass
class Asked:
    """Tokens `bounds[i]:bounds[i + 1]` answer a question that asks for the opinion `OPINIONS[leans[i]]`."""

    bounds: Ints
    leans: Ints

    @classmethod
    def alike(cls, tokens: Tokens, question: str = "") -> "Asked":
        """Each text is one answer to this question."""
        return cls(tokens.text_bounds, np.full(tokens.text_count, question_lean(question)))


@lru_cache(maxsize=4096)
def question_lean(question: str) -> int:
    """The place in `OPINIONS` of what a question or a column's header asks for; neutral if it is open."""
    tokens = tokenize([spelt_out(question[-_LONGEST_QUESTION:])])
    if not len(positions := np.flatnonzero(tokens.is_word)):
        return OPEN
    words, leans = network().words(tokens), np.full(len(positions), IN_QUESTION)
    logits = network().run(Passage.of(split_clauses(tokens), words, tokens.text_bounds, positions, leans))
    praise, complaint, request, _ = said = chances(logits).mean(axis=0)
    return int(said.argmax()) if max(praise, complaint + request) >= SURE else OPEN


def spelt_out(header: str) -> str:
    """ "liked_least" and "LikedLeast" as words."""
    return re.sub("_|(?<=[a-z])(?=[A-Z])", " ", header)


def find_headings(clauses: Clauses) -> Ints:
    """The positions of the words that head a list."""
    tokens = clauses.tokens
    at = np.flatnonzero(tokens.lookup(_HEADINGS.__contains__, bool)[:-1])
    at = at[np.array([word in h.HEADING_ENDS for word in tokens.words], bool)[tokens.ids[at + 1]]]
    at = at[clauses.clause_of[at] == clauses.clause_of[at + 1]]
    return np.array([place for place in at.tolist() if _is_heading(clauses, place)], int)


def leans_at(tokens: Tokens, asked: Asked, headings: Ints, positions: Ints) -> Ints:
    """For each position, the lean of the heading above it in the same answer, or else that of the answer."""
    bounds, leans = asked.bounds, asked.leans
    answer = np.searchsorted(bounds, positions, side="right") - 1
    if not len(headings):
        return np.asarray(leans[answer])
    nearest = np.searchsorted(headings, positions) - 1
    place = headings[nearest]
    lean = np.array([_HEADINGS[tokens.words[word]] for word in tokens.ids[headings]])[nearest]
    applies = (nearest >= 0) & (place >= bounds[answer]) & (positions - place <= HEADING_REACH) & (lean != OPEN)
    return np.where(applies, lean, leans[answer])


def _is_heading(clauses: Clauses, place: int) -> bool:
    """ "Good:" heads a list at the start of a sentence, but not in "The food was good: ..."."""
    tokens = clauses.tokens
    first = clauses.bounds[clauses.clause_of[place]]
    *before, word, end = (tokens.words[number] for number in tokens.ids[first : place + 2])
    if word in h.PLAIN_HEADINGS:
        return end == ":" or set(before) <= h.HEADING_LEADS
    return end in h.COLONS and set(before) <= h.HEADING_LEADS
