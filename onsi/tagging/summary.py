"""What became of every row."""

import logging
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from onsi.core.arrays import Ints
from onsi.core.wording import printable
from onsi.text.language import Status

log = logging.getLogger(__name__)

_MOST_WORDS = 200_000
# Any ontology tags more of the reviews that it suits. Fewer rows than these say too little.
_LEAST_TAGGED, _LEAST_ROWS = 0.05, 20


@dataclass
class Summary:
    """`read` is the sum of the other counts. `unknown` counts the words that the ontology lacks.

    For each feature or point that has answers, `bands` counts the unanswered reviews by how strongly the lookup speaks
    for it, and `answered` counts the others by key and band. `uncovered` counts, by opinion, the reviews that have a
    complaint or a request and no mention.
    """

    tagged: int = 0
    untagged: int = 0
    empty: int = 0
    non_answer: int = 0
    not_english: int = 0
    malformed: int = 0
    mentions: int = 0
    repeated: int = 0
    unknown: Counter[str] = field(default_factory=Counter, repr=False)
    bands: Counter[tuple[str, int]] = field(default_factory=Counter, repr=False)
    answered: Counter[tuple[str, str, int]] = field(default_factory=Counter, repr=False)
    uncovered: Counter[str] = field(default_factory=Counter, repr=False)

    @classmethod
    def of(cls, status: Ints, mention_rows: Ints, unknown: Counter[str]) -> "Summary":
        """`mention_rows` has each mention's row, in order."""
        counts = np.bincount(status, minlength=len(Status)).tolist()
        tagged = int(np.count_nonzero(np.diff(mention_rows, prepend=-1)))
        others = counts[Status.EMPTY], counts[Status.NON_ANSWER], counts[Status.NOT_ENGLISH]
        untagged, repeated = counts[Status.OK] - tagged, counts[Status.REPEATED]
        return cls(tagged, untagged, *others, mentions=len(mention_rows), repeated=repeated, unknown=unknown)

    @property
    def read(self) -> int:
        skipped = self.empty + self.non_answer + self.not_english + self.malformed + self.repeated
        return self.tagged + self.untagged + skipped

    @property
    def unknown_terms(self) -> list[tuple[str, int]]:
        """The ten commonest, with their counts."""
        floor = min((count for _, count in self.unknown.most_common(10)), default=0)
        common = [(word, count) for word, count in self.unknown.items() if count >= floor]
        return sorted(common, key=lambda item: (-item[1], item[0]))[:10]

    def add(self, other: "Summary") -> None:
        for name, count in vars(other).items():
            if isinstance(count, Counter):
                getattr(self, name).update(count)
            else:
                setattr(self, name, getattr(self, name) + count)
        if len(self.unknown) > _MOST_WORDS:
            self.keep_commonest(_MOST_WORDS // 4)

    def keep_commonest(self, words: int) -> None:
        self.unknown = Counter(dict(self.unknown.most_common(words)))

    def set_apart(self, malformed: int) -> None:
        """A row of which nothing could be read arrives as an empty one."""
        self.empty, self.malformed = self.empty - malformed, self.malformed + malformed

    def report(self) -> None:
        log.info("%s", self)
        written = self.tagged + self.untagged + self.non_answer + self.not_english
        if written >= _LEAST_ROWS and self.tagged < _LEAST_TAGGED * written:
            log.warning(
                "Next to nothing was tagged: the text column is probably wrong (name it with --text), "
                "or the ontology is for other reviews."
            )

    def __str__(self) -> str:
        counts = f"{self.tagged:,} tagged, {self.untagged:,} untagged, {self.empty:,} empty"
        rarer = {"non-answer": self.non_answer, "not English": self.not_english, "malformed": self.malformed}
        rarer["repeated"] = self.repeated
        counts += "".join(f", {count:,} {name}" for name, count in rarer.items() if count)
        terms = ", ".join(f"{printable(word[:40])} ({count:,})" for word, count in self.unknown_terms)
        rows = f"{self.read:,} row{'s' * (self.read != 1)} read: {counts}."
        return f"{rows}\nCommonest unknown terms: {terms}." if terms else rows
