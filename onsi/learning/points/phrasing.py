"""Statements that no catalogue has, in words that many reviews share."""

from collections import defaultdict
from itertools import dropwhile

import numpy as np

from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats
from onsi.learning.points.drafts import Draft, own_cues, telling_words
from onsi.ontology.model import COMPLAINT, OPINIONS, REQUEST
from onsi.text.clauses import Clauses
from onsi.text.english.grammar import NEGATOR, roles_of
from onsi.text.english.lemmas import term_form
from onsi.text.english.lexicon import is_noun, part_of_speech
from onsi.text.english.opinion_words import first_polarity
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.english.subject_words import EMPTY_IN_STATEMENTS, OPENERS

SHORTEST, LONGEST = 3, 10
# This many different reviews must hold a wording, so that it is no one person's.
SHARED_BY = 4
MAX_PHRASED = 25
# The reader must be this sure of the opinion.
SURE = 0.8


def phrased_drafts(space: Space, chances: Floats, uncovered: Flags) -> list[Draft]:
    """A statement is a whole complaint or request of somebody's that also stands, word for word, in many others."""
    clauses, tokens = space.corpus.clauses, space.corpus.clauses.tokens
    sides = chances[:, [OPINIONS.index(COMPLAINT), OPINIONS.index(REQUEST)]]
    plain = tokens.lookup(
        lambda word: word in STOP_WORDS or word in EMPTY_IN_STATEMENTS or _is_plain(word, space), bool
    )
    is_odd = np.bincount(clauses.clause_of[tokens.is_word & ~plain], minlength=len(clauses)) > 0
    critical = np.flatnonzero(sides.sum(axis=1) >= SURE).tolist()
    written = {clause: _words(clauses, clause) for clause in critical}
    said: dict[str, list[int]] = defaultdict(list)
    for clause, words in written.items():
        if uncovered[clause] and not is_odd[clause] and SHORTEST <= len(words) <= LONGEST:
            said[" ".join(words)].append(clause)
    wordings = sorted(said)
    holders = _holders(set(wordings), written)
    reviews = np.array([len(set(clauses.texts[holders[wording]].tolist())) for wording in wordings], int)
    drafts: dict[frozenset[str], Draft] = {}
    for at in np.argsort(-reviews, kind="stable")[: np.count_nonzero(reviews >= SHARED_BY)]:
        words = [word for word in telling_words(wordings[at], space) if _is_specific(word, space)]
        opinion = (COMPLAINT, REQUEST)[sides[said[wordings[at]]].sum(axis=0).argmax()]
        if len(words) >= 2 and _can_stand_alone(wordings[at].split(), opinion):
            statement = " ".join(
                word.capitalize() if word.partition("'")[0] == "i" else word for word in wordings[at].split()
            )
            drafts.setdefault(frozenset(words), Draft(statement[0].upper() + statement[1:], opinion, own_cues(words)))
    return list(drafts.values())[:MAX_PHRASED]


def _words(clauses: Clauses, clause: int) -> list[str]:
    tokens, span = clauses.tokens, slice(clauses.bounds[clause], clauses.bounds[clause + 1])
    words = (tokens.words[index] for index in tokens.ids[span][tokens.is_word[span]].tolist())
    return list(dropwhile(OPENERS.__contains__, words))


def _holders(wordings: set[str], written: dict[int, list[str]]) -> dict[str, list[int]]:
    """The clauses that each wording stands in."""
    openings, holders = {tuple(wording.split()[:SHORTEST]) for wording in wordings}, defaultdict(list)
    for clause, words in written.items():
        for start in (at for at in range(len(words)) if tuple(words[at : at + SHORTEST]) in openings):
            for run in wordings.intersection(" ".join(words[start : start + size]) for size in range(LONGEST + 1)):
                holders[run].append(clause)
    return holders


def _can_stand_alone(words: list[str], opinion: str) -> bool:
    """Not a bare subject ("the waiting time"), broken English ("viral my video"), or praise that was misread."""
    if opinion == REQUEST:
        return part_of_speech(words[0]) not in ("JJ", "PRP$", "DT")
    if any(roles_of(word) & NEGATOR or word == "too" for word in words):
        return True
    says_something = any(not is_noun(word) and not word.endswith("ing") for word in words if word not in STOP_WORDS)
    return says_something and sum(first_polarity(term_form(word)) for word in words) <= 0


def _is_plain(word: str, space: Space) -> bool:
    """A word of the vocabulary, which holds no names."""
    return (number := space.index.get(term_form(word))) is not None and not space.brands[number]


def _is_specific(word: str, space: Space) -> bool:
    return (number := space.index.get(word)) is not None and not (
        space.general[number] or space.reviewed_things[number]
    )
