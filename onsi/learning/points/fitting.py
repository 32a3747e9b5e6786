"""From a statement and its cues to weighted terms: label the clauses by cues and meaning, then fit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from onsi.cfslda.corpus import term_counts
from onsi.cfslda.correlation import MAX_WEIGHT
from onsi.cfslda.regression import fit_weights
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats
from onsi.learning.catalogue.source import Words
from onsi.ontology.model import MAKES_POINT, OPINIONS, Point, Term
from onsi.text.encoder import unit
from onsi.text.english.lemmas import lemma
from onsi.text.phrasebook import Key, keys_of

Cue = tuple[Words, ...]
MAX_TERMS_A_POINT, WEAKEST = 60, 0.15
# First weights: a cue that is enough alone, and the topic and predicate of a pair, which reach 1 only together.
ALONE, TOPIC, PREDICATE = 1.3, 0.35, 0.75
# A clause counts as having an opinion from this probability on. The matcher decides later, mention by mention.
LIKELY = 0.3
# How much the clauses with a cue count in a point's direction beside its statement.
FEEDBACK = 1.0
# A clause's score is its cosine with the point, less this share of its best other point's, plus this for a cue.
RIVALRY, CUE_BONUS = 0.2, 0.2
# The score from which a clause makes a stated point, and one that was found, where precision matters more.
ENOUGH_STATED, ENOUGH_FOUND, SOFTNESS = 0.2, 0.36, 0.04
L2_PENALTY = 2.0
SAY=.7;ROUNDS=1;TWINS=.4;LEV=0;TOP=5
# The cosine with a point at which a word that is no cue starts with weight 1.
TERM_NEARNESS, TERM_SOFTNESS = 0.6, 0.08


@dataclass(frozen=True)
class Draft:
    """A point before it has terms. Its `feature` may not be known yet."""

    statement: str
    opinion: str
    cues: tuple[Cue, ...]
    feature: str | None = None
    stated: bool = False
    sayings: Words = ()


class CueIndex:
    """Which clauses hold the cues of some drafts. `terms` are the space's, and then the cues' other words."""

    def __init__(self, space: Space, chances: Floats, drafts: Sequence[Draft]) -> None:
        self.space, self._chances = space, chances
        words = sorted({word for draft in drafts for cue in draft.cues for side in cue for word in side})
        self._keys = dict(zip(words, keys_of(words), strict=True))
        added = {key: word for word, key in self._keys.items() if key and key not in space.index_by_key}
        self.terms = [*space.terms, *added.values()]
        self.counts = term_counts(space.corpus.clauses, self.terms)
        self._by_term = self.counts.tocsc()
        # The cue "wait" also stands for "waited" and "waiting", which are terms of their own.
        self._forms: dict[Key, list[int]] = defaultdict(list)
        for number, key in enumerate(keys_of(self.terms)):
            for form in {key, tuple(map(lemma, key))}:
                self._forms[form].append(number)

    def numbers(self, words: Words) -> list[int]:
        return [number for word in words for number in self._forms.get(self._keys[word], ())]

    def with_opinion(self, opinion: str) -> Flags:
        fitting = [OPINIONS.index(each) for each in MAKES_POINT[opinion]]
        return np.asarray(self._chances[:, fitting].sum(axis=1) >= LIKELY)

    def cued(self, draft: Draft) -> Flags:
        """The clauses with the draft's opinion and one of its cues."""
        found, bounds = np.zeros(self.counts.shape[0], bool), self._by_term.indptr
        for cue in draft.cues:
            sides = np.zeros((len(cue), len(found)), bool)
            for side, words in zip(sides, cue, strict=True):
                for number in self.numbers(words):
                    side[self._by_term.indices[bounds[number] : bounds[number + 1]]] = True
            found |= sides.all(axis=0)
        return found & self.with_opinion(draft.opinion)

    def first_weights(self, draft: Draft) -> Floats:
        weights = np.zeros(len(self.terms), np.float32)
        for cue in draft.cues:
            for words, weight in zip(cue, (ALONE,) if len(cue) == 1 else (TOPIC, PREDICATE, PREDICATE), strict=False):
                numbers = self.numbers(words)
                weights[numbers] = np.maximum(weights[numbers], weight)
        return weights


def fit_points(index: CueIndex, drafts: Sequence[Draft], rivals: Sequence[Draft] = ()) -> list[Point]:
    """`rivals` are other things that people say, which take their own clauses away from the drafts."""
    points = {}
    for opinion in {draft.opinion for draft in drafts}:
        own = [draft for draft in drafts if draft.opinion == opinion]
        weights = _fit(index, own, [draft for draft in rivals if draft.opinion == opinion], opinion)
        uses = index.counts.T @ index.with_opinion(opinion).astype(np.float32)
        for draft, column in zip(own, weights.T, strict=True):
            points[draft] = Point(draft.statement, terms_of(index.terms, column, uses), None, draft.feature, opinion=opinion)
    return [points[draft] for draft in drafts]


def _fit(index: CueIndex, drafts: Sequence[Draft], rivals: Sequence[Draft], opinion: str) -> Floats:
    space, count = index.space, len(drafts)
    guess = np.column_stack([index.first_weights(draft) for draft in drafts])
    rows = np.flatnonzero(index.with_opinion(opinion)[space.sampled])
    if not len(rows):
        return guess
    # What all complaints have in common says nothing of which complaint a clause makes.
    mood = space.clauses[rows].sum(axis=0) / (len(rows) + 10)
    clauses, everything = unit(space.clauses[rows] - mood), [*drafts, *rivals]
    cued = np.column_stack([index.cued(draft)[space.sampled[rows]] for draft in everything])
    said = unit(space.place([draft.statement for draft in everything]) - mood)
    for at,draft in enumerate(everything):
        if draft.sayings: said[at]=unit(said[at]+SAY*unit(space.place(list(draft.sayings))[0]-mood))
    trust = (cued.sum(axis=0) / (cued.sum(axis=0) + 3))[:, None]
    directions = unit(said + FEEDBACK * trust * unit(cued.T @ clauses)).astype(np.float32)
    enough = np.array([ENOUGH_STATED if draft.stated else ENOUGH_FOUND for draft in everything])
    apart = (directions @ directions.T < TWINS) | (np.arange(len(everything)) < count) & ~np.eye(len(everything), dtype=bool)
    for _ in range(ROUNDS):
        nearness = clauses @ directions.T
        best_other = np.column_stack([nearness[:, others].max(axis=1, initial=0) for others in apart[:count]])
        level = (np.sort(nearness[:, :count], axis=0)[-min(len(rows), TOP)] / 0.5).clip(0.6, 1.5) ** LEV
        scores = nearness[:, :count] / level - RIVALRY * best_other + CUE_BONUS * cued[:, :count]
        labels = expit((scores - enough[:count]) / SOFTNESS)
        directions[:count] = unit(said[:count] + FEEDBACK * unit(labels.T @ clauses))
    by_meaning = MAX_WEIGHT * expit((unit(space.vectors) @ directions[:count].T - TERM_NEARNESS) / TERM_SOFTNESS)
    may_join = np.append(~(space.general | space.reviewed_things | space.is_phrase), np.zeros(len(guess) - len(space.terms), bool))
    is_free = may_join[:, None] & (guess == 0)
    guess[: len(space.terms)] += is_free[: len(space.terms)] * np.minimum(by_meaning, PREDICATE)
    penalty = np.where(is_free | (guess > 0), L2_PENALTY, 1e4)
    return fit_weights(index.counts[space.sampled[rows]], labels, guess, penalty)


def terms_of(labels: Sequence[str], weights: Floats, uses: Floats) -> list[Term]:
    """The terms that matter most. The fit counted a phrase and its words, and the matcher sees only the phrase."""
    worth = np.minimum(np.abs(weights), 1) ** 2 * np.sqrt(uses + 0.2) * (np.abs(weights) >= WEAKEST)
    kept = [at for at in np.argsort(-worth, kind="stable")[:MAX_TERMS_A_POINT] if worth[at]]
    own = dict(zip(keys_of([labels[at] for at in kept]), weights[kept].tolist(), strict=True))
    totals = [weight + (len(key) > 1) * sum(own.get((word,), 0) for word in key) for key, weight in own.items()]
    return [Term(labels[at], round(min(total, MAX_WEIGHT), 2)) for at, total in zip(kept, totals, strict=False)]
