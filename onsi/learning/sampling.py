"""A bounded sample of distinct reviews that does not depend on the order of the rows."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
import pyarrow as pa

from onsi.cfslda.settings import Preprocessing
from onsi.core.errors import OnsiError
from onsi.reviews.reading import Reviews
from onsi.text.language import Status, statuses
from onsi.text.tokens import tokenize

MAX_REVIEWS, MAX_WORDS = 12_000, 400_000
MAX_CHARACTERS_A_WORD = 20
SMALL_SAMPLE = 200
_TYPED = dict(zip("‘’“”–—", "''\"\"--", strict=True))
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPED)}]")
_NOT_LETTERS = re.compile(r"[\W\d_]+")

log = logging.getLogger(__name__)


@dataclass
class Sample:
    """`foreign` counts the distinct reviews left out as not English."""

    texts: list[str]
    providers: set[str]
    rows: int
    foreign: int


def sample_reviews(
    reviews: Reviews, options: Preprocessing, seed: int, author: str | None = None, english_only: bool = True
) -> Sample:
    return sample_tables(_by_regular_authors(reviews, author, options.min_author_reviews), options, seed, english_only)


def sample_tables(batches: Iterable[pa.Table], options: Preprocessing, seed: int, english_only: bool = True) -> Sample:
    """Each batch has the column `text`, and perhaps `provider`."""
    chosen: dict[bytes, str] = {}
    providers: set[str] = set()
    rows, longest = 0, options.max_words * MAX_CHARACTERS_A_WORD
    for batch in batches:
        rows += batch.num_rows
        if "provider" in batch.column_names:
            providers.update(filter(None, batch["provider"].unique().to_pylist()))
        chosen |= {shuffle_key(text, seed): text[:longest] for text in map(plain, batch["text"].to_pylist())}
        if len(chosen) > 2 * MAX_REVIEWS:
            chosen = dict(sorted(chosen.items())[:MAX_REVIEWS])
    distinct = _distinct((text for _, text in sorted(chosen.items())[:MAX_REVIEWS]), options.max_words)
    status = statuses(tokenize(distinct))
    # Arrow would keep the reader's memory for itself, and learning does not use Arrow's.
    pa.default_memory_pool().release_unused()
    is_foreign = (status == Status.NOT_ENGLISH) & english_only
    usable = np.flatnonzero(np.isin(status, [Status.OK, Status.NOT_ENGLISH]) & ~is_foreign)
    return Sample([distinct[index] for index in usable], providers, rows, int(is_foreign.sum()))


def plain(text: str) -> str:
    """Without a word processor's quotes, dashes and spaces, which would change the sample and the vectors."""
    if not text.isascii():
        text = _TYPOGRAPHIC.sub(lambda found: _TYPED[found[0]], unicodedata.normalize("NFKC", text))
    return text.replace("\r\n", "\n").strip()


def shuffle_key(text: str, seed: int) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=8, key=str(seed).encode()).digest()


def check_learnable(sample: Sample) -> None:
    count = len(sample.texts)
    if sample.foreign > count:
        raise OnsiError(
            f"Most of these reviews are not in English ({sample.foreign:,} of {sample.foreign + count:,} read), which "
            "is the only language that OnSI learns; translate them, or pick the English rows with --where."
        )
    if count < 2:
        raise OnsiError(
            f"There {'is only one distinct review' if count else 'is no review'} with something to learn from; "
            "give a few dozen at least, and check that the right column was read (--text)."
        )
    skipped = f", leaving out {sample.foreign:,} that are not English" if sample.foreign else ""
    log.info("Learning from %s distinct reviews in %s rows%s.", f"{count:,}", f"{sample.rows:,}", skipped)
    if count < SMALL_SAMPLE:
        log.warning("This is a small sample: expect rough features until you have a few hundred reviews.")


def _distinct(texts: Iterable[str], max_words: int) -> list[str]:
    """Copies that differ only in case, digits or punctuation count once."""
    first_words = re.compile(rf"\s*(?:\S+\s*){{0,{max_words}}}")
    kept: dict[str, str] = {}
    words = 0
    for text in texts:
        start = first_words.match(text)
        short = start[0].strip() if start else ""
        if (key := _NOT_LETTERS.sub(" ", short.lower()).strip()) not in kept:
            kept[key] = short
            if (words := words + key.count(" ") + 1) >= MAX_WORDS:
                break
    return list(kept.values())


def _by_regular_authors(reviews: Reviews, author: str | None, least: int) -> Iterator[pa.Table]:
    if least <= 1:
        yield from reviews.batches()
        return
    if author is None:
        raise OnsiError("--min-author-reviews needs to know who wrote each review; name that column with --author.")
    written = Counter(name for batch in reviews.read() for name in batch[author].to_pylist() if name)
    for batch in reviews.batches():
        yield batch.filter(pa.array([written[name] >= least for name in batch[author].to_pylist()], pa.bool_()))
