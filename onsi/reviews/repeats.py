"""Which rows are accidental copies of earlier ones, as against different people who say the same."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onsi.core.arrays import mapped, numbers, strings
from onsi.reviews.detection.dates import readings
from onsi.reviews.detection.values import folded
from onsi.text.english.cell_words import MISSING

Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

# The column of a batch that holds 1 for a repeated row, whose text is then empty.
REPEATED = "row:repeated"
# About a dozen words. Among 52,000 reviews of hospitals, no longer text occurred more than twice.
_LONG_BYTES = 60
# A pasted review has this many copies, and this many times those of the long texts that merely recur.
_PASTED_COPIES, _PASTED_LEAD = 10, 5
# A text recurs from this many copies in one file. Two exports that overlap make only two.
_RECURS = 3
# In free text, at most this many of the long texts, or this share if that is more, are used by several people.
_SHARED_TEXTS, _SHARED_SHARE = 3, 0.02
# An overlap has this many rows that bear it out, and they are this share of it.
_OVERLAP_ROWS, _OVERLAP_SHARE = 5, 0.25
# An odd number with well-mixed bits: 2**64 over the golden ratio.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Prints(NamedTuple):
    """20 bytes a row. `record` is a hash of the text together with the id, provider, date, rating and question."""

    text: Hashes
    record: Hashes
    is_long: Flags
    has_id: Flags
    has_date: Flags
    has_details: Flags


def prints_of(text: pa.ChunkedArray, details: dict[str, pa.Array], picked: Flags) -> Prints:
    """A row that `where` leaves out is no original of one that it picks."""
    text = pc.utf8_trim_whitespace(text)
    hashes = _hashes(text) * _MIXER + picked
    parts = {
        role: _hashes(cells) if role == "id" else mapped(cells, _day_hash if role == "date" else _name_hash, np.uint64)
        for role, cells in details.items()
    }
    record, nowhere = hashes, np.zeros(len(text), bool)
    for part in parts.values():
        record = (record ^ record >> np.uint64(32)) * _MIXER + part
    has_id = nowhere
    if "id" in details:
        has_id = numbers(pc.is_in(pc.ascii_lower(details["id"]), strings(list(MISSING))).cast(pa.int8())) == 0
    has_date = parts["date"] > 0 if "date" in parts else nowhere
    is_long = numbers(pc.binary_length(text)) >= _LONG_BYTES
    return Prints(hashes, record, is_long, has_id, has_date, nowhere | bool(parts))


def _hashes(cells: pa.Array | pa.ChunkedArray) -> Hashes:
    """The length and a checksum. No rule rests on one such match alone, so a rare collision does no harm."""
    sums = np.fromiter(map(zlib.crc32, cells.cast(pa.large_binary()).to_pylist()), np.uint64, len(cells))
    return np.asarray(numbers(pc.binary_length(cells)).astype(np.uint64) << np.uint64(32) | sums)


def _name_hash(cell: str) -> int:
    return zlib.crc32(folded(cell).removesuffix(".0").encode())


def _day_hash(cell: str) -> int:
    """The same in any spelling and in either order. "A week ago" changes from export to export, and is 0."""
    day = next(filter(None, readings(cell)), None)
    return day.year << 10 | max(day.day, day.month) << 5 | min(day.day, day.month) if day else 0


def repeated_rows(parts: Sequence[tuple[int, Prints]]) -> NDArray[np.intp]:
    """The rows, from 1, that are not to count. Each part comes with the number of its file."""
    if not parts:
        return np.zeros(0, np.intp)
    rows = Prints(*map(np.concatenate, zip(*(prints for _, prints in parts), strict=True)))
    file = np.repeat(np.array([number for number, _ in parts], np.int32), [len(prints.text) for _, prints in parts])
    _, first_text, text_of, copies = np.unique(rows.text, return_index=True, return_inverse=True, return_counts=True)
    _, first_record, record_of = np.unique(rows.record, return_index=True, return_inverse=True)
    place, original = np.arange(len(file)), first_record[record_of]
    is_seen = original < place
    repeated = is_seen & rows.has_id
    recurs = np.bincount(text_of[file == file[first_text][text_of]]) >= _RECURS
    # Where most texts recur, they are stock answers, and only an id can tell a copy.
    if recurs.sum() <= max(len(copies) / 2, 1):
        is_long = rows.is_long[first_text]
        allowed = max(_SHARED_TEXTS, int(_SHARED_SHARE * is_long.sum()))
        usual = np.sort(copies[is_long])[::-1][allowed:][:1].sum()
        is_pasted = is_long & (copies >= max(_PASTED_COPIES, _PASTED_LEAD * usual))
        is_shared = is_long & (recurs | (np.bincount(text_of[first_record]) > 1))
        is_telling = is_seen & rows.is_long & (is_shared.sum() <= allowed)
        could_overlap = is_seen & (rows.has_details | (file != file[original]))
        repeated |= (is_telling & rows.has_date) | _in_overlaps(could_overlap, is_telling & could_overlap, original)
        repeated |= is_pasted[text_of] & (first_text[text_of] < place)
    return np.flatnonzero(repeated) + 1


def _in_overlaps(is_seen: Flags, is_telling: Flags, original: NDArray[np.intp]) -> Flags:
    """Stretches of rows that were all seen before, from the first to the last that tells or keeps its order."""
    follows = is_seen[1:] & is_seen[:-1] & (np.abs(np.diff(original)) == 1)
    # Two answers that merely alternate follow each other too.
    follows[1:] &= original[2:] != original[:-2]
    evidence = np.flatnonzero(is_telling | np.append(follows, False) | np.append(False, follows))
    _, starts, sizes = np.unique(np.cumsum(~is_seen)[evidence], return_index=True, return_counts=True)
    first, last = evidence[starts], evidence[starts + sizes - 1]
    is_overlap = (sizes >= _OVERLAP_ROWS) & (sizes >= _OVERLAP_SHARE * (last - first))
    found = np.zeros(len(is_seen), bool)
    for start, end in zip(first[is_overlap], last[is_overlap], strict=True):
        found[start : end + 1] = True
    return found
