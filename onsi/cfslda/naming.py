"""Short, neutral, distinct names for the features that were found."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from onsi.cfslda.discovery import Group
from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats
from onsi.text.encoder import unit
from onsi.text.english import wordnet
from onsi.text.english.lemmas import lemma, term_form
from onsi.text.english.lexicon import is_noun, part_of_speech, vader_valences
from onsi.text.english.probes import SETTING
from onsi.text.english.subject_words import UNITS, VAGUE

# A word with this VADER valence takes sides, and a name must not.
STRONG = 1.15
# A heading is "Drivers" as soon as this share of people write the plural.
PLURAL_SHARE = 0.2
# A term's merit as a name: its cosines with the group's words and clauses, the logarithm of its uses, and for a phrase
# that completes a vague word ("waiting time"), a judging word, a vague one and a word that covers the others.
BY_WORDS, BY_CLAUSES, BY_USES, COMPLETES, JUDGES, IS_VAGUE, COVERS = 0.4, 0.6, 0.06, 0.35, -0.1, -0.2, 0.5


def seeds_of(space: Space, groups: Sequence[Group], taken: Collection[str] = ()) -> list[Seed]:
    """The groups under names that are not `taken`, in lower case."""
    names = _name_groups(space, groups, set(taken)) if groups else []
    return [
        Seed(name, typed=False, members=tuple(space.terms[at] for at in group.terms), direction=group.direction)
        for name, group in zip(names, groups, strict=True)
    ]


def _name_groups(space: Space, groups: Sequence[Group], used: set[str]) -> list[str]:
    """Each group's most central, common and fitting noun or noun phrase."""
    fitting = _fit_for_names(space)
    owner = (space.vectors @ np.array([group.direction for group in groups]).T).argmax(axis=1)
    names = []
    for number, group in enumerate(groups):
        inside = np.isin(np.arange(len(space.terms)), group.terms)
        merit = _merit(space, group) + 2 * fitting + (inside | (owner == number))
        ranked = (at for at in np.argsort(-merit, kind="stable") if space.terms[at] not in used)
        shortlist = {space.terms[at]: merit[at] for at in islice(ranked, 15)}
        name = max(shortlist, key=lambda term: shortlist[term] + COVERS * _generality(space, group, term), default="")
        used.add(name)
        names.append(_as_written(space, name) if name else f"Feature {number + 1}")
    return names


def _merit(space: Space, group: Group) -> Floats:
    central = space.words @ unit(group.weights @ space.words[group.terms])
    about = unit(space.vectors) @ group.direction
    judgement = np.array([max(abs(vader_valences().get(word, 0)) for word in term.split()) for term in space.terms])
    # Where a leading word says too little, a phrase can complete it.
    vague = VAGUE & {space.terms[term] for term in group.terms[:5]}
    completes = np.array([term.rpartition(" ")[2] in vague for term in space.terms]) & space.is_phrase & (about > 0.4)
    fitness = COMPLETES * completes + JUDGES * judgement + IS_VAGUE * np.array([term in VAGUE for term in space.terms])
    return np.asarray(BY_WORDS * central + BY_CLAUSES * about + BY_USES * np.log(space.uses + 0.5) + fitness)


def _generality(space: Space, group: Group, term: str) -> float:
    """The share of the group that WordNet has as kinds of this term: "food" covers "snack" and "soup"."""
    if space.uses[space.index[term]] < space.uses[group.terms[0]] / 3:
        return 0.0
    kinds = set(wordnet.hyponyms(term, 2))
    return float(group.weights @ [space.terms[member] in kinds for member in group.terms] / group.weights.sum())


def _fit_for_names(space: Space) -> Flags:
    no_subjects = SETTING | {space.terms[at] for at in np.flatnonzero(space.reviewed_things)}

    def fits(term: str) -> bool:
        *before, head = words = term.split()
        nouns = all(is_noun(word) or part_of_speech(word) == "VBG" for word in before) and is_noun(head)
        neutral = all(abs(vader_valences().get(word, 0)) < STRONG for word in words)
        telling = len(term) > 2 and head not in UNITS and no_subjects.isdisjoint(words)
        return nouns and neutral and telling and (not before or bool(wordnet.noun_category(lemma(head))))

    return np.asarray(
        np.array([fits(term) for term in space.terms], bool) & ~space.brands & ~space.general & (space.uses > 0)
    )


def _as_written(space: Space, term: str) -> str:
    """With a capital; in the plural, and with "ICU" or "TV" in capitals, if that is how people mostly write them."""
    tokens, (*words, head) = space.corpus.clauses.tokens, term.split()
    forms = Counter(
        tokens.words[index] for index in tokens.ids[tokens.lookup(lambda word: term_form(word) == head, bool)]
    )
    plural = max((form for form in forms if form.endswith("s") and form.isalpha()), key=forms.__getitem__, default=head)
    words.append(plural if forms[plural] > PLURAL_SHARE * forms.total() else head)
    for place, word in enumerate(words):
        at = np.flatnonzero(tokens.lookup(word.__eq__, bool))[:200]
        capitals = Counter(written.isupper() for written in tokens.spans(at, at).to_pylist())
        words[place] = word.upper() if capitals[True] > capitals[False] and len(word) <= 4 else word
    name = " ".join(words)
    return name[0].upper() + name[1:]
