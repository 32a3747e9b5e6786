"""Features that a user names, and where their names point among the clauses."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from onsi.cfslda.space import Space
from onsi.core.arrays import Floats
from onsi.core.errors import OnsiError
from onsi.ontology.labels import AROUND, subjects_of
from onsi.ontology.normal import clean_label, name_key
from onsi.text.encoder import unit
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.english.subject_words import ANYTHING, TEMPLATES
from onsi.text.phrasebook import keys_of

Features = str | Sequence[str] | Mapping[str, Sequence[str]]
MAX_FEATURES = 100

# How much of what the features have in common is taken out of each.
CONTRAST = 0.3
# How much the catalogue's terms count in a feature's first direction, beside its name.
KNOWN_TERMS = 1.5
# Not the one in "10:30".
_COLON = re.compile(r"(?<!\d):|:(?!\d)")


@dataclass(frozen=True)
class Seed:
    """What is known of a feature before its terms are learned.

    A user may have `typed` its name and `words`. The catalogue gives it `subjects`, with their `sure` and `weak` terms.
    One that was found as a group of terms has those `members` and their `direction`.
    """

    name: str
    words: tuple[str, ...] = ()
    typed: bool = True
    parent: str | None = None
    subjects: tuple[str, ...] = ()
    sure: tuple[str, ...] = ()
    weak: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    direction: Floats | None = field(default=None, compare=False)

    @property
    def name_terms(self) -> list[str]:
        return subjects_of(self.name) if self.typed else []


def parse_features(features: Features | None, labels: Iterable[str] = (), option: str = "--features") -> list[Seed]:
    """Read "Cost; Staff: nurse, porter", a list of such items or a mapping. New `labels` are added after them."""
    if isinstance(features, Mapping):
        items = [(name, ",".join([words] if isinstance(words, str) else words)) for name, words in features.items()]
    else:
        written = _items(features) if isinstance(features, str) else features or ()
        parts = (_COLON.split(item, maxsplit=1) for item in written if item.strip())
        items = [(name, "".join(words)) for name, *words in parts]
    if (features is not None and not items) or not all(name.strip() for name, _ in items):
        raise OnsiError(f'{option} lacks a name; write it like "Cost; Staff: nurse, porter".')
    seeds: dict[str, Seed] = {}
    for name, words in [*items, *((label, "") for label in sorted(labels))]:
        if "|" in name:
            raise OnsiError(f'"|" joins labels, so it cannot be in the name {name.strip()!r}; write "/" instead.')
        known = seeds.get(key := name_key(name), Seed(clean_label(name)))
        more = (name_key(word) for each in words.split(",") if (word := each.strip(AROUND)))
        seeds[key] = Seed(known.name, tuple(dict.fromkeys([*known.words, *more])))
    if len(seeds) > MAX_FEATURES:
        raise OnsiError(f"There are {len(seeds):,} features, and the limit is {MAX_FEATURES}; group them.")
    return list(seeds.values())


def _items(features: str) -> list[str]:
    """Commas part the names only where nothing else does: "Cost, Staff"."""
    return re.split(r"[;\n]", features) if ";" in features or _COLON.search(features) else re.split(r"[,\n]", features)


def named_words(seeds: Sequence[Seed]) -> set[str]:
    """The words that preprocessing must not drop."""
    phrases = [phrase for seed in seeds for phrase in (*seed.name_terms, *seed.words)]
    return {word for key in keys_of(phrases) for word in key if word[0].isalnum()} - STOP_WORDS


def directions(space: Space, seeds: Sequence[Seed]) -> Floats:
    """Each name and its seed words in the templates, less what those say of anything at all, and its known terms."""
    groups = [ANYTHING, *([seed.name.lower()] * max(1, len(seed.words) // 2) + [*seed.words] for seed in seeds)]
    vectors = space.encoder.encode([form.format(each) for group in groups for each in group for form in TEMPLATES])
    ends = len(TEMPLATES) * np.cumsum([len(group) for group in groups])
    anything, *means = (part.mean(axis=0) for part in np.split(vectors, ends[:-1]))
    named = np.array(means)
    contrast = CONTRAST if len(seeds) > 2 else 0.0
    by_name = unit(named - (1 - contrast) * anything - contrast * named.mean(axis=0))
    joined = unit(by_name + KNOWN_TERMS * space.centres(space.marked([seed.sure for seed in seeds])))
    return np.array(
        [own if seed.direction is None else seed.direction for seed, own in zip(seeds, joined, strict=True)]
    )
