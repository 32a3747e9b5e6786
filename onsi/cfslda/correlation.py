"""From rough directions to each term's strength for each feature, and from that to weights."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from onsi.cfslda.regression import fit_weights
from onsi.cfslda.space import Space
from onsi.cfslda.topics import seeded_topics
from onsi.core.arrays import Flags, Floats
from onsi.text.encoder import unit

# Free topics take up what no feature is about. A feature's nearest terms count this many times in its topic's prior.
FREE_TOPICS, PRIOR_STRENGTH = 12, 3.0
# A feature whose nearest clauses are no nearer than ABSENT is not talked about.
ABSENT, PRESENT = 0.33, 0.41
# As a feature moves, how much its first direction counts beside its terms and its clauses, and its last beside both.
ANCHOR_TERMS, ANCHOR_CLAUSES, INERTIA = 0.7, 0.8, 0.5
# The inverse temperature with which a clause chooses among the features, and how often it does.
CONCENTRATION, ROUNDS = 20.0, 2
# The share of the best other feature's score that counts against a term.
RIVALRY = 0.35
# What being a sure or a weak term of the catalogue adds to a term's strength.
SURE_BONUS, WEAK_BONUS = 0.12, 0.03
# A sure term whose clauses have this cosine with the feature is used in the catalogue's sense, and is enough alone.
IN_THE_SAME_SENSE = 0.25
# The most that another subject's sure term may weigh: "staff" alone is not about staffing levels.
BORROWED = 0.6
# The best terms of a typical feature score this. Those of a vaguer one are raised towards it, from FAINT at the least.
TYPICAL, FAINT, LEVELLING = 0.4, 0.15, 0.5
# A term of this strength gets weight 1; SOFTNESS is how gradually weights rise around it.
ENOUGH, SOFTNESS, MAX_WEIGHT = 0.235, 0.055, 2.0
# A phrase's words count as well.
PHRASE_SHARE = 0.6
# A clause's label takes this much from its meaning, beside its terms.
MEANING_SHARE, LABEL_SOFTNESS = 0.6, 0.025
L2_PENALTY = 5.0


@dataclass
class Prior:
    """Each feature's first direction; and terms by features, those known to be `sure`, `weak` or `elsewhere`."""

    directions: Floats
    sure: Flags
    weak: Flags
    elsewhere: Flags


@dataclass
class Correlated:
    """Terms by features. `vouched` terms are sure by the catalogue. Examples gave the weights of `taught` features."""

    lda_scores: Floats
    correlations: Floats
    weights: Floats
    vouched: Flags
    taught: Flags


def correlate(space: Space, prior: Prior, seed: int) -> Correlated:
    first, bonus = prior.directions, SURE_BONUS * prior.sure + WEAK_BONUS * prior.weak
    presence = _presence(space, first)
    nearness = compete(space.vectors @ first.T + bonus)
    nearness /= _level(space, nearness, presence)
    word_prior = PRIOR_STRENGTH * nearness * (nearness > 0.5) * space.uses[:, None]
    topics = seeded_topics(space.counts, word_prior, FREE_TOPICS, seed)
    moved = _move(space, first, nearness, background=unit(topics.counts[:, len(first) :].T @ space.vectors))
    centres = unit(presence[:, None] * moved + (1 - presence[:, None]) * first)
    weights, correlations = _weigh(space, centres, bonus, presence), unit(space.vectors) @ centres.T
    # Where the reviews hardly use a term, they cannot show another sense of it.
    agrees = (correlations > IN_THE_SAME_SENSE) | (space.frequency < 2)[:, None]
    vouched = prior.sure & agrees & (correlations >= np.where(prior.sure, correlations, -1).max(axis=1, keepdims=True))
    weights = np.clip(weights, vouched, np.where(prior.elsewhere, BORROWED, np.inf))
    return Correlated(topics.scores[:, : len(first)], correlations, weights, vouched, np.zeros(len(first), bool))


def compete(scores: Floats) -> Floats:
    """Each score less a share of the best other feature's."""
    return np.asarray(scores - RIVALRY * best_other(scores))


def best_other(scores: Floats) -> Floats:
    """For each score, the highest of the others in its row, and at least 0."""
    padded, rows = np.pad(scores, [(0, 0), (0, 1)]), np.arange(len(scores))
    best = padded.argmax(axis=1)
    others = np.repeat(padded[rows, best, None], padded.shape[1], axis=1)
    padded[rows, best] = 0
    others[rows, best] = padded.max(axis=1)
    return others[:, :-1]


def _presence(space: Space, first: Floats) -> Floats:
    """From 0 to 1. Without this, a feature that nobody mentions would settle on whatever subject is least unlike it."""
    nearest = np.sort(space.clauses @ first.T, axis=0)[-min(12, 1 + len(space.clauses) // 200) :].mean(axis=0)
    return np.asarray(np.clip((nearest - ABSENT) / (PRESENT - ABSENT), 0, 1))


def _level(space: Space, scores: Floats, presence: Floats) -> Floats:
    """The fourth-best word's score: a vague name scores lower on all its terms than a sharp one."""
    fourth = np.sort(scores * ~space.is_phrase[:, None], axis=0)[-min(4, len(scores))]
    return np.asarray(presence * np.maximum(fourth, FAINT) + (1 - presence) * TYPICAL)


def _move(space: Space, first: Floats, nearness: Floats, background: Floats) -> Floats:
    """Move each feature to its nearest words, then to the clauses it wins from the others and the free topics."""
    # Phrases would let one word pull many times: "service", "customer service", "room service".
    pull = np.maximum(nearness - 0.3, 0) ** 2 * (np.sqrt(space.frequency) * ~space.is_phrase)[:, None]
    by_words, count = unit(unit(pull.T @ space.vectors) + ANCHOR_TERMS * first), len(first)
    means, log_shares = np.vstack([by_words, background]).astype(np.float32), np.float32(0)
    for _ in range(ROUNDS):
        membership = softmax(CONCENTRATION * (space.clauses @ means.T) + log_shares, axis=1)
        means, log_shares = unit(membership.T @ space.clauses), np.log(membership.mean(axis=0) + 1e-6)
        means[:count] = unit(means[:count] + ANCHOR_CLAUSES * first)
    return unit(means[:count] + INERTIA * by_words)


def _weigh(space: Space, centres: Floats, bonus: Floats, presence: Floats) -> Floats:
    """Guess weights from each term's strength, label the clauses by that guess and their meaning, and fit."""
    strengths = compete(space.vectors @ centres.T + bonus)
    scale = (_level(space, strengths, presence) / TYPICAL) ** LEVELLING
    guess = MAX_WEIGHT * expit((strengths / scale - ENOUGH) / SOFTNESS)
    guess[space.is_phrase] *= PHRASE_SHARE
    guess[space.general | space.reviewed_things] = 0
    by_terms = 2 * SOFTNESS * np.log(space.present @ guess + 1e-3)
    by_meaning = compete(space.clauses @ centres.T) / scale - ENOUGH
    labels = expit((by_terms + MEANING_SHARE * by_meaning) / (1 + MEANING_SHARE) / LABEL_SOFTNESS)
    return fit_weights(space.present, labels, guess, L2_PENALTY)
