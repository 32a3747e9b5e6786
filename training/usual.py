"""Model-written clauses that make the catalogue's usual points, and some that only mention a subject."""

from functools import cache
from pathlib import Path
from typing import NamedTuple


class Said(NamedTuple):
    """`letter` is that of the opinion. A neutral clause has no `statement`."""

    subject: str
    statement: str
    letter: str
    text: str


@cache
def usual_clauses() -> list[Said]:
    """A file has lines `## subject`, `neutral :: clause | clause` and `C statement :: clause | clause`."""
    clauses, subject = [], ""
    for path in sorted(Path(__file__).parent.glob("points/*.txt")):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            heading, _, texts = line.partition(" :: ")
            kind, _, name = heading.partition(" ")
            if kind == "##":
                subject = name
            else:
                clauses += [Said(subject, name, kind[0].upper(), text.strip()) for text in texts.split(" | ")]
    return clauses
