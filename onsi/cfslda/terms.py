"""Turn fitted weights into the short lists of terms that the ontology holds."""

from collections.abc import Sequence

import numpy as np

from onsi.cfslda.correlation import MAX_WEIGHT, Correlated
from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats, Ints
from onsi.ontology.model import Feature, Term
from onsi.text.english.lemmas import lemma, term_form
from onsi.text.phrasebook import keys_of

MAX_TERMS, MAX_TERMS_A_FEATURE = 2000, 300
# A weaker term would hardly ever decide a tag.
WEAKEST = 0.1
# A word that the user typed is as strong as any that is learned.
SEED_WEIGHT = MAX_WEIGHT
# A compound that is used this often ("front desk") stays although its words would do, since a reader looks for it.
COMPOUND_USES = 8
# A term stays in a second feature only with this share of its best weight.
CLOSE_SECOND = 0.7


def features_of(space: Space, learned: Correlated, seeds: Sequence[Seed]) -> list[Feature]:
    weights = _for_longest_match(space, learned.weights, learned.vouched)
    # Rare terms go first when there are too many.
    worth = np.minimum(np.abs(weights), 1) ** 2 * np.sqrt(space.uses[:, None] + learned.vouched / 2)
    worth[(np.abs(weights) < WEAKEST) | space.general[:, None]] = 0
    worth[np.argsort(np.argsort(-worth, axis=0, kind="stable"), axis=0) >= MAX_TERMS_A_FEATURE] = 0
    kept = worth > np.sort(np.append(worth, np.zeros(MAX_TERMS + 1)))[-MAX_TERMS - 1]
    number_of = space.index_by_key
    claimed = {key for seed in seeds for key in keys_of(seed.words)}
    features = []
    for column, seed in enumerate(seeds):
        chosen = {
            key: (space.terms[number], float(weights[number, column]))
            for key, number in number_of.items()
            if kept[number, column] and key not in claimed
        }
        for label, key in zip(seed.words, keys_of(seed.words), strict=True):
            chosen[key] = label, SEED_WEIGHT
        for label, key in zip(seed.name_terms, keys_of(seed.name_terms), strict=True):
            if key not in claimed and (not learned.taught[column] or key not in number_of):
                chosen[key] = label, max(chosen.get(key, (label, 0.0))[1], SEED_WEIGHT)
        terms = [_term(label, weight, learned, number_of.get(key), column) for key, (label, weight) in chosen.items()]
        features.append(Feature(seed.name, terms, _top_term(terms), seed.parent))
    return features


def _for_longest_match(space: Space, weights: Floats, vouched: Flags) -> Floats:
    """The fit counted a phrase and its words; the matcher sees only the phrase, so that takes their weight.

    A term that is sure of one feature is left to it.
    """
    sums = weights.copy()
    for phrase in np.flatnonzero(space.is_phrase):
        words = _words_of(space, space.terms[phrase])
        parts = weights[words].sum(axis=0)
        total = parts + weights[phrase]
        # Other phrases would only lengthen the list, or take a word from a second feature.
        decides = ((parts < 1) != (total < 1)).any() and np.abs(weights[phrase]).max() > 2 * WEAKEST
        is_compound = space.nouns[words].all() and weights[phrase].max() > 1 and space.uses[phrase] >= COMPOUND_USES
        wanted = (decides or is_compound) and ((total >= 1).sum() < 2 or (parts < 1).all())
        sums[phrase] = np.minimum(total, MAX_WEIGHT) if wanted else 0
        if (vouched[phrase] & (parts < 1)).any():
            sums[phrase] = vouched[phrase] * np.minimum(total, MAX_WEIGHT)
    best = sums.max(axis=1, keepdims=True)
    is_anothers = vouched.any(axis=1, keepdims=True) & ~vouched
    return np.where((sums > 0) & ((sums < CLOSE_SECOND * best) & ~vouched | is_anothers), 0, sums)


def _words_of(space: Space, phrase: str) -> Ints:
    found = (space.index.get(term_form(word), space.index.get(lemma(word))) for word in phrase.split())
    return np.array([number for number in found if number is not None], np.int64)


def _term(label: str, weight: float, learned: Correlated, number: int | None, column: int) -> Term:
    """A seed word that the reviews lack has no LDA score or correlation."""
    if number is None:
        return Term(label, round(weight, 2))
    lda_score, correlation = learned.lda_scores[number, column], learned.correlations[number, column]
    return Term(label, round(weight, 2), float(f"{lda_score:.3g}"), round(float(correlation), 2))


def _top_term(terms: Sequence[Term]) -> str | None:
    """The most probable of the terms that are enough alone."""
    ranked = sorted(terms, key=lambda term: (term.weight < 1, -(term.lda_score or 0), term.label))
    return ranked[0].label if ranked else None
