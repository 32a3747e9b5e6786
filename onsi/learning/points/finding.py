"""Learn the points that were stated, or find those that recur, each under the feature that fits."""

from collections.abc import Sequence

import numpy as np

from onsi.cfslda.seeds import Seed
from onsi.core.arrays import Flags, Floats
from onsi.learning.points.drafts import stated_drafts, usual_drafts
from onsi.learning.points.lending import meanings_of
from onsi.learning.points.phrasing import phrased_drafts
from onsi.learning.points.trained import meanings
from onsi.learning.points.weighing import weigh_points
from onsi.learning.study import Study
from onsi.ontology.model import MAKES_POINT, PRAISE, Feature, Ontology, Point, term_key
from onsi.tagging.matcher import Matcher
from onsi.text.encoder import unit
from onsi.text.tokens import Tokens, tokenize

Fitted = tuple[Point, Flags]
MAX_POINTS, LEAST_REVIEWS = 60, 3
# Praise is plentiful and says little of what to do, so in choosing the points a review of it counts for this much.
PRAISE_WORTH = 0.25
# A point is the twin of a larger one with its opinion that has this share of its clauses, or if that share and the
# cosine of their meanings add up to SAME_POINT.
TWINS, SAME_POINT = 0.7, 1.1
# A point in the reviews' own words would only blur the others if they have more than this share of its clauses.
KNOWN = 0.4
# A point fits a feature that this share of its clauses mention, and a sub-feature that has this share of those.
FITS, FITS_BELOW = 0.3, 0.6
OTHER = "Other"


def learn_stated(study: Study, seeds: Sequence[Seed], ontology: Ontology, statements: Sequence[str]) -> list[Feature]:
    """The points, after a feature named "Other" if one of them needs it."""
    usual = usual_drafts(study.subjects, seeds)
    drafts = stated_drafts(study.space, statements, study.subjects, usual)
    points = _placed(study, ontology, weigh_points(study, drafts, usual))
    other = ontology.find(OTHER) or Feature(OTHER)
    for point, _ in points:
        point.parent = point.parent or other.label
    is_needed = not ontology.find(OTHER) and any(point.parent == OTHER for point, _ in points)
    return [*[other] * is_needed, *(point for point, _ in points)]


def find_points(study: Study, seeds: Sequence[Seed], ontology: Ontology) -> list[tuple[Point, int]]:
    """The points that the ontology lacks, commonest first, with how many of the study's reviews make each."""
    usual, present = usual_drafts(study.subjects, seeds), _present(study, ontology)
    fitted = [(point, made) for point, made in weigh_points(study, usual, usual) if point.parent]
    covered = {opinion: np.zeros(len(study.opinions), bool) for opinion in MAKES_POINT}
    for point, made in [*present, *fitted]:
        covered[point.opinion] |= made
    phrased = weigh_points(study, phrased_drafts(study.space, study.opinions, ~np.any([*covered.values()], 0)), usual)
    new = [(point, made) for point, made in phrased if covered[point.opinion][made].sum() <= KNOWN * made.sum()]
    fitted += _placed(study, ontology, new)
    return _distinct(study, [(point, made) for point, made in fitted if point.parent], present, ontology)


def _present(study: Study, ontology: Ontology) -> list[Fitted]:
    if not ontology.points:
        return []
    matches, count = Matcher(ontology).match(study.space.corpus.clauses.tokens), len(study.opinions)
    made = np.zeros((len(matches.statements), count), bool)
    made[matches.points.points, matches.points.clauses] = True
    return [(point, made[matches.statements.index(point.label)]) for point in ontology.points]


def _distinct(study: Study, fitted: list[Fitted], present: list[Fitted], ontology: Ontology) -> list[tuple[Point, int]]:
    """The points that are most worth a place, without twins."""
    every, texts = [*present, *fitted], study.space.corpus.clauses.texts
    praises, clauses = [point.opinion == PRAISE for point, _ in every], [np.flatnonzero(made) for _, made in every]
    reviews = np.array([len(np.unique(texts[own])) for own in clauses], int)
    vectors = unit(meanings_of([point.label for point, _ in every], study.space.encoder) - meanings().centre)
    kept, taken = list(range(len(present))), {term_key(concept.label) for concept in ontology.concepts}

    def are_twins(smaller: int, larger: int) -> bool:
        shared = every[larger][1][clauses[smaller]].mean()
        is_alike = shared >= TWINS or shared + vectors[smaller] @ vectors[larger] >= SAME_POINT
        return bool(is_alike) and every[smaller][0].opinion == every[larger][0].opinion

    for at in np.argsort(-reviews * np.where(praises, PRAISE_WORTH, 1), kind="stable").tolist():
        is_wanted = reviews[at] >= LEAST_REVIEWS and len(kept) < len(present) + MAX_POINTS
        if is_wanted and (key := term_key(every[at][0].label)) not in taken and not any(are_twins(at, k) for k in kept):
            kept.append(at)
            taken.add(key)
    return sorted(((every[at][0], int(reviews[at])) for at in kept[len(present) :]), key=lambda pair: -pair[1])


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
