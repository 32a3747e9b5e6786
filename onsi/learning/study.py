"""What a build or an update learns from: the sampled reviews as vectors, and the catalogue's subjects that apply."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from onsi.cfslda.corpus import Corpus
from onsi.cfslda.correlation import Prior
from onsi.cfslda.engine import prior_of
from onsi.cfslda.seeds import Seed, named_words
from onsi.cfslda.settings import Preprocessing
from onsi.cfslda.space import Space, embed
from onsi.core.arrays import Floats
from onsi.learning.catalogue.naming import with_subjects
from onsi.learning.catalogue.sectors import Subjects, subjects_for
from onsi.learning.catalogue.source import Catalogue
from onsi.learning.examples import Examples
from onsi.learning.sampling import Sample
from onsi.ontology.model import Setting
from onsi.tagging.reader.reading import VERSION, clause_opinions
from onsi.text.encoder import REVISION, Encoder

# Of each subject that may be found, so many terms are encoded even if no review uses them.
TYPICAL_TERMS = 12


@dataclass
class Study:
    """`seeds` are the features that were named, with their subjects."""

    space: Space
    subjects: Subjects
    seeds: list[Seed]

    @cached_property
    def opinions(self) -> Floats:
        """For each clause of the corpus, the probability of each opinion."""
        return clause_opinions(self.space.corpus.clauses)

    def prior(self, seeds: Sequence[Seed]) -> Prior:
        return prior_of(self.space, seeds, self.subjects.terms(self.subjects.expected))


def versions() -> dict[str, Setting]:
    """What an ontology records of the models that it was learned with."""
    return {"encoder_revision": REVISION, "reader_version": VERSION}


def study_of(
    sample: Sample,
    examples: Examples,
    seeds: Sequence[Seed],
    *,
    preprocessing: Preprocessing,
    catalogue: Catalogue,
    encoder: Encoder,
    seed: int,
    sectors: Collection[str] = (),
) -> Study:
    """The examples come first, and a review that is also an example counts once."""
    corpus = Corpus(
        list(dict.fromkeys([*examples.texts, *sample.texts])), preprocessing, named_words(seeds), sample.providers
    )
    subjects = subjects_for(catalogue, corpus.clauses, sectors)
    named = with_subjects(seeds, subjects, encoder)
    corpus.known_terms = {term for subject in subjects.by_name.values() for term in (*subject.sure, *subject.weak)}
    corpus.expected_terms = (
        {term for each in named for term in each.sure} if named else subjects.terms(subjects.expected, TYPICAL_TERMS)
    )
    return Study(embed(corpus, encoder, seed, len(examples.texts)), subjects, named)
