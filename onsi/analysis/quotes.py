"""A few good quotes for each feature and point, picked as the batches pass."""

import math
import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from onsi.analysis.sums.cells import Cells, Concepts
from onsi.core.arrays import Floats, arrow, numbers
from onsi.core.wording import printable
from onsi.ontology.model import COMPLAINT, PRAISE, REQUEST, Ontology
from onsi.tagging.batches import TaggedBatch
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.masking import masked, may_name_someone

_SHORTLIST = 40
# One line of a terminal, and what is still a quote.
_BEST_LENGTH, _LONGEST = 60, 200
# Fewer words than this do not make a quote more typical.
_FEW_WORDS = 4
# Being a day later outweighs any difference in fitness.
_DAY = 100


class Shortlist:
    """For each concept and side (-1, 0 or 1), the fittest quotes, or with `latest` the most recent ones."""

    def __init__(self, ontology: Ontology, *, latest: bool = False) -> None:
        self._concepts, self._latest = Concepts(ontology), latest
        self._held = pd.DataFrame()
        self._floors = np.full((len(self._concepts.all), 3), -np.inf)

    def see(self, tagged: TaggedBatch) -> None:
        if self._latest and "date" not in tagged.batch.column_names:
            return
        cells, found = Cells(self._concepts, tagged), tagged.found
        length = (numbers(found["end"]) - numbers(found["start"]))[cells.mention]
        side = cells.has(PRAISE).astype(int) - cells.has(COMPLAINT, REQUEST)
        lines = pd.DataFrame({"concept": cells.concept, "side": side, "fitness": fitness(found)[cells.mention]})
        # A clause about several things speaks less for each.
        for kind in (self._concepts.is_main, self._concepts.is_point):
            lines["fitness"] -= np.log(np.bincount(cells.clause, kind[cells.concept]).clip(1))[cells.clause]
        if self._latest:
            lines["date"] = np.asarray(tagged.batch["date"])[tagged.owner[cells.mention]]
            lines["fitness"] += (lines["date"] - pd.Timestamp(0)).dt.days * _DAY
        at = np.flatnonzero((lines["fitness"] >= self._floors[cells.concept, side]) & (length <= _LONGEST))
        lines = lines.take(at).assign(quote=found["quote"].take(arrow(cells.mention[at])).to_pandas().array)
        lines = pd.concat([self._held, lines]).sort_values(["fitness", "quote"], ascending=False)
        lists = lines.drop_duplicates(["concept", "side", "quote"]).groupby(["concept", "side"])
        self._held, last = lists.head(_SHORTLIST), lists.nth(_SHORTLIST - 1)
        self._floors[last["concept"], last["side"]] = last["fitness"]

    def typical(self, place: int, side: int, during: tuple[pd.Timestamp, pd.Timestamp] | None = None) -> str:
        """The most typical quote. One that could name a person is the last choice, and is masked."""
        lines = self._held[(self._held["concept"] == place) & (self._held["side"] == side)]
        quotes = list((lines[lines["date"].between(*during)] if during else lines)["quote"])
        ordered = [quotes[at] for at in np.argsort(-typicality(quotes), kind="stable")]
        best = [" ".join(printable(quote).split()) for quote in ordered] or [""]
        return next((quote for quote in best if not may_name_someone(quote)), None) or masked(best[:1])[0]


def fitness(mentions: pa.Table) -> Floats:
    """A good quote is clear in its opinion, surely about its subject, and one line long."""
    start, end, score, sentiment = (numbers(mentions[name]) for name in ("start", "end", "score", "sentiment"))
    return np.asarray(np.abs(sentiment) + np.minimum(score, 2) / 2 - np.log((end - start).clip(1) / _BEST_LENGTH) ** 2)


def typicality(quotes: list[str]) -> Floats:
    """How much the others use each quote's words, which marks one that is rightly tagged and no one-off."""
    words = [set(re.findall(r"[\w']+", quote.lower())) - STOP_WORDS for quote in quotes]
    users = Counter(word for some in words for word in some)
    return np.array([math.fsum(math.log(users[word]) for word in some) / max(len(some), _FEW_WORDS) for some in words])
