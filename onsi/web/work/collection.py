"""Reviews in memory, with an index of their words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onsi.core.arrays import Flags, Ints, arrow, numbers, string
from onsi.core.errors import OnsiError
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.reading import ORIGINAL, open_reviews
from onsi.reviews.selection import Selection
from onsi.tagging.answers import review_key
from onsi.text.english.lemmas import lemma
from onsi.text.language import Status, statuses
from onsi.text.phrasebook import keys_of
from onsi.text.tokens import tokenize

# Every review stays in memory, with two bytes for each feature and point.
MOST_REVIEWS = 250_000
MOST_VALUES_OFFERED = 300
# So small that the reviews of one correction already keep two cores busy.
_BATCH_BYTES = 600_000


class Collection:
    """A review's place counts from 0 among those that were read. `readable` are the ones that can get a tag."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        reviews = open_reviews(source, **options)
        self.source, self.options, self.name, self.prompts = source, options, reviews.name, reviews.prompts
        table = pa.concat_tables(_within_limit(reviews.batches(originals=True))).combine_chunks()
        originals = [name for name in table.column_names if name.startswith(ORIGINAL)]
        self.table = table.drop_columns(originals)
        self.columns = {name.removeprefix(ORIGINAL): table[name] for name in originals}
        self.columns = {name: cells for name, cells in self.columns.items() if name not in self.prompts}
        self.places_of_key: dict[str, list[int]] = defaultdict(list)
        for place, text in enumerate(self.table["text"].to_pylist()):
            self.places_of_key[review_key(text)].append(place)
        self._lemmas: dict[str, int] = {}
        self._offered: dict[str | None, list[str]] = {}
        self._sizes = numbers(pc.binary_length(self.table["text"])).astype(np.int64)
        self._index()

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def _index(self) -> None:
        pairs = [np.zeros(0, np.int64)]
        self.readable: Flags = np.zeros(len(self), bool)
        for batch, places in self.batches(np.arange(len(self))):
            tokens = tokenize(batch["text"])
            lemmas = tokens.lookup(lambda word: self._lemmas.setdefault(lemma(word), len(self._lemmas)), np.int64)
            pairs.append(lemmas << 32 | places[tokens.text_of])
            self.readable[places] = statuses(tokens) == Status.OK
        ordered = np.sort(np.concatenate(pairs))
        self._bounds = np.searchsorted(ordered, np.arange(len(self._lemmas) + 1) << 32)
        self._places = ordered.astype(np.int32)

    @property
    def unread(self) -> int:
        return int(np.count_nonzero(~self.readable))

    def text(self, place: int) -> str:
        return str(self.table["text"][place].as_py())

    def batches(self, places: Ints) -> Iterator[tuple[pa.Table, Ints]]:
        """These reviews, some at a time, with their places."""
        cuts = np.flatnonzero(np.diff(np.cumsum(self._sizes[places]) // _BATCH_BYTES)) + 1
        return ((self.table.take(arrow(own)), own) for own in np.split(places, cuts) if len(own))

    def holding(self, phrases: Iterable[str]) -> Flags:
        """The reviews that have all the words of any one phrase, in any form and order."""
        found = np.zeros(len(self), bool)
        for words in filter(None, keys_of(list(phrases))):
            found |= reduce(np.logical_and, map(self._with_word, words))
        return found

    def _with_word(self, word: str) -> Flags:
        found = np.zeros(len(self), bool)
        for number in {self._lemmas.get(word), self._lemmas.get(lemma(word))}:
            if number is not None:
                found[self._places[self._bounds[number] : self._bounds[number + 1]]] = True
        return found

    def keyed(self, keys: Iterable[str]) -> Flags:
        found = np.zeros(len(self), bool)
        found[[place for key in keys for place in self.places_of_key.get(key, ())]] = True
        return found

    def has(self, role: str) -> bool:
        return role in self.table.column_names

    def values(self, column: str | None) -> list[str]:
        """The commonest values of a column, or with None the providers, in alphabetical order."""
        if column not in self._offered:
            counts = Counter(filter(None, self._cells(column).to_pylist()))
            self._offered[column] = sorted((v for v, _ in counts.most_common(MOST_VALUES_OFFERED)), key=str.casefold)
        return self._offered[column]

    def having(self, column: str | None, value: str) -> Flags:
        """The reviews with this value, in any case, in a column, or with None as their provider."""
        cells = pc.utf8_lower(pc.utf8_trim_whitespace(self._cells(column).fill_null(string(""))))
        return np.asarray(pc.equal(cells, pc.utf8_lower(string(value.strip()))), bool)

    def in_period(self, since: str, until: str) -> Flags:
        period: ReadOptions = {"since": since} if since else {}
        if until:
            period["until"] = until
        return Selection.of(period).in_period(self.table["date"])

    def _cells(self, column: str | None) -> pa.ChunkedArray:
        return self.table["provider"] if column is None else self.columns[column]


def _within_limit(batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    count = 0
    for batch in batches:
        count += batch.num_rows
        if count > MOST_REVIEWS:
            raise OnsiError(
                f"The workbench holds at most {MOST_REVIEWS:,} reviews; pick some with --where, --since or --until."
            )
        yield batch
