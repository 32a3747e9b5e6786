"""Which of the catalogue's sectors some reviews come from."""

import numpy as np

from onsi.cfslda.corpus import term_counts
from onsi.learning.catalogue.source import Catalogue, Sector
from onsi.text.clauses import Clauses

# A sector applies if it has this share of the best one's evidence, and this much in any case.
BESIDE_THE_BEST, LEAST_EVIDENCE = 0.7, 0.5
MAX_SECTORS = 2


def sectors_of(catalogue: Catalogue, clauses: Clauses) -> list[Sector]:
    """The likeliest first. There may be none."""
    evidence = evidence_for(catalogue, clauses)
    least = max(BESIDE_THE_BEST * evidence.max(initial=0), LEAST_EVIDENCE)
    return [catalogue.sectors[at] for at in np.argsort(-evidence, kind="stable")[:MAX_SECTORS] if evidence[at] >= least]


def evidence_for(catalogue: Catalogue, clauses: Clauses) -> np.ndarray:
    """The square root of each sign's share of the clauses, summed: many signs say more than one common one."""
    signs = sorted({sign for sector in catalogue.sectors for sign in sector.signs})
    shares = dict(zip(signs, term_counts(clauses, signs).sum(axis=0) / max(len(clauses), 1), strict=True))
    return np.array([sum(shares[sign] ** 0.5 for sign in sector.signs) for sector in catalogue.sectors])
