"""Labelled examples: a table with `text` and `features`."""

from onsi.errors import OnsiError
from onsi.reviews.names import names_text
from onsi.reviews.options import Source
from onsi.reviews.reading import read_table
from onsi.reviews.wording import listed, quoted


def read_examples(source: Source) -> list[tuple[str, frozenset[str]]]:
    """Each text with its labels, which are joined by "|". Rows with no text are passed over."""
    table = read_table(source)
    columns = {name.casefold(): name for name in table.column_names}
    text = columns.get("text") or next(filter(names_text, table.column_names), None)
    if text is None or "features" not in columns:
        found = listed([quoted(name, 40) for name in table.column_names], 10)
        raise OnsiError(f'The examples need the columns "text" and "features", but have {found}; rename them.')
    rows = zip(table[text].to_pylist(), table[columns["features"]].to_pylist(), strict=True)
    examples = [(text, _labels(features or "")) for text, features in rows if text and text.strip()]
    if not examples:
        raise OnsiError("The examples have no text; add some labelled rows.")
    return examples


def _labels(features: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, features.split("|"))))
