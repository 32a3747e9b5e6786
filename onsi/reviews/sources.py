"""From what the user named to tables: files, globs, standard input, or data in memory."""

import atexit
import glob
import os
import re
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from onsi.core.errors import OnsiError
from onsi.core.files import scratch_folder
from onsi.core.wording import printable
from onsi.reviews.formats.delimited import read_delimited
from onsi.reviews.formats.frames import read_frame, read_parquet
from onsi.reviews.formats.records import read_json
from onsi.reviews.formats.streams import File
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.raw import BATCH_BYTES, RawTable

_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xls", ".ods", ".gz")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_REVIEWS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"<?xml", b"<!doctype", b"<!DOCTYPE", b"<html", b"\x7fELF")
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[\[{"])')
_JSON_START_CHARACTERS = 200


@dataclass
class Input:
    """One file, or the data in memory."""

    content: File | Any
    sheet: str | None = None

    def open(self) -> RawTable:
        return _read_file(self.content, self.sheet) if isinstance(self.content, File) else read_frame(self.content)


def inputs_of(source: Source, options: ReadOptions) -> list[Input]:
    if hasattr(source, "read") and not hasattr(source, "iloc") and not hasattr(source, "get_chunk"):
        return [Input(_opened_file(source, options.get("encoding")), options.get("sheet"))]
    names = file_names(source)
    if names is None:
        return list(map(Input, _in_memory(source)))
    paths = {path.resolve(): path for name in names for path in expanded(name)}
    return [Input(_file(path, options.get("encoding")), options.get("sheet")) for path in paths.values()]


def _in_memory(source: Any) -> list[Any]:
    """Its tables."""
    if hasattr(source, "npartitions"):
        raise OnsiError(
            "The reviews are in a Dask collection; pass them to onsi.tag_partitions, or compute them first."
        )
    if _is_table(source):
        return [source]
    if hasattr(source, "columns") or isinstance(source, bytes | dict) or not isinstance(source, Iterable):
        raise OnsiError(
            f"Cannot read reviews from a {type(source).__name__}; pass a path, a pandas DataFrame or texts."
        )
    items = list(source)
    if items and all(map(_is_table, items)):
        return items
    if any(isinstance(item, Iterable | os.PathLike) and not isinstance(item, str | bytes) for item in items):
        raise OnsiError("Cannot read those as texts; put records in a DataFrame, and paths in a list.")
    return [items]


def _is_table(item: object) -> bool:
    return hasattr(item, "iloc") or isinstance(item, pa.Table | pa.RecordBatch)


def file_names(source: Source) -> list[str] | None:
    """None if the source is data. A list of strings is data unless each is the name of a file of a known format."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    if isinstance(source, list | tuple) and source and all(map(_is_file_name, source)):
        return [os.fspath(name) for name in source]
    return None


def _is_file_name(item: object) -> bool:
    if isinstance(item, str):
        return item.lower().endswith(_SUFFIXES) and os.path.isfile(item)  # noqa: PTH113 (no error for a long text)
    return isinstance(item, os.PathLike)


def expanded(name: str) -> list[Path]:
    if os.path.isdir(name):  # noqa: PTH112
        raise OnsiError(f"{printable(name)} is a folder; name the files in it, such as '{printable(name)}/*.csv'.")
    if name == "-" or os.path.exists(name):  # noqa: PTH110
        return [Path(name)]
    found = [Path(match) for match in sorted(glob.glob(name, recursive=True))]  # noqa: PTH207 (may be absolute)
    if files := [path for path in found if path.is_file()]:
        return files
    raise OnsiError(f"There is no file {printable(name)[:200]}; check the name and the folder.")


def _file(path: Path, encoding: str | None) -> File:
    if str(path) == "-":
        return File(_spooled(sys.stdin.buffer), "standard input", encoding, Path("/dev/stdin"))
    if path.is_file():
        return File(path.absolute(), printable(str(path)), encoding)
    with path.open("rb") as pipe:
        return File(_spooled(pipe), printable(str(path)), encoding, path)


def _opened_file(stream: Any, encoding: str | None) -> File:
    """A file in text mode has been decoded already."""
    name = stream.name if isinstance(getattr(stream, "name", None), str) else "the open file"
    try:
        is_text = isinstance(stream.read(0), str)
        copy = _spooled(stream)
    except (OSError, ValueError) as error:
        raise OnsiError(f"Cannot read {printable(name)} as it was opened ({error}); pass its path.") from error
    return File(copy, printable(name), "utf-8" if is_text else encoding, Path(name))


def _spooled(stream: IO[Any]) -> Path:
    """A pipe can be read only once, and settling columns and dates takes more than one look."""
    until_exit = ExitStack()
    atexit.register(until_exit.close)
    path = until_exit.enter_context(scratch_folder()) / "copy"
    with path.open("wb") as copy:
        while chunk := stream.read(BATCH_BYTES):
            copy.write(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
    return path


def _read_file(file: File, sheet: str | None) -> RawTable:
    """The contents decide the format, since exports are often misnamed and standard input has no name."""
    with file.binary() as stream:
        mark = stream.read(16)
    if not mark:
        raise OnsiError(f"{file.name} is empty; export the reviews again.")
    if mark.startswith(_WORKBOOK_MARKS):
        from onsi.reviews.formats.workbook import read_workbook

        return read_workbook(file, sheet)
    if mark.startswith(b"PAR1") or file.suffix == ".parquet":
        return read_parquet(file)
    if mark.startswith(_NOT_REVIEWS):
        raise OnsiError(f"{file.name} is not a table; save the reviews as CSV, .xlsx, JSON, Parquet or plain text.")
    with file.text() as text:
        is_json = file.suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text.read(_JSON_START_CHARACTERS))
    table = read_json(file) if is_json else read_delimited(file)
    if file.encoding != "utf-8-sig":
        # No code page can be told from the others for sure.
        is_guess = file.encoding == "cp1252" and not file.given_encoding
        table.notes.insert(0, f"read as {file.encoding}" + "; if accents look wrong, pass --encoding" * is_guess)
    return table
