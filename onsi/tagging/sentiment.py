"""Sentiment by lookup: opinion terms, turned by negations and requests, summed around a feature's terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from onsi.ontology.model import Opinion
from onsi.text.clauses import Clauses
from onsi.text.english import grammar
from onsi.text.phrasebook import Found, Phrasebook
from onsi.text.stance import Cues, negations, requests
from onsi.text.tokens import Floats, Ints

# "Not bad" is less than "good".
NEGATED = -0.6
# After "very", and after "a bit".
STRONGER, WEAKER = 1.4, 0.7
# Keeps "good" well short of "superb" on the scale that ends at 1.
GAIN = 0.6
# What a request or a denial of something neutral ("no towels") says by itself.
REQUEST, DENIAL = -1.0, -0.8
# A negated term this strong is what the negator denies.
CLEAR = 0.3
# How much the rest of the clause, the rest of the review and the question count beside the feature's own part.
CLAUSE_SHARE, REVIEW_SHARE, QUESTION_SHARE = 1.0, 0.4, 0.3


@dataclass
class Evidence:
    """Everything in some clauses that carries sentiment.

    Opinion term `found[i]` counts `turns[i]` times its polarity, which makes `values[i]`. The words at `cues` count
    `cue_values` by themselves.
    """

    clauses: Clauses
    found: Found
    turns: Floats
    values: Floats
    cues: Ints
    cue_values: Floats

    def part_sums(self) -> Floats:
        parts = self.clauses.part_of[np.concatenate([self.found.positions, self.cues])]
        values = np.concatenate([self.values, self.cue_values])
        return np.bincount(parts, values, len(self.clauses.part_bounds) - 1).astype(float)


class OpinionReader:
    def __init__(self, opinions: Sequence[Opinion]) -> None:
        self.phrasebook = Phrasebook([opinion.label for opinion in opinions])
        self.polarities = np.zeros(self.phrasebook.size)
        self.polarities[self.phrasebook.entry_of_label] = [opinion.polarity for opinion in opinions]

    def read(self, clauses: Clauses, asks: Ints | None = None) -> Evidence:
        found = self.phrasebook.find(clauses)
        polarities = self.polarities[found.entries]
        denials, wishes = _outside(negations(clauses), found), requests(clauses, asks)
        negator = denials.over(found.positions)
        degree = np.where(clauses.has(found.positions, -1, grammar.STRONGER), STRONGER, 1.0)
        degree[clauses.has(found.positions, -1, grammar.WEAKER)] = WEAKER
        turns = np.where(negator >= 0, NEGATED, degree)
        # What is only wished for is no praise.
        from_part_start = Cues(clauses.part_bounds[clauses.part_of[wishes.positions]] - 1, wishes.ends)
        turns[(from_part_start.over(found.positions) >= 0) & (turns * polarities > 0)] = 0
        bare = np.ones(len(denials.positions), bool)
        bare[negator[(negator >= 0) & (np.abs(polarities) >= CLEAR)]] = False
        cues = np.concatenate([denials.positions[bare], wishes.positions])
        cue_values = np.repeat([DENIAL, REQUEST], [bare.sum(), len(wishes.positions)])
        return Evidence(clauses, found, turns, turns * polarities, cues, cue_values)


def _outside(cues: Cues, found: Found) -> Cues:
    """Leave out negators that are part of an opinion phrase, such as "second to none"."""
    phrases = found[found.lengths > 1]
    free = Cues(phrases.positions - 1, phrases.positions + phrases.lengths).over(cues.positions) < 0
    return Cues(cues.positions[free], cues.ends[free])


def sentiments(evidence: Evidence, positions: Ints, weights: Floats, bounds: Ints, asks: Ints | None) -> Floats:
    """From -1 to 1 for each mention, whose terms are at `positions[bounds[m]:bounds[m + 1]]` with these weights."""
    clauses, parts = evidence.clauses, evidence.part_sums()
    starts = bounds[:-1]
    first = positions[starts]
    clause = clauses.clause_of[first]
    say = np.maximum(weights, 0) + 1e-9
    own = np.add.reduceat(parts[clauses.part_of[positions]] * say, starts) / np.add.reduceat(say, starts)
    sums = np.bincount(clauses.clause_of[clauses.part_bounds[:-1]], parts, len(clauses))
    others = clauses.mean_of_others(np.tanh(sums))[clause]
    # The surroundings speak for a part that says little, and never overrule one that is clear.
    setting = REVIEW_SHARE * others
    if asks is not None:
        # A row's other answers may be to the opposite question.
        setting = np.where(asks[first] == 0, setting, QUESTION_SHARE * asks[first])
    around = CLAUSE_SHARE * np.tanh(sums[clause] - own) + setting
    return np.asarray(np.tanh(GAIN * (own + around * (1 - np.abs(np.tanh(own))))))
