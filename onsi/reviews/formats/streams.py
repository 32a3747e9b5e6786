"""A file's bytes and lines, gzipped or not, as often as they are wanted."""

import codecs
import gzip
import io
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, cast

from onsi.core import limits
from onsi.core.errors import OnsiError

_CHUNK = 1 << 18
# What English reviews are saved in. Among all code pages, a lone "£" or "é" would be anybody's guess.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


@dataclass
class File:
    """`name` is what messages call it. `copy_of` is the pipe whose contents `path` holds."""

    path: Path
    name: str
    given_encoding: str | None = None
    copy_of: Path | None = None

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with gzip.open(self.path) if self.is_gzip else self.path.open("rb") as stream:
                yield cast(IO[bytes], stream)
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise OnsiError(f"{self.name} is a damaged or incomplete gzip file; fetch it again.") from error
        except OSError as error:
            raise OnsiError(f"Cannot read {self.name} ({error.strerror or error}); check the file.") from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        try:
            with self.binary() as stream, io.TextIOWrapper(stream, self.encoding, newline="") as text:
                yield text
        except UnicodeError as error:
            raise OnsiError(
                f"{self.name} is not all {self.encoding} text; save it as UTF-8 or name its encoding with --encoding."
            ) from error

    def lines(self) -> Iterator[str]:
        with self.text() as text:
            for line in iter(partial(text.readline, limits.LINE_CHARACTERS), ""):
                if len(line) == limits.LINE_CHARACTERS:
                    raise OnsiError(f"{self.name} has a line of over {len(line):,} characters; put one review on each.")
                yield line

    @cached_property
    def is_gzip(self) -> bool:
        """Asking also refuses a file that unpacks past the limit, before any of it is parsed."""
        with self.path.open("rb") as stream:
            if stream.read(2) != b"\x1f\x8b":
                return False
        most = max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * self.path.stat().st_size)
        with gzip.open(self.path) as unpacked:
            if unpacked.seek(most + 1) > most:
                raise OnsiError(f"{self.name} unpacks to more than {most // 10**6:,} MB; unpack it yourself first.")
        return True

    @cached_property
    def encoding(self) -> str:
        name = self.given_encoding or self._detected_encoding()
        try:
            "".encode(name)
        except (LookupError, ValueError) as error:
            raise OnsiError(
                f"There is no encoding {name!r}; give --encoding a name such as utf-8 or cp1252."
            ) from error
        name = codecs.lookup(name).name
        return "utf-8-sig" if name == "utf-8" else name

    def _detected_encoding(self) -> str:
        from charset_normalizer import from_bytes

        # The whole sample must decode, but its looks are not judged: by those, valid UTF-8 or UTF-16 that is rich in
        # symbols and emoji would be refused or taken for a code page.
        match = from_bytes(
            self._telling_bytes(),
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            cp_isolation=_USUAL_ENCODINGS,
            preemptive_behaviour=False,
        ).best()
        if match is None or "\0" in str(match)[:8]:
            raise OnsiError(
                f"{self.name} is not text in a usual encoding; save it as UTF-8, or pass --encoding, such as utf-16-le."
            )
        return match.encoding

    def _telling_bytes(self) -> bytes:
        """The first stretch that is more than ASCII, cut between characters."""
        with self.binary() as stream:
            for chunk in iter(partial(stream.read, _CHUNK), b""):
                if b"\0" in chunk or not chunk.isascii():
                    ending = stream.read(_CHUNK)
                    cut = next((at for at in range(0, len(ending) - 1, 4) if ending[at : at + 2].isascii()), None)
                    return chunk + ending[:cut]
        return b""
