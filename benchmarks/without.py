"""Run `onsi` with one stage of the default engine switched off: python without.py STAGE ARGUMENTS"""

import sys
from dataclasses import replace

import numpy as np

from onsi.cfslda import correlation
from onsi.cli.main import main
from onsi.learning.catalogue import sectors


def without_lda():
    """The topics still give the terms their scores, but no free topic competes for the clauses."""
    correlation.FREE_TOPICS = 0


def without_correlation():
    """Each feature stays at its first direction, and its weights are not fitted."""
    correlation._presence = lambda space, first: np.ones(len(first))
    correlation.ANCHOR_TERMS = correlation.ANCHOR_CLAUSES = correlation.L2_PENALTY = 1e6


def without_sector():
    """The catalogue lacks the sectors that the reviews come from, and must do with the next best or none."""
    choose = sectors._sectors_of

    def choose_others(catalogue, clauses):
        own = choose(catalogue, clauses)
        return choose(replace(catalogue, sectors=tuple(s for s in catalogue.sectors if s not in own)), clauses)

    sectors._sectors_of = choose_others


if __name__ == "__main__":
    globals()[f"without_{sys.argv[1]}"]()
    main(sys.argv[2:])
