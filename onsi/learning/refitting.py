"""Let answers improve the terms: a classifier learns from their meaning, and the terms are fitted to it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from onsi.cfslda.corpus import Corpus, term_counts
from onsi.cfslda.correlation import MAX_WEIGHT
from onsi.cfslda.regression import any_clause_loss, fit_weights
from onsi.cfslda.space import Space, embed
from onsi.cfslda.terms import WEAKEST
from onsi.core.arrays import Flags, Floats, Ints
from onsi.core.files import PathLike
from onsi.learning.points.evidence import may_make
from onsi.learning.points.weighing import strongest, terms_of
from onsi.learning.sampling import plain
from onsi.ontology.baseline import corrected_in, record_additions, replace_learned
from onsi.ontology.model import Feature, Ontology, Point, Term
from onsi.ontology.normal import normalise
from onsi.tagging.answers import review_key
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.clauses import split_clauses
from onsi.text.encoder import DIMENSIONS, Encoder, load_encoder, unit
from onsi.text.language import Status, statuses
from onsi.text.phrasebook import keys_of
from onsi.text.tokens import tokenize

# About as many clauses as a build encodes.
BACKGROUND_CHARACTERS = 400_000
# Fewer reviews than this cannot show what a word means, so their answers only hold for themselves.
LEAST_REVIEWS = 20
# The classifier reads a constant, the lookup's score, the cosine with the concept, and then the clause's vector. These
# are its weights before any answer, and the L2 penalties for leaving them.
START = np.append([-5.4, 2.5, 8.0], np.zeros(DIMENSIONS))
PENALTIES = np.append([0.1, 2.0, 0.05], np.full(DIMENSIONS, 0.05))
# F1 is highest when clauses with about a one in nine chance are tagged.
LENIENCE, SHARPNESS = 2.1, 3.0
# In the fit of the terms: how much an answered clause counts, the L2 penalty, and how far a weight may rise in one go.
ANSWER_WORTH, L2_PENALTY, MOST_GAIN = 2.0, 6.0, 0.5
# The cosine with the concept at which a new word may reach weight 1, and how gradually that limit rises.
TERM_NEARNESS, TERM_SOFTNESS = 0.3, 0.08
# A concept may grow to this many terms, or keep as many as it has.
ROOM = 60


@dataclass
class _Rows:
    """Clauses as the classifier and the terms see them."""

    vectors: Floats
    terms: sparse.csr_array
    chances: Floats

    def __getitem__(self, rows: Ints) -> "_Rows":
        return _Rows(self.vectors[rows], self.terms[rows], self.chances[rows])

    def eligible(self, concept: Feature) -> Flags:
        return (
            may_make(self.chances, concept.opinion) if isinstance(concept, Point) else np.ones(len(self.chances), bool)
        )


def background(texts: Mapping[str, str]) -> dict[str, str]:
    """Of reviews by their keys, the sample that terms are fitted on. It does not depend on order or on the answers."""
    keys = sorted(texts)
    count = np.searchsorted(np.cumsum([len(texts[key]) for key in keys]), BACKGROUND_CHARACTERS) + 1
    return {key: texts[key] for key in keys[:count]}


def refit(
    ontology: Ontology,
    texts: Sequence[str],
    labels: Collection[str],
    providers: Collection[str] = (),
    encoder: PathLike | None = None,
) -> None:
    """Refit, in place, the terms of the concepts with these labels to their answers among the texts."""
    by_key = {review_key(text): text for text in texts if text.strip()}
    concepts = [each for each in ontology.concepts if each.label in labels and by_key.keys() & each.answers.keys()]
    if ontology.best_only or not concepts or len(by_key) < LEAST_REVIEWS:
        return
    space, chances = _encoded(tuple(background(by_key).values()), frozenset(providers), load_encoder(encoder))
    normalise(ontology)
    record_additions(ontology)
    held = [term.label for concept in concepts for term in concept.terms]
    lacking = {key: label for key, label in zip(keys_of(held), held, strict=True) if key not in space.index_by_key}
    terms = [*space.terms, *lacking.values()]
    others = _Rows(
        space.clauses, (term_counts(space.corpus.clauses, terms)[space.sampled] > 0).astype(np.float32), chances
    )
    keys = sorted(by_key.keys() & {key for concept in concepts for key in concept.answers})
    clauses = split_clauses(tokenize([plain(by_key[key]) for key in keys]))
    answered = _Rows(
        space.place(clauses.quotes()), (term_counts(clauses, terms) > 0).astype(np.float32), clause_opinions(clauses)
    )
    for concept in concepts:
        said = np.array([key in concept.answers and concept.answers[key].yes for key in keys])
        rows = np.flatnonzero(answered.eligible(concept) & np.isin(keys, list(concept.answers))[clauses.texts])
        sample = others[np.flatnonzero(others.eligible(concept))]
        if len(rows) and len(sample.vectors):
            reviews, review_of = np.unique(clauses.texts[rows], return_inverse=True)
            fit = _Fit(space, ontology, concept, terms)
            replace_learned(ontology, concept, fit.terms(sample, answered[rows], review_of, said[reviews]))
    normalise(ontology)


@lru_cache(maxsize=1)
def _encoded(texts: tuple[str, ...], providers: frozenset[str], encoder: Encoder) -> tuple[Space, Floats]:
    """Nearly all the work, and the same for each round of answers on one file."""
    readable = [
        plain(text) for text, status in zip(texts, statuses(tokenize(texts)), strict=True) if status == Status.OK
    ]
    space = embed(Corpus(readable, providers=providers), encoder, seed=0)
    return space, clause_opinions(space.corpus.clauses)[space.sampled]


class _Fit:
    """One concept's weights over `labels`, which are the space's terms and then those that it lacks."""

    def __init__(self, space: Space, ontology: Ontology, concept: Feature, labels: list[str]) -> None:
        self._space, self._concept, self._labels = space, concept, labels
        self._keys = [*space.keys, *keys_of(labels[len(space.terms) :])]
        numbers = {key: number for number, key in enumerate(self._keys)}
        own = dict(zip(keys_of([term.label for term in concept.terms]), concept.terms, strict=True))
        self._own = {numbers[key]: term for key, term in own.items()}
        # The fit counts a phrase and its words, so the phrase starts with what it adds to them.
        self._weights, self._fixed = np.zeros(len(labels)), np.zeros(len(labels), bool)
        for key, term in own.items():
            words = [own[word,].weight for word in key if len(key) > 1 and (word,) in own]
            self._weights[numbers[key]] = term.weight - sum(words)
        self._fixed[[numbers[key] for key in keys_of(list(corrected_in(ontology, concept))) if key in numbers]] = True
        # A feature takes no term from another, whose own answers must decide that.
        rivals = [] if isinstance(concept, Point) else [each for each in ontology.features if each is not concept]
        taken = space.marked([[term.label for each in rivals for term in each.terms if term.weight >= 1]])[:, 0]
        self._may_join = space.telling & ~taken

    def terms(self, sample: _Rows, answered: _Rows, review_of: Ints, said: Flags) -> list[Term]:
        mood = sample.vectors.mean(axis=0)
        meaning = unit(sample.vectors - mood)
        tagged = np.clip(sample.terms @ self._weights - 0.5, 0, 1)
        direction = unit(unit(self._space.place([self._concept.label])[0] - mood) + unit(tagged @ meaning))

        def inputs(rows: _Rows) -> Floats:
            vectors, scores = unit(rows.vectors - mood), np.minimum(rows.terms @ self._weights, MAX_WEIGHT)
            return np.column_stack([np.ones(len(scores)), scores, vectors @ direction, vectors])

        classifier = _classifier(asked := inputs(answered), review_of, said)
        chances = expit(asked @ classifier)
        # A yes holds for a review, and is shared among its clauses.
        answers = said[review_of] * chances / np.maximum(np.bincount(review_of, chances), 1e-6)[review_of]
        labels = np.append(expit(SHARPNESS * (inputs(sample) @ classifier + LENIENCE)), answers)
        worth = np.repeat([1.0, ANSWER_WORTH], [len(sample.vectors), len(answers)])
        lowest, highest = self._limits(unit(classifier[2] * direction + classifier[3:]))
        design = sparse.vstack([sample.terms, answered.terms], "csr")
        free = np.flatnonzero((highest >= WEAKEST) | (self._weights != 0))
        labels, guess, lowest, highest, worth = (
            a[:, None] for a in (labels, self._weights[free], lowest[free], highest[free], worth)
        )
        weights = np.zeros(len(self._labels))
        weights[free] = fit_weights(design[:, free], labels, guess, L2_PENALTY, lowest, highest, worth).ravel()
        return self._as_terms(strongest(weights, sample.terms.sum(axis=0), max(ROOM, len(self._own)), WEAKEST))

    def _limits(self, direction: Floats) -> tuple[Floats, Floats]:
        """A new word can weigh only as much as its own meaning bears out. A corrected one stays as it is."""
        nearness, now = unit(self._space.vectors) @ direction, self._weights
        highest = np.where(now != 0, np.clip(now + MOST_GAIN, None, np.maximum(now, MAX_WEIGHT)), 0)
        borne_out = self._may_join * MAX_WEIGHT * expit((nearness - TERM_NEARNESS) / TERM_SOFTNESS)
        highest[: len(nearness)] = np.maximum(highest[: len(nearness)], borne_out)
        return np.where(self._fixed, now, np.minimum(now, 0)), np.where(self._fixed, now, highest)

    def _as_terms(self, weights: Floats) -> list[Term]:
        """A term that the concept had keeps its spelling and its scores."""
        pairs = zip(np.flatnonzero(weights).tolist(), terms_of(self._labels, self._keys, weights), strict=True)
        return [replace(self._own.get(number, term), weight=term.weight) for number, term in pairs]


def _classifier(inputs: Floats, review_of: Ints, said: Flags) -> Floats:
    scale = PENALTIES**-0.5

    def loss(steps: Floats) -> tuple[float, Floats]:
        value, errors = any_clause_loss(inputs @ (START + scale * steps), review_of, said)
        return float(value + steps @ steps / 2), scale * (inputs.T @ errors) + steps

    return np.asarray(START + scale * minimize(loss, 0 * START, jac=True, method="L-BFGS-B", options={"maxiter": 25}).x)
