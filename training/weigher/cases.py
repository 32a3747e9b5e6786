"""The evidence that a build would have on some statements, beside the labelled clauses that their terms should tag."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from onsi.cfslda.settings import Preprocessing
from onsi.core.arrays import Flags, Floats, Ints
from onsi.learning.catalogue.sectors import subjects_for
from onsi.learning.catalogue.source import Catalogue, load_catalogue
from onsi.learning.examples import Examples
from onsi.learning.points.drafts import stated_drafts, usual_drafts
from onsi.learning.points.evidence import Evidence, may_make
from onsi.learning.points.weighing import MOST_LIKELY
from onsi.learning.sampling import sample_reviews
from onsi.learning.study import Study, study_of
from onsi.reviews.reading import open_reviews
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.clauses import split_clauses
from onsi.text.encoder import Encoder
from onsi.text.tokens import tokenize
from training.weigher.labels import Frame

SMALL_CORPUS = 200
# People also state just one or two points.
FEW = (1, 1, 1, 2, 2, 3)


@dataclass
class Case:
    """`sums` adds the weights of `table`'s rows up to the scores of the pairs of `clauses[i]` and `points[i]`."""

    kind: str
    is_usual: bool
    table: Floats
    sums: sparse.csr_array
    clauses: Ints
    points: Ints
    made: Flags

    @classmethod
    def of(cls, study: Study, frame: Frame, kind: str) -> "Case":
        usual = usual_drafts(study.subjects, [])
        known = {draft.statement for draft in usual}
        kept = [at for at, statement in enumerate(frame.statements) if frame.kind != "usual" or statement in known]
        drafts = stated_drafts(study.space, [frame.statements[at] for at in kept], study.subjects, usual)
        evidence = Evidence(study.space, study.opinions, drafts, usual)
        clauses = split_clauses(tokenize(frame.clauses))
        chances = clause_opinions(clauses)
        has_opinion = np.column_stack([may_make(chances, draft.opinion, MOST_LIKELY) for draft in drafts])
        held = evidence.terms.present(clauses)[:, evidence.rows].tocoo()
        fits = has_opinion[held.row, evidence.columns[held.col]]
        rows, held_pair = np.unique(held.col[fits], return_inverse=True)
        pairs = np.ravel_multi_index((held.row[fits], evidence.columns[held.col[fits]]), has_opinion.shape)
        pairs, scored_pair = np.unique(pairs, return_inverse=True)
        clause, point = np.unravel_index(pairs, has_opinion.shape)
        sums = sparse.csr_array((held.data[fits], (scored_pair, held_pair)), shape=(len(pairs), len(rows)))
        return cls(
            kind, frame.kind == "usual", evidence.table[rows], sums, clauses.texts[clause], point, frame.made[:, kept]
        )


def cases_of(reviews: Sequence[str], frames: Sequence[Frame], encoder: Encoder) -> Iterator[Case]:
    """Each frame as it is; and with few reviews, few statements, and less or none of the catalogue."""
    catalogue, generator = load_catalogue(), random.Random(0)
    whole, small = (_study(some, catalogue, encoder) for some in (reviews, generator.sample(reviews, SMALL_CORPUS)))
    for frame in frames:
        yield Case.of(whole, frame, frame.kind)
        yield Case.of(small, frame, "few reviews")
        if frame.kind != "usual":
            for kind, less in {"no sector": replace(catalogue, sectors=()), "no catalogue": Catalogue()}.items():
                yield Case.of(replace(whole, subjects=subjects_for(less, whole.space.corpus.clauses)), frame, kind)
        common = np.flatnonzero(frame.made.sum(axis=0) > len(frame.clauses) / 100).tolist()
        for some in (generator.sample(common, count) for count in FEW):
            few = replace(frame, statements=[frame.statements[at] for at in some], made=frame.made[:, some])
            yield Case.of(whole, few, "few statements")


def _study(reviews: Sequence[str], catalogue: Catalogue, encoder: Encoder) -> Study:
    options = Preprocessing()
    sample = sample_reviews(open_reviews(reviews), options, 0)
    return study_of(sample, Examples(None, 0), [], preprocessing=options, catalogue=catalogue, encoder=encoder, seed=0)
