"""What every function that reads reviews accepts. Importing this loads no library."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, TypeAlias, TypedDict

from onsi.core.files import PathLike

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# A string is a path, a glob or "-" for standard input. A list of strings is reviews; a list of `Path`s is files.
Source: TypeAlias = "PathLike | IO[Any] | Iterable[PathLike | pd.DataFrame] | pd.DataFrame | pd.Series[str] | pa.Table"


class ReadOptions(TypedDict, total=False):
    """A column is given by its name or its number from 1."""

    text: str | Sequence[str]
    provider: str
    date: str
    rating: str
    id: str
    question: str
    sheet: str
    encoding: str
    date_format: str
    repeats: str
    where: str | Sequence[str] | Mapping[str, object]
    since: str | datetime.date
    until: str | datetime.date
    keep: str | Sequence[str]


def one_or_more(columns: str | Sequence[str] | None) -> list[str]:
    return [] if columns is None else [str(columns)] if isinstance(columns, str | int) else list(map(str, columns))
