"""From a statement and its cues to weighted terms: label the clauses by cues and meaning, then fit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from onsi.cfslda.corpus import term_counts
from onsi.cfslda.correlation import MAX_WEIGHT, compete
from onsi.cfslda.regression import fit_weights
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats, Ints
from onsi.learning.catalogue.source import Words
from onsi.ontology.model import MAKES_POINT, OPINIONS, Point, Term
from onsi.text.encoder import unit
from onsi.text.english.lemmas import lemma
from onsi.text.phrasebook import Key, keys_of, lemma_keys_of

Cue = tuple[Words, ...]
MAX_TERMS_A_POINT, WEAKEST = 36, 0.25
# First weights: a cue that is enough alone, and the topic and predicate of a pair, which reach 1 only together.
ALONE, TOPIC, PREDICATE = 1.3, 0.375, 0.75
# A clause counts as having an opinion from this probability on. The matcher decides later, mention by mention.
LIKELY = 0.3
# With this many clauses that hold a cue, those count half as much in a point's direction as its statement does.
HALF_TRUST = 3
# What a cue adds to a clause's score, and how gradually the chance of making the point rises with that score.
CUE_BONUS, SOFTNESS = 0.25, 0.04
L2_PENALTY = 1.5
# The clauses with a cue word have at least this mean cosine with the statement, or the word means something else here.
SAME_SENSE = 0.1
# The cosine with a point at which a word may weigh half of what a learned word can.
TERM_NEARNESS, TERM_SOFTNESS = 0.4, 0.07
# The most that a word may weigh which only names a topic.
BROAD = 0.6


@dataclass(frozen=True)
class Strictness:
    """A clause makes a point if its cosine with it, less the `rivalry` share of its best other point's, is `enough`.

    A word that is no cue by itself may come to weigh `learned` at most, and `BROAD` if fewer than `cued_share` of its
    uses stand with a cue.
    """

    rivalry: float
    enough: float
    learned: float
    cued_share: float


# A found point has many narrow siblings and cues written for its very statement. A stated one may be broad, or alone.
FOUND, STATED = Strictness(0.4, 0.23, 1.0, 0.33), Strictness(0.2, 0.17, 1.6, 0.15)


@dataclass(frozen=True)
class Draft:
    """A point before it has terms. Its `feature` may not be known yet."""

    statement: str
    opinion: str
    cues: tuple[Cue, ...]
    feature: str | None = None


def cue_weights(cues: Sequence[Cue]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for cue in cues:
        for words, weight in zip(cue, (ALONE,) if len(cue) == 1 else (TOPIC, PREDICATE, PREDICATE), strict=False):
            weights |= {word: max(weight, weights.get(word, 0)) for word in words}
    return weights


def may_make(chances: Floats, opinion: str) -> Flags:
    """The clauses that are likely enough to have an opinion which makes such a point."""
    return np.asarray(chances[:, [OPINIONS.index(each) for each in MAKES_POINT[opinion]]].sum(axis=1) >= LIKELY)


class CueIndex:
    """Which clauses hold the cues of some drafts. `terms` are the space's, and then the cues' other words."""

    def __init__(self, space: Space, chances: Floats, drafts: Sequence[Draft]) -> None:
        self.space, self._chances = space, chances
        words = sorted({word for draft in drafts for cue in draft.cues for side in cue for word in side})
        self._keys = dict(zip(words, keys_of(words), strict=True))
        added = {key: word for word, key in self._keys.items() if key and key not in space.index_by_key}
        self.terms = [*space.terms, *added.values()]
        self.counts = (term_counts(space.corpus.clauses, self.terms) > 0).astype(np.float32)
        self._by_term = self.counts.tocsc()
        # The cue "wait" also stands for "waited" and "waiting", which are terms of their own.
        self._forms: dict[Key, list[int]] = defaultdict(list)
        for number, key in enumerate(keys_of(self.terms)):
            for form in {key, tuple(map(lemma, key))}:
                self._forms[form].append(number)

    def numbers(self, words: Words) -> list[int]:
        return [number for word in words for number in self._forms.get(self._keys[word], ())]

    def with_opinion(self, opinion: str) -> Flags:
        return may_make(self._chances, opinion)

    def cued(self, draft: Draft) -> Flags:
        """The clauses with the draft's opinion and one of its cues."""
        found, bounds = np.zeros(self.counts.shape[0], bool), self._by_term.indptr
        for cue in draft.cues:
            sides = np.zeros((len(cue), len(found)), bool)
            for side, words in zip(sides, cue, strict=True):
                for number in self.numbers(words):
                    side[self._by_term.indices[bounds[number] : bounds[number + 1]]] = True
            found |= sides.all(axis=0)
        return np.asarray(found & self.with_opinion(draft.opinion))

    def first_weights(self, draft: Draft) -> Floats:
        weights = np.zeros(len(self.terms), np.float32)
        for word, weight in cue_weights(draft.cues).items():
            numbers = self.numbers((word,))
            weights[numbers] = np.maximum(weights[numbers], weight)
        return weights


def fit_points(index: CueIndex, drafts: Sequence[Draft], strictness: Strictness) -> list[tuple[Point, Flags]]:
    """Each draft's point, and the clauses of the corpus that are likely to make it."""
    fitted = {}
    for opinion in {draft.opinion for draft in drafts}:
        own, eligible = [draft for draft in drafts if draft.opinion == opinion], index.with_opinion(opinion)
        weights, uses = _fit(index, own, eligible, strictness), index.counts.T @ eligible.astype(np.float32)
        for draft, column in zip(own, weights.T, strict=True):
            column = strongest(_as_stated(index, draft, column), uses)
            terms = _limit_topics(terms_of(index.terms, column), draft)
            point = Point(draft.statement, terms, parent=draft.feature, opinion=opinion)
            fitted[draft] = point, eligible & (index.counts @ column >= 1)
    return [fitted[draft] for draft in drafts]


def _as_stated(index: CueIndex, draft: Draft, weights: Floats) -> Floats:
    """A pair that the statement itself holds makes the point, whatever the fit says: "wait" and "long"."""
    said = set(lemma_keys_of([draft.statement])[0])
    for pair in (cue for cue in draft.cues if len(cue) == 2):
        topics, predicates = (
            index.numbers(
                tuple(word for word, key in zip(side, lemma_keys_of(side), strict=True) if key and set(key) <= said)
            )
            for side in pair
        )
        if topics and predicates:
            weights[topics] = np.maximum(weights[topics], TOPIC)
            weights[predicates] = np.maximum(weights[predicates], max(1.01 - weights[topics].max(), WEAKEST))
    return weights


def _limit_topics(terms: list[Term], draft: Draft) -> list[Term]:
    """Two words for the topic say no more than one: "wireless internet" does not say that wifi costs extra."""
    first = cue_weights(draft.cues)
    cues = dict(zip(keys_of(list(first)), first.values(), strict=True))
    by_key = dict(zip(keys_of([term.label for term in terms]), terms, strict=True))
    for key, term in by_key.items():
        words = [(word,) for word in key]
        if len(key) > 1 and max(cues.get(part, 0) for part in (key, *words)) == TOPIC:
            term.weight = min(term.weight, max([BROAD, *(by_key[word].weight for word in words if word in by_key)]))
    return terms


def _fit(index: CueIndex, drafts: Sequence[Draft], eligible: Flags, strictness: Strictness) -> Floats:
    """Terms by drafts."""
    space, rows = index.space, np.flatnonzero(eligible[index.space.sampled])
    guess = np.column_stack([index.first_weights(draft) for draft in drafts])
    if not len(rows):
        return guess
    # What all complaints have in common says nothing of which complaint a clause makes.
    mood = space.clauses[rows].sum(axis=0) / (len(rows) + 10)
    clauses, said = unit(space.clauses[rows] - mood), unit(space.place([draft.statement for draft in drafts]) - mood)
    everywhere = np.column_stack([index.cued(draft) for draft in drafts])
    everywhere &= ~_in_another_sense(index, rows, clauses @ said.T, guess)
    cued = everywhere[space.sampled[rows]]
    trust = (cued.sum(axis=0) / (cued.sum(axis=0) + HALF_TRUST))[:, None]
    directions = unit(said + trust * unit(cued.T @ clauses)).astype(np.float32)
    labels = expit(
        (compete(clauses @ directions.T, strictness.rivalry) + CUE_BONUS * cued - strictness.enough) / SOFTNESS
    )
    nearness = np.zeros_like(guess)
    nearness[: len(space.terms)] = unit(space.vectors - np.outer(space.vectors @ unit(mood), unit(mood))) @ directions.T
    borne_out = strictness.learned * expit((nearness - TERM_NEARNESS) / TERM_SOFTNESS)
    highest = _highest(index, guess, borne_out, eligible, everywhere, strictness.cued_share)
    guess = np.where(guess > 0, guess, highest / 2)
    return fit_weights(index.counts[space.sampled[rows]], labels, guess, L2_PENALTY, highest=highest)


def _in_another_sense(index: CueIndex, rows: Ints, nearness: Floats, guess: Floats) -> Flags:
    """Clauses by drafts: those with a cue word whose clauses are nothing like the statement: "fly", of a lounge.

    Such a word loses its weight in `guess`. `nearness` has the cosines of the sampled `rows` with the statements.
    """
    present = index.counts[index.space.sampled[rows]]
    uses = present.sum(axis=0)[:, None]
    is_astray = (guess == ALONE) & (uses >= HALF_TRUST) & (present.T @ nearness < SAME_SENSE * uses)
    guess[is_astray] = 0
    return np.asarray(index.counts @ is_astray.astype(np.float32) > 0)


def _highest(index: CueIndex, guess: Floats, borne_out: Floats, eligible: Flags, cued: Flags, share: float) -> Floats:
    """The most that each term may weigh. Without limits, one odd clause would make a term of any word in it."""
    space, is_cue = index.space, guess > 0
    may_join = np.zeros((len(guess), 1), bool)
    may_join[: len(space.terms), 0] = space.telling
    as_cue = np.select([guess == TOPIC, is_cue], [BROAD, ALONE])
    highest = np.maximum(as_cue, borne_out * (may_join | is_cue))
    # A word that mostly stands without a cue is the topic of other complaints too: "video", in "Videos get no views".
    uses, with_cue = index.counts.T @ eligible.astype(np.float32), index.counts.T @ cued.astype(np.float32)
    is_broad = (with_cue + ~is_cue < share * uses[:, None]) & (guess < ALONE)
    return np.asarray(np.where(is_broad, np.minimum(highest, BROAD), highest))


def strongest(weights: Floats, uses: Floats, most: int = MAX_TERMS_A_POINT, least: float = WEAKEST) -> Floats:
    """Without the weights that matter least."""
    worth = np.minimum(np.abs(weights), 1) ** 2 * np.sqrt(uses + 0.2) * (np.abs(weights) >= least)
    return np.where((worth > 0) & (np.argsort(np.argsort(-worth, kind="stable")) < most), weights, 0)


def terms_of(labels: Sequence[str], weights: Floats) -> list[Term]:
    """The fit counted a phrase and its words; the matcher sees only the phrase, so that takes their weight."""
    kept = np.flatnonzero(weights).tolist()
    keys = keys_of([labels[at] for at in kept])
    own = dict(zip(keys, weights[kept].tolist(), strict=True))
    totals = [own[key] + (len(key) > 1) * sum(own.get((word,), 0) for word in key) for key in keys]
    return [Term(labels[at], round(min(total, MAX_WEIGHT), 2)) for at, total in zip(kept, totals, strict=True)]
