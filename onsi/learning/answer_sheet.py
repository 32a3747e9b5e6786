"""Read the answers in a sheet of questions, and find the reviews that they are about."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from onsi.core.arrays import numbers
from onsi.core.errors import OnsiError
from onsi.core.wording import listed
from onsi.learning.answers import Reply
from onsi.learning.refitting import background
from onsi.ontology.baseline import successor
from onsi.ontology.model import MODEL, PERSON, Ontology
from onsi.reviews.options import Source
from onsi.reviews.reading import Reviews, read_table
from onsi.tagging.answers import review_key
from onsi.text.tokens import tokenize

_ANSWERS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_COLUMNS = ("row", "feature", "point", "quote", "answer", "source")

log = logging.getLogger(__name__)


@dataclass
class Sheet:
    """The `replies`, and the `texts` to learn from: those with any answer, old or new, and a sample of the others."""

    replies: list[Reply]
    texts: list[str]
    providers: set[str]


@dataclass
class _Line:
    row: int
    name: str
    quote: str
    yes: bool
    source: str


def read_answers(answers: Source, ontology: Ontology, reviews: Reviews) -> Sheet:
    lines = list(_lines(answers))
    rows, answered = [line.row for line in lines], {key for concept in ontology.concepts for key in concept.answers}
    by_row: dict[int, str] = {}
    known: dict[str, str] = {}
    others: dict[str, str] = {}
    providers: set[str] = set()
    for batch in reviews.batches():
        texts = batch["text"].to_pylist()
        by_row |= {batch["row"][at].as_py(): texts[at] for at in np.flatnonzero(np.isin(numbers(batch["row"]), rows))}
        others |= {review_key(text): text for text in texts if text}
        known |= {key: others[key] for key in answered & others.keys()}
        others = background(others)
        providers.update(
            filter(None, batch["provider"].unique().to_pylist()) if "provider" in batch.column_names else ()
        )
    replies, gone, astray = [], [], []
    texts = [by_row.get(line.row) or "" for line in lines]
    for line, text, whole, quoted in zip(
        lines, texts, _letters(texts), _letters([line.quote for line in lines]), strict=True
    ):
        if (concept := successor(ontology, line.name)) is None:
            gone.append(repr(line.name))
        elif not whole or quoted not in whole:
            astray.append(str(line.row))
        else:
            replies.append(Reply(text, concept.label, line.yes, source=line.source))
    if gone:
        log.warning(
            "Passed over %d answers on what the ontology lacks: %s.", len(gone), listed([*dict.fromkeys(gone)], 5)
        )
    if astray:
        shown = listed([*dict.fromkeys(astray)], 5)
        log.warning("Passed over %d answers whose quotes are not in these reviews, in rows %s.", len(astray), shown)
    return Sheet(replies, [*by_row.values(), *known.values(), *others.values()], providers)


def _lines(answers: Source) -> Iterator[_Line]:
    table = read_table(answers)
    columns = {name.strip().lower(): table[place].to_pylist() for place, name in enumerate(table.column_names)}
    if missing := [
        name for name in ("row", "point" if "point" in columns else "feature", "answer") if name not in columns
    ]:
        raise OnsiError(f"The answers have no column {missing[0]!r}; keep the headings that `onsi sample --ask` wrote.")
    for number in range(len(table)):
        cells = {name: (columns[name][number] or "").strip() if name in columns else "" for name in _COLUMNS}
        if not (answer := cells["answer"].lower().rstrip(".")):
            continue
        if answer not in _ANSWERS:
            raise OnsiError(
                f"Data row {number + 1} has the answer {cells['answer'][:40]!r}; write yes or no, or leave it blank."
            )
        if not (row := re.fullmatch(r"(\d[\d,. \u00a0\u202f']{0,14}?)(?:[.,]0{1,2})?", cells["row"])):
            raise OnsiError(
                f"Data row {number + 1} of the answers has no row number; restore it from `onsi sample --ask`."
            )
        source = MODEL if cells["source"].lower() == MODEL else PERSON
        yield _Line(
            int(re.sub(r"\D", "", row[1])), cells["point"] or cells["feature"], cells["quote"], _ANSWERS[answer], source
        )


def _letters(texts: list[str]) -> list[str]:
    """A quote has no debris, and a spreadsheet may have changed its spaces, line ends and quotation marks."""
    tokens = tokenize(texts)
    words = np.array(["".join(filter(str.isalnum, word)) for word in tokens.words], object)[tokens.ids]
    return ["".join(words[start:end]) for start, end in pairwise(tokens.text_bounds)]
