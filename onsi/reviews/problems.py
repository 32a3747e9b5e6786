"""The rows that could not be read in full, for one message of each kind."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from onsi.core.wording import rows_named

log = logging.getLogger(__name__)


@dataclass
class Problems:
    """`lost` counts the rows of which nothing could be read."""

    lost: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    first_rows: dict[str, list[int]] = field(default_factory=dict)

    def add(self, problem: str, rows: Sequence[int], count: int | None = None) -> None:
        if rows:
            self.counts[problem] += count or len(rows)
            self.first_rows[problem] = [*self.first_rows.get(problem, []), *rows[:5]][:5]

    def include(self, other: "Problems") -> None:
        self.lost += other.lost
        for problem, count in other.counts.items():
            self.add(problem, other.first_rows[problem], count)

    def report(self) -> None:
        for problem, count in self.counts.items():
            log.warning("%s: %s.", problem, rows_named(self.first_rows[problem], count))
