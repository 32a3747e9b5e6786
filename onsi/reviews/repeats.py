"""Which rows are accidental copies or old versions of others, as against different people who say the same."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onsi.core.arrays import Ints, mapped, numbers, strings
from onsi.reviews.detection.dates import readings
from onsi.reviews.detection.values import folded
from onsi.text.english.cell_words import MISSING
from onsi.text.english.column_names import ID, name_score, name_words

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
# An id such as "17" or "R-000017" may be no more than the number of its row.
_ROW_NUMBER = r"(^|\D)0*\d{1,6}$"
# An odd number with well-mixed bits: 2**64 over the golden ratio.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Prints(NamedTuple):
    """29 bytes a row. `review` is a hash of the id, provider and question, and `record` of the text and every role."""

    text: Hashes
    record: Hashes
    review: Hashes
    is_long: Flags
    has_id: Flags
    is_numbered: Flags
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
    review = np.zeros(len(text), np.uint64)
    has_id = is_numbered = nowhere = np.zeros(len(text), bool)
    if (ids := details.get("id")) is not None:
        has_id = numbers(pc.is_in(pc.ascii_lower(ids), strings(list(MISSING))).cast(pa.int8())) == 0
        is_numbered = numbers(pc.match_substring_regex(ids, _ROW_NUMBER).cast(pa.int8())) > 0
        # Among 100,000 ids, two would share a single checksum.
        owners = [parts[role] for role in ("id", "provider", "question") if role in parts]
        review = mixed(_hashes(pc.utf8_reverse(ids)), *owners) + picked
    has_date = parts["date"] > 0 if "date" in parts else nowhere
    is_long = numbers(pc.binary_length(text)) >= _LONG_BYTES
    record = mixed(hashes, *parts.values())
    return Prints(hashes, record, review, is_long, has_id, is_numbered, has_date, nowhere | bool(parts))


def mixed(hashes: Hashes, *more: Hashes) -> Hashes:
    for part in more:
        hashes = (hashes ^ hashes >> np.uint64(32)) * _MIXER + part
    return hashes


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


def repeated_rows(parts: Sequence[tuple[int, Prints]], id_column: str = "") -> NDArray[np.intp]:
    """The rows, from 1, not to count. Each part comes with its file's number; a later export's is higher."""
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
    # A respondent, or whoever else an id may stand for, can write again.
    if file.any() and name_score(id_column, ID) and "respondent" not in name_words(id_column):
        repeated[_old_versions(rows, file, text_of, "review" in name_words(id_column))] = True
    return np.flatnonzero(repeated) + 1


def _old_versions(rows: Prints, file: Ints, text_of: Ints, is_review_id: bool) -> Ints:
    """The places of the reviews that a later export has otherwise, where the two show that an id is one review's."""
    at = np.flatnonzero(rows.has_id & (rows.text > 1))  # An empty text's hash is 0 or 1.
    at = at[np.lexsort((file[at], rows.review[at]))]
    links = np.flatnonzero(rows.review[at[1:]] == rows.review[at[:-1]])
    old, new = at[links], at[links + 1]
    files = int(file.max()) + 1
    pairs, pair_of = np.unique(file[old].astype(np.int64) * files + file[new], return_inverse=True)
    sides = np.array(np.divmod(pairs, files))

    def count(wanted: Flags) -> Ints:
        return np.bincount(pair_of[wanted], minlength=len(pairs))

    differs = rows.text[old] != rows.text[new]
    is_shared = np.bincount(text_of[np.delete(at, links[~differs])], minlength=len(file))[text_of] > 1
    agrees = ~differs & ~is_shared[old]
    is_sound = count(agrees) > count(differs)
    is_numbered = np.bincount(file[at], ~rows.is_numbered[at], files)[sides].sum(axis=0) == 0
    if is_review_id:
        # An export of only what is new or changed has no review in common with the last.
        is_sound |= ~is_numbered & (2 * count(differs) <= np.bincount(file[at], minlength=files)[sides].min(axis=0))
    # An id with two answers in one file is a person's, and a text that changed its number shows that numbers slip.
    is_sound &= ~np.isin(sides, file[old[differs & (file[old] == file[new])]]).any(axis=0)
    has_moved = is_shared & rows.is_long
    is_sound &= ~is_numbered | (count(differs & (has_moved[old] | has_moved[new])) == 0)
    # Where both files number their rows from the same start, they are in step only as far as they are seen to be.
    first = rows.review[np.unique(file, return_index=True)[1]]
    in_step = np.where(is_numbered & (first[sides[0]] == first[sides[1]]), 0, len(file))
    np.maximum.at(in_step, pair_of[agrees], old[agrees])
    is_same = (rows.record[old] == rows.record[new]) | (is_sound[pair_of] & (old <= in_step[pair_of]))
    latest = np.delete(np.arange(len(at)), links[is_same])
    return np.asarray(at[rows.record[at] != rows.record[at[latest[np.searchsorted(latest, np.arange(len(at)))]]]])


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
