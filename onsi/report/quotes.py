"""Choose the quotes behind the report's numbers, and fit them into the room that the page has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
from jinja2.utils import htmlsafe_json_dumps

from onsi.analysis.quotes import typicality
from onsi.analysis.verdicts import shortened
from onsi.core.arrays import Ints
from onsi.core.wording import printable
from onsi.ontology.model import OPINIONS
from onsi.text.english.lemmas import lemma
from onsi.text.english.quoting import CONNECTIVE
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.masking import masked, may_name_someone

_MAIN_QUOTES, _DETAIL_QUOTES = 6, 3
# The fittest lines among which the typical ones are sought, and how much being typical adds to their fitness.
_SHORTLIST, _TYPICAL = 40, 0.4
_LONGEST = 300
# Two quotes that share this much of their words say the same.
_ALIKE = 0.6
# The best of this many lines nearly always makes its point. Of fewer, all may be misreadings.
_MANY_LINES = 10
_WORD = re.compile(r"(\w+(?:['’]\w+)*)")

Span = tuple[pd.Timestamp, pd.Timestamp]


@dataclass
class Quote:
    """`parts` alternate between plain text and matched terms."""

    parts: list[str]
    source: str

    @property
    def text(self) -> str:
        text = "".join(self.parts)
        return text[:1].upper() + text[1:]


@dataclass
class Citation:
    """The quotes behind one number. They all have its `opinion`, and the `surest` may be shown unasked."""

    number: int
    title: str
    note: str
    opinion: str
    lines: list[int]
    surest: list[int]
    is_detail: bool


class QuoteBook:
    """`lines` are `Candidates.best()`."""

    def __init__(self, lines: pd.DataFrame) -> None:
        self.citations = list[Citation]()
        # Few of the lines are ever quoted, so their texts stay in Arrow until they are.
        self._texts, self._terms, self._providers = (_cells(lines[name]) for name in ("quote", "terms", "provider"))
        self._rows, self._dates = lines["row"].tolist(), lines["date"].to_numpy()
        self._fitness, self._echoes = lines["fitness"].to_numpy(), lines["echo"].to_numpy()
        self._of_concept = lines.groupby(["concept", "opinion"]).indices
        self._of_provider = lines.groupby(["concept", "opinion", "provider"]).indices
        self._is_doubtful, self._words = cache(may_name_someone), cache(lambda line: content_words(self._texts(line)))
        self.quote, self._text = cache(self._quote), cache(self._plain)

    def cite(
        self, title: str, note: str, place: int, opinion: str, provider: str | None = None, during: Span | None = None
    ) -> Citation | None:
        """The best quotes with this opinion of the concept at `place`, from all reviews or only from some."""
        key, none = (place, OPINIONS.index(opinion)), np.zeros(0, int)
        lines = np.asarray(
            self._of_provider.get((*key, provider), none) if provider else self._of_concept.get(key, none)
        )
        if during:
            lines = lines[(self._dates[lines] >= during[0]) & (self._dates[lines] <= during[1])]
        if not len(lines):
            return None
        ordered = lines.tolist() if provider else self._typical_first(lines)
        chosen = self._nameless(ordered, _DETAIL_QUOTES if provider else _MAIN_QUOTES)
        surest = [line for line in chosen if len(lines) >= _MANY_LINES or self._echoes[line]]
        self.citations.append(Citation(len(self.citations), title, note, opinion, chosen, surest, bool(provider)))
        return self.citations[-1]

    def within(self, room: int) -> dict[str, object]:
        """The page's data in at most `room` bytes. Every detail gets one quote before any gets two."""
        wanted = sorted(
            (turn if citation.is_detail else -1, citation.number, turn, line)
            for citation in self.citations
            for turn, line in enumerate(citation.lines)
        )
        citations: dict[int, list[object]] = {}
        quotes: dict[int, list[str]] = {}
        for _, number, _, line in wanted:
            citation, quote = self.citations[number], self.quote(line)
            heading: list[object] = [citation.title, citation.note, citation.opinion]
            entry = [quote.source, *quote.parts]
            room -= (0 if line in quotes else _bytes(entry)) + (0 if number in citations else _bytes(heading)) + 10
            if room < 0:
                break
            quotes[line] = entry
            citations.setdefault(number, heading).append(line)
        return {"citations": citations, "quotes": quotes}

    def _typical_first(self, lines: Ints) -> list[int]:
        """Among the fittest, each wording counts once, so that copies do not vouch for each other."""
        first, rest = dict[str, int](), iter(lines.tolist())
        for line in rest:
            first.setdefault(self._texts(line).lower(), line)
            if len(first) == _SHORTLIST:
                break
        distinct = list(first.values())
        scores = self._fitness[distinct] + _TYPICAL * typicality(list(first))
        return [distinct[at] for at in np.argsort(-scores, kind="stable")] + list(rest)

    def _nameless(self, lines: list[int], most: int) -> list[int]:
        """Different quotes from different reviews. One that could name a person is used only if there is no other."""
        chosen: list[int] = []
        for line in lines:
            if not any(self._are_alike(line, other) for other in chosen) and not self._is_doubtful(self._text(line)):
                chosen.append(line)
            if len(chosen) == most:
                break
        return chosen or lines[:1]

    def _are_alike(self, line: int, other: int) -> bool:
        first, second = self._words(line), self._words(other)
        return self._rows[line] == self._rows[other] or len(first & second) >= _ALIKE * len(first | second)

    def _plain(self, line: int) -> str:
        """Cut between words, so that no half of an address escapes the mask."""
        plain = " ".join(printable(self._texts(line)).split())
        plain = re.sub(CONNECTIVE, "", plain) or plain
        return plain if len(plain) <= _LONGEST else plain[:_LONGEST].rpartition(" ")[0] + " …"

    def _quote(self, line: int) -> Quote:
        text, provider, date = self._text(line), self._providers(line), self._dates[line]
        if self._is_doubtful(text):
            text = masked([text])[0]
        # The month rather than the day, which could point to a person.
        month = "" if np.isnat(date) else f"{date.astype('datetime64[M]').item():%b %Y}"
        facts = [shortened(provider), month, f"row {self._rows[line]:,}"]
        return Quote(_marked(text, self._terms(line)), " · ".join(filter(None, facts)))


class Quoted:
    """The quotes that one section shows in place. None is shown twice, unless there is no other."""

    def __init__(self, book: QuoteBook | None) -> None:
        self._book, self._shown = book, set[str]()

    def fresh(self, citation: Citation | None, most: int) -> list[Quote]:
        if citation is None or self._book is None:
            return []
        quotes = sorted(map(self._book.quote, citation.surest), key=lambda quote: quote.text in self._shown)[:most]
        self._shown |= {quote.text for quote in quotes}
        return quotes


def _cells(column: pd.Series) -> Callable[[int], str]:
    cells = pa.array(column.astype("string").fillna(""))
    return lambda line: cells[line].as_py()


def content_words(text: str) -> set[str]:
    return set(map(lemma, set(_WORD.findall(text.lower())) - STOP_WORDS))


def _marked(text: str, terms: str) -> list[str]:
    wanted = {lemma(word) for word in _WORD.findall(terms.lower())} - STOP_WORDS
    parts = [""]
    for piece in _WORD.split(text):
        if piece and lemma(piece.lower()) in wanted:
            parts += [piece, ""]
        else:
            parts[-1] += piece
    return parts


def _bytes(entry: Sequence[object]) -> int:
    return len(htmlsafe_json_dumps(entry)) + 16
