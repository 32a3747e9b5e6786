"""What a language model adds to a build (names, terms and wordings) and to an update (answers)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.core.arrays import Ints
from onsi.core.errors import OnsiError
from onsi.learning.questions import questions_for
from onsi.llm.answering import answers
from onsi.llm.model import LanguageModel
from onsi.llm.naming import name_features, word_points
from onsi.ontology.model import MODEL, Feature, Ontology, Term, term_key
from onsi.reviews.reading import Reviews
from onsi.tagging.answers import review_key
from onsi.tagging.matcher import Matcher
from onsi.text.phrasebook import keys_of

if TYPE_CHECKING:
    import pandas as pd

CLAUSES_SHOWN = 6
# As many as the benchmarks measure checked counts with.
QUESTIONS = 40


@dataclass
class Adviser:
    """What a user typed stays as it is."""

    llm: LanguageModel
    space: Space
    dry_run: bool

    def advised(self, seeds: list[Seed], statements: Sequence[str]) -> list[Seed]:
        """The features that the catalogue lacks, with the model's terms and, if they were found, its names."""
        lacking = [seed for seed in seeds if not seed.subjects]
        own_terms = self.space.marked([(*seed.members[:3], *seed.name_terms, *seed.words) for seed in lacking])
        uses = self.space.counts @ own_terms.astype(np.float32)
        shown = self._shown([np.flatnonzero(column) for column in uses.T])
        replies = name_features(self.llm, list(zip((seed.name for seed in lacking), shown, strict=True)), self.dry_run)
        taken, advised = {*map(term_key, statements), *(term_key(seed.name) for seed in seeds)}, {}
        for seed, (name, terms) in zip(lacking, replies, strict=True):
            name = seed.name if seed.typed else _if_unused(name, seed.name, taken)
            advised[seed.name] = replace(seed, name=name, sure=(*seed.sure, *terms))
        return [advised.get(seed.name, seed) for seed in seeds]

    def add_unseen_terms(self, features: Sequence[Feature], seeds: Sequence[Seed]) -> None:
        """The reviews weigh the model's terms that they use. Any other is for later reviews, and counts alone."""
        known = {*self.space.index_by_key, *keys_of([term.label for each in features for term in each.terms])}
        for feature, seed in zip(features, seeds, strict=True):
            for label, key in zip(seed.sure, keys_of(seed.sure), strict=True) if not seed.subjects else ():
                if key not in known:
                    feature.terms.append(Term(label))
                    known.add(key)

    def reword(self, ontology: Ontology) -> None:
        matches = Matcher(ontology).match(self.space.corpus.clauses.tokens)
        made, points = matches.points, ontology.points
        clauses = [made.clauses[made.points == matches.statements.index(point.label)] for point in points]
        shown = list(zip((point.label for point in points), self._shown(clauses), strict=True))
        taken = {term_key(concept.label) for concept in ontology.concepts}
        for point, statement in zip(points, word_points(self.llm, shown, self.dry_run), strict=True):
            point.label = _if_unused(statement, point.label, taken)

    def _shown(self, clauses: Sequence[Ints]) -> list[list[str]]:
        """A few of each list, evenly spread. The features and the points each get half of the limit."""
        quotes, most = self.space.corpus.clauses.quotes(), min(CLAUSES_SHOWN, self.llm.limit // (2 * len(clauses) or 1))
        distinct = [list(dict.fromkeys(quotes[clause] for clause in own)) for own in clauses]
        return [own[:: len(own) // CLAUSES_SHOWN or 1][:most] for own in distinct]


def _if_unused(new: str, old: str, taken: set[str]) -> str:
    if term_key(new) in taken:
        return old
    taken.add(term_key(new))
    return new[0].upper() + new[1:]


def answered_sheet(
    llm: LanguageModel, ontology: Ontology, reviews: Reviews, count: int, seed: int, dry_run: bool
) -> "pd.DataFrame":
    """The model's answers that bring each feature and point up to `count` among these reviews."""
    import pandas as pd

    concepts = ontology.concepts
    if llm.limit < len(concepts):
        raise OnsiError(f"There are {len(concepts)} features and points to ask about; raise --llm-limit to that.")
    had, questions = _answers_among(ontology, reviews), []
    wanted = {concept.label: min(count - had[concept.label], llm.limit // len(concepts)) for concept in concepts}
    if (most := max(wanted.values(), default=0)) > 0:
        for question in questions_for(ontology, reviews, most, seed):
            if wanted[label := question.point or question.feature] > 0:
                wanted[label] -= 1
                questions.append(question)
    asked = [(ontology.feature(question.point or question.feature), question.review) for question in questions]
    replies = zip(questions, answers(llm, ontology, asked, dry_run), strict=True)
    lines = [(str(q.row), q.feature, q.point, reply, MODEL) for q, reply in replies if reply and not dry_run]
    return pd.DataFrame(lines, columns=["row", "feature", "point", "answer", "source"])


def _answers_among(ontology: Ontology, reviews: Reviews) -> Counter[str]:
    """For each concept, how many of these reviews were drawn and have an answer."""
    drawn = {each.label: {key for key, a in each.answers.items() if a.band is not None} for each in ontology.concepts}
    wanted, present = set[str]().union(*drawn.values()), set[str]()
    for batch in reviews.read() if wanted else ():
        present |= wanted.intersection(review_key(text or "") for text in batch["text"].to_pylist())
    return Counter({label: len(keys & present) for label, keys in drawn.items()})
