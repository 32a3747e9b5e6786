"""Tables on a terminal."""

import sys
from collections.abc import Sequence
from typing import Any

from onsi.core.wording import printable

_PIPE_WIDTH = 160


def print_table(rows: Any, columns: Sequence[str] | None = None, title: str | None = None) -> None:
    """Print a DataFrame (its `columns` only, if given), or plain rows under the headings `columns`."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if hasattr(rows, "itertuples"):
        columns = list(rows.columns if columns is None else columns)
        rows = rows[columns].astype(object).where(rows[columns].notna(), None).itertuples(index=False)
    rows = [tuple(row) for row in rows]
    table = Table(box=None, pad_edge=False, show_header=bool(columns), header_style="bold")
    for place, heading in enumerate(columns or [""] * len(rows[0] if rows else ())):
        numeric = all(isinstance(row[place], int | float | None) for row in rows)
        table.add_column(Text(printable(str(heading))), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_shown(value)) for value in row))
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)


def _shown(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.1 else f"{value:.2f}"
    return printable(str(value))
