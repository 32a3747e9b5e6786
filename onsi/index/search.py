"""Find reviews by what a few words mean in the ontology, and not only by the words."""

import logging
import math
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pyarrow as pa

from onsi.core.arrays import Flags, Floats, arrow, mapped, numbers
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.core.wording import beside, printable, quoted
from onsi.ontology.model import COMPLAINT, LOOKUP, MAKES_POINT, NEUTRAL, PRAISE, REQUEST, Ontology, Point
from onsi.ontology.storage import as_ontology
from onsi.output.writing import check_table_output, write_table
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import open_reviews
from onsi.tagging.batches import CARRIED, OWN, TaggedBatch, as_frame, in_parallel, tag_batch, with_written_dates
from onsi.tagging.matcher import Matcher
from onsi.text.english.grammar import NEGATOR, roles_of
from onsi.text.english.lemmas import lemma
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.tokens import tokenize

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)
# What the typed words count for, wherever in the review they stand. The rest goes to its best mentions.
_KEYWORD_SHARE = 0.25
_KINDS = {PRAISE: "praise for", COMPLAINT: "complaints about", REQUEST: "requests about", NEUTRAL: "mentions of"}
# A word such as "problem" or "awful" already counts as sentiment, and says less about the subject than the others.
_OPINION_WORD, _CLEAR_POLARITY = 0.3, 0.5


def search(
    ontology: Ontology | PathLike,
    source: Source,
    words: str,
    *,
    top: int = 20,
    output: PathLike | None = None,
    **options: Unpack[ReadOptions],
) -> "pd.DataFrame":
    """The `top` reviews, best first, each with a score from 0 to 1 and its most fitting mention.

    `attrs` counts the `reviews` that were read, those `matching` what is sought, and those of them `with_words`.
    """
    if top < 1:
        raise OnsiError("--top is the number of reviews to list; give 1 or more.")
    check_table_output(output)
    model = as_ontology(ontology)
    wish, matcher, reviews = _Wish(model, words), Matcher(model), open_reviews(source, **options)
    log.info("%s", wish)
    best, counts = None, Counter[str]()
    for hits, more in in_parallel(
        lambda batch: wish.hits(tag_batch(matcher, batch, reviews.prompts)), reviews.batches()
    ):
        counts.update(more)
        best = pa.concat_tables([hits] if best is None else [best, hits])
        best = best.sort_by([("score", "descending"), ("row", "ascending")]).slice(0, top)
    log.info("%s", wish.counted(counts))
    table = with_written_dates(best)
    if output:
        write_table(table, output, inputs=[*reviews.paths, *model.paths])
    frame = as_frame(table)
    frame.attrs.update(counts.items())
    return frame


class _Wish:
    """What the words ask for: their lemmas, their features with a share and an opinion each, and points."""

    def __init__(self, ontology: Ontology, words: str) -> None:
        typed = [word for word in tokenize([words]).words if word[0].isalnum()]
        self.lemmas = sorted({lemma(word) for word in [word for word in typed if word not in STOP_WORDS] or typed})
        if not self.lemmas:
            raise OnsiError('There is no word to search for; give a few, such as "rude receptionist".')
        opinions = {lemma(each.label.lower()) for each in ontology.opinions if abs(each.polarity) >= _CLEAR_POLARITY}
        self.worth = [_OPINION_WORD if word in opinions else 1.0 for word in self.lemmas]
        self.scale = ontology.threshold or 1.0
        takes_side = any(lemma(word) in opinions or roles_of(word) & NEGATOR for word in typed)
        found = _mentions_in(words, ontology, takes_side)
        shares = {mention["feature"]: min(mention["score"] / self.scale, 1.0) for mention in found}
        self.shares = {feature: share / sum(shares.values()) for feature, share in shares.items()}
        self.opinions = {mention["feature"]: mention["opinion"] for mention in found}
        self.points = {point for mention in found for point in mention["point"].split("|") if point}

    def __str__(self) -> str:
        if not self.shares:
            return "These words name no feature, so they are sought as they are."
        return f"Looking for {self._features()}" + f", above all the point {self._points()}" * bool(self.points) + "."

    def counted(self, counts: Counter[str]) -> str:
        share = f"{counts['matching']:,} of {counts['reviews']:,} reviews"
        if not self.shares:
            return f"All the words are in {share}."
        sought = f"Found the point {self._points()}" if self.points else f"Found {self._features()}"
        return f"{sought} in {share} (unchecked); all the words are in {counts['with_words']:,} of those."

    def _features(self) -> str:
        return " and ".join(f"{_KINDS[self.opinions[feature]]} {printable(feature)}" for feature in self.shares)

    def _points(self) -> str:
        return " or ".join(quoted(point, 100) for point in sorted(self.points))

    def hits(self, tagged: TaggedBatch) -> tuple[pa.Table, dict[str, int]]:
        """The reviews with any score, and the batch's part of the counts."""
        places = {feature: place for place, feature in enumerate(self.shares)}
        place = mapped(tagged.found["feature"], lambda feature: places.get(feature, -1), np.int32)
        found, owner, place = tagged.found.filter(arrow(place >= 0)), tagged.owner[place >= 0], place[place >= 0]
        fit, is_sought = self._fit(found)
        fit = fit * np.array(list(self.shares.values()))[place]
        # Each review counts its best mention of each feature, and shows the best of all.
        best = np.zeros((tagged.batch.num_rows, len(places)))
        np.maximum.at(best, (owner, place), fit)
        shown = np.full(tagged.batch.num_rows, -1)
        is_best = (fit == best.max(axis=1, initial=0)[owner]) & (fit > 0)
        shown[owner[is_best]] = np.flatnonzero(is_best)
        keyword_share, coverage = _KEYWORD_SHARE if places else 1.0, self._coverage(tagged.batch["text"])
        score = (1 - keyword_share) * best.sum(axis=1) + keyword_share * coverage
        mention = found.select(["feature", "sentiment", "quote", "opinion", "point"]).take(arrow(shown, shown >= 0))
        details = tagged.reviews().drop_columns(["row", "status"])
        roles = [name for name in details.column_names if name in CARRIED]
        details = details.rename_columns([*roles, *beside([*OWN, *CARRIED, "text"], tagged.kept, "kept")])
        columns = {"row": tagged.batch["row"], "score": arrow(score.round(3))}
        columns |= {name: table[name] for table in (mention, details) for name in table.column_names}

        has_feature, has_words = np.zeros(best.shape, bool), np.isclose(coverage, 1)
        has_feature[owner[is_sought], place[is_sought]] = True
        matching = has_feature.any(axis=1) if self.points else has_feature.all(axis=1) if places else has_words
        counts = {"reviews": len(score), "matching": int(matching.sum()), "with_words": int(has_words[matching].sum())}
        return pa.table(columns | {"text": tagged.batch["text"]}).filter(arrow(score > 0)), counts

    def _fit(self, mentions: pa.Table) -> tuple[Floats, Flags]:
        """From 0 to 1, how firmly each is a mention, has the typed words and shares their opinion; and if it counts."""
        wanted = mapped(mentions["feature"], self.opinions.__getitem__, object)
        held = mapped(mentions["opinion"], str, object)
        agrees = np.array([mine in MAKES_POINT.get(its, (mine,)) for its, mine in zip(wanted, held, strict=True)], bool)
        opposes = (held != NEUTRAL) & ((wanted == PRAISE) != (held == PRAISE))
        intensity = np.abs(numbers(mentions["sentiment"]))
        agreement = np.select([wanted == NEUTRAL, agrees, opposes], [1.0, (1 + intensity) / 2, 0.0], 0.5)
        firmness = 1 - 0.5 ** (2 * numbers(mentions["score"]) / self.scale)
        if "source" in mentions.column_names:
            firmness[mapped(mentions["source"], LOOKUP.__ne__, bool)] = 1.0
        fit = agreement * (firmness + self._coverage(mentions["quote"])) / 2
        if not self.points:
            return fit, agrees
        makes = mapped(mentions["point"], lambda made: not self.points.isdisjoint(made.split("|")), bool)
        return (fit + makes) / 2, makes

    def _coverage(self, texts: pa.ChunkedArray) -> Floats:
        """The share of the typed words that each text has, in any form."""
        tokens, places = tokenize(texts), {word: place for place, word in enumerate(self.lemmas)}
        which = tokens.lookup(lambda word: places.get(lemma(word), -1), np.int32)
        present = np.zeros((tokens.text_count, len(places)), bool)
        present[tokens.text_of[which >= 0], which[which >= 0]] = True
        return np.asarray(np.average(present, axis=1, weights=self.worth))


def _mentions_in(words: str, ontology: Ontology, takes_side: bool) -> list[dict[str, Any]]:
    """What the words mention, as lines of `tag`."""
    if isinstance(named := ontology.find(words), Point):
        return [{"feature": named.parent, "score": math.inf, "opinion": named.opinion, "point": named.label}]
    if named:
        return [{"feature": named.label, "score": math.inf, "opinion": NEUTRAL, "point": ""}]

    def lines(model: Ontology) -> list[dict[str, Any]]:
        return list(Matcher(model).match(tokenize([words])).table(quotes=False).to_pylist())

    # A word that is too weak alone in a review still says what a search is about. A point needs its whole score.
    found = lines(replace(ontology, threshold=0.0, points=[]))
    # The reader guesses an opinion even for a bare subject, such as "waiting time".
    if takes_side or any(mention["opinion"] == REQUEST for mention in found):
        found += [mention for mention in lines(ontology) if mention["point"]]
    else:
        found = [mention | {"opinion": NEUTRAL} for mention in found]
    # A sub-feature brings a mention of each feature above it, which would only dilute the search.
    above = {label for mention in found for label in ontology.ancestors(ontology.feature(mention["feature"]))}
    return [mention for mention in found if mention["point"] or mention["feature"] not in above]
