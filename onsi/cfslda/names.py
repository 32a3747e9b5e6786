"""Recognise the names of people, providers and places, which are no features and must stay out of the file."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from onsi.core.arrays import Flags, Floats, Ints
from onsi.text.clauses import Clauses
from onsi.text.encoder import Encoder, unit
from onsi.text.english import wordnet
from onsi.text.english.lemmas import is_english, lemma
from onsi.text.english.lexicon import part_of_speech
from onsi.text.english.people import TITLES
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.english.subject_words import BESIDE_NAMES, SOME_JARGON, SOME_NAMES
from onsi.text.phrasebook import keys_of

_LINKS = frozenset([".", ",", "&", "and"])
# Shares of a word's uses, at which it does something now and then, often, and as a rule.
SOMETIMES, OFTEN, USUALLY = 0.15, 0.3, 0.7
# What a suspect word starts with, and gains by its capitals and by standing beside people, in the encoder's verdict.
SUSPICION, BY_CAPITALS, BY_NEIGHBOURS = 0.02, 0.1, 0.3


def name_signs(
    clauses: Clauses, forms: Sequence[str], token_forms: Ints, providers: Collection[str]
) -> tuple[Flags, Floats]:
    """Which forms are names for certain, and for each that only may be, a suspicion above 0."""
    tags = [part_of_speech(form) for form in forms]
    listed = np.array([tag.startswith("NNP") for tag in tags], bool)
    unlisted = np.array([not tag or not is_english(form) for form, tag in zip(forms, tags, strict=True)], bool)
    ordinary = np.array([bool(wordnet.noun_category(lemma(form))) for form in forms], bool) | ~(listed | unlisted)
    capital, capitalised = _capitals(clauses, token_forms, len(forms))
    titled, introduced = _beside_people(clauses, token_forms, len(forms), capital, ~ordinary[token_forms])
    of_provider, in_full_name = _provider_use(clauses, forms, token_forms, providers)
    unusual = listed | unlisted | (capitalised > OFTEN)
    suspect = ~ordinary | (capitalised > USUALLY)
    is_listed_name = np.array([wordnet.is_proper_name(form) for form in forms], bool) & unusual
    is_person = (introduced > USUALLY) | (np.maximum(titled, introduced) > OFTEN) & unusual
    is_person |= (introduced > SOMETIMES) & ~ordinary & (capitalised > OFTEN)
    is_provider = of_provider & (suspect | (in_full_name > OFTEN))
    names = is_listed_name | is_person | is_provider
    return names, (~names & suspect) * (SUSPICION + BY_CAPITALS * capitalised + BY_NEIGHBOURS * introduced)


def _capitals(clauses: Clauses, token_forms: Ints, size: int) -> tuple[Flags, Floats]:
    """Which tokens are capitalised, and how often each form is so in mid-sentence."""
    tokens = clauses.tokens
    first, second = tokens.data[tokens.starts], tokens.data[np.minimum(tokens.starts + 1, tokens.ends - 1)]
    capital = (first >= ord("A")) & (first <= ord("Z")) & (second >= ord("a"))
    inside = np.roll(tokens.is_word, 1)
    inside[clauses.bounds[:-1]] = False
    return capital, np.bincount(token_forms, inside & capital, size) / (np.bincount(token_forms, inside, size) + 0.5)


def _beside_people(clauses: Clauses, token_forms: Ints, size: int, capital: Flags, odd: Flags) -> tuple[Floats, Floats]:
    """How often each form follows a title, and how often it stands beside any sign of a person.

    Such signs are words like "sister", and other names: `odd` words with a capital, also across "and" or a comma.
    """
    tokens = clauses.tokens
    title, link = tokens.lookup(TITLES.__contains__, bool), tokens.lookup(_LINKS.__contains__, bool)
    titled = np.roll(title, 1) | (np.roll(title, 2) & np.roll(link, 1))
    # A surname follows a titled first name.
    titled |= np.roll(titled & capital, 1) & capital
    titled[clauses.bounds[:-1]] = False
    name = odd & capital & (clauses.roles == 0)
    sign, introduced = title | name | tokens.lookup(BESIDE_NAMES.__contains__, bool), titled.copy()
    for step in (-1, 1):
        near = np.roll(sign, step) | (np.roll(link, step) & np.roll(name, 2 * step))
        introduced |= near & (np.roll(clauses.clause_of, step) == clauses.clause_of)
    return _share(token_forms, titled & ~title, size), _share(token_forms, introduced & ~title, size)


def _provider_use(
    clauses: Clauses, forms: Sequence[str], token_forms: Ints, providers: Collection[str]
) -> tuple[Flags, Floats]:
    """Which forms are in a provider's name, and how often each stands beside another word of those names."""
    called = Counter(word for key in keys_of(sorted(providers)) for word in set(key) - STOP_WORDS if word.isalnum())
    counts = np.array([called[lemma(form)] for form in forms], int)
    named = (counts > 0)[token_forms]
    beside = (np.roll(named, 1) | np.roll(named, -1)) & clauses.tokens.is_word
    # A word that many providers share says what kind they are.
    return (counts > 0) & (counts < max(3, len(providers) / 10)), _share(token_forms, beside, len(forms))


def _share(token_forms: Ints, flags: Flags, size: int) -> Floats:
    return np.asarray(np.bincount(token_forms, flags, size) / (np.bincount(token_forms, None, size) + 1))


def sound_like_names(vectors: Floats, encoder: Encoder, suspicion: Floats) -> Flags:
    """Whether each word is nearer in meaning to names than to the jargon and brands that dictionaries also lack."""
    names, things = map(encoder.encode, (SOME_NAMES, SOME_JARGON))
    return np.asarray(vectors @ (unit(names.mean(axis=0)) - unit(things.mean(axis=0))) + suspicion > 0)
