"""Yes/no questions about the reviews whose answers would teach most, drawn by chance so that they can check a count."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from onsi.core.arrays import Floats, Ints, numbers
from onsi.ontology.model import MAKES_POINT, OPINIONS, Feature, Ontology, Point
from onsi.reviews.reading import Reviews
from onsi.reviews.repeats import REPEATED
from onsi.tagging.answers import review_key
from onsi.tagging.bands import BANDS, bands_of, expected_log_odds
from onsi.tagging.batches import match_batch
from onsi.tagging.matcher import Matcher
from onsi.tagging.matches import Matches
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.language import Status, statuses
from onsi.text.tokens import tokenize

# A review is drawn in proportion to p(1 − p), where p is its chance of a yes.
# But this share is drawn evenly, since only those can show that the lookup misses a whole kind of review.
AT_RANDOM = 0.1


class Question(NamedTuple):
    """Does the `review` mention the `feature`, or make the `point` if there is one? `quote` is its likeliest clause."""

    row: int
    feature: str
    point: str
    quote: str
    answer: str
    review: str


def draw(bands: Ints, count: int, generator: np.random.Generator) -> Ints:
    """The places of the next reviews to ask about, given the bands of those that have no answer yet."""
    return np.argsort(_turns(bands, generator), kind="stable")[:count]


def _turns(bands: Ints, generator: np.random.Generator) -> Floats:
    """Taking the lowest of these is weighted sampling without replacement, also over a stream."""
    chances = 1 / (1 + np.exp(-expected_log_odds(np.bincount(bands, minlength=BANDS))))
    doubts = (chances * (1 - chances))[bands]
    weights = (1 - AT_RANDOM) * doubts / max(doubts.sum(), 1e-9) * len(bands) + AT_RANDOM
    return np.asarray(generator.exponential(size=len(bands)) / weights)


def questions_for(ontology: Ontology, reviews: Reviews, count: int, seed: int) -> list[Question]:
    """`count` for each point and feature, none of them answered before."""
    matcher, concepts = Matcher(ontology), [*ontology.points, *ontology.features]
    generator = np.random.default_rng([seed, sum(len(concept.answers) for concept in concepts)])
    chosen: list[dict[str, tuple[float, int, str]]] = [{} for _ in concepts]
    for batch in reviews.batches():
        _, matches = match_batch(matcher, batch, reviews.prompts)
        is_open = statuses(matches.clauses.tokens) == Status.OK
        if REPEATED in batch.column_names:
            is_open &= numbers(batch[REPEATED]) == 0
        for concept, bands, own in zip(concepts, bands_of(matches, concepts), chosen, strict=True):
            turns, taken = np.where(is_open, _turns(bands, generator), np.inf), set()
            for at in np.argsort(turns, kind="stable")[: is_open.sum()].tolist():
                if (key := review_key(text := batch["text"][at].as_py())) not in concept.answers:
                    drawn = float(turns[at]), batch["row"][at].as_py(), text
                    own[key] = min(own.get(key, drawn), drawn)
                    taken.add(key)
                if len(taken) == count:
                    break
            for key in sorted(own, key=own.__getitem__)[count:]:
                del own[key]
    asked = [
        (concept, row, text)
        for concept, own in zip(concepts, chosen, strict=True)
        for _, row, text in sorted(own.values())
    ]
    matches = matcher.match(tokenize([text for *_, text in asked]))
    quotes, clauses = matches.clauses.quotes(), likeliest_clauses(matches, [concept for concept, *_ in asked])
    return [
        Question(row, *_names(concept), quotes[clause], "", text)
        for (concept, row, text), clause in zip(asked, clauses, strict=True)
    ]


def _names(concept: Feature) -> tuple[str, str]:
    return (concept.parent or "", concept.label) if isinstance(concept, Point) else (concept.label, "")


def likeliest_clauses(matches: Matches, concepts: Sequence[Feature]) -> list[int]:
    """For each text and the concept in its place, the clause that speaks most for it. Each text must have a clause."""
    clauses, chances, likeliest = matches.clauses, clause_opinions(matches.clauses), []
    bounds = np.searchsorted(clauses.texts, np.arange(len(concepts) + 1))
    scores = {}
    for concept in {concept.label: concept for concept in concepts}.values():
        feature = matches.labels.index(_names(concept)[0])
        scores[concept.label] = own = np.zeros(len(clauses))
        sources = [(matches.credits, feature, 0.3), (matches.mentions, feature, 0.3)]
        if isinstance(concept, Point):
            number = matches.statements.index(concept.label)
            sources.append((matches.point_credits, number, 1.0))
            own += chances[:, [OPINIONS.index(each) for each in MAKES_POINT[concept.opinion]]].sum(axis=1)
            own[matches.points.clauses[matches.points.points == number]] += 10
        for credits, wanted, worth in sources:
            fits = credits.features[credits.starts] == wanted
            own[credits.clauses[credits.starts][fits]] += worth * np.minimum(credits.scores[fits], 2)
    for concept, start, end in zip(concepts, bounds, bounds[1:], strict=False):
        likeliest.append(int(start + scores[concept.label][start:end].argmax()))
    return likeliest
