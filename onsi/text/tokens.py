"""Cut many texts into tokens at once.

The work is done on the texts' UTF-8 bytes by numpy and Arrow; Python sees each distinct token once.
"""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from onsi.core.arrays import Flags, Ints, arrow, distinct, numbers, owners, strings
from onsi.core.memo import Memo
from onsi.text.debris import mend, pieces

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
    """Token `i` is `words[ids[i]]`, written at bytes `starts[i]:ends[i]` of `data`.

    Text `t` holds the tokens `text_bounds[t]:text_bounds[t + 1]` and the bytes from `byte_bounds[t]`. If there was
    debris, `mended` has the same tokens in the texts without it.
    """

    data: NDArray[np.uint8]
    byte_bounds: Ints
    words: list[str]
    ids: Ints
    starts: Ints
    ends: Ints
    text_bounds: Ints
    mended: "Tokens | None" = None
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
        return pieces(self.data, edges).take(arrow(np.arange(0, len(edges), 2)))

    def joined(self, count: int) -> "Tokens":
        """The same tokens, with every `count` texts as one."""
        mended = self.mended.joined(count) if self.mended else None
        return replace(
            self, byte_bounds=self.byte_bounds[::count], text_bounds=self.text_bounds[::count], mended=mended
        )

    def characters(self, texts: Ints, positions: Ints) -> Ints:
        """Byte positions in `data` as character positions within their texts."""
        origins = self.byte_bounds[texts]
        extra = self._continuation_bytes
        return positions - origins - (np.searchsorted(extra, positions) - np.searchsorted(extra, origins))

    @cached_property
    def _continuation_bytes(self) -> Ints:
        return np.flatnonzero(self.data.view(np.int8) < -64)


def tokenize(texts: Sequence[str] | pa.Array | pa.ChunkedArray, part_starts: Ints | None = None) -> Tokens:
    """Words, numbers and single marks, in lower case and without debris. A line break is a mark.

    With `part_starts`, the bytes of each text at which its parts start, every part becomes a text of its own.
    """
    data, byte_bounds = _bytes(texts)
    if part_starts is not None:
        byte_bounds = np.append(byte_bounds[:-1, None] + part_starts, len(data))
    mended_data, mended_bounds, moves = mend(data, byte_bounds)
    tokens = _cut(mended_data, mended_bounds)
    if not moves:
        return tokens
    starts, ends = tokens.starts, tokens.ends
    for moved in moves:
        starts, ends = moved.back(starts, ends)
    # One entity may stand for two tokens.
    np.maximum(starts[1:], ends[:-1], out=starts[1:])
    return replace(tokens, data=data, byte_bounds=byte_bounds, starts=starts, ends=ends, mended=tokens)


def _cut(data: NDArray[np.uint8], byte_bounds: Ints) -> Tokens:
    kinds = _kinds(data, byte_bounds)
    in_word = kinds - np.uint8(LETTER) < 2
    begins = in_word.copy()
    begins[1:] &= ~in_word[:-1]
    first_bytes = byte_bounds[byte_bounds < len(data)]
    begins[first_bytes] = in_word[first_bytes]
    begins |= kinds == MARK
    starts = np.flatnonzero(begins)
    # A piece runs up to the next token. That needs no copy, and only distinct pieces are then trimmed.
    encoded = pieces(data, np.append(starts, len(data))).dictionary_encode()
    piece_ids = numbers(encoded.indices)
    trimmed, lengths = _trimmed(encoded.dictionary)
    words, word_ids = distinct(trimmed)
    ids, ends = word_ids.take(piece_ids), starts + lengths.take(piece_ids)
    return Tokens(data, byte_bounds, words, ids, starts, ends, np.searchsorted(starts, byte_bounds))


def _trimmed(untrimmed: pa.Array) -> tuple[pa.Array, Ints]:
    """`_trim` for every piece. Arrow does those that need only a plain space cut off and lower case."""
    tokens = pc.ascii_lower(pc.ascii_rtrim(untrimmed, " "))
    lengths = numbers(pc.binary_length(tokens)).copy()
    is_hard = pc.invert(pc.ascii_is_alnum(tokens))
    hard = [_TRIMMED[piece] for piece in untrimmed.filter(is_hard).to_pylist()]
    lengths[numbers(is_hard.cast(pa.uint8())).view(bool)] = [length for _, length in hard]
    return pc.replace_with_mask(tokens, is_hard, strings([word for word, _ in hard])), lengths


def _trim(piece: str) -> tuple[str, int]:
    """The token at the front of a piece, in lower case, and its length in bytes."""
    end = len(piece)
    while end > 1 and _kind(piece[end - 1]) in (SPACE, HYPHEN):
        end -= 1
    token = piece[:end]
    return unicodedata.normalize("NFC", token.lower()).translate(_PLAIN_APOSTROPHES), len(token.encode())


_TRIMMED = Memo(_trim)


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
