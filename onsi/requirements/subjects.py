"""Which of the catalogue's subjects each requirement stands for."""

from dataclasses import replace

from onsi.cfslda.seeds import Seed
from onsi.learning.catalogue.naming import with_subjects
from onsi.learning.catalogue.sectors import subjects_for
from onsi.learning.catalogue.source import Subject
from onsi.requirements.request import Request
from onsi.text.clauses import Clauses
from onsi.text.encoder import Encoder


def subjects_of_requirements(request: Request, clauses: Clauses, encoder: Encoder) -> list[list[Subject]]:
    """For each requirement, the subjects that it names and those below them.

    Features divide all subjects between them. Requirements may overlap, and none takes in its neighbours.
    """
    subjects = subjects_for(request.catalogue, clauses)
    subjects.by_name = by_name = {name: replace(subject, covers=()) for name, subject in subjects.by_name.items()}

    def named(seed: Seed) -> set[str]:
        names = with_subjects([seed], subjects, encoder)[0].subjects
        return {name for name in names if by_name[name].parent not in names}

    meant = list(map(named, request.seeds))
    # Beside "safety", "security" keeps only its other sense.
    meant = [own.difference(*(other for other in meant if other < own)) or own for own in meant]
    return [[subject for subject in by_name.values() if {subject.name, subject.parent} & own] for own in meant]
