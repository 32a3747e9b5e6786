"""Choose the quotes behind the report's numbers, and fit them into the room that the page has."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
from jinja2.utils import htmlsafe_json_dumps

from onsi.analysis.verdicts import shortened
from onsi.core.arrays import whole
from onsi.core.wording import printable
from onsi.ontology.model import Ontology
from onsi.report.opinions import Opinions
from onsi.tagging.matcher import Matcher
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.masking import masked
from onsi.text.tokens import Floats, Ints, tokenize

_MAIN_QUOTES, _DETAIL_QUOTES = 8, 3
_SHORTLIST = 150
_LONGEST = 400
_BATCH = 2000


@dataclass
class Quote:
    """`parts` alternate between plain text and matched terms."""

    parts: list[str]
    side: int
    source: str


@dataclass
class _Group:
    title: str
    n: int
    cells: list[int]
    is_detail: bool


class QuoteBook:
    """A cell is one review's opinion of one feature, numbered as in the flattened `opinions.sentiment`."""

    def __init__(self, ontology: Ontology, opinions: Opinions, mentions: pd.DataFrame) -> None:
        self._opinions, self._matcher, self._texts = opinions, Matcher(ontology), whole(pa.array(mentions["quote"]))
        self._groups: list[_Group] = []
        cells = opinions.cells_of(mentions)
        fitness = _fitness(mentions, opinions, cells)
        best = np.argsort(-fitness, kind="stable")
        known, first = np.unique(cells[best], return_index=True)
        # A cell's place among all mentions, fittest first, leads to its quote.
        self._places = np.full(opinions.sentiment.size, -1, np.int32)
        self._places[known], self._mentions = first, best
        self._wording = mentions["quote"].str.lower().factorize()[0][best]

    def cite(self, title: str, reviews: Ints, features: Ints, *, is_detail: bool = False) -> int:
        """Choose quotes of these reviews on these features, and return the number by which the page asks for them."""
        cells = (reviews[:, None] * len(self._opinions.features) + features).ravel()
        cells = cells[self._places[cells] >= 0]
        n = len(cells) if len(features) == 1 else len(np.unique(cells // len(self._opinions.features)))
        self._groups.append(_Group(title, n, self._choose(cells, is_detail), is_detail))
        return len(self._groups) - 1

    def best(self, group: int) -> Quote:
        return self._quotes(self._groups[group].cells[:1])[0]

    def within(self, room: int) -> dict[str, object]:
        """The page's data in at most `room` bytes. Every detail gets one quote before any gets two."""
        wanted = sorted(
            (turn if group.is_detail else -1, number, turn, cell)
            for number, group in enumerate(self._groups)
            for turn, cell in enumerate(group.cells)
        )
        groups: dict[int, list[object]] = {}
        quotes: dict[int, list[object]] = {}
        for start in range(0, len(wanted), _BATCH):
            batch = wanted[start : start + _BATCH]
            for (_, number, _, cell), quote in zip(batch, self._quotes([cell for *_, cell in batch]), strict=True):
                entry: list[object] = [quote.side, quote.source, *quote.parts]
                heading: list[object] = [self._groups[number].title, self._groups[number].n]
                room -= (cell not in quotes) * _bytes(entry) + (number not in groups) * _bytes(heading) + 12
                if room < 0:
                    return {"groups": groups, "quotes": quotes}
                quotes[cell] = entry
                groups.setdefault(number, heading).append(cell)
        return {"groups": groups, "quotes": quotes}

    def _choose(self, cells: Ints, is_detail: bool) -> list[int]:
        """The fittest distinct quotes, with complaints and praise in the proportion that the cells have."""
        cells = cells[np.argsort(self._places[cells])]
        sides = np.sign(self._opinions.sentiment.flat[cells])
        is_first = np.zeros(len(cells), bool)
        is_first[np.unique(self._wording[self._places[cells]], return_index=True)[1]] = True
        most = _DETAIL_QUOTES if is_detail else _MAIN_QUOTES
        turns = []
        for side in (-1, 0, 1):
            of_side = sides == side
            fittest = cells[of_side & is_first]
            chosen = (fittest if is_detail else self._typical_first(fittest[:_SHORTLIST]))[:most].tolist()
            turns += [((turn + 0.5) / np.count_nonzero(of_side), cell) for turn, cell in enumerate(chosen)]
        return [cell for _, cell in sorted(turns)[:most]]

    def _typical_first(self, cells: Ints) -> Ints:
        """Words that other reviewers use too mark a quote that is well spelled, rightly tagged and no one-off."""
        words = [set(re.findall(r"[\w']+", text.lower())) - STOP_WORDS for text in self._texts_of(cells)]
        users = Counter(word for of_quote in words for word in of_quote)
        typical = [
            sum(math.log(users[word]) for word in sorted(of_quote)) / max(len(of_quote), 5) for of_quote in words
        ]
        return cells[np.argsort(np.linspace(0, 1, len(cells)) - typical, kind="stable")]

    def _texts_of(self, cells: Ints | list[int]) -> list[str]:
        return [_clipped(text) for text in self._texts.take(self._mentions[self._places[cells]]).to_pylist()]

    def _quotes(self, cells: list[int]) -> list[Quote]:
        reviews, features = np.divmod(cells, len(self._opinions.features))
        texts = masked(self._texts_of(cells))
        edges: dict[tuple[int, str], list[int]] = defaultdict(list)
        for span in self._matcher.match(tokenize(texts)).term_spans().to_pylist():
            edges[span["text_index"], span["feature"]] += [span["start"], span["end"]]
        sides = np.sign(self._opinions.sentiment.flat[cells]).astype(int).tolist()
        quotes = []
        for number, (text, source) in enumerate(
            zip(texts, _sources(self._opinions.reviews.iloc[reviews]), strict=True)
        ):
            cuts = [0, *sorted(edges[number, self._opinions.features[features[number]]]), len(text)]
            quotes.append(Quote([text[start:end] for start, end in pairwise(cuts)], sides[number], source))
        return quotes


def _fitness(mentions: pd.DataFrame, opinions: Opinions, cells: Ints) -> Floats:
    """A good quote is about its feature alone, clear in its opinion, true to its review, and one line long."""
    sentiment, length = mentions["sentiment"].to_numpy(), (mentions["end"] - mentions["start"]).to_numpy().clip(1)
    agrees = np.sign(sentiment) == np.sign(opinions.sentiment.flat[cells])
    sureness = mentions["score"].groupby(mentions["feature"], observed=True).rank(pct=True).to_numpy()
    subjects = mentions.groupby(["row", "start"])["row"].transform("size").to_numpy()
    fitness = 10 * agrees + sureness + 3 * np.abs(sentiment) - np.log(length / 75) ** 2 - np.log(subjects)
    # A complaint in a glowing review is the likeliest to be a misreading.
    moods = opinions.reviews.filter(["rating"]).assign(mood=np.nansum(opinions.sentiment, axis=1))
    mood = moods.rank(pct=True).mean(axis=1).to_numpy()[cells // len(opinions.features)]
    return np.asarray(fitness + 2 * np.sign(sentiment) * (mood - 0.5))


def _clipped(text: str) -> str:
    """Cut between words, so that no half of an address escapes the mask."""
    plain = " ".join(printable(text).split())
    return plain if len(plain) <= _LONGEST else plain[:_LONGEST].rsplit(" ", 1)[0] + " …"


def _sources(reviews: pd.DataFrame) -> list[str]:
    """The month rather than the day, which could point to a person."""
    facts = []
    if "provider" in reviews:
        facts.append([shortened(name) if isinstance(name, str) else "" for name in reviews["provider"]])
    if "date" in reviews:
        facts.append(reviews["date"].dt.strftime("%b %Y").fillna("").tolist())
    facts.append([f"row {row:,}" for row in reviews["row"]])
    return [" · ".join(filter(None, known)) for known in zip(*facts, strict=True)]


def _bytes(entry: list[object]) -> int:
    return len(htmlsafe_json_dumps(entry)) + 16
