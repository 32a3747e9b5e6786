"""Run `onsi` with one stage of the default engine switched off: python without.py STAGE ARGUMENTS"""

import sys

import numpy as np

from onsi.cfslda import correlation, engine, terms
from onsi.cli.main import main


def without_lda():
    """The topics still give the terms their scores, but no free topic competes for the clauses."""
    correlation.FREE_TOPICS = 0


def without_correlation():
    """Each feature stays at its first direction, and its weights are not fitted."""
    correlation._presence = lambda space, first: np.ones(len(first))
    correlation.ANCHOR_TERMS = correlation.ANCHOR_CLAUSES = correlation.FIRMNESS = 1e6


def without_wordnet():
    engine.relatives = lambda space, seeds: np.zeros((len(space.terms), len(seeds)), bool)


def without_encoder():
    """Nothing is learned without it, which leaves a named feature its name."""
    terms.WEAKEST = np.inf


if __name__ == "__main__":
    globals()[f"without_{sys.argv[1]}"]()
    main(sys.argv[2:])
