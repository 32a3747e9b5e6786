"""Learn the points that were stated, or find those that recur, each under the feature that fits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from onsi.cfslda.seeds import Seed
from onsi.core.arrays import Flags, Floats
from onsi.learning.points.drafts import stated_drafts, usual_drafts
from onsi.learning.points.fitting import FOUND, STATED, CueIndex, Draft, fit_points
from onsi.learning.points.phrasing import phrased_drafts
from onsi.learning.study import Study
from onsi.ontology.model import PRAISE, Feature, Ontology, Point, term_key
from onsi.tagging.matcher import Matcher
from onsi.text.tokens import Tokens, tokenize

Fitted = tuple[Point, Flags]
MAX_POINTS = 60
# Praise is plentiful and says little of what to do, so it gets at most this many of the places.
MAX_PRAISE = 20
# A point needs this many reviews. Twice as many drafts are fitted as there are places, since some prove to be twins.
LEAST_REVIEWS, DRAFTS = 3, 2 * MAX_POINTS
# Two drafts are one if their statements' cosine and the share of the smaller one's clauses in the other add up to this.
SAME_DRAFT = 1.15
# A point is the twin of a larger one that has this share of its clauses.
TWINS = 0.7
# A point fits a feature that this share of its clauses mention, and a sub-feature that has this share of those.
FITS, FITS_BELOW = 0.3, 0.6
OTHER = "Other"


def learn_stated(study: Study, seeds: Sequence[Seed], ontology: Ontology, statements: Sequence[str]) -> list[Feature]:
    """The points, after a feature named "Other" if one of them needs it."""
    drafts = stated_drafts(study.space, statements, study.subjects, usual_drafts(study.subjects, seeds))
    points = _placed(study, ontology, fit_points(CueIndex(study.space, study.opinions, drafts), drafts, STATED))
    other = ontology.find(OTHER) or Feature(OTHER)
    for point, _ in points:
        point.parent = point.parent or other.label
    is_needed = not ontology.find(OTHER) and any(point.parent == OTHER for point, _ in points)
    return [*[other] * is_needed, *(point for point, _ in points)]


def find_points(study: Study, seeds: Sequence[Seed], ontology: Ontology) -> list[tuple[Point, int]]:
    """The points that the ontology lacks, commonest first, with how many of the study's reviews make each."""
    space, taken = study.space, {term_key(concept.label) for concept in ontology.concepts}
    usual = [draft for draft in usual_drafts(study.subjects, seeds) if draft.feature]
    index = CueIndex(space, study.opinions, usual)
    cued = {draft: index.cued(draft) for draft in usual}
    present = _present(study, ontology)
    covered = np.any([np.zeros(len(study.opinions), bool), *cued.values(), *(made for _, made in present)], axis=0)
    common = sorted(cued, key=lambda draft: -np.count_nonzero(cued[draft]))
    drafts = [draft for draft in common[:DRAFTS] if np.count_nonzero(cued[draft]) >= LEAST_REVIEWS]
    phrased = phrased_drafts(space, study.opinions, ~covered)
    drafts = [draft for draft in [*drafts, *phrased] if term_key(draft.statement) not in taken]
    index = CueIndex(space, study.opinions, drafts)
    fitted = _placed(study, ontology, fit_points(index, _merged(index, drafts), FOUND))
    return _distinct(study, [(point, made) for point, made in fitted if point.parent], present)


def _merged(index: CueIndex, drafts: list[Draft]) -> list[Draft]:
    """A draft that says what an earlier one does, in meaning and in clauses, gives that one its cues."""
    if not drafts:
        return []
    vectors, cued = index.space.encoder.encode([d.statement for d in drafts]), np.array(list(map(index.cued, drafts)))
    shared = (held := sparse.csr_array(cued.astype(np.float32))) @ held.T
    sizes = cued.sum(axis=1)
    likeness = vectors @ vectors.T + shared.toarray() / np.maximum(np.minimum.outer(sizes, sizes), 1)
    kept: dict[int, Draft] = {}
    for at, draft in enumerate(drafts):
        twins = (other for other in kept if kept[other].opinion == draft.opinion and likeness[at, other] >= SAME_DRAFT)
        if (twin := next(twins, None)) is not None:
            kept[twin] = replace(kept[twin], cues=kept[twin].cues + draft.cues)
        elif all(term_key(draft.statement) != term_key(other.statement) for other in kept.values()):
            kept[at] = draft
    return list(kept.values())


def _present(study: Study, ontology: Ontology) -> list[Fitted]:
    if not ontology.points:
        return []
    matches, count = Matcher(ontology).match(study.space.corpus.clauses.tokens), len(study.opinions)
    made = np.zeros((len(matches.statements), count), bool)
    made[matches.points.points, matches.points.clauses] = True
    return [(point, made[matches.statements.index(point.label)]) for point in ontology.points]


def _distinct(study: Study, fitted: list[Fitted], present: list[Fitted]) -> list[tuple[Point, int]]:
    texts = study.space.corpus.clauses.texts
    sized = sorted(
        ((len(set(texts[made].tolist())), at) for at, (_, made) in enumerate(fitted)), key=lambda pair: -pair[0]
    )
    kept, found = list(present), []
    for reviews, at in sized:
        point, made = fitted[at]
        side = [other for rival, other in kept if (rival.opinion == PRAISE) == (point.opinion == PRAISE)]
        clauses = np.flatnonzero(made)
        has_twin = any(other[clauses].sum() >= TWINS * len(clauses) for other in side)
        if reviews >= LEAST_REVIEWS and not has_twin and (point.opinion != PRAISE or len(side) < MAX_PRAISE):
            kept.append(fitted[at])
            found.append((point, reviews))
    return found[:MAX_POINTS]


def _placed(study: Study, ontology: Ontology, fitted: list[Fitted]) -> list[Fitted]:
    """A point with no feature yet goes to the one that its clauses mention most, and that its statement does."""
    homeless = [(point, made) for point, made in fitted if not point.parent]
    if not homeless or not ontology.features:
        return fitted
    matcher = Matcher(Ontology(ontology.features, threshold=ontology.threshold))
    by_clause = _mentioned(matcher, study.space.corpus.clauses.tokens)
    parents = [ontology.feature(label).parent for label in matcher.labels]
    for point, made in homeless:
        votes = by_clause[made].sum(axis=0) / (made.sum() + 1) + FITS * _mentioned(
            matcher, tokenize([point.label])
        ).max(axis=0)
        best = int(np.argmax(votes + 1e-6 * np.array([not parent for parent in parents])))
        below = votes * [parent == matcher.labels[best] for parent in parents]
        best = int(below.argmax()) if below.max() >= FITS_BELOW * votes[best] else best
        point.parent = matcher.labels[best] if votes[best] >= FITS else None
    return fitted


def _mentioned(matcher: Matcher, tokens: Tokens) -> Floats:
    """Clauses by features, as 0 or 1."""
    matches = matcher.match(tokens)
    mentions, table = matches.mentions, np.zeros((len(matches.clauses), len(matcher.labels)), np.float32)
    table[mentions.clauses, mentions.features] = 1
    return table
