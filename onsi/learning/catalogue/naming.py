"""Which of the catalogue's subjects a feature's name stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from onsi.cfslda.seeds import Seed
from onsi.core.arrays import Floats
from onsi.learning.catalogue.sectors import Subjects
from onsi.ontology.labels import subjects_of
from onsi.text.encoder import Encoder
from onsi.text.english.lemmas import lemma
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.english.subject_words import HEADING_WORDS
from onsi.text.phrasebook import keys_of

# A name that is no subject's stands for the nearest in meaning, if their cosine is at least this.
NEAR_IN_MEANING = 0.75
# These only break ties: a subject's first name beats another's second, and a subject of the sector one from elsewhere.
_FIRST_NAME, _WHOLE_NAME, _IN_SECTOR = 0.1, 0.02, 0.04
# A seed word that is a subject's name claims it too, unless another feature is called that.
_SEED_WORD = 0.8


def with_subjects(seeds: Sequence[Seed], subjects: Subjects, encoder: Encoder) -> list[Seed]:
    """Each subject goes to the feature that names it, or else to the one that has its parent or covers it."""
    owners = _named(seeds, subjects, encoder) if subjects.by_name and seeds else {}
    # "Staffing levels" is about too few staff, and must not leave everything else about staff to "Service".
    above_named = {subjects.by_name[name].parent for name in owners}
    covered = {other: owner for name, owner in owners.items() for other in subjects.by_name[name].covers}
    owners = _with_children(owners, subjects)
    owners = _with_children(
        {name: owner for name, owner in covered.items() if name not in above_named} | owners, subjects
    )
    owned = [[name for name in subjects.by_name if owners.get(name) == number] for number in range(len(seeds))]
    return [knowing(seed, names, subjects) for seed, names in zip(seeds, owned, strict=True)]


def knowing(seed: Seed, names: Sequence[str], subjects: Subjects) -> Seed:
    """The seed with the terms of these subjects."""
    names = list(dict.fromkeys(names))
    own = [subjects.by_name[name] for name in names]
    sure, weak = ([term for subject in own for term in getattr(subject, kind)] for kind in ("sure", "weak"))
    return replace(seed, subjects=tuple(names), sure=tuple(sure), weak=tuple(weak))


def _with_children(owners: Mapping[str, int], subjects: Subjects) -> dict[str, int]:
    below = {name: owners[s.parent] for name, s in subjects.by_name.items() if s.parent and s.parent in owners}
    return below | dict(owners)


def _named(seeds: Sequence[Seed], subjects: Subjects, encoder: Encoder) -> dict[str, int]:
    names = list(subjects.by_name)
    headings = [(at, heading) for at, s in enumerate(subjects.by_name.values()) for heading in (s.name, *s.other_names)]
    subject_of = np.array([at for at, _ in headings])
    is_first = np.diff(subject_of, prepend=-1) != 0
    in_sector = np.array([name in subjects.expected for name in names])
    keys = heading_keys([heading for _, heading in headings])

    def by_subject(values: Floats) -> Floats:
        best = np.zeros(len(names))
        np.maximum.at(best, subject_of, values)
        return np.asarray(best + _IN_SECTOR * in_sector * (best > 0))

    def by_wording(name: str) -> Floats:
        wanted = heading_keys([name])[0]
        return by_subject(np.array([key == wanted for key in keys]) * (1 + _FIRST_NAME * is_first))

    def by_meaning(name: str) -> Floats:
        nearness = by_subject(subjects.encoded(encoder) @ encoder.encode([name])[0])
        return np.asarray(nearness * (nearness == nearness.max()) * (nearness >= NEAR_IN_MEANING))

    fits = np.zeros((len(seeds), len(names)))
    for fit, seed in zip(fits, seeds, strict=True):
        if (whole := by_wording(seed.name)).any():
            # A subject's own name means just that one. Another name, such as "Service", may be shared by several.
            fit += (whole + _WHOLE_NAME) * (whole >= (1 + _FIRST_NAME if whole.max() >= 1 + _FIRST_NAME else 1))
        elif not seed.members:
            for part in subjects_of(seed.name):
                np.maximum(fit, worded if (worded := by_wording(part)).any() else by_meaning(part), out=fit)
        for word in seed.words:
            np.maximum(fit, _SEED_WORD * by_wording(word), out=fit)
    return {name: int(fit.argmax()) for name, fit in zip(names, fits.T, strict=True) if fit.any()}


def heading_keys(headings: Sequence[str]) -> list[frozenset[str]]:
    """ "Quality of the food" is "Food"."""
    words = [{lemma(word) for word in key if word[0].isalnum()} - STOP_WORDS for key in keys_of(headings)]
    return [frozenset(own - HEADING_WORDS or own) for own in words]
