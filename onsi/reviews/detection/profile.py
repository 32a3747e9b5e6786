"""What a column's first cells say about it."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from onsi.reviews.detection.dates import looks_like_date
from onsi.reviews.detection.values import is_missing, is_verdict, parse_rating
from onsi.reviews.raw import SAMPLE_ROWS

_LINK = re.compile(r"(https?://|www\.|data:|//)\S+([,; |]+https?://\S+)*|\S+@\S+")
_NUMBER = re.compile(r"[-+]?[\d,]+(\.\d+)?(e[-+]?\d+)?")
_STRUCTURE = re.compile(r"""[\[{]\s*["'{\[]""")
_AGO = re.compile(r".{0,25}\bago\b.{0,15}|.{0,15}\b\d+ (reviews?|photos?|people|contributions?)\b.{0,25}")
_REPLY = re.compile(
    r"^dear\b|\b(thank(s| you)( \w+){0,3} for (your|the|taking|sharing|choosing|leaving|reaching)"
    r"|sorry (to hear|for|that)|we('re| are) (\w+ )?(sorry|glad|happy|delighted|thrilled|pleased)"
    r"|we (\w+ )?(apologi[sz]e|appreciate|regret)|(contact|write to|email) us)\b",
    re.IGNORECASE,
)


@dataclass
class Profile:
    name: str
    cells: list[str]

    @cached_property
    def values(self) -> list[str]:
        """The beginnings of up to 200 filled cells."""
        filled = [cell.strip()[:400] for cell in self.cells if len(cell) > 20 or not is_missing(cell)]
        return filled[:: len(filled) // 200 + 1]

    @property
    def may_fill_later(self) -> bool:
        return len(self.cells) > SAMPLE_ROWS // 2

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values) / max(len(self.values), 1)

    @cached_property
    def repeats(self) -> bool:
        """Whether most cells have a twin, as providers' names do and reviewers' names or titles do not."""
        counts = Counter(filter(None, self.cells))
        return 3 * sum(count == 1 for count in counts.values()) <= counts.total()

    @cached_property
    def is_links(self) -> bool:
        return self.share(_LINK.fullmatch) > 0.5

    @cached_property
    def is_numbers(self) -> bool:
        return self.share(_NUMBER.fullmatch) > 0.8

    @cached_property
    def is_dates(self) -> bool:
        return self.share(looks_like_date) > 0.6

    @cached_property
    def is_ratings(self) -> bool:
        return self.share(lambda value: len(value) < 40 and 0 <= parse_rating(value) <= 10) > 0.7

    @cached_property
    def is_proper_names(self) -> bool:
        """Such as "City General Hospital"."""
        return len(set(self.values)) > 1 and self.share(lambda value: " " in value and _is_name(value)) > 0.8

    @cached_property
    def is_words(self) -> bool:
        if self.is_links or self.is_numbers or self.is_dates or (self.is_ratings and not self.share(is_verdict)):
            return False
        return self.share(lambda value: _STRUCTURE.match(value) or _AGO.fullmatch(value)) < 0.5

    @cached_property
    def is_replies(self) -> bool:
        return self.share(_REPLY.search) > 0.5

    @cached_property
    def is_choices(self) -> bool:
        """Multiple choice repeats its longer answers too, also where several can be ticked. Free text hardly does."""
        parts = [part.strip() for value in self.values for part in re.split("[,;|]", value)]
        long_parts = [part for part in parts if part.count(" ") >= 2] or parts
        return len(long_parts) >= 4 and 2 * len(set(long_parts)) <= len(long_parts)

    @cached_property
    def prose(self) -> float:
        """How much distinct running text a row has on average, in characters."""
        sentences = [value for value in set(self.values) if _is_sentence(value)]
        if not self.is_words or self.is_ratings or len(sentences) < 0.15 * len(set(self.values)):
            return 0
        filled = sum(map(bool, self.cells)) / max(len(self.cells), 1)
        return filled * sum(map(len, sentences)) / max(len(self.values), 1)


def _is_name(value: str) -> bool:
    words = [word for word in value.split() if len(word) > 3]
    return not value.isupper() and all(word[0].isupper() or word[0].isdigit() for word in words) and value[0].isupper()


def _is_sentence(value: str) -> bool:
    """Chinese and Japanese have no spaces to count."""
    words = value.split()
    in_lower_case = sum(not (word[0].isupper() or word[0].isdigit()) for word in words)
    is_unspaced = len(value) > 8 and len(value.encode(errors="replace")) > 2 * len(value)
    return is_unspaced or (len(words) >= 3 and (3 * in_lower_case > len(words) or value.isupper()))
