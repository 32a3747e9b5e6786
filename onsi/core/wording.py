"""Users' values inside messages and on a terminal."""

import re
from collections.abc import Iterable, Sequence

# Control codes, and the marks that reorder a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def quoted(text: str, width: int = 60) -> str:
    plain = printable(text).strip()
    return f'"{plain}"' if len(plain) <= width else f'"{plain[: width - 3]}..."'


def quoted_header(header: str, width: int = 70) -> str:
    """A long header keeps its end, where the columns of one survey question differ."""
    return quoted(header if len(header) <= width else f"{header[: width - 28]} ... {header[-23:]}", width)


def listed(items: Sequence[object], most: int = 5) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def rows_named(rows: Sequence[int], count: int | None = None) -> str:
    """Such as "row 3" or "rows 3, 4, 8, 9, 12 and 70 more". `count` is their number if `rows` is only the first few."""
    count = count or len(rows)
    more = f" and {count - 5:,} more" if count > 5 else ""
    return f"row{'s' * (count > 1)} {listed(rows[:5])}{more}"


def beside(headers: Iterable[str], wanted: Iterable[str], kind: str) -> list[str]:
    """Names for more columns. One that is taken gets its `kind` in brackets."""
    taken, names = {header.casefold() for header in headers}, []
    for name in wanted:
        while name.casefold() in taken:
            name += f" ({kind})"
        taken.add(name.casefold())
        names.append(name)
    return names
