"""The preprocessing options of a build. The ontology records them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from onsi.core.errors import OnsiError


@dataclass(frozen=True)
class Preprocessing:
    """These shape what is learned. Tagging always reads every word of every row."""

    max_words: int = 300
    keep_stop_words: bool = False
    max_share: float = 0.5
    keep_foreign_words: bool = False
    max_vocabulary: int = 8000
    min_author_reviews: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.max_share <= 1:
            raise OnsiError("--max-share is a share of the reviews; give a number above 0 and at most 1.")
        if min(self.max_words, self.max_vocabulary) < 1:
            raise OnsiError("--max-words and --max-vocabulary count words; give a number of at least 1.")

    @classmethod
    def recorded_in(cls, settings: Mapping[str, Any]) -> "Preprocessing":
        """The options that an ontology was built with, except those that need another column."""
        names = {field.name for field in fields(cls)} - {"min_author_reviews"}
        return cls(**{name: value for name, value in settings.items() if name in names})


def check_seed(seed: int) -> int:
    if not 0 <= seed < 2**31:
        raise OnsiError(f"--seed must be from 0 to {2**31 - 1}; choose such a number.")
    return seed
