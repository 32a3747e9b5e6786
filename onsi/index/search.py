"""Find reviews by what a few words mean in the ontology, and not only by the words."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pyarrow as pa

from onsi.core.arrays import arrow, mapped, numbers
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.core.wording import printable
from onsi.ontology.model import Ontology
from onsi.ontology.storage import as_ontology
from onsi.output.writing import check_table_output, write_table
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import open_reviews
from onsi.tagging.batches import TaggedBatch, as_frame, in_parallel, tag_batch, with_written_dates
from onsi.tagging.matcher import Matcher
from onsi.text.english.lemmas import lemma
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.tokens import Floats, tokenize

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)
# What the typed words count for, wherever in the review they stand. The rest goes to its best mentions.
_KEYWORD_SHARE = 0.25
_NEUTRAL = 0.1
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
    """The `top` reviews, best first, each with a score from 0 to 1 and its most fitting mention."""
    if top < 1:
        raise OnsiError("--top is the number of reviews to list; give 1 or more.")
    check_table_output(output)
    model = as_ontology(ontology)
    wish, matcher, reviews = _Wish(model, words), Matcher(model), open_reviews(source, **options)
    log.info("%s", wish)
    best = None
    for hits in in_parallel(lambda batch: wish.hits(tag_batch(matcher, batch, reviews.prompts)), reviews.batches()):
        best = pa.concat_tables([hits] if best is None else [best, hits])
        best = best.sort_by([("score", "descending"), ("row", "ascending")]).slice(0, top)
    table = with_written_dates(best)
    if output:
        write_table(table, output, inputs=[*reviews.paths, *model.paths])
    return as_frame(table)


class _Wish:
    """What the words ask for: their lemmas, their features with a share each, and praise or complaint."""

    def __init__(self, ontology: Ontology, words: str) -> None:
        tokens = tokenize([words])
        typed = [word for word in tokens.words if word[0].isalnum()]
        self.lemmas = sorted({lemma(word) for word in [word for word in typed if word not in STOP_WORDS] or typed})
        if not self.lemmas:
            raise OnsiError('There is no word to search for; give a few, such as "rude receptionist".')
        opinions = {lemma(each.label.lower()) for each in ontology.opinions if abs(each.polarity) >= _CLEAR_POLARITY}
        self.worth = [_OPINION_WORD if word in opinions else 1.0 for word in self.lemmas]
        self.scale = ontology.threshold or 1.0
        # A word that would need company in a review still says what a search is about.
        found = Matcher(replace(ontology, threshold=0.0)).match(tokens).table(quotes=False).to_pylist()
        shares = {mention["feature"]: min(mention["score"] / self.scale, 1.0) for mention in found}
        self.leans = {m["feature"]: np.sign(m["sentiment"]) * (abs(m["sentiment"]) > _NEUTRAL) for m in found}
        if named := ontology.find(words):
            shares, self.leans = {named.label: 1.0}, {named.label: 0}
        self.shares = {feature: share / sum(shares.values()) for feature, share in shares.items()}

    def __str__(self) -> str:
        kinds = {-1: "complaints about", 0: "mentions of", 1: "praise for"}
        wanted = ", ".join(f"{kinds[self.leans[feature]]} {printable(feature)}" for feature in self.shares)
        return f"Looking for {wanted}." if wanted else "These words name no feature, so they are sought as they are."

    def hits(self, tagged: TaggedBatch) -> pa.Table:
        share = mapped(tagged.found["feature"], lambda feature: self.shares.get(feature, 0.0), np.float64)
        found, owner, share = tagged.found.filter(arrow(share > 0)), tagged.owner[share > 0], share[share > 0]
        fit = self._fit(found) * share
        # Each review counts its best mention of each feature, and shows the best of all.
        places = {feature: place for place, feature in enumerate(self.shares)}
        best = np.zeros((tagged.batch.num_rows, len(places)))
        np.maximum.at(best, (owner, mapped(found["feature"], places.__getitem__, np.int32)), fit)
        shown = np.full(tagged.batch.num_rows, -1)
        is_best = (fit == best.max(axis=1, initial=0)[owner]) & (fit > 0)
        shown[owner[is_best]] = np.flatnonzero(is_best)
        keyword_share = _KEYWORD_SHARE if places else 1.0
        score = (1 - keyword_share) * best.sum(axis=1) + keyword_share * self._coverage(tagged.batch["text"])
        mention = found.select(["feature", "sentiment", "quote"]).take(pa.array(shown, mask=shown < 0))
        details = tagged.reviews().drop_columns(["row", "status"])
        columns = {"row": tagged.batch["row"], "score": arrow(score.round(3))}
        columns |= {name: table[name] for table in (mention, details) for name in table.column_names}
        return pa.table(columns | {"text": tagged.batch["text"]}).filter(arrow(score > 0))

    def _fit(self, mentions: pa.Table) -> Floats:
        """From 0 to 1: how firmly each is a mention, has the typed words, and feels the same way."""
        lean = mapped(mentions["feature"], self.leans.__getitem__, np.float64)
        feeling = lean * numbers(mentions["sentiment"])
        agreement = np.where(lean == 0, 1.0, np.where(feeling < -_NEUTRAL, 0.0, (1 + feeling) / 2))
        firmness = 1 - 0.5 ** (2 * numbers(mentions["score"]) / self.scale)
        return np.asarray(agreement * (firmness + self._coverage(mentions["quote"])) / 2)

    def _coverage(self, texts: pa.ChunkedArray) -> Floats:
        """The share of the typed words that each text has, in any form."""
        tokens, places = tokenize(texts), {word: place for place, word in enumerate(self.lemmas)}
        which = tokens.lookup(lambda word: places.get(lemma(word), -1), np.int32)
        present = np.zeros((tokens.text_count, len(places)), bool)
        present[tokens.text_of[which >= 0], which[which >= 0]] = True
        return np.asarray(np.average(present, axis=1, weights=self.worth))
