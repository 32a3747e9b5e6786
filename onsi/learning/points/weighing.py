"""From drafts to points with weighted terms."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from onsi.cfslda.correlation import MAX_WEIGHT
from onsi.core.arrays import Flags, Floats
from onsi.learning.points.drafts import Draft
from onsi.learning.points.evidence import Evidence, may_make
from onsi.learning.points.trained import weigher
from onsi.learning.study import Study
from onsi.ontology.labels import unmatchable
from onsi.ontology.model import MAKES_POINT, Point, Term
from onsi.text.phrasebook import Key

MAX_TERMS_A_POINT, WEAKEST = 60, 0.2
# Two words for the topic say no more than one: "car park" does not say that parking is easy.
HEAVIEST_TOPIC = 0.9
# The matcher gives a mention its likeliest opinion, which is about the same as asking for this probability.
MOST_LIKELY = 0.45


def weigh_points(study: Study, drafts: Sequence[Draft], usual: Sequence[Draft]) -> list[tuple[Point, Flags]]:
    """Each draft's point, and the clauses of the corpus that are likely to make it."""
    if not drafts:
        return []
    evidence = Evidence(study.space, study.opinions, drafts, usual)
    weights, said = weigher().weights(weigher().states(evidence.table)), evidence.known.said.T.tocsr()
    by_draft = sparse.csr_array((weights, (evidence.columns, evidence.rows)), shape=said.shape)
    eligible = {opinion: may_make(study.opinions, opinion, MOST_LIKELY) for opinion in MAKES_POINT}
    uses = {opinion: evidence.present.T @ flags.astype(np.float32) for opinion, flags in eligible.items()}
    weighed, topics = [], _topic_phrases(evidence)
    several_clauses = unmatchable([draft.statement for draft in drafts])
    for at, draft in enumerate(drafts):
        column, phrases = strongest(by_draft[[at]].toarray()[0], uses[draft.opinion]), topics[[at]].indices
        column[phrases] = np.minimum(column, HEAVIEST_TOPIC - evidence.terms.words_of_phrases @ column)[phrases]
        terms = terms_of(evidence.terms.labels, evidence.terms.keys, column)
        # Raising its words until the statement made its own point would let them tag much else.
        if (said[[at]] @ column)[0] < 1.01 and draft.statement not in several_clauses:
            terms.append(Term(draft.statement.lower()))
        point = Point(draft.statement, terms, parent=draft.feature, opinion=draft.opinion)
        weighed.append((point, eligible[draft.opinion] & (evidence.present @ column >= 1)))
    return weighed


def _topic_phrases(evidence: Evidence) -> sparse.csr_array:
    """Drafts by terms: the phrases that only name the topic of a usual point."""
    known, words_of = evidence.known, evidence.terms.words_of_phrases
    others = known.cues.alone + known.cues.predicate
    topics = known.cues.topic * (words_of.sum(axis=1) > 0)[:, None] * known.is_usual
    return (topics > others + words_of @ others).T.tocsr()


def strongest(weights: Floats, uses: Floats, most: int = MAX_TERMS_A_POINT, least: float = WEAKEST) -> Floats:
    """Without the weights that matter least."""
    kept = np.flatnonzero((np.abs(weights) >= least) & (weights != 0))
    worth = np.minimum(np.abs(weights[kept]), 1) ** 2 * np.sqrt(uses[kept] + 0.1)
    kept, result = kept[np.argsort(-worth, kind="stable")[:most]], np.zeros_like(weights)
    result[kept] = weights[kept]
    return result


def terms_of(labels: Sequence[str], keys: Sequence[Key], weights: Floats) -> list[Term]:
    """The weights count a phrase and its words; the matcher sees only the phrase, so that takes their weight."""
    kept = np.flatnonzero(weights).tolist()
    own = {keys[at]: float(weights[at]) for at in kept}
    words = (sum(own.get((word,), 0) for word in keys[at]) * (len(keys[at]) > 1) for at in kept)
    return [Term(labels[at], round(min(own[keys[at]] + of, MAX_WEIGHT), 2)) for at, of in zip(kept, words, strict=True)]
