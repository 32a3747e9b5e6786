"""Short, neutral, distinct names for the features that were found."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from onsi.cfslda.discovery import Group, reviewed_things
from onsi.cfslda.space import Space
from onsi.text import wordnet
from onsi.text.encoder import unit
from onsi.text.lemmas import lemma
from onsi.text.lexicon import is_noun, part_of_speech, vader_valences
from onsi.text.tokens import Flags, Floats


def name_groups(space: Space, groups: Sequence[Group], taken: Sequence[str] = ()) -> list[str]:
    """Each group's most central, common and fitting noun or noun phrase."""
    fitting = _fit_for_names(space)
    used = {name.lower() for name in taken}
    owner = (space.vectors @ np.array([group.direction for group in groups]).T).argmax(axis=1)
    names = []
    for number, group in enumerate(groups):
        inside = np.isin(np.arange(len(space.terms)), group.terms)
        merit = _merit(space, group) + 2 * fitting + (inside | (owner == number))
        name = next((space.terms[at] for at in np.argsort(-merit, kind="stable") if space.terms[at] not in used), "")
        used.add(name)
        names.append(_as_written(space, name) if name else f"Feature {number + 1}")
    return names


def _merit(space: Space, group: Group) -> Floats:
    central = space.words @ unit(group.weights @ space.words[group.terms])
    about = unit(space.vectors) @ group.direction
    return np.asarray(0.5 * central + 0.5 * about + 0.04 * np.log(space.frequency + 0.5))


def _fit_for_names(space: Space) -> Flags:
    valences, things = vader_valences(), reviewed_things(space)

    def fits(term: str) -> bool:
        words = term.split()
        nouns = all(is_noun(word) or part_of_speech(word) == "VBG" for word in words[:-1]) and is_noun(words[-1])
        neutral = all(abs(valences.get(word, 0)) < 0.7 or wordnet.noun_category(word) for word in words)
        return nouns and neutral and bool(wordnet.noun_category(lemma(words[-1])) or len(words) == 1)

    return np.array([fits(term) for term in space.terms]) & ~things & (space.frequency >= 2)


def _as_written(space: Space, term: str) -> str:
    """With a capital, and with "ICU" or "TV" in capitals if that is how people write them."""
    tokens, words = space.corpus.clauses.tokens, []
    for word in term.split():
        at = np.flatnonzero(tokens.lookup(word.__eq__, bool))[:200]
        capitals = Counter(written.isupper() for written in tokens.spans(at, at).to_pylist())
        words.append(word.upper() if capitals[True] > capitals[False] and len(word) <= 4 else word)
    name = " ".join(words)
    return name[0].upper() + name[1:]
