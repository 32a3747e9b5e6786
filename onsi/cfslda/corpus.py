"""The reviews that a build learns from, as clauses and candidate terms."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np
from scipy import sparse

from onsi.cfslda.settings import Preprocessing
from onsi.cfslda.vocabulary import Vocabulary, choose_vocabulary, incidence
from onsi.core.arrays import Ints
from onsi.text.clauses import Clauses, split_clauses
from onsi.text.phrasebook import Phrasebook
from onsi.text.tokens import tokenize


@dataclass
class Corpus:
    """Distinct reviews in a seeded order, so that any leading run of them is a fair sample."""

    texts: Sequence[str]
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    named_words: Collection[str] = ()
    providers: Collection[str] = ()
    # Most long reviews of a hotel say "room". Few clauses do, so those are the documents unless this is set.
    reviews_are_documents: bool = False
    # The catalogue's terms: those that join the vocabulary if any review uses them, and those that always do.
    known_terms: Collection[str] = ()
    expected_terms: Collection[str] = ()

    @cached_property
    def clauses(self) -> Clauses:
        return split_clauses(tokenize(self.texts))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        documents = self.clauses.tokens.text_of if self.reviews_are_documents else self.clauses.clause_of
        own = choose_vocabulary(self.clauses, self.preprocessing, self.named_words, self.providers, documents)
        known = sorted(self.known_terms)
        used = compress(known, term_counts(self.clauses, known).sum(axis=0)) if known else []
        return own.with_terms(sorted({*used, *self.expected_terms}))

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Clauses by terms. The words of a phrase count too."""
        return term_counts(self.clauses, self.vocabulary.terms)

    @cached_property
    def by_review(self) -> sparse.csr_array:
        """Reviews by clauses: multiply by this to add clauses up."""
        shape = len(self.texts), len(self.clauses)
        return incidence(self.clauses.texts, np.arange(shape[1]), shape)

    @cached_property
    def quotes(self) -> list[str]:
        return self.clauses.quotes()

    def distinct_clauses(self, candidates: Ints, most: int) -> Ints:
        """The first `most` of the candidates that differ from each other."""
        first: dict[str, int] = {}
        for clause in candidates.tolist():
            first.setdefault(self.quotes[clause].lower(), clause)
            if len(first) == most:
                break
        return np.array(list(first.values()), np.int64)


def term_counts(clauses: Clauses, terms: Sequence[str]) -> sparse.csr_array:
    rows, columns = [], []
    for is_phrase in (False, True):
        chosen = np.flatnonzero([(" " in term) == is_phrase for term in terms])
        phrasebook = Phrasebook([terms[index] for index in chosen.tolist()])
        term_of_entry = np.zeros(phrasebook.size, np.int64)
        term_of_entry[phrasebook.entry_of_label] = chosen
        found = phrasebook.find(clauses)
        rows.append(clauses.clause_of[found.positions])
        columns.append(term_of_entry[found.entries])
    return incidence(np.concatenate(rows), np.concatenate(columns), (len(clauses), len(terms)))
