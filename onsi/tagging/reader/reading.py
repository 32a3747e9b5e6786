"""The reader: what a writer thinks of the thing that a word stands for, read in context."""

import numpy as np

from onsi.core.arrays import Floats, Ints
from onsi.tagging.reader.network import Passage, chances, network
from onsi.tagging.reader.questions import Asked, find_headings, leans_at
from onsi.text.clauses import Clauses
from onsi.text.english.stopwords import STOP_WORDS

# Ontologies record this. It rises whenever the weights change.
VERSION = 2


def read(clauses: Clauses, positions: Ints, asked: Asked, words: Ints) -> Floats:
    """For each position, the probability of each of `OPINIONS`, and then how content the writer sounds, from 0 to 1.

    `words` are the network's numbers for the tokens.
    """
    is_wanted = np.zeros(len(words), bool)
    is_wanted[positions] = True
    wanted = np.flatnonzero(is_wanted)
    headings = find_headings(clauses)
    leans = leans_at(clauses.tokens, asked, headings, wanted)
    # The lean says all that a heading and its colon do, so each list is read by itself, like the answer to a question.
    bounds = np.unique(np.concatenate([asked.bounds, headings, headings + 2]))
    outputs = network().run(Passage.of(clauses, words, bounds, wanted, leans))
    readings = np.column_stack([chances(outputs), 1 / (1 + np.exp(-outputs[:, -1], dtype=float))])
    return readings.take(np.searchsorted(wanted, positions), axis=0)


def clause_opinions(clauses: Clauses, asked: Asked | None = None) -> Floats:
    """For each clause, the probability of each of `OPINIONS`: the mean over its content words. Needs no ontology."""
    tokens = clauses.tokens
    says = tokens.lookup(lambda word: word[0].isalpha() and word not in STOP_WORDS, bool)
    says[clauses.bounds[:-1]] |= np.bincount(clauses.clause_of[says], minlength=len(clauses)) == 0
    positions = np.flatnonzero(says)
    readings = read(clauses, positions, asked or Asked.alike(tokens), network().words(tokens))[:, :-1]
    bounds = np.searchsorted(positions, clauses.bounds)
    return np.asarray(np.add.reduceat(readings, bounds[:-1]) / np.diff(bounds)[:, None])
