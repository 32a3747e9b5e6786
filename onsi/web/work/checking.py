"""What a person's answers say of the counts, and of the terms."""

from dataclasses import dataclass, replace

import numpy as np

from onsi.analysis.estimates import Estimate, estimates
from onsi.core.arrays import Flags, Ints
from onsi.learning.questions import draw
from onsi.ontology.model import PERSON, Feature, Ontology
from onsi.tagging.summary import Summary
from onsi.web.work.collection import Collection
from onsi.web.work.tags import Tags

# One review in this many is never learned from, so that the answers about it can judge every change.
HELD_BACK = 3


@dataclass
class Agreement:
    """The terms alone give `agreed` of the `answers` that were held back."""

    agreed: int = 0
    answers: int = 0


def is_held_back(key: str) -> bool:
    """By the review's key, so that it holds in every later sitting."""
    return sum(key.encode()) % HELD_BACK == 0


def agreement(tags: Tags) -> Agreement:
    result, places = Agreement(), tags.reviews.places_of_key
    for concept in tags.ontology.concepts:
        keys = [key for key in concept.answers if is_held_back(key) and key in places]
        if keys := [key for key in keys if concept.answers[key].source == PERSON]:
            tagged = tags.looked_up(concept)[[places[key][0] for key in keys]]
            result.agreed += int(np.count_nonzero(tagged == [concept.answers[key].yes for key in keys]))
            result.answers += len(keys)
    return result


def estimate(tags: Tags, concept: Feature) -> Estimate | None:
    """That of `onsi count`."""
    if all(answer.band is None for answer in concept.answers.values()):
        return None
    reviews, summary = tags.reviews, Summary()
    bands = tags.bands(concept)
    sizes = np.bincount(bands[_unanswered(reviews, concept)])
    summary.bands.update({(concept.label, band): size for band, size in enumerate(sizes.tolist())})
    for key in concept.answers:
        places = [place for place in reviews.places_of_key.get(key, []) if reviews.readable[place]]
        summary.answered.update((concept.label, key, int(bands[place])) for place in places)
    return estimates(Ontology([replace(concept, parent=None)]), summary).get(concept.label)


def next_question(tags: Tags, concept: Feature, skipped: int) -> Ints:
    """The place of the review to ask about, if one is left. It stays the same until it is answered or skipped."""
    places = np.flatnonzero(_unanswered(tags.reviews, concept))
    turn = skipped % max(len(places), 1)
    return places[draw(tags.bands(concept)[places], turn + 1, np.random.default_rng(len(concept.answers)))[turn:]]


def _unanswered(reviews: Collection, concept: Feature) -> Flags:
    return reviews.readable & ~reviews.keyed(concept.answers)


def texts_to_learn_from(reviews: Collection) -> list[str]:
    places = [own[0] for key, own in reviews.places_of_key.items() if not is_held_back(key)]
    return [reviews.text(place) for place in places if reviews.readable[place]]
