"""What the user asks `filter` for, checked before any work is done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from onsi.cfslda.seeds import Features, Seed, parse_features
from onsi.errors import OnsiError
from onsi.ontology.model import term_key
from onsi.ontology.normal import clean_label
from onsi.requirements.defaults import SOCIAL_REQUIREMENTS
from onsi.reviews.examples import read_examples
from onsi.reviews.options import Source
from onsi.reviews.wording import quoted

Examples = Sequence[tuple[str, list[str]]]
MOST_REQUIREMENTS, MOST_EXAMPLES = 40, 100_000


@dataclass
class Request:
    """`seeds` has every requirement, those that only the examples name included."""

    seeds: list[Seed]
    examples: Examples
    embedding_share: float
    threshold: float

    @classmethod
    def of(
        cls, requirements: Features | None, examples: "Source | None", embedding_share: float, threshold: float
    ) -> Self:
        if not 0 <= embedding_share <= 1:
            raise OnsiError("--lambda is the embedding's share of relatedness; give a number from 0 to 1.")
        if not 0 < threshold < 1:
            raise OnsiError("--threshold is a relatedness; give a number above 0 and below 1.")
        labelled = [] if examples is None else read_examples(examples)
        labels = {label for _, labels in labelled for label in labels}
        seeds = parse_features(SOCIAL_REQUIREMENTS if requirements is None else requirements, labels, "--requirements")
        if len(seeds) > MOST_REQUIREMENTS:
            raise OnsiError(f"There are {len(seeds)} requirements and the limit is {MOST_REQUIREMENTS}; ask for fewer.")
        if len(labelled) > MOST_EXAMPLES:
            raise OnsiError(f"There are {len(labelled):,} examples and the limit is {MOST_EXAMPLES:,}; give fewer.")
        if wordless := [seed.name for seed in seeds if not seed.subjects and not seed.words]:
            raise OnsiError(f"The requirement {quoted(wordless[0])} has no word to go by; rename it or add seed words.")
        names = {_key(seed.name): seed.name for seed in seeds}
        ordered = sorted((text, sorted(names[_key(label)] for label in labels)) for text, labels in labelled)
        return cls(seeds, ordered, embedding_share, threshold)


def _key(label: str) -> str:
    return term_key(clean_label(label))
