"""Model-labelled clauses of real reviews, which say which of some statements each one makes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from onsi.core.arrays import Flags
from onsi.learning.sampling import plain
from training.examples import read_table

# Each corpus's file and column. The sets on which points are scored are not among them.
CORPORA = {
    "delivery": ("requirements/privacy_food_delivery.csv", "text"),
    "hospitals": ("exports/apify_google_maps_hospitals.csv", "text"),
    "hotels": ("large/hotels_40k.parquet", "text"),
    "investing": ("requirements/privacy_investing.csv", "text"),
    "lounges": ("ratings/lounges.csv", "text"),
    "restaurants": ("features/restaurants.csv", "text"),
    "televisions": ("features/televisions.csv", "text"),
    "tiktok": ("exports/google_play_tiktok.csv", "Review"),
}


@dataclass
class Frame:
    """`made` is clauses by statements. `kind` is usual for the catalogue's statements, or else broad or narrow."""

    kind: str
    statements: list[str]
    clauses: list[str]
    made: Flags


def reviews_of(data: Path, corpus: str) -> dict[int, str]:
    """By row, without the test rows."""
    name, column = CORPORA[corpus]
    table = read_table(data / name)
    texts = table[column][table.split == "train"] if "split" in table else table[column]
    return {row + 1: plain(text) for row, text in texts.dropna().items() if text}


def frames_of(corpus: str, reviews: dict[int, str]) -> Iterator[Frame]:
    """A file has statements, an empty line, and lines of a row, a clause's start and end, and statements' numbers."""
    for path in sorted(Path(__file__).parent.glob(f"labels/{corpus}-*.txt")):
        statements, lines = (part.splitlines() for part in path.read_text(encoding="utf-8").split("\n\n"))
        clauses, made = [], np.zeros((len(lines), len(statements)), bool)
        for line, own in zip(lines, made, strict=True):
            row, start, end, *numbers = map(int, line.split())
            clauses.append(reviews[row][start:end])
            own[numbers] = True
        yield Frame(path.stem.rpartition("-")[2], statements, clauses, made)
