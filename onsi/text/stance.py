"""Where grammar turns an opinion round: negations and requests."""

from dataclasses import dataclass

import numpy as np

from onsi.text.clauses import Clauses
from onsi.text.english import grammar as g
from onsi.text.tokens import Flags, Ints

# In tokens: how far a negator reaches, and how far into a bare wish its comparative may stand.
NEGATION_REACH, WISH_REACH = 4, 6


@dataclass
class Cues:
    """The tokens that start a scope, in order, and the token at which each scope has ended."""

    positions: Ints
    ends: Ints

    def over(self, positions: Ints) -> Ints:
        """For each position, the index of the last cue before it if that reaches it, else -1."""
        cue = np.searchsorted(self.positions, positions) - 1
        return np.where(positions < np.append(self.ends, 0)[cue], cue, -1)


def negations(clauses: Clauses) -> Cues:
    """Negators that deny something. "Not only", "nothing but", "couldn't be better" and the like do not."""
    split = clauses.having(g.SPLIT_NOT)
    split = split[clauses.has(split, -1, g.APOSTROPHE)]
    contrasts = clauses.having(g.CONTRAST)
    at = np.sort(np.concatenate([clauses.having(g.NEGATOR), split, contrasts[clauses.has(contrasts, -1, g.ANYTHING)]]))
    part_ends = _part_ends(clauses, at)
    unable = clauses.has(at, 0, g.ABLE) | clauses.has(at, -1, g.ABLE)
    unable |= clauses.has(at, 0, g.SPLIT_NOT) & clauses.has(at, -2, g.ABLE)
    enough = clauses.having(g.ENOUGH)
    enough = enough[(enough + 1 == _part_ends(clauses, enough)) | clauses.has(enough, 1, g.TRIM | g.FOR)]
    utmost = _between(clauses.having(g.COMPARATIVE | g.SURPASS), at, np.minimum(part_ends, at + 7))
    utmost |= _between(enough, at, clauses.bounds[clauses.clause_of[at] + 1])
    alone = (part_ends == at + 1) | clauses.has(at, 1, g.STOP)
    denies = ~(unable & utmost) & ~clauses.has(at, 1, g.ONLY | g.CONTRAST) & ~alone
    return Cues(at[denies], np.minimum(part_ends, at + 1 + NEGATION_REACH)[denies])


def requests(clauses: Clauses, asks: Ints | None) -> Cues:
    """Words that ask for a change: "please", "should", "could be more", "improve ...".

    So does a comparison that states nothing ("better signs"), and under a question that asks for complaints, any
    answer that states nothing.
    """
    plain = clauses.having(g.REQUEST)
    advice = clauses.has(plain, 1, g.ADVICE) | clauses.has(plain, -1, g.READER | g.POSSESSIVE)
    plain = plain[~advice & ~clauses.has(plain, 1, g.TRIM) & (plain + 1 < _part_ends(clauses, plain))]
    modal = clauses.having(g.MODAL)
    reach = np.minimum(_part_ends(clauses, modal), modal + 6)
    changes = _between(clauses.having(g.COMPARATIVE | g.CHANGE), modal, reach)
    negators = clauses.having(g.NEGATOR | g.SPLIT_NOT)
    denied = _between(negators, modal - 3, reach, clauses.bounds[clauses.clause_of[modal]])
    command = clauses.having(g.COMMAND)
    command = command[clauses.bounds[clauses.clause_of[command]] == command]
    at = np.unique(np.concatenate([plain, modal[changes & ~denied], command, _wishes(clauses, asks)]))
    return Cues(at, clauses.bounds[clauses.clause_of[at] + 1])


def _wishes(clauses: Clauses, asks: Ints | None) -> Ints:
    compares = clauses.having(g.COMPARATIVE)
    clause = clauses.clause_of[compares]
    clause = clause[
        (compares - clauses.bounds[clause] < WISH_REACH) & ~clauses.has(clauses.bounds[clause], 0, g.CONTRAST)
    ]
    if asks is not None:
        clause = np.append(clause, np.flatnonzero(asks[clauses.bounds[:-1]] < 0))
    starts, ends = clauses.bounds[clause], clauses.bounds[clause + 1]
    return np.asarray(starts[~_between(clauses.having(g.STATEMENT | g.NEGATOR | g.THAN), starts - 1, ends)])


def _part_ends(clauses: Clauses, positions: Ints) -> Ints:
    return clauses.part_bounds[clauses.part_of[positions] + 1]


def _between(positions: Ints, after: Ints, before: Ints, earliest: Ints | None = None) -> Flags:
    """Whether any of the sorted positions lies strictly between each pair of limits."""
    first = after + 1 if earliest is None else np.maximum(after + 1, earliest)
    return np.asarray(np.searchsorted(positions, first) < np.searchsorted(positions, before))
