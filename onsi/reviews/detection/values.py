"""Missing cells, and names as people write them."""

import unicodedata
from collections import Counter

from onsi.text.english.cell_words import MISSING

# No date or rating is longer, and patterns are slow on long cells.
LONGEST_VALUE = 100
_PLAIN_MARKS = str.maketrans("’‘`ʼ–—‐‑“”", "''''----\"\"", "\u200b\ufeff\0")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:LONGEST_VALUE]).lower().split())


def folded(name: str) -> str:
    """The same for names that differ only in case, spacing or typography."""
    return "".join(unicodedata.normalize("NFKC", name.translate(_PLAIN_MARKS)).casefold().split())


def provider_names(cells: Counter[str]) -> dict[str, str]:
    """Each provider's commonest spelling, by cell. "NA" may well be North America."""
    spellings: dict[str, str] = {}
    named = [cell for cell, _ in cells.most_common() if not is_missing(cell) or cell.strip() == "NA"]
    return {cell: spellings.setdefault(folded(cell), " ".join(cell.split())) for cell in named}
