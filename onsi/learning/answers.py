"""Keep the answers to yes/no questions in the ontology."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from onsi.learning.questions import likeliest_clauses
from onsi.ontology.model import OPINIONS, PERSON, Answer, Ontology, Point
from onsi.tagging.answers import review_key
from onsi.tagging.bands import TAGGED, bands_of
from onsi.tagging.matcher import Matcher
from onsi.tagging.reader.reading import clause_opinions
from onsi.text.tokens import tokenize


@dataclass(frozen=True)
class Reply:
    """An answer on a review's `text`, to a question that was `drawn` by chance or not. `label` names the concept.

    `opinion` corrects a feature's opinion, and `clause` numbers the clause that is meant; by default the likeliest.
    """

    text: str
    label: str
    yes: bool
    drawn: bool = True
    opinion: str = ""
    source: str = PERSON
    clause: int | None = None


def record(ontology: Ontology, replies: Sequence[Reply]) -> set[str]:
    """Store the replies, in place, and return the labels of the concepts whose answers changed."""
    replies = [reply for reply in replies if reply.text.strip()]
    concepts = [ontology.feature(reply.label) for reply in replies]
    matches = Matcher(ontology).match(tokenize([reply.text for reply in replies]))
    distinct = list({concept.label: concept for concept in concepts}.values())
    bands = dict(zip((concept.label for concept in distinct), bands_of(matches, distinct), strict=True))
    read, firsts = (
        clause_opinions(matches.clauses).argmax(axis=1),
        np.searchsorted(matches.clauses.texts, range(len(replies))),
    )
    changed = set()
    for at, clause in enumerate(likeliest_clauses(matches, concepts)):
        reply, concept = replies[at], concepts[at]
        old, band = concept.answers.get(key := review_key(reply.text)), int(bands[concept.label][at])
        is_same = old and (old.yes, old.source) == (reply.yes, reply.source) and reply.opinion in ("", old.opinion)
        if is_same or (old and old.source == PERSON != reply.source):
            continue
        clause = clause if reply.clause is None else min(firsts[at] + reply.clause, len(read) - 1)
        is_missed = reply.yes and band < TAGGED and not isinstance(concept, Point)
        # The lookup has since learned from an old answer, so only its old band says how good the lookup is.
        drawn_in = old.band if old else band if reply.drawn else None
        opinion = reply.opinion or (OPINIONS[read[clause]] if is_missed else "")
        concept.answers[key] = Answer(reply.yes, reply.source, drawn_in, int(clause - firsts[at]) * reply.yes, opinion)
        changed.add(concept.label)
    return changed
