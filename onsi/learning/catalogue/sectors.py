"""Which of the catalogue's sectors some reviews come from, and so which subjects apply."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from onsi.cfslda.corpus import term_counts
from onsi.core.arrays import Floats
from onsi.learning.catalogue.source import Catalogue, Sector, Subject
from onsi.text.clauses import Clauses
from onsi.text.encoder import Encoder

# The best sector needs this much evidence (thirteen real files gave 0.7 to 3.5), and another this share of it.
LEAST_EVIDENCE, BESIDE_THE_BEST = 0.6, 0.65
MAX_SECTORS = 2
# A subject that this share of all sectors list is expected in any, since the nearest sector may not be the right one.
USUAL_SHARE = 0.4


@dataclass
class Subjects:
    """The shared subjects and those of the `sectors`. Reviews in these sectors are `expected` to talk of some."""

    by_name: dict[str, Subject]
    expected: set[str]
    sectors: list[str]
    _encoded: Floats | None = field(default=None, repr=False)

    def terms(self, names: Iterable[str], most: int | None = None) -> set[str]:
        return {term for name in names for term in self.by_name[name].sure[:most]}

    def family_terms(self, name: str) -> tuple[str, ...]:
        """The sure terms of a subject and of those below it."""
        return tuple(term for each in self.by_name.values() if name in (each.name, each.parent) for term in each.sure)

    def encoded(self, encoder: Encoder) -> Floats:
        """Each subject's name and other names in turn. Most builds never need them."""
        if self._encoded is None:
            headings = [name for subject in self.by_name.values() for name in (subject.name, *subject.other_names)]
            self._encoded = encoder.encode([heading.lower() for heading in headings])
        return self._encoded


def subjects_for(catalogue: Catalogue, clauses: Clauses, known: Collection[str] = ()) -> Subjects:
    """The sectors are those `known` by name, or else those that the clauses show. With none, any subject may come."""
    sectors = [sector for sector in catalogue.sectors if sector.name in known] or _sectors_of(catalogue, clauses)
    by_name = catalogue.subjects_in(sectors)
    expected = {name for sector in sectors for name in (*sector.shared, *(own.name for own in sector.subjects))}
    listed = Counter(name for sector in catalogue.sectors for name in sector.shared)
    usual = {name for name, count in listed.items() if count >= USUAL_SHARE * len(catalogue.sectors)}
    return Subjects(by_name, expected | usual if sectors else set(by_name), [sector.name for sector in sectors])


def _sectors_of(catalogue: Catalogue, clauses: Clauses) -> list[Sector]:
    """The evidence is the sum of the square roots of the signs' shares, so many signs say more than one common one."""
    signs = sorted({sign for sector in catalogue.sectors for sign in sector.signs})
    shares = dict(zip(signs, term_counts(clauses, signs).sum(axis=0) / max(len(clauses), 1), strict=True))
    evidence = np.array([sum(shares[sign] ** 0.5 for sign in sector.signs) for sector in catalogue.sectors])
    if evidence.max(initial=0) < LEAST_EVIDENCE:
        return []
    least = BESIDE_THE_BEST * evidence.max()
    return [catalogue.sectors[at] for at in np.argsort(-evidence, kind="stable")[:MAX_SECTORS] if evidence[at] >= least]
