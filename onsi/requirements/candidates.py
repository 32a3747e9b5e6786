"""The terms that may enter a requirement's enriched vector."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from onsi.cfslda.corpus import Corpus
from onsi.cfslda.vocabulary import incidence, is_content
from onsi.requirements.relatedness import Meaning
from onsi.requirements.request import Request
from onsi.text.encoder import Encoder
from onsi.text.english.lemmas import is_english, term_form
from onsi.text.english.lexicon import part_of_speech
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.phrasebook import keys_of
from onsi.text.tokens import Flags, tokenize

RARE_WORDS, TELLING_PAIRS = 4000, 400


def candidate_terms(corpus: Corpus, meanings: Sequence[Meaning], request: Request, encoder: Encoder) -> list[str]:
    """Seed words, the sample's vocabulary, and related words that the sample has only once or not at all."""
    vocabulary = corpus.vocabulary
    # Only the suspects' vectors matter here, so the other terms are not encoded.
    suspects = encoder.encode(np.where(vocabulary.maybe_names, vocabulary.terms, "").tolist())
    usable = list(compress(vocabulary.terms, ~vocabulary.names(suspects, encoder)))
    rare = _rare_words(corpus)
    vectors = encoder.encode(rare)
    is_related = np.max([meaning.relatedness(rare, vectors) for meaning in meanings], axis=0) > request.threshold
    proposed = [
        *(word for meaning in meanings for word in meaning.words),
        *usable,
        *_telling_pairs(request.examples.texts, request.truth, set(usable)),
        *np.array(rare, object)[is_related],
        *(word for meaning in meanings for word in meaning.wordnet_neighbours() if word.isalpha()),
    ]
    distinct: dict[tuple[str, ...], str] = {}
    for key, term in zip(keys_of(proposed), proposed, strict=True):
        distinct.setdefault(key, term)
    return list(distinct.values())


def _rare_words(corpus: Corpus) -> list[str]:
    """Plain dictionary words only: anything else that one review has could be its writer's name."""
    known = set(corpus.vocabulary.terms)
    forms = dict.fromkeys(term_form(word) for word in corpus.clauses.tokens.words if word.isalpha())
    plain = (form for form in forms if form not in known and len(form) > 2 and is_content(form) and is_english(form))
    return [form for form in plain if part_of_speech(form) not in ("", "NNP", "NNPS")][:RARE_WORDS]


def _telling_pairs(examples: Sequence[str], truth: Flags, vocabulary: set[str]) -> list[str]:
    """Adjacent words that go with a label or against it, such as "my data". One of the two may be a stop word."""
    tokens = tokenize(examples)
    worth = tokens.lookup(lambda word: 2 * (term_form(word) in vocabulary) or word in STOP_WORDS, int)
    starts = np.flatnonzero((worth[:-1] + worth[1:] >= 3) & (tokens.text_of[:-1] == tokens.text_of[1:]))
    if not len(starts):
        return []
    pairs, columns = np.unique(
        np.column_stack([tokens.ids[starts], tokens.ids[starts + 1]]), axis=0, return_inverse=True
    )
    uses = incidence(tokens.text_of[starts], columns, (len(examples), len(pairs))) > 0
    users = uses.sum(axis=0)
    surprise = ((uses.T @ (truth - truth.mean(axis=0))) ** 2).sum(axis=1) / users * (users >= 3)
    best = np.argsort(-surprise, kind="stable")[: min(TELLING_PAIRS, np.count_nonzero(surprise))]
    return [f"{tokens.words[first]} {tokens.words[second]}" for first, second in pairs[best]]
