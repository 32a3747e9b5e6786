"""WordNet 3.0, from the extract that scripts/extract_wordnet.py makes. Words are lower-case dictionary forms."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from onsi.core.arrays import Ints, owners

EXTRACT = Path(__file__).with_name("data") / "wordnet.npz"


class _Lists:
    """One list of numbers per word or synset."""

    def __init__(self, counts: Ints, values: Ints) -> None:
        self.bounds, self.values = np.append(0, np.cumsum(counts, dtype=np.int64)), values

    def __getitem__(self, index: int) -> list[int]:
        return list(self.values[self.bounds[index] : self.bounds[index + 1]].tolist())


class _WordNet:
    def __init__(self) -> None:
        with np.load(EXTRACT) as arrays:
            self.words: list[str] = arrays["words"].tobytes().decode().split("\n")
            self.categories: list[str] = arrays["categories"].tobytes().decode().split("\n")
            self.category, self.is_instance = arrays["category"], arrays["is_instance"]
            self.senses, self.members, self.hyponyms, self.kin = (
                _Lists(arrays[f"{name}_counts"], arrays[name]) for name in ("senses", "members", "hyponyms", "kin")
            )

    def senses_of(self, word: str) -> list[int]:
        """The commonest first."""
        position = bisect_left(self.words, word)
        return self.senses[position] if self.words[position : position + 1] == [word] else []

    def category_of(self, synset: int) -> str:
        return self.categories[int(self.category[synset])]

    def noun_senses(self, word: str) -> list[int]:
        return [sense for sense in self.senses_of(word) if self.category_of(sense).startswith("noun")]

    def common_nouns(self, word: str) -> list[int]:
        return [sense for sense in self.noun_senses(word) if not self.is_instance[sense]]

    def words_of(self, synsets: Iterable[int], without: str) -> list[str]:
        found = dict.fromkeys(self.words[member] for synset in synsets for member in self.members[synset])
        return [word for word in found if word != without]

    @cached_property
    def edges(self) -> tuple[Ints, Ints]:
        """Every link between two synsets, in both directions."""
        sources = np.concatenate([owners(links.bounds) for links in (self.hyponyms, self.kin)])
        targets = np.concatenate([self.hyponyms.values, self.kin.values])
        return np.append(sources, targets), np.append(targets, sources)


_wordnet = cache(_WordNet)


def synonyms(word: str, senses: int | None = None) -> list[str]:
    """Nouns and phrases that share one of the word's first `senses` noun senses, the commonest sense first."""
    return _wordnet().words_of(_wordnet().common_nouns(word)[:senses], without=word)


def hyponyms(word: str, senses: int | None = None) -> list[str]:
    """Kinds of the noun: the commonest sense first, and within a sense the nearest first."""
    net, found = _wordnet(), list[int]()
    for sense in net.common_nouns(word)[:senses]:
        level = [sense]
        while level := [kind for synset in level for kind in net.hyponyms[synset]]:
            found += level
    return net.words_of(found, without=word)


def is_proper_name(word: str) -> bool:
    """Whether the word's commonest sense is a named person, place or thing: "london", but not "nice" or "bill"."""
    return any(_wordnet().is_instance[sense] for sense in _wordnet().senses_of(word)[:1])


def noun_category(word: str) -> str | None:
    """The lexicographer file of the commonest noun sense, such as "noun.person"."""
    return next(map(_wordnet().category_of, _wordnet().noun_senses(word)), None)


def distances(word: str, reach: int, senses: int = 3) -> dict[str, int]:
    """The words up to `reach` links away, with the shortest path between the first `senses` senses of the two.

    Links join a kind to its genus, and an idea to its opposite and to its other parts of speech.
    """
    net, found = _wordnet(), dict[str, int]()
    sources, targets = net.edges
    reached = np.zeros(len(net.category), bool)
    level = [sense for sense in net.senses_of(word)[:senses] if not net.is_instance[sense]]
    for distance in range(reach + 1):
        reached[level] = True
        for synset in level:
            for member in net.members[synset]:
                if synset in net.senses[member][:senses]:
                    found.setdefault(net.words[member], distance)
        level = np.unique(targets[reached[sources] & ~reached[targets]]).tolist()
    return found
