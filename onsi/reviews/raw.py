"""What every format is read into: named columns of text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from onsi.core import limits
from onsi.core.arrays import strings
from onsi.core.errors import OnsiError

BATCH_BYTES = 3_000_000
BATCH_ROWS = 30_000
SAMPLE_ROWS = 1_000
# However long they are, it takes a few rows to tell a header from data.
_FEWEST_ROWS = 5


class Fault(Enum):
    """What is wrong with a row, as the user is told."""

    LONG = "Malformed (more cells than the header) and left out"
    NOT_JSON = "Malformed (not valid JSON) and left out"
    SHORT = "Malformed (fewer cells than the header) but read"
    QUOTE = "Malformed (a stray quotation mark) but read"
    HEADER = "The header again, passed over"

    @property
    def loses_row(self) -> bool:
        return self in (Fault.LONG, Fault.NOT_JSON)


Row = tuple[Sequence[str], Fault | None]


class Block(NamedTuple):
    """Consecutive rows, with "" for a missing cell. `faults` is by position in the block."""

    cells: pa.Table
    faults: dict[int, Fault]


@dataclass
class RawTable:
    """`sample` holds the first rows by column. `blocks(names)` reads those columns from the top, as often as wanted.

    It `is_parsed` if that takes Python a row at a time, so that the blocks are worth keeping.
    """

    name: str
    sample: dict[str, list[str]]
    blocks: Callable[[Sequence[str]], Iterator[Block]]
    notes: list[str] = field(default_factory=list)
    is_parsed: bool = False

    @property
    def has_rows(self) -> bool:
        return any(self.sample.values())


def check_width(name: str, width: int) -> None:
    if width > limits.COLUMNS:
        raise OnsiError(f"{name} has more than {limits.COLUMNS:,} columns; keep only the ones that you need.")


def unique_names(headers: Iterable[str]) -> list[str]:
    """A blank header becomes "column 3", and a repeated one "Why? (2)"."""
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for number, header in enumerate(headers, 1):
        name = stem = " ".join(header.encode(errors="replace").decode().split()) or f"column {number}"
        while name in names:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} ({repeats[stem]})"
        names[name] = None
    return list(names)


def in_blocks(rows: Iterable[Row], places: dict[str, int]) -> Iterator[Block]:
    """Gather rows of one width into blocks of the columns at `places`."""
    remaining = iter(rows)
    while True:
        # One flat list, since a list for each row would keep the garbage collector busy.
        flat: list[str] = []
        faults, size, count = {}, 0, 0
        for count, (cells, fault) in enumerate(islice(remaining, BATCH_ROWS), 1):
            flat += cells
            if fault:
                faults[count - 1] = fault
            if (size := size + len("".join(cells))) >= BATCH_BYTES:
                break
        if not count:
            return
        yield Block(pa.table({name: strings(flat[at :: len(cells)]) for name, at in places.items()}), faults)


def first_rows(rows: Iterable[Sequence[str]]) -> list[Sequence[str]]:
    """Enough rows to judge the columns by."""
    found, size = [], 0
    for row in islice(rows, SAMPLE_ROWS):
        found.append(row)
        if (size := size + sum(map(len, row))) > 2 * BATCH_BYTES and len(found) > _FEWEST_ROWS:
            break
    return found
