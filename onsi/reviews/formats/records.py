"""JSON and JSON Lines. The reviews may lie at any depth, and inherit the fields of what holds them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from onsi.core import limits
from onsi.core.errors import OnsiError
from onsi.reviews.detection.profile import Profile
from onsi.reviews.formats.frames import cell_text
from onsi.reviews.formats.streams import File
from onsi.reviews.raw import SAMPLE_ROWS, Block, Fault, RawTable, Row, check_width, in_blocks
from onsi.text.english.column_names import names_reply, names_text

Record = dict[str, Any]
# The lists to go into, from the outside in.
Route = tuple[str, ...]

_BROKEN: Record = {}
# Reviews are sought so many lists deep, and in so many lists of each object.
_DEEPEST, _WIDEST = 4, 8
# Enough to hold the first lines of JSON Lines.
_START_CHARACTERS = 1 << 20
_decode = json.JSONDecoder(strict=False).decode


def read_json(file: File) -> RawTable:
    try:
        return _table(file.name, _outer_records(file))
    except RecursionError as error:
        raise OnsiError(f"{file.name} is nested too deeply; save it as a list of records.") from error


def _table(name: str, outer: Callable[[], Iterable[Record]]) -> RawTable:
    head = list(islice(outer(), SAMPLE_ROWS))
    samples = {route: _sample(name, _follow(head, route)) for route in _routes(head, ())}
    route = max(samples, key=lambda route: _promise(route, samples[route]))
    if head and not samples[route]:
        raise OnsiError(f"{name} has no valid JSON record; put one object on each line.")

    def rows(names: Sequence[str]) -> Iterator[Row]:
        is_flat = not route and not any("." in name for name in names)
        for record in outer() if is_flat else _follow(outer(), route):
            yield [cell_text(record.get(name)) for name in names], Fault.NOT_JSON if record is _BROKEN else None

    def blocks(names: Sequence[str]) -> Iterator[Block]:
        return in_blocks(rows(names), {name: at for at, name in enumerate(names)})

    return RawTable(name, samples[route], blocks, [f"records under {'.'.join(route)!r}"] if route else [], True)


def _outer_records(file: File) -> Callable[[], Iterable[Record]]:
    with file.text() as text:
        start = text.read(limits.LINE_CHARACTERS if file.suffix == ".json" else _START_CHARACTERS).lstrip()
        lines = [line.rstrip() for line in start.split("\n", 3)[:3]]
        is_lines = file.suffix in (".jsonl", ".ndjson") and lines[0] != "{"
        if not start.startswith("[") and (is_lines or sum(line[:1] + line[-1:] == "{}" for line in lines) > 1):
            return lambda: _line_records(file)
        document = start + text.read(limits.JSON_CHARACTERS)
    if len(document) > limits.JSON_CHARACTERS:
        raise OnsiError(f"{file.name} is over {limits.JSON_CHARACTERS // 10**6} MB; save it as JSON Lines.")
    try:
        records = _records_in(_decode(document))
    except ValueError as error:
        raise OnsiError(f"{file.name} is not valid JSON ({error}); correct it or export it again.") from error
    return lambda: records


def _line_records(file: File) -> Iterator[Record]:
    for line in file.lines():
        if not line.isspace() and not line.startswith(("//", "```")):
            try:
                yield _record(_decode(line.rstrip().removesuffix(",")))
            except (ValueError, RecursionError):
                yield _BROKEN


def _record(value: Any) -> Record:
    return value if isinstance(value, dict) else {"text": value}


def _records_in(document: Any) -> list[Record]:
    """Besides a list, the shapes that pandas writes: by column, by index, and split."""
    if isinstance(document, list):
        pages = document if all(isinstance(item, list) for item in document) else [document]
        return [_record(item) for page in pages for item in page]
    if not isinstance(document, dict) or not document:
        return []
    values = list(document.values())
    if isinstance(document.get("columns"), list) and _are(document.get("data"), list):
        return [dict(zip(map(str, document["columns"]), row, strict=False)) for row in document["data"]]
    if _are(values, dict) and len({frozenset(value) for value in values}) == 1:
        if all(key.isdigit() for key in values[0]):
            return [{name: column[key] for name, column in document.items()} for key in values[0]]
        if len(values) > 1 and not any(isinstance(item, list) for item in values[0].values()):
            return values
    if _are(values, list) and len(set(map(len, values))) == 1 and not any(_are(value, dict) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    return [document]


def _are(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)


def _flat(record: Record, prefix: str = "") -> Record:
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _holds_records(key: str, value: Any) -> bool:
    return _are(value, dict) or (_are(value, str) and names_text(key))


def _routes(records: Iterable[Record], route: Route) -> Iterator[Route]:
    yield route
    keys = Counter(
        key
        for record in islice(_follow(records, route), SAMPLE_ROWS)
        for key, value in record.items()
        if _holds_records(key, value) and not names_reply(key)
    )
    for key, _ in keys.most_common(_WIDEST if len(route) < _DEEPEST else 0):
        yield from _routes(records, (*route, key))


def _follow(records: Iterable[Record], route: Route) -> Iterator[Record]:
    for record in records:
        flat = record if record is _BROKEN else _flat(record)
        if not route or record is _BROKEN:
            yield flat
            continue
        inherited = {f"parent.{key}": value for key, value in flat.items() if not isinstance(value, list)}
        inner = flat.get(route[0])
        for child in _follow(map(_record, inner if isinstance(inner, list) else ()), route[1:]):
            yield child | inherited


def _sample(name: str, records: Iterable[Record]) -> dict[str, list[str]]:
    head = list(islice(records, SAMPLE_ROWS))
    keys = dict.fromkeys(key for record in head for key in record)
    check_width(name, len(keys))
    return {key: [cell_text(record.get(key)) for record in head] for key in keys}


def _promise(route: Route, sample: dict[str, list[str]]) -> tuple[bool, bool, float]:
    """Reviews have a field named like text, and more prose than the photos, labels or comments that hang from them."""
    own = [Profile(key, cells) for key, cells in sample.items() if not key.startswith("parent.")]
    worded = [column for column in own if column.is_words and column.values and not names_reply(column.name)]
    named = [column for column in worded if names_text(column.name)]
    is_called_reviews = bool(route) and "review" in route[-1].lower()
    return (
        bool(named),
        is_called_reviews,
        max((column.prose * len(column.cells) for column in named or worded), default=0),
    )
