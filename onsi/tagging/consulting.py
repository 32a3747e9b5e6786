"""`tag --llm`: find the doubtful reviews in all the input, and have a language model read them."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from math import ceil

import numpy as np
import pyarrow as pa

from onsi.core.arrays import Floats, Ints
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.llm.asking import AT_ONCE, BATCH_ITEMS, LONGEST_REVIEW
from onsi.llm.model import LanguageModel
from onsi.llm.reading import Finding, Reader, Review
from onsi.ontology.model import MAKES_POINT, MODEL, Answer, Ontology, Point
from onsi.reviews.reading import Reviews
from onsi.tagging.answers import Said, review_key
from onsi.tagging.bands import BANDS, bands_of
from onsi.tagging.batches import in_parallel, match_batch
from onsi.tagging.doubt import Doubt, rough_gains
from onsi.tagging.matcher import Matcher
from onsi.tagging.reader.questions import OPEN, question_lean
from onsi.text.encoder import load_encoder
from onsi.text.language import Status, statuses

# The encoder is too slow for a large input, so it sees a shortlist: this many times the limit, within reason.
SHORTLIST_FACTOR, SHORTEST_LIST = 4, 2000
# Each round's replies show where the lookup errs, and so steer the next. More rounds gain little.
ROUNDS = 6
# In characters. Beyond this, a review must be worth its length, or the longest would always be chosen.
_ORDINARY_LENGTH = 1000

log = logging.getLogger(__name__)


class Readings:
    """What a model says of the doubtful reviews. This takes a pass over all of them, and makes the calls."""

    def __init__(
        self, llm: LanguageModel, ontology: Ontology, reviews: Reviews, encoder: PathLike | None, dry_run: bool
    ) -> None:
        if not ontology.features:
            raise OnsiError("The ontology has no features for the model to choose from; add some with `onsi edit`.")
        self._ontology, self._prompts = ontology, reviews.prompts
        self._concepts = {concept.label: concept for concept in ontology.concepts}
        self._said: dict[Review, Said] = {}
        shortlist, bands, readable = self._shortlist(reviews, max(SHORTLIST_FACTOR * llm.limit, SHORTEST_LIST))
        total = min(int(round(llm.share * readable, 6)), llm.limit, len(shortlist))
        reader = Reader(llm, ontology, total, dry_run)
        with reader.inquiry:
            for chosen in self._rounds(shortlist, bands, total, encoder):
                self._said |= {review: self._answers(findings) for review, findings in reader.read(chosen).items()}

    def of(self, batch: pa.Table) -> dict[int, Said]:
        """By the place in the batch. Copies of a review share its reading."""
        reviews = enumerate(reviews_in(batch, self._prompts))
        return {place: self._said[review] for place, review in reviews if review in self._said}

    def _shortlist(self, reviews: Reviews, size: int) -> tuple[list[Review], Ints, int]:
        """The most doubtful distinct reviews with their bands, and the number of all that can be read."""
        concepts = self._ontology.concepts
        listed: dict[Review, bytes] = {}
        counts, floor, too_long = np.zeros((len(concepts), BANDS), np.int64), None, 0

        def bands_listed() -> Ints:
            return np.frombuffer(b"".join(listed.values()), np.int8).reshape(-1, len(concepts))

        def worth(some: list[Review], bands: Ints) -> Floats:
            return rough_gains(concepts, bands, counts) / _costs(some)

        def best() -> dict[Review, bytes]:
            """Hashes break the many ties, so that no part of the input is favoured."""
            gains = dict(zip(listed, worth(list(listed), bands_listed()).round(12).tolist(), strict=True))
            ranked = sorted(listed, key=lambda review: (-gains[review], review_key(review.text), review))
            return {review: listed[review] for review in ranked[:size]}

        for found, bands in in_parallel(partial(self._banded, Matcher(self._ontology)), reviews.read()):
            counts += np.array([np.bincount(column, minlength=BANDS) for column in bands.T])
            fits = np.array([len(review.text) <= LONGEST_REVIEW for review in found], bool)
            too_long += int((~fits).sum())
            if floor is not None:
                fits &= worth(found, bands) >= worth(*floor).min()
            listed.update(zip(compress(found, fits), map(bytes, bands[fits]), strict=True))
            if len(listed) > 2 * size:
                listed = best()
                floor = list(listed), bands_listed()
        if too_long:
            log.info("Rows of over %s characters are left to OnSI: %s.", f"{LONGEST_REVIEW:,}", f"{too_long:,}")
        listed = best()
        return list(listed), bands_listed(), int(counts[0].sum())

    def _banded(self, matcher: Matcher, batch: pa.Table) -> tuple[list[Review], Ints]:
        _, matches = match_batch(matcher, batch, self._prompts)
        is_ok = statuses(matches.clauses.tokens) == Status.OK
        bands = np.column_stack(list(bands_of(matches, self._ontology.concepts))).astype(np.int8)
        return list(compress(reviews_in(batch, self._prompts), is_ok)), bands[is_ok]

    def _rounds(
        self, reviews: list[Review], bands: Ints, total: int, encoder: PathLike | None
    ) -> Iterator[list[Review]]:
        """Each round is chosen in the light of what was said in those before."""
        if total in (0, len(reviews)):
            yield reviews[:total]
            return
        vectors = load_encoder(encoder).encode([review.text for review in reviews])
        doubt, is_sent = Doubt(self._ontology.concepts, bands, vectors), np.zeros(len(reviews), bool)
        size = max(ceil(total / ROUNDS / BATCH_ITEMS), AT_ONCE // 2) * BATCH_ITEMS
        for start in range(0, total, size):
            worth = np.where(is_sent, -np.inf, doubt.gains() / _costs(reviews))
            chosen = np.argsort(-worth, kind="stable")[: min(size, total - start)]
            is_sent[chosen] = True
            yield [reviews[place] for place in chosen]
            for place in chosen.tolist():
                if (said := self._said.get(reviews[place])) is not None:
                    labels = {concept.label for concept, _ in said}
                    doubt.learn(place, np.array([label in labels for label in self._concepts]))

    def _answers(self, findings: list[Finding]) -> Said:
        """A finding speaks for the features above it too. A point stands only with an opinion that can make it."""
        inherited: Said = []
        own: Said = []
        for clause, label, opinion in findings:
            concept, answer = self._concepts[label], Answer(True, MODEL, clause=clause, opinion=opinion)
            inherited += [(self._concepts[above], answer) for above in self._ontology.ancestors(concept)]
            if not isinstance(concept, Point) or opinion in MAKES_POINT[concept.opinion]:
                own.append((concept, answer))
        # What comes later wins: a feature's own opinion over that of one below it, and a point's over both.
        own.sort(key=lambda pair: (isinstance(pair[0], Point), -len(self._ontology.ancestors(pair[0]))))
        return inherited + own


def _costs(reviews: list[Review]) -> Floats:
    return np.array([max(len(review.text) / _ORDINARY_LENGTH, 1.0) for review in reviews])


def reviews_in(batch: pa.Table, prompts: Sequence[str]) -> list[Review]:
    """Each row's text with the questions that it answers. A lone header is one only if it asks for an opinion."""
    texts = [text or "" for text in batch["text"].to_pylist()]
    if "part_starts" in batch.column_names:
        parts = zip(texts, batch["part_starts"].to_pylist(), strict=True)
        return [Review(text, tuple(zip(starts, prompts, strict=True))) for text, starts in parts]
    header = next((prompt for prompt in prompts if question_lean(prompt) != OPEN), "")
    questions = batch["question"].to_pylist() if "question" in batch.column_names else [""] * len(texts)
    return [Review(text, ((0, question or header),)) for text, question in zip(texts, questions, strict=True)]
