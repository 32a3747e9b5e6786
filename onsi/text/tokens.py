"""Cut many texts into tokens at once.

The work is done on the texts' UTF-8 bytes by numpy and Arrow; Python sees each distinct token once.
"""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from onsi.core.arrays import arrow, distinct, numbers, strings

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

# MARK is a token by itself. JOINER belongs to a word when it stands inside one ("can't", "A&E"), POINT inside a
# number ("4.50"). A HYPHEN inside a word is a space, so that "check-in" and "check in" are one phrase.
SPACE, LETTER, DIGIT, MARK, JOINER, POINT, HYPHEN = range(7)
APOSTROPHES = "'’‘`´ʼ"
_SPECIAL = {"\n": MARK, "&": JOINER, "-": HYPHEN, "‑": HYPHEN} | dict.fromkeys(APOSTROPHES, JOINER)
_SPECIAL |= dict.fromkeys(".,:", POINT)
_PLAIN_APOSTROPHES = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


def _kind(character: str) -> int:
    if character in _SPECIAL:
        return _SPECIAL[character]
    category = unicodedata.category(character)
    if category[0] in "ZC" or "\ufe00" <= character <= "\ufe0f":
        return SPACE
    return {"L": LETTER, "M": LETTER, "N": DIGIT}.get(category[0], MARK)


_ASCII_KINDS = bytes(_kind(chr(byte)) if byte < 128 else SPACE for byte in range(256))


@dataclass
class Tokens:
    """Token `i` is `words[ids[i]]`, found at bytes `starts[i]:ends[i]` of `data`.

    Text `t` holds the tokens `text_bounds[t]:text_bounds[t + 1]` and the bytes from `byte_bounds[t]`.
    """

    data: NDArray[np.uint8]
    byte_bounds: Ints
    words: list[str]
    ids: Ints
    starts: Ints
    ends: Ints
    text_bounds: Ints
    _forms: dict[Callable[[str], str], list[str]] = field(default_factory=dict, init=False, repr=False)

    @property
    def text_count(self) -> int:
        return len(self.text_bounds) - 1

    @cached_property
    def text_of(self) -> Ints:
        return owners(self.text_bounds)

    @cached_property
    def is_word(self) -> Flags:
        """False for punctuation, symbols and emoji."""
        return self.lookup(lambda word: word[0].isalnum(), bool)

    def forms(self, function: Callable[[str], str]) -> list[str]:
        """Such as the lemma of each distinct word, kept for the next caller."""
        if function not in self._forms:
            self._forms[function] = list(map(function, self.words))
        return self._forms[function]

    def lookup(self, function: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
        """The function's value for every token, computed once per distinct word."""
        return np.fromiter(map(function, self.words), dtype, len(self.words)).take(self.ids)

    def spans(self, first: Ints, last: Ints) -> pa.Array:
        """The original text from each first token to each last one, inclusive. Spans are in order and disjoint."""
        if not len(first):
            return strings([])
        edges = np.column_stack([self.starts[first], self.ends[last]]).ravel()
        return _pieces(self.data, edges).take(arrow(np.arange(0, len(edges), 2)))

    def characters(self, texts: Ints, positions: Ints) -> Ints:
        """Byte positions in `data` as character positions within their texts."""
        origins = self.byte_bounds[texts]
        extra = self._continuation_bytes
        return positions - origins - (np.searchsorted(extra, positions) - np.searchsorted(extra, origins))

    @cached_property
    def _continuation_bytes(self) -> Ints:
        return np.flatnonzero(self.data.view(np.int8) < -64)


def owners(bounds: Ints) -> Ints:
    """For consecutive groups with these bounds, the group of each member."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def tokenize(texts: Sequence[str] | pa.Array | pa.ChunkedArray) -> Tokens:
    """Words, numbers and single marks, in lower case. A line break is a mark."""
    data, byte_bounds = _bytes(texts)
    kinds = _kinds(data, byte_bounds)
    in_word = kinds - np.uint8(LETTER) < 2
    begins = in_word.copy()
    begins[1:] &= ~in_word[:-1]
    first_bytes = byte_bounds[byte_bounds < len(data)]
    begins[first_bytes] = in_word[first_bytes]
    begins |= kinds == MARK
    starts = np.flatnonzero(begins)
    # A piece runs up to the next token. That needs no copy, and only distinct pieces are then trimmed.
    encoded = _pieces(data, np.append(starts, len(data))).dictionary_encode()
    piece_ids = numbers(encoded.indices)
    trimmed, lengths = _trimmed(encoded.dictionary)
    words, word_ids = distinct(trimmed)
    ids, ends = word_ids.take(piece_ids), starts + lengths.take(piece_ids)
    return Tokens(data, byte_bounds, words, ids, starts, ends, np.searchsorted(starts, byte_bounds))


def _trimmed(pieces: pa.Array) -> tuple[pa.Array, Ints]:
    """`_trim` for every piece. Arrow does those that need only a plain space cut off and lower case."""
    tokens = pc.ascii_lower(pc.ascii_rtrim(pieces, " "))
    lengths = numbers(pc.binary_length(tokens)).copy()
    is_hard = pc.invert(pc.ascii_is_alnum(tokens))
    hard = [_TRIMMED[piece] for piece in pieces.filter(is_hard).to_pylist()]
    lengths[numbers(is_hard.cast(pa.uint8())).view(bool)] = [length for _, length in hard]
    return pc.replace_with_mask(tokens, is_hard, strings([word for word, _ in hard])), lengths


class Memo(dict[Any, Any]):
    """A function's results as a dict, which is faster than `lru_cache`. It empties itself rather than grow for ever."""

    LIMIT = 400_000

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Any:
        if len(self) >= self.LIMIT:
            self.clear()
        value = self[key] = self.function(key)
        return value


def _trim(piece: str) -> tuple[str, int]:
    """The token at the front of a piece, in lower case, and its length in bytes."""
    end = len(piece)
    while end > 1 and _kind(piece[end - 1]) in (SPACE, HYPHEN):
        end -= 1
    token = piece[:end]
    return unicodedata.normalize("NFC", token.lower()).translate(_PLAIN_APOSTROPHES), len(token.encode())


_TRIMMED = Memo(_trim)


def _pieces(data: bytes | NDArray[np.uint8], edges: Ints) -> pa.Array:
    buffers = [None, pa.py_buffer(edges.astype(np.int64, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(edges) - 1, buffers)


def _bytes(texts: Sequence[str] | pa.Array | pa.ChunkedArray) -> tuple[NDArray[np.uint8], Ints]:
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.cast(pa.large_string()).combine_chunks() if len(texts) else []
    array = texts.cast(pa.large_string()) if isinstance(texts, pa.Array) and len(texts) else strings(texts)
    _, offsets, data = array.buffers()
    bounds = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def _kinds(data: NDArray[np.uint8], byte_bounds: Ints) -> NDArray[np.uint8]:
    """Each byte as SPACE, LETTER, DIGIT or the first byte of a MARK."""
    padded = np.frombuffer(bytearray(b" " + data.tobytes() + b"    ").translate(_ASCII_KINDS), np.uint8)
    kinds = padded[1 : len(data) + 1]
    _classify_multibyte(data, kinds)
    at = np.flatnonzero(kinds >= JOINER)
    kind, after = kinds[at], at + _widths(data[at])
    is_bound = np.zeros(len(data) + 1, bool)
    is_bound[byte_bounds] = True
    left, right = np.where(is_bound[at], SPACE, padded[at]), np.where(is_bound[after], SPACE, padded[after + 1])
    in_number = (left == DIGIT) & (right == DIGIT)
    in_word = ((left == LETTER) | (left == DIGIT)) & ((right == LETTER) | (right == DIGIT))
    joins = np.where(kind == POINT, in_number, in_word & (kind == JOINER))
    kinds[at] = np.where(joins, LETTER, np.where(in_word & (kind == HYPHEN), SPACE, MARK))
    for offset in (1, 2):
        kinds[at[joins & (after - at > offset)] + offset] = LETTER
    return kinds


def _widths(lead_bytes: NDArray[np.uint8]) -> Ints:
    return np.searchsorted([0xC0, 0xE0, 0xF0], lead_bytes, side="right") + 1


def _classify_multibyte(data: NDArray[np.uint8], kinds: NDArray[np.uint8]) -> None:
    at = np.flatnonzero(data >= 0x80)
    if not len(at):
        return
    code_points = np.frombuffer(data[at].tobytes().decode().encode("utf-32-le"), np.uint32)
    distinct, which = np.unique(code_points, return_inverse=True)
    is_lead = data[at] >= 0xC0
    found = np.array([_kind(chr(point)) for point in distinct.tolist()], np.uint8)[which][np.cumsum(is_lead) - 1]
    kinds[at] = np.where(is_lead | (found <= DIGIT), found, SPACE)
