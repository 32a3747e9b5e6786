"""Clauses and terms as vectors of meaning. This is where the encoder does nearly all its work."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from onsi.cfslda.corpus import Corpus
from onsi.core.arrays import Flags, Floats, Ints
from onsi.core.errors import OnsiError
from onsi.text.encoder import Encoder, unit
from onsi.text.english.lemmas import term_form
from onsi.text.english.lexicon import part_of_speech, vader_valences
from onsi.text.english.probes import GENERAL_WORDS, INCIDENTAL
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.phrasebook import Key, keys_of

# Encoding is most of a build's time, and more clauses than this made it no more accurate.
MAX_CLAUSES, MAX_CLAUSE_TOKENS = 6000, 32_000
MAX_REGRESSED_TERMS = 1500
# A term's own vector counts as this many clauses, at this length.
OWN_CLAUSES, OWN_LENGTH = 2.0, 0.3
# The share of a term's vector that is its ridge coefficient, and that regression's L2 penalty.
REGRESSION_SHARE, RIDGE = 0.4, 3.0
# The cosine with a word of general praise from which a judging word is one too, and from which any word is.
GENERAL_LIKENESS, SAME_WORD = 0.5, 0.9
# The reviewed thing follows "this" so often and in this share of its uses, or is in this share of providers' names.
POINTED_AT, POINTED_SHARE, PROVIDER_SHARE = 4, 0.06, 0.25

log = logging.getLogger(__name__)


@dataclass
class Space:
    """`counts` covers every clause of the corpus; `clauses` are the vectors of the `sampled` ones.

    `words` are the terms' own vectors, and `vectors` what they mean in these reviews. All are centred.
    """

    corpus: Corpus
    encoder: Encoder
    terms: list[str]
    nouns: Flags
    counts: sparse.csr_array
    sampled: Ints
    centre: Floats
    word_centre: Floats
    clauses: Floats
    words: Floats

    @cached_property
    def uses(self) -> Floats:
        """How often each term occurs in the whole corpus."""
        return np.asarray(self.counts.sum(axis=0))

    @cached_property
    def present(self) -> sparse.csr_array:
        """Sampled clauses by terms, as 0 or 1."""
        return (self.counts[self.sampled] > 0).astype(np.float32)

    @cached_property
    def frequency(self) -> Floats:
        """How many sampled clauses hold each term."""
        return np.asarray(self.present.sum(axis=0))

    @cached_property
    def vectors(self) -> Floats:
        """The mean of a term's clauses, joined with its ridge coefficient, which leaves out its neighbours' part.

        The length is the term's focus: short for a word that turns up everywhere.
        """
        vectors = np.asarray(self.present.T @ self.clauses, np.float32)
        common = np.argsort(-self.frequency, kind="stable")[:MAX_REGRESSED_TERMS]
        coefficients = self._ridge(common, vectors[common])
        vectors += OWN_CLAUSES * OWN_LENGTH * self.words
        vectors /= self.frequency[:, None] + OWN_CLAUSES
        vectors[common] += REGRESSION_SHARE * (coefficients - vectors[common])
        self._smooth_rare_terms(vectors)
        return vectors

    def _ridge(self, terms: Ints, sums: Floats) -> Floats:
        columns = self.present[:, terms]
        gram = (columns.T @ columns).toarray(order="F")
        gram[np.diag_indices_from(gram)] += RIDGE
        factor = linalg.cho_factor(gram, overwrite_a=True)
        return np.asarray(linalg.cho_solve(factor, sums + RIDGE * OWN_LENGTH * self.words[terms]))

    def _smooth_rare_terms(self, vectors: Floats) -> None:
        """Move a term that the sample hardly has towards the terms beside it in the clauses that were not encoded."""
        others = (self.counts[np.setdiff1d(np.arange(self.counts.shape[0]), self.sampled)] > 0).astype(np.float32)
        uses, well_known = others.sum(axis=0), self.frequency > 8
        together = others.T @ others - sparse.diags_array(uses)
        beside = (together * np.linalg.norm(vectors, axis=1)) @ vectors
        beside /= uses[:, None] + 3
        beside *= np.vdot(beside[well_known], vectors[well_known]) / (np.square(beside[well_known]).sum() + 1e-9)
        beside += OWN_LENGTH * self.words
        beside -= vectors
        beside *= (OWN_CLAUSES / (self.frequency + OWN_CLAUSES) * np.minimum(uses / 6, 1))[:, None]
        vectors += beside

    @cached_property
    def is_phrase(self) -> Flags:
        return np.array([" " in term for term in self.terms], bool)

    @cached_property
    def describes(self) -> Flags:
        """Adjectives and adverbs."""
        return np.array([part_of_speech(term).startswith(("JJ", "RB")) for term in self.terms], bool)

    @cached_property
    def brands(self) -> Flags:
        """Terms that are written like names, though they name no person or place."""
        vocabulary = self.corpus.vocabulary
        return np.isin(np.array(self.terms, object), np.array(vocabulary.terms, object)[vocabulary.maybe_names])

    @cached_property
    def reviewed_things(self) -> Flags:
        """The common nouns that people say "this" of ("this app"), or that many providers are called ("hotel")."""
        tokens = self.corpus.clauses.tokens
        numbers = tokens.lookup(lambda word: self.index.get(term_form(word), -1), np.int32)
        pointed_at = numbers[1:][tokens.lookup("this".__eq__, bool)[:-1]]
        pointed = np.bincount(pointed_at[pointed_at >= 0], minlength=len(self.terms)) * self.nouns
        often = (pointed >= max(POINTED_AT, pointed.max() / 4)) & (pointed > POINTED_SHARE * self.uses)
        called = Counter(word for name in self.corpus.providers for word in set(map(term_form, name.lower().split())))
        shared = np.array([called[term] for term in self.terms]) >= max(2, PROVIDER_SHARE * len(self.corpus.providers))
        return np.asarray(often | shared & self.nouns)

    @cached_property
    def general(self) -> Flags:
        """Incidental words, and praise and blame that would fit anything: "superb", "worst hotel"."""
        nearness = (self.words @ unit(self.encoder.encode(GENERAL_WORDS) - self.word_centre).T).max(axis=1)
        judging = np.array([term in vader_valences() for term in self.terms], bool) | self.describes
        alone = (nearness > np.where(judging, GENERAL_LIKENESS, SAME_WORD)) & ~self.is_phrase
        words = {self.terms[at] for at in np.flatnonzero(alone)} | set(GENERAL_WORDS)
        padding = words | STOP_WORDS | {self.terms[at] for at in np.flatnonzero(self.reviewed_things)}
        forms = (set(map(term_form, term.split())) for term in self.terms)
        general = np.array([bool(form & INCIDENTAL or (form & words and form <= padding)) for form in forms], bool)
        return np.asarray(general & ~self.marked([self.corpus.known_terms])[:, 0])

    @property
    def telling(self) -> Flags:
        """The single words that can tell one subject from another."""
        return np.asarray(~(self.general | self.reviewed_things | self.is_phrase | self.brands))

    @cached_property
    def index(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def keys(self) -> list[Key]:
        return keys_of(self.terms)

    @cached_property
    def index_by_key(self) -> dict[Key, int]:
        """As `index`, by the form in which the matcher knows a term."""
        return {key: number for number, key in enumerate(self.keys)}

    def marked(self, lists: Sequence[Collection[str]]) -> Flags:
        """Terms by lists: which of the space's terms each list has, in whatever form."""
        flags = np.zeros((len(self.terms), len(lists)), bool)
        columns = [column for column, terms in enumerate(lists) for _ in terms]
        for key, column in zip(keys_of([term for terms in lists for term in terms]), columns, strict=True):
            if key in self.index_by_key:
                flags[self.index_by_key[key], column] = True
        return flags

    def centres(self, members: Flags | Floats) -> Floats:
        """The direction of each column's terms. A common term counts for more, but does not drown the others."""
        return unit((members * np.sqrt(self.frequency)[:, None]).T @ self.vectors)

    def place(self, sentences: list[str]) -> Floats:
        """Where other sentences stand among the clauses."""
        return unit(self.encoder.encode(sentences) - self.centre)


def embed(corpus: Corpus, encoder: Encoder, seed: int, labelled: int = 0) -> Space:
    """Encode the vocabulary and a sample of clauses, in which those of the first `labelled` reviews come first."""
    vocabulary = corpus.vocabulary
    words = vocabulary.encoded(encoder)
    kept = np.flatnonzero(~vocabulary.names(words, encoder))
    if not corpus.counts[:, kept].nnz:
        raise OnsiError("No word recurs in these reviews, so there is nothing to learn; give more of them.")
    counts = corpus.counts[:, kept]
    sampled = _sample(corpus, np.flatnonzero(counts.sum(axis=1)), seed, labelled)
    log.info("Encoding %s clauses and %s terms.", f"{len(sampled):,}", f"{len(kept):,}")
    clauses = encoder.encode([corpus.quotes[clause] for clause in sampled])
    centre, word_centre = clauses.mean(axis=0), words.mean(axis=0)
    terms, nouns = [vocabulary.terms[at] for at in kept], vocabulary.nouns[kept]
    clauses, words = unit(clauses - centre), unit(words[kept] - word_centre)
    return Space(corpus, encoder, terms, nouns, counts, sampled, centre, word_centre, clauses, words)


def _sample(corpus: Corpus, candidates: Ints, seed: int, labelled: int) -> Ints:
    is_labelled = corpus.clauses.texts[candidates] < labelled
    examples = candidates[is_labelled][: 2 * MAX_CLAUSES]
    others = corpus.distinct_clauses(np.random.default_rng(seed).permutation(candidates[~is_labelled]), MAX_CLAUSES)
    chosen = np.concatenate([examples, others])
    affordable = (np.cumsum(np.diff(corpus.clauses.bounds)[chosen]) <= MAX_CLAUSE_TOKENS)[:MAX_CLAUSES].sum()
    return np.sort(chosen[: max(affordable, len(examples))])
