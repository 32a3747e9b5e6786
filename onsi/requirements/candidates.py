"""The terms that may enter a requirement's enriched vector."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from onsi.cfslda.corpus import Corpus
from onsi.cfslda.vocabulary import incidence, is_content
from onsi.core.arrays import Flags, Floats
from onsi.requirements.relatedness import Meaning
from onsi.requirements.request import Request
from onsi.text.encoder import Encoder
from onsi.text.english.lemmas import is_english, term_form
from onsi.text.english.lexicon import part_of_speech
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.phrasebook import Key, keys_of
from onsi.text.tokens import tokenize

# These bound the encoder's work. Rare words are taken in the sample's order, and pairs by how much they tell.
RARE_WORDS, TELLING_PAIRS = 1000, 400
# A pair in fewer examples than this could be one person's words.
PAIR_EXAMPLES = 3


def candidate_terms(
    corpus: Corpus, meanings: Sequence[Meaning], request: Request, encoder: Encoder
) -> tuple[list[str], Floats]:
    """The terms, and their relatedness to each requirement.

    They are the seed words, the sample's vocabulary, the catalogue's terms, and related words that the sample has only
    once or not at all.
    """
    vocabulary = corpus.vocabulary
    known = encoder.encode(vocabulary.terms)
    usable = list(compress(vocabulary.terms, ~vocabulary.names(known, encoder)))
    wanted = [
        *(word for meaning in meanings for word in meaning.words),
        *usable,
        *(term for meaning in meanings for term in meaning.known_terms),
        *_telling_pairs(request.examples.texts, request.truth, set(usable)),
        *(word for meaning in meanings for word in meaning.wordnet_neighbours() if word.isalpha()),
    ]
    proposed = [*wanted, *_rare_words(corpus)]
    first: dict[Key, int] = {}
    for place, key in enumerate(keys_of(proposed)):
        first.setdefault(key, place)
    terms = [proposed[place] for place in first.values()]
    vector_of = dict(zip(vocabulary.terms, known, strict=True))
    others = [term for term in terms if term not in vector_of]
    vector_of.update(zip(others, encoder.encode(others), strict=True))
    vectors = np.array([vector_of[term] for term in terms])
    relatedness = np.column_stack([meaning.relatedness(terms, list(first), vectors) for meaning in meanings])
    kept = (np.array(list(first.values())) < len(wanted)) | (relatedness.max(axis=1) > request.threshold)
    return list(compress(terms, kept)), relatedness[kept]


def _rare_words(corpus: Corpus) -> list[str]:
    """Plain dictionary words only: anything else that one review has could be its writer's name."""
    known = set(corpus.vocabulary.terms)
    forms = dict.fromkeys(term_form(word) for word in corpus.clauses.tokens.words if word.isalpha())
    plain = (form for form in forms if form not in known and len(form) > 2 and is_content(form) and is_english(form))
    return [form for form in plain if part_of_speech(form) not in ("", "NNP", "NNPS")][:RARE_WORDS]


def _telling_pairs(examples: Sequence[str], truth: Flags, vocabulary: set[str]) -> list[str]:
    """Adjacent words that go with a label or against it, such as "my data". One of the two may be a stop word."""
    tokens = tokenize(examples)
    is_term = tokens.lookup(lambda word: term_form(word) in vocabulary, bool)
    fits = is_term | tokens.lookup(STOP_WORDS.__contains__, bool)
    starts = np.flatnonzero(
        fits[:-1] & fits[1:] & (is_term[:-1] | is_term[1:]) & (tokens.text_of[:-1] == tokens.text_of[1:])
    )
    if not len(starts):
        return []
    pairs, columns = np.unique(
        np.column_stack([tokens.ids[starts], tokens.ids[starts + 1]]), axis=0, return_inverse=True
    )
    uses = incidence(tokens.text_of[starts], columns, (len(examples), len(pairs))) > 0
    users = uses.sum(axis=0)
    surprise = ((uses.T @ (truth - truth.mean(axis=0))) ** 2).sum(axis=1) / users * (users >= PAIR_EXAMPLES)
    best = np.argsort(-surprise, kind="stable")[: min(TELLING_PAIRS, np.count_nonzero(surprise))]
    return [f"{tokens.words[first]} {tokens.words[second]}" for first, second in pairs[best]]
