"""Mend text as it comes from the web and from forms, keeping track of where each byte was written."""

import html
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onsi.core.arrays import Ints, arrow, numbers
from onsi.text.english.debris import CONTRACTED, NEGATED, ORIGINAL, TRANSLATED

Edit = tuple[int, int, bytes]
Rule = Callable[[bytes], list[Edit]]


def _any_of(characters: str) -> str:
    """A character class that also works on UTF-8 bytes."""
    return f"(?:{'|'.join(map(re.escape, characters))})"


# The bytes that continue a UTF-8 character, as they look when read as Windows-1252 or Latin-1.
_MISREAD = {chr(byte): byte for byte in range(0x80, 0x100)}
_MISREAD |= {bytes([byte]).decode("cp1252", "ignore") or chr(byte): byte for byte in range(0x80, 0xA0)}
_TAIL = _any_of("".join(character for character, byte in _MISREAD.items() if byte < 0xC0))
_GARBLED = f"{_any_of('ÂÃ')}{_TAIL}|{_any_of('âï')}{_TAIL}{{2}}|ð{_TAIL}{{3}}"
_ENTITY = r"&(?:amp;){0,3}#?[a-zA-Z0-9]{1,10};"
_BLOCKS = "br|p|div|li|ul|ol|tr|td|th|table|tbody|hr|h[1-6]|blockquote|html|body|script|style"
_TAG = rf"</?(?:({_BLOCKS})|a|b|i|u|em|strong|span|font|img|sup|sub|small|mark|code)(?:\s[^<>=]{{0,40}}=[^<>]*)?\s?/?>"
_LINK = r"(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)']"
# What stands where an apostrophe was: spaces around it, an SQL or JSON escape, or a character that was lost.
_BROKEN = rf" {_any_of(chr(39) + '’')} ?|{_any_of(chr(39) + '’')} |''|\\'|{_any_of(chr(0x92) + '�')}{{1,3}}"
_TICKED, _UNTICKED = rf"(?:{_any_of('☑☒⊠◉')}|\[[xX]\])", rf"(?:{_any_of('☐□○')}|\[ ?\])"


def _replacing(pattern: str, replacement: Callable[[re.Match[bytes]], bytes]) -> Rule:
    compiled = re.compile(pattern.encode())
    return lambda text: [(*match.span(), replacement(match)) for match in compiled.finditer(text)]


def _unescaped(match: re.Match[bytes]) -> bytes:
    return html.unescape(re.sub("^&(amp;)+(?=.)", "&", match[0].decode())).encode()


def _decoded(match: re.Match[bytes]) -> bytes:
    with suppress(UnicodeDecodeError):
        return bytes(map(_MISREAD.__getitem__, match[0].decode())).decode().encode()
    return match[0]


def _untranslated(text: bytes) -> list[Edit]:
    """Google puts the original after the translation, with a heading, or before it, without one."""
    start = text.find(TRANSLATED.encode())
    end, original = start + len(TRANSLATED), text.find(ORIGINAL.encode(), start)
    return [(0, end, b"")] if original < 0 else [(start, end, b""), (original, len(text), b"")]


_OPTION = re.compile(rf"\s{{0,9}}(?:{_UNTICKED}(?:(?!{_TICKED}|{_UNTICKED})[^\n])*|({_TICKED}))".encode())


def _ticked_only(text: bytes) -> list[Edit]:
    """ "Food ☐ Good ☑ Poor" reads "Food: Poor"."""
    return [(*match.span(), b": " if match[1] else b"") for match in _OPTION.finditer(text)]


# Each rule, after a pattern that every text that needs it has. Earlier rules can uncover work for later ones.
_RULES: list[tuple[str, Rule]] = [
    (_ENTITY, _replacing(_ENTITY, _unescaped)),
    (_GARBLED, _replacing(_GARBLED, _decoded)),
    ("<[a-zA-Z/]", _replacing(f"(?i){_TAG}", lambda match: b"\n" if match[1] else b"")),
    (r"://|www\.", _replacing(_LINK, lambda _: b" ")),
    (re.escape(TRANSLATED), _untranslated),
    (_TICKED, _ticked_only),
    (rf"(?:{_BROKEN})(?:{CONTRACTED})\b", _replacing(rf"(?<=\w)(?:{_BROKEN})(?=(?:{CONTRACTED})\b)", lambda _: b"'")),
    (r"n[ ?\";]t\b| n't", _replacing(rf"(?i)(?<={NEGATED})(?:n[ ?\";]t| n't)\b", lambda _: b"n't")),
]
_ANY_DEBRIS = "|".join(sign for sign, _ in _RULES)


@dataclass
class Moves:
    """One rule's edits: bytes `starts[i]:ends[i]` of the mended texts stand for `old_starts[i]:old_ends[i]`."""

    starts: Ints
    ends: Ints
    old_starts: Ints
    old_ends: Ints

    def back(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Where these ordered stretches were. One that has part of a replacement has all that was replaced."""
        return self._back(starts, self.old_starts, "left"), self._back(ends, self.old_ends, "right")

    def _back(self, places: Ints, replaced: Ints, side: Literal["left", "right"]) -> Ints:
        inside, after = np.searchsorted(places, self.starts, side), np.searchsorted(places, self.ends, side)
        after[0] = 0
        old = places + np.repeat(self.old_ends - self.ends, np.diff(after, append=len(places)))
        for edit in np.flatnonzero(inside < after).tolist():
            old[inside[edit] : after[edit]] = replaced[edit]
        return old


def pieces(data: bytes | NDArray[np.uint8], edges: Ints) -> pa.Array:
    """The strings between these edges, without a copy."""
    buffers = [None, pa.py_buffer(edges.astype(np.int64, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(edges) - 1, buffers)


def mend(data: NDArray[np.uint8], bounds: Ints) -> tuple[NDArray[np.uint8], Ints, list[Moves]]:
    """Texts and their bounds without debris, and the moves that were made, last first."""
    moves: list[Moves] = []
    suspects = _having(_ANY_DEBRIS, pieces(data, bounds))
    for sign, rule in _RULES if len(suspects) else []:
        texts = pieces(data, bounds).take(arrow(suspects))
        edits = [
            (text, bounds[text] + start, bounds[text] + end, new)
            for text in suspects[_having(sign, texts)].tolist()
            for start, end, new in rule(data[bounds[text] : bounds[text + 1]].tobytes())
        ]
        if edits:
            data, bounds, moved = _edited(data, bounds, edits)
            moves.insert(0, moved)
    return data, bounds, moves


def _having(pattern: str, texts: pa.Array) -> Ints:
    return np.flatnonzero(numbers(pc.match_substring_regex(texts, pattern).cast(pa.uint8())))


def _edited(
    data: NDArray[np.uint8], bounds: Ints, edits: list[tuple[int, int, int, bytes]]
) -> tuple[NDArray[np.uint8], Ints, Moves]:
    # An empty edit at the front gives every byte an edit before it.
    texts, starts, ends, news = zip((0, 0, 0, b""), *edits, strict=True)
    old = data.tobytes()
    mended = b"".join(new + old[end:until] for new, end, until in zip(news, ends, [*starts[1:], None], strict=True))
    old_starts, old_ends, lengths = np.array(starts), np.array(ends), np.array(list(map(len, news)))
    growth = np.cumsum(lengths - (old_ends - old_starts))
    before = np.searchsorted(texts, np.arange(len(bounds)))
    moves = Moves(old_ends + growth - lengths, old_ends + growth, old_starts, old_ends)
    return np.frombuffer(mended, np.uint8), bounds + np.append(0, growth)[before], moves
