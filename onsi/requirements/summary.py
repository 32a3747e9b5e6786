"""The counts that `filter` ends with."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from onsi.core.arrays import Flags, Ints
from onsi.core.wording import printable
from onsi.requirements.informative import Kind


@dataclass
class FilterSummary:
    """Rows of each kind, rows that meet each requirement, and how many of those are informative."""

    kinds: dict[str, int]
    relevant: dict[str, int]
    informative: dict[str, int]

    @classmethod
    def of(cls, kinds: Ints, names: list[str], relevant: Flags) -> Self:
        return cls(
            {_label(kind): int(np.count_nonzero(kinds == kind)) for kind in Kind},
            dict(zip(names, relevant.sum(axis=0).tolist(), strict=True)),
            dict(zip(names, relevant[kinds == Kind.INFORMATIVE].sum(axis=0).tolist(), strict=True)),
        )

    def __str__(self) -> str:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.kinds.items())
        width = max(map(len, self.relevant))
        lines = [
            f"  {printable(name):{width}} {count:7,}" + (f" ({self.informative[name]:,} informative)" if count else "")
            for name, count in self.relevant.items()
        ]
        return "\n".join(
            [f"Rows read: {sum(self.kinds.values()):,} ({kinds}).", "Reviews for each requirement:", *lines]
        )


def _label(kind: Kind) -> str:
    return kind.name.replace("_", " ").lower().replace("english", "English")
