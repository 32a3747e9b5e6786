"""Labelled examples: a table with `text` and `features`."""

import re

from onsi.core.errors import OnsiError
from onsi.core.wording import listed, quoted
from onsi.reviews.detection.values import is_missing
from onsi.reviews.options import Source
from onsi.reviews.reading import read_table
from onsi.text.english.column_names import names_text


def read_examples(source: Source) -> list[tuple[str, frozenset[str]]]:
    """Each text with its labels, which are joined by "|". Rows with no text are passed over."""
    table = read_table(source)
    columns = {name.casefold(): name for name in table.column_names}
    text = columns.get("text") or next(filter(names_text, table.column_names), None)
    if text is None or "features" not in columns:
        found = listed([quoted(name, 40) for name in table.column_names], 10)
        raise OnsiError(f'The examples need the columns "text" and "features", but have {found}; rename them.')
    rows = zip(
        table[text].to_pylist(), _labels([cell or "" for cell in table[columns["features"]].to_pylist()]), strict=True
    )
    examples = [(text, labels) for text, labels in rows if text and text.strip()]
    if not examples:
        raise OnsiError("The examples have no text; add some labelled rows.")
    return examples


def _labels(cells: list[str]) -> list[frozenset[str]]:
    """People join labels by ";" or "," too, but a name may hold one: it joins only if a part also stands alone."""
    known = {cell.strip() for cell in cells if not is_missing(cell)}
    joint = r"\|"
    if not any("|" in cell for cell in known):
        joining = [mark for mark in ";," if any(mark in cell and known & _parts(cell, mark) for cell in known)]
        joint = "|".join([joint, *joining])
    return [_parts(cell, joint) for cell in cells]


def _parts(cell: str, joint: str) -> frozenset[str]:
    return frozenset(part.strip() for part in re.split(joint, cell) if not is_missing(part))
