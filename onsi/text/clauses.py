"""Split texts into clauses, which mention features, and those into parts, which hold one opinion."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from onsi.core.arrays import Flags, Ints, owners
from onsi.text.english import grammar
from onsi.text.tokens import Tokens

# A run-on sentence is cut at a pause about every USUAL_LENGTH tokens, and anywhere at MAX_LENGTH.
USUAL_LENGTH, MAX_LENGTH = 32, 64
# In tokens, as in "not at all very good".
NEGATION_REACH = 4


@dataclass
class Clauses:
    """Clause `c` holds the tokens `bounds[c]:bounds[c + 1]`; parts are bounded likewise."""

    tokens: Tokens
    roles: Ints
    bounds: Ints
    part_bounds: Ints

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def clause_of(self) -> Ints:
        return owners(self.bounds)

    @cached_property
    def part_of(self) -> Ints:
        return owners(self.part_bounds)

    @cached_property
    def texts(self) -> Ints:
        """The text that each clause is in."""
        return np.asarray(np.searchsorted(self.tokens.text_bounds, self.bounds[:-1], side="right") - 1)

    def is_negated(self, positions: Ints) -> Flags:
        """Whether a word such as "not" stands shortly before each position, in the same part."""
        negators = np.flatnonzero(self.roles & grammar.NEGATOR)
        earliest = np.maximum(positions - NEGATION_REACH, self.part_bounds[self.part_of[positions]])
        return np.asarray(np.searchsorted(negators, earliest) < np.searchsorted(negators, positions))

    def quoted(self, clauses: Ints) -> tuple[Ints, Ints]:
        """Each clause's first and last token, without the punctuation around it."""
        first, last = self.bounds[clauses], self.bounds[clauses + 1] - 1
        for edge, step in ((first, 1), (last, -1)):
            moving = np.arange(len(clauses))
            while len(moving := moving[(self.roles[edge[moving]] & grammar.TRIM != 0) & (first < last)[moving]]):
                edge[moving] += step
        return first, last

    def quotes(self) -> list[str]:
        """Each clause as it was written, but for debris."""
        tokens = self.tokens.mended or self.tokens
        return list(tokens.spans(*self.quoted(np.arange(len(self)))).to_pylist())


def split_clauses(tokens: Tokens, breaks: Ints | None = None) -> Clauses:
    """A clause ends with its sentence or before a word such as "but"; a part at a comma or an "and".

    No clause runs across one of `breaks`, which are the texts' bounds or finer ones.
    """
    roles = tokens.lookup(grammar.roles_of, np.int32)
    begins = np.zeros(len(roles) + 1, bool)
    stops = np.flatnonzero(roles & grammar.STOP != 0)
    begins[tokens.text_bounds if breaks is None else breaks] = True
    begins[stops[~_inside_a_name(tokens, roles, stops, begins)] + 1] = True
    contrasts = np.flatnonzero(roles & grammar.CONTRAST != 0)
    # "Apart from the food" begins a clause, and the end of "it fell apart" does not.
    is_particle = roles[contrasts] & grammar.BEFORE_FROM != 0
    contrasts = contrasts[~is_particle | (roles[np.minimum(contrasts + 1, len(roles) - 1)] & grammar.FROM != 0)]
    begins[contrasts[roles[contrasts - 1] & grammar.ALL_BUT == 0]] = True
    pauses = np.flatnonzero(roles & grammar.PAUSE != 0)
    _cut_run_ons(begins, pauses)
    bounds = np.flatnonzero(begins)
    begins[pauses] = True
    return Clauses(tokens, roles, bounds, np.flatnonzero(begins))


def _inside_a_name(tokens: Tokens, roles: Ints, stops: Ints, text_begins: Flags) -> Flags:
    """Dots and line breaks that end no sentence: in "Dr. A. Rao", "Dr..Rao" and "jane.doe@example.org"."""

    text_starts = tokens.text_bounds[np.searchsorted(tokens.text_bounds, stops, side="right") - 1]

    def at(offset: int) -> Ints:
        return np.where(stops + offset >= text_starts, roles[np.maximum(stops + offset, 0)], 0)

    before, earlier = at(-1), at(-2)
    after_title = before & grammar.ABBREVIATION != 0
    after_title |= (before & (grammar.DOT | grammar.PAUSE) != 0) & (earlier & grammar.ABBREVIATION != 0)
    inside = after_title | (before & grammar.INITIAL != 0) & (earlier & (grammar.DOT | grammar.ABBREVIATION) != 0)
    signs = np.flatnonzero(roles & grammar.AT != 0)
    if len(signs):
        gaps = tokens.starts != np.roll(tokens.ends, 1)
        stretch = np.cumsum(gaps | text_begins[:-1] | (roles & (grammar.STOP | grammar.DOT) == grammar.STOP))
        inside |= np.isin(stretch[stops], stretch[signs]) & ~np.append(gaps, True)[stops + 1]
    return np.asarray(inside & (roles[stops] & grammar.DOT != 0) | after_title & (roles[stops] & grammar.LINE != 0))


def _cut_run_ons(begins: Flags, pauses: Ints) -> None:
    bounds = np.flatnonzero(begins)
    clause = np.searchsorted(bounds, pauses, side="right") - 1
    stretch = (pauses - bounds[clause]) // USUAL_LENGTH
    first_in_stretch = (np.diff(stretch, prepend=-1) != 0) | (np.diff(clause, prepend=-1) != 0)
    begins[pauses[first_in_stretch & (stretch > 0) & (bounds[clause + 1] - pauses > USUAL_LENGTH // 4)]] = True
    bounds = np.flatnonzero(begins)
    for clause_index in np.flatnonzero(np.diff(bounds) > MAX_LENGTH):
        begins[bounds[clause_index] : bounds[clause_index + 1] : MAX_LENGTH] = True
