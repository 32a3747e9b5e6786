"""What a column's first cells say about it."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from onsi.reviews.detection.dates import looks_like_date
from onsi.reviews.detection.ratings import TEN, parse_rating
from onsi.reviews.detection.values import is_missing, plain
from onsi.reviews.raw import SAMPLE_ROWS
from onsi.text.english.cell_words import BYLINE, NAME_LINKS, OWNERS_REPLY, VERDICT

_LINK = re.compile(r"(https?://|www\.|data:|//)\S+([,; |]+https?://\S+)*|\S+@\S+")
_NUMBER = re.compile(r"[-+]?[\d,]+(\.\d+)?(e[-+]?\d+)?")
_STRUCTURE = re.compile(r"""[\[{]\s*["'{\[]""")
# So many cells are judged, by so many characters each.
_CELLS, _CHARACTERS = 200, 400
# The share of cells that decides, where a column of another kind could not come near it, and where it could.
MOST, NEARLY_ALL = 0.5, 0.7
# Many reviews are a word or two, so this share of sentences is enough for prose.
_SENTENCES = 0.15
_SENTENCE_WORDS, _UNSPACED_SENTENCE_CHARACTERS = 3, 9
# It takes this many answers to see that they are choices.
_ANSWERS = 4
_RATING_CHARACTERS = 40


@dataclass
class Profile:
    name: str
    cells: list[str]

    @cached_property
    def values(self) -> list[str]:
        """The beginnings of some filled cells."""
        filled = [cell.strip()[:_CHARACTERS] for cell in self.cells if not is_missing(cell)]
        return filled[:: len(filled) // _CELLS + 1]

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
        return self.share(_LINK.fullmatch) > MOST

    @cached_property
    def is_numbers(self) -> bool:
        return self.share(_NUMBER.fullmatch) > NEARLY_ALL

    @cached_property
    def is_dates(self) -> bool:
        return self.share(looks_like_date) > MOST

    @cached_property
    def is_ratings(self) -> bool:
        return (
            self.share(lambda value: len(value) < _RATING_CHARACTERS and 0 <= parse_rating(value) <= TEN) > NEARLY_ALL
        )

    @cached_property
    def is_proper_names(self) -> bool:
        """Such as "City General Hospital"."""
        return len(set(self.values)) > 1 and self.share(lambda value: " " in value and _is_name(value)) > NEARLY_ALL

    @cached_property
    def is_words(self) -> bool:
        # "Very good" may be a rating or a short review.
        is_scores = self.is_ratings and not self.share(lambda value: VERDICT.fullmatch(plain(value)))
        if self.is_links or self.is_numbers or self.is_dates or is_scores:
            return False
        return self.share(lambda value: _STRUCTURE.match(value) or BYLINE.fullmatch(value)) < MOST

    @cached_property
    def is_replies(self) -> bool:
        return self.share(OWNERS_REPLY.search) > MOST

    @cached_property
    def is_choices(self) -> bool:
        """Multiple choice repeats its longer answers too, also where several can be ticked. Free text hardly does."""
        parts = [part.strip() for value in self.values for part in re.split("[,;|]", value)]
        long_parts = [part for part in parts if len(part.split()) >= _SENTENCE_WORDS] or parts
        return len(long_parts) >= _ANSWERS and 2 * len(set(long_parts)) <= len(long_parts)

    @cached_property
    def prose(self) -> float:
        """How much distinct running text a row has on average, in characters."""
        sentences = [value for value in set(self.values) if _is_sentence(value)]
        if not self.is_words or self.is_ratings or len(sentences) < _SENTENCES * len(set(self.values)):
            return 0
        filled = sum(map(bool, self.cells)) / max(len(self.cells), 1)
        return filled * sum(map(len, sentences)) / max(len(self.values), 1)


def _is_name(value: str) -> bool:
    words = [word for word in value.split() if word not in NAME_LINKS and word[0].isalnum()]
    return not value.isupper() and all(word[0].isupper() or word[0].isdigit() for word in words) and value[0].isupper()


def _is_sentence(value: str) -> bool:
    """Chinese and Japanese have no spaces to count."""
    words = value.split()
    in_lower_case = sum(not (word[0].isupper() or word[0].isdigit()) for word in words) * (not _is_name(value))
    is_unspaced = len(value) >= _UNSPACED_SENTENCE_CHARACTERS and len(value.encode(errors="replace")) > 2 * len(value)
    return is_unspaced or (len(words) >= _SENTENCE_WORDS and (3 * in_lower_case > len(words) or value.isupper()))
