"""What each review of a batch says of each feature and point."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from onsi.core.arrays import Flags, Floats, Ints, distinct, mapped, numbers, owners
from onsi.core.errors import OnsiError
from onsi.ontology.model import COMPLAINT, MODEL, OPINIONS, PRAISE, REQUEST, Feature, Ontology, Point
from onsi.tagging.batches import TaggedBatch

# Sentiments are added as whole thousandths, so that no sum depends on the order of the rows.
UNIT = 1000


class Concepts:
    """The features and points in the order of the sums' columns: each feature, its points, then its sub-features."""

    def __init__(self, ontology: Ontology) -> None:
        def below(parent: str | None) -> Iterator[Feature]:
            for concept in [*ontology.points, *ontology.features]:
                if (concept.parent or None) == parent:
                    yield concept
                    yield from () if isinstance(concept, Point) else below(concept.label)

        self.all = list(below(None))
        self.labels = [concept.label for concept in self.all]
        self.places = {label: place for place, label in enumerate(self.labels)}
        self.parents: Ints = np.array([self.places.get(concept.parent or "", -1) for concept in self.all], int)
        self.depths: Ints = np.array([len(ontology.ancestors(concept)) for concept in self.all], int)
        self.is_point: Flags = np.array([isinstance(concept, Point) for concept in self.all], bool)
        self.is_main: Flags = self.depths == 0

    def names(self, places: Ints) -> dict[str, list[str]]:
        """The columns `feature` and `point` of a table with a line for each of `places`."""
        pairs = [(c.parent or "", c.label) if isinstance(c, Point) else (c.label, "") for c in self.all]
        return {name: [pairs[place][at] for place in places] for at, name in enumerate(("feature", "point"))}

    def under(self, place: int) -> Ints:
        """The places of all that lies below a feature."""
        later = np.append(self.depths[place + 1 :], 0)
        return place + 1 + np.arange(np.argmax(later <= self.depths[place]))

    def nested(self, places: Ints, *keys: Floats) -> Ints:
        """`places` with each concept after its parent, and siblings by their `keys`, lowest first. Points lead."""

        def path(place: int) -> list[tuple[float, ...]]:
            above = path(self.parents[place]) if self.parents[place] >= 0 else []
            return [*above, (not self.is_point[place], *(key[place] for key in keys), place)]

        return np.array(sorted(places, key=path), int)

    def place(self, label: str) -> int:
        if label not in self.places:
            raise OnsiError(f"The mentions have {label!r}, which the ontology lacks; tag the reviews again.")
        return self.places[label]


class Cells:
    """A cell is a review and a concept that it mentions. A line is a mention, once for its feature and each point.

    `mention`, `concept`, `opinion`, `sentiment`, `clause` and `cell` have a value for each line.
    """

    def __init__(self, concepts: Concepts, tagged: TaggedBatch) -> None:
        found, self._concepts, self._tagged = tagged.found, concepts, tagged
        self.shape = tagged.batch.num_rows, len(concepts.all)
        joined, which = distinct(found["point"])
        points = [[concepts.place(point) for point in text.split("|") if point] for text in joined]
        sizes = np.array([len(some) for some in points], int)
        bounds = np.append(0, sizes[which].cumsum())
        makers = owners(bounds)
        places = (sizes.cumsum() - sizes)[which[makers]] + np.arange(len(makers)) - bounds[makers]
        made = np.array([point for some in points for point in some], int)[places]
        self.mention: Ints = np.append(np.arange(len(found)), makers)
        self.concept: Ints = np.append(mapped(found["feature"], concepts.place, int), made)
        self.opinion: Ints = mapped(found["opinion"], OPINIONS.index, np.int8)[self.mention]
        self.sentiment = numbers(found["sentiment"])[self.mention] * UNIT
        starts = tagged.owner.astype(np.int64) << 32 | numbers(found["start"])
        self.clause: Ints = np.unique(starts, return_inverse=True)[1][self.mention]
        keys = tagged.owner[self.mention].astype(np.int64) * self.shape[1] + self.concept
        keys, self.cell = np.unique(keys, return_inverse=True)
        self._reviews, self._columns = np.divmod(keys, max(self.shape[1], 1))
        self._bounds = np.searchsorted(self._reviews, np.arange(self.shape[0] + 1))

    def has(self, *opinions: str) -> Flags:
        return np.isin(OPINIONS, opinions)[self.opinion]

    def measures(self) -> dict[str, csr_array]:
        """Reviews × concepts, or × 1 for what is true of a review as a whole. `Groups` names them."""
        found, to_fix = self._tagged.found, self.has(COMPLAINT, REQUEST)
        means = (np.bincount(self.cell, self.sentiment) / np.bincount(self.cell)).round()
        is_main = self._concepts.is_main[self._columns]
        subjects = np.bincount(self._reviews[is_main], minlength=self.shape[0])
        mood = (np.bincount(self._reviews[is_main], means[is_main], self.shape[0]) / subjects.clip(1)).round()
        by_model = mapped(found["source"], MODEL.__eq__, bool) if "source" in found.column_names else None
        lines = {
            "complaints": self.has(COMPLAINT),
            "praise": self.has(PRAISE),
            "requests": self.has(REQUEST),
            "to_fix": to_fix,
            "no_point": self.lacks_point(),
            "by_model": np.zeros_like(to_fix) if by_model is None else by_model[self.mention],
        }
        cells: dict[str, np.ndarray] = {"n": np.ones(len(means)), "total": means, "squares": means**2}
        cells |= {name: np.bincount(self.cell, flags) > 0 for name, flags in lines.items()}
        pointless = np.bincount(self._reviews, cells["no_point"], self.shape[0]) > 0
        whole = {"tagged": subjects > 0, "mood": mood, "mood_squares": mood**2, "any_no_point": pointless}
        return {name: self._matrix(values) for name, values in cells.items()} | {
            name: one_column(values) for name, values in whole.items()
        }

    def strengths(self, *opinions: str) -> csr_array:
        """Reviews × concepts: the strongest sentiment among the mentions with these opinions, without its sign."""
        strongest, wanted = np.zeros(len(self._reviews)), self.has(*opinions)
        np.maximum.at(strongest, self.cell[wanted], np.abs(self.sentiment[wanted]).round().clip(1))
        return self._matrix(strongest)

    def lacks_point(self) -> Flags:
        """Whether a line complains or asks, in a clause that makes no point of its feature or of one below that."""
        clause, is_point = self.clause * self.shape[1], self._concepts.is_point[self.concept]
        at, above, keys = clause[is_point], self.concept[is_point], [np.zeros(0, np.int64)]
        while len(at):
            keys.append(at + above)
            above = self._concepts.parents[above]
            at, above = at[above >= 0], above[above >= 0]
        return self.has(COMPLAINT, REQUEST) & ~np.isin(clause + self.concept, np.concatenate(keys))

    def _matrix(self, values: np.ndarray) -> csr_array:
        held = values != 0
        bounds = np.append(0, held.cumsum())[self._bounds].astype(np.int32)
        return csr_array((values[held].astype(np.int64), self._columns[held].astype(np.int32), bounds), self.shape)


def one_column(values: np.ndarray) -> csr_array:
    return csr_array(values.astype(np.int64)[:, None])
