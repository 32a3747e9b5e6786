"""Learn the requirements from a bounded sample of the reviews, and from examples if there are any."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse

from onsi.cfslda.corpus import Corpus, term_counts
from onsi.cfslda.seeds import named_words
from onsi.cfslda.settings import Preprocessing
from onsi.core.arrays import Flags, Floats, Ints
from onsi.core.errors import OnsiError
from onsi.learning.sampling import sample_tables
from onsi.requirements.batches import batches
from onsi.requirements.candidates import candidate_terms
from onsi.requirements.enrichment import bag_of_words, corrected, first_weights
from onsi.requirements.model import Model
from onsi.requirements.neighbours import Neighbours
from onsi.requirements.pseudo_labels import pseudo_labels
from onsi.requirements.relatedness import SURE, Meaning
from onsi.requirements.request import Request
from onsi.requirements.subjects import subjects_of_requirements
from onsi.text.encoder import Encoder

# The encoder takes most of the time. It reads this many tokens of clauses for all requirements together.
ENCODED_TOKENS = 45_000
# Examples bear out more terms than pseudo-labels do.
MOST_TERMS, MOST_TERMS_TAUGHT = 200, 400
# A review is a confident case if its chance is within this of 0 or 1.
CONFIDENT = 0.3
# With fewer examples than this for or against a requirement, the confident cases vote beside them.
ENOUGH_EXAMPLES = 30
# Fewer reviews than this cannot show that a sure term has another sense here, so they cast no vote against it.
FEW_REVIEWS = 5


@dataclass
class _Fit:
    """One requirement's enriched vector, and the texts that its classifier learns from."""

    weights: Floats
    relatedness: Floats
    voters: Flags
    relevant: Flags

    @classmethod
    def unlabelled(
        cls, relatedness: Floats, threshold: float, bag: sparse.csr_array, labelled: Ints, chances: Floats
    ) -> "_Fit":
        weights = corrected(first_weights(relatedness, threshold), relatedness, bag[labelled], chances, MOST_TERMS)
        voters, relevant = np.zeros((2, bag.shape[0]), bool)
        voters[labelled], relevant[labelled] = np.minimum(chances, 1 - chances) < CONFIDENT, chances > 0.5
        voters &= relevant | (bag @ ((relatedness >= SURE) & ((bag > 0).sum(axis=0) < FEW_REVIEWS)) == 0)
        return cls(weights, relatedness, voters, relevant)

    def teach(self, bag: sparse.csr_array, truth: Flags) -> None:
        """The examples are the first rows of `bag`."""
        size = len(truth)
        self.weights = corrected(self.weights, self.relatedness, bag[:size], truth * 1.0, MOST_TERMS_TAUGHT)
        self.voters &= min(truth.sum(), (~truth).sum()) < ENOUGH_EXAMPLES
        self.voters[:size], self.relevant[:size] = True, truth


def learning_corpus(texts: pa.Array | pa.ChunkedArray, request: Request) -> Corpus:
    """The examples, and then a sample of the reviews."""
    tables = (pa.table({"text": batch}) for batch in batches(texts))
    sample = sample_tables(tables, Preprocessing(), request.seed, english_only=False)
    if not sample.texts:
        raise OnsiError("No row has any text to learn from; check the file, or name the reviews' column with --text.")
    return Corpus(list(dict.fromkeys([*request.examples.texts, *sample.texts])), named_words=named_words(request.seeds))


def learn(corpus: Corpus, request: Request, encoder: Encoder) -> Model:
    named = zip(request.seeds, subjects_of_requirements(request, corpus.clauses, encoder), strict=True)
    meanings = [Meaning(seed, subjects, encoder, request.embedding_share) for seed, subjects in named]
    terms, relatedness = candidate_terms(corpus, meanings, request, encoder)
    counts = term_counts(corpus.clauses, terms)
    bag = bag_of_words(corpus.clauses, counts)
    budget = ENCODED_TOKENS // len(meanings)
    fits = []
    for meaning, related, truth in zip(meanings, relatedness.T, request.truth.T, strict=True):
        labels = pseudo_labels(corpus, counts, related, meaning, encoder, request.threshold, budget)
        fits.append(_Fit.unlabelled(related, request.threshold, bag, *labels))
        if truth.any():
            fits[-1].teach(bag, truth)
    return _model(request.names, terms, bag, fits)


def _model(names: list[str], terms: list[str], bag: sparse.csr_array, fits: list[_Fit]) -> Model:
    weights = np.column_stack([fit.weights for fit in fits])
    scores, used = bag @ weights, np.flatnonzero(weights.any(axis=1))
    return Model(
        names,
        [terms[index] for index in used],
        weights[used],
        np.column_stack([fit.relatedness[used] for fit in fits]),
        [Neighbours(at, scores[fit.voters], fit.relevant[fit.voters]) for at, fit in enumerate(fits)],
    )
