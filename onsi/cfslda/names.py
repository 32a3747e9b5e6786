"""Recognise the names of people, providers and places, which are no features and must stay out of the file."""

from collections.abc import Collection, Sequence

import numpy as np

from onsi.text import wordnet
from onsi.text.clauses import Clauses
from onsi.text.encoder import Encoder, unit
from onsi.text.grammar import TITLES
from onsi.text.lemmas import is_english, lemma, term_form
from onsi.text.lexicon import part_of_speech
from onsi.text.tokens import Flags, Floats, Ints, tokenize

_TITLES = frozenset(TITLES.split())
_NAMES = """sarah michael maria ahmed priya rajesh chen olga jones patel garcia kowalski steve kate fatima yusuf anil
    deepa kenji mei giulia pierre hans okafor nguyen sharma emma tom mumbai soho leeds camden osaka milano tulsa"""
_THINGS = """wifi software usb app scan dvd email portal adapter sauce therapy website checkout login voucher gps dept
    atm pdf sms falafel latte ramen gnocchi orthodontist ultrasound antibiotic airbag sunroof jacuzzi podcast emoji
    recieve definately servise custmer awsome organise colour plz 2nd admin android refund toiletries"""


def name_signs(
    clauses: Clauses, forms: Sequence[str], token_forms: Ints, providers: Collection[str]
) -> tuple[Flags, Flags]:
    """Which forms are names for certain, and which only may be."""
    capitalised, titled = _habits(clauses, token_forms, len(forms))
    tags = [part_of_speech(form) for form in forms]
    listed = np.array([tag.startswith("NNP") for tag in tags], bool)
    unlisted = np.array([not tag or not is_english(form) for form, tag in zip(forms, tags, strict=True)], bool)
    ordinary = np.array([bool(wordnet.noun_category(lemma(form))) for form in forms], bool) | ~(listed | unlisted)
    instance = np.array([wordnet.is_proper_name(form) for form in forms], bool)
    of_provider = np.isin(np.array(forms, object), [term_form(word) for word in tokenize(sorted(providers)).words])
    names = instance & (listed | unlisted | (capitalised > 0.6))
    names |= (titled > 0.25) & (listed | unlisted | (capitalised > 0.6)) | (titled > 0.6)
    names |= of_provider & (~ordinary | (capitalised > 0.7))
    return names, ~names & (~ordinary | (capitalised > 0.7))


def _habits(clauses: Clauses, token_forms: Ints, size: int) -> tuple[Floats, Floats]:
    """How often each form has a capital in mid-sentence, and how often it follows a title such as "Dr"."""
    tokens = clauses.tokens
    first, second = tokens.data[tokens.starts], tokens.data[np.minimum(tokens.starts + 1, tokens.ends - 1)]
    capital = (first >= ord("A")) & (first <= ord("Z")) & (second >= ord("a"))
    inside = np.roll(tokens.is_word, 1)
    inside[clauses.bounds[:-1]] = False
    title = tokens.lookup(_TITLES.__contains__, bool)
    titled = np.roll(title, 1) | (np.roll(title, 2) & np.roll(tokens.lookup(".".__eq__, bool), 1))
    # A surname follows a titled first name.
    titled |= np.roll(titled & capital, 1) & capital
    titled[clauses.bounds[:-1]] = False
    seen_inside = np.bincount(token_forms, inside, size)
    capitalised = np.bincount(token_forms, inside & capital, size) / (seen_inside + 0.5)
    return capitalised, np.bincount(token_forms, titled & ~title, size) / (np.bincount(token_forms, None, size) + 1)


def sound_like_names(vectors: Floats, encoder: Encoder) -> Flags:
    """Whether each word is nearer in meaning to names than to the jargon and brands that dictionaries also lack."""
    names, things = (encoder.encode(words.split()) for words in (_NAMES, _THINGS))
    return np.asarray(vectors @ (unit(names.mean(axis=0)) - unit(things.mean(axis=0))) > -0.02)
