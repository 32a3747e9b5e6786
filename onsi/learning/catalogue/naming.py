"""Which of the catalogue's subjects a feature's name stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from onsi.cfslda.seeds import Seed
from onsi.core.arrays import Floats
from onsi.learning.catalogue.sectors import Subjects
from onsi.learning.catalogue.source import Subject
from onsi.ontology.labels import subjects_of
from onsi.text.encoder import Encoder, unit
from onsi.text.english.lemmas import lemma
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.english.subject_words import ASPECT_WORDS, HEADING_WORDS
from onsi.text.phrasebook import keys_of

# A name that is no subject's stands for the nearest in meaning, if their cosine is at least this.
NEAR_IN_MEANING = 0.75
# A part of a name stands for a subject only if the whole name has this cosine with its names.
SAME_SENSE = 0.3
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
    headings = _Headings(subjects, encoder)
    fits = np.zeros((len(seeds), len(subjects.by_name)))
    for fit, seed in zip(fits, seeds, strict=True):
        if (whole := headings.by_wording(seed.name)).any():
            # A subject's own name means just that one. Another name, such as "Service", may be shared by several.
            fit += (whole + _WHOLE_NAME) * (whole >= (1 + _FIRST_NAME if whole.max() >= 1 + _FIRST_NAME else 1))
        elif not seed.members:
            for part in subjects_of(seed.name):
                worded = headings.in_the_sense_of(seed.name, headings.by_wording(part))
                np.maximum(fit, worded if worded.any() else headings.by_meaning(part, seed.name), out=fit)
        for word in seed.words:
            np.maximum(fit, _SEED_WORD * headings.by_wording(word), out=fit)
    return {name: int(fit.argmax()) for name, fit in zip(subjects.by_name, fits.T, strict=True) if fit.any()}


class _Headings:
    """The subjects' names and other names. Each method says how well a name fits each subject."""

    def __init__(self, subjects: Subjects, encoder: Encoder) -> None:
        self._subjects, self._encoder, self._every = subjects, encoder, list(subjects.by_name.values())
        pairs = [(at, heading) for at, s in enumerate(self._every) for heading in (s.name, *s.other_names)]
        self._subject_of, self._keys = np.array([at for at, _ in pairs]), heading_keys([name for _, name in pairs])
        self._in_sector = np.array([name in subjects.expected for name in subjects.by_name])

    def by_wording(self, name: str) -> Floats:
        """Where a subject of the sector has that name, none from elsewhere is meant."""
        wanted, is_first = heading_keys([name])[0], np.diff(self._subject_of, prepend=-1) != 0
        fits = self._by_subject(np.array([key == wanted for key in self._keys]) * (1 + _FIRST_NAME * is_first))
        return fits * (self._in_sector | (fits >= 1 + _FIRST_NAME)) if (fits * self._in_sector).any() else fits

    def by_meaning(self, part: str, name: str) -> Floats:
        nearness = self._subjects.encoded(self._encoder) @ self._encoder.encode([part])[0]
        fits = self._by_subject(nearness)
        best = int(fits.argmax())
        heading = self._keys[int(np.argmax(np.where(self._subject_of == best, nearness, -1)))]
        is_meant = fits[best] >= NEAR_IN_MEANING and not self._is_narrower(part, heading, self._every[best])
        return self.in_the_sense_of(name, fits * (np.arange(len(fits)) == best) * is_meant)

    def in_the_sense_of(self, name: str, fits: Floats) -> Floats:
        """Without the subjects that the whole name is nothing like: complaints, for "Sharpness and resolution"."""
        for at in np.flatnonzero(fits).tolist():
            subject = self._every[at]
            vector, *own = self._encoder.encode([each.lower() for each in (name, subject.name, *subject.other_names)])
            fits[at] *= vector @ unit(np.sum(own, axis=0)) >= SAME_SENSE
        return fits

    def _is_narrower(self, name: str, heading: frozenset[str], subject: Subject) -> bool:
        """ "Outdoor dining" is not all of "Dining", since it adds a word that the subject has nothing to do with."""
        own = frozenset().union(*heading_keys([subject.name, *subject.other_names, *subject.sure, *subject.weak]))
        return heading < (key := heading_keys([name])[0]) and not key <= own | ASPECT_WORDS

    def _by_subject(self, values: Floats) -> Floats:
        best = np.zeros(len(self._every))
        np.maximum.at(best, self._subject_of, values)
        return np.asarray(best + _IN_SECTOR * self._in_sector * (best > 0))


def heading_keys(headings: Sequence[str]) -> list[frozenset[str]]:
    """ "Quality of the food" is "Food"."""
    words = [{lemma(word) for word in key if word[0].isalnum()} - STOP_WORDS for key in keys_of(headings)]
    return [frozenset(own - HEADING_WORDS or own) for own in words]
