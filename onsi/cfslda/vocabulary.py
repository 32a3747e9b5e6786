"""Which words and phrases of a corpus may become terms."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy import sparse

from onsi.cfslda.names import name_signs, sound_like_names
from onsi.cfslda.settings import Preprocessing
from onsi.text.clauses import Clauses
from onsi.text.encoder import Encoder
from onsi.text.english import grammar
from onsi.text.english.lemmas import is_english, lemma, term_form
from onsi.text.english.lexicon import is_noun
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.phrasebook import keys_of
from onsi.text.tokens import Flags, Floats, Ints

CURRENCIES = frozenset("$£€¥₹")
MARKUP = frozenset(["br", "nbsp", "quot", "href", "http", "https", "www", "com"])
CONNECTORS = frozenset(["of", "for", "to"])
PARTICLES = frozenset(["in", "out", "up", "off"])
PHRASE_TOKENS = 250_000
# A word that no dictionary has ("wifi", "icu") is kept when this many reviews use it.
FOREIGN_REVIEWS = 4
MAX_WORD_LENGTH = 30


@dataclass
class Vocabulary:
    """`suspicion` is above 0 for terms written like names."""

    terms: list[str]
    nouns: Flags
    suspicion: Floats

    @property
    def maybe_names(self) -> Flags:
        return self.suspicion > 0

    def names(self, vectors: Floats, encoder: Encoder) -> Flags:
        """The suspect terms that the encoder takes for names, and the phrases that hold them."""
        found = self.maybe_names & sound_like_names(vectors, encoder, self.suspicion)
        words = {self.terms[at] for at in np.flatnonzero(found)}
        holders = np.array([not words.isdisjoint(map(term_form, term.split())) for term in self.terms], bool)
        return np.asarray(found | holders)


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def min_reviews(corpus_size: int) -> int:
    """A term needs several reviews, so that the ontology holds no one person's words."""
    return 2 if corpus_size < 5000 else 3


def is_content(word: str) -> bool:
    return word not in STOP_WORDS and not grammar.roles_of(word) & (grammar.NEGATOR | grammar.TRIM)


def choose_vocabulary(
    clauses: Clauses, options: Preprocessing, named_words: Collection[str], providers: Collection[str], documents: Ints
) -> Vocabulary:
    """`documents` numbers the document that each token is in, which is its clause or its review."""
    tokens = clauses.tokens
    forms, form_of_word = np.unique(np.array([term_form(word) for word in tokens.words], object), return_inverse=True)
    token_forms = form_of_word[tokens.ids]
    reviews, spread = (_users(owner, token_forms, len(forms)) for owner in (tokens.text_of, documents))
    names, suspicion = name_signs(clauses, forms.tolist(), token_forms, providers)
    named = np.array([form in named_words for form in forms], bool)
    fits = np.array([_fits(form, count, options) for form, count in zip(forms, reviews, strict=True)], bool)
    usable = (fits & ~names | named) & (reviews >= min_reviews(tokens.text_count))
    # In a handful of documents, being in half of them says nothing.
    kept = usable & (named | (spread <= max(options.max_share * (documents.max(initial=0) + 1), 12)))
    counted = dict(zip(forms[kept].tolist(), reviews[kept].tolist(), strict=True))
    counted |= _phrases(clauses, usable[token_forms])
    terms = sorted(counted, key=lambda term: (term not in named_words, -counted[term], term))[: options.max_vocabulary]
    doubts = dict(zip(forms.tolist(), (suspicion * ~named).tolist(), strict=True))
    return Vocabulary(
        terms,
        np.array([_is_noun_phrase(term.split()) for term in terms], bool),
        np.array([max(doubts.get(term_form(word), 0.0) for word in term.split()) for term in terms], float),
    )


def _users(owners: Ints, forms: Ints, size: int) -> Ints:
    """How many different owners use each form."""
    return np.bincount(incidence(owners, forms, (owners.max(initial=0) + 1, size)).indices, minlength=size)


def _fits(form: str, reviews: int, options: Preprocessing) -> bool:
    if form in CURRENCIES or form in MARKUP:
        return form in CURRENCIES
    if not 1 < len(form) <= MAX_WORD_LENGTH or not any(map(str.isalpha, form)) or sum(map(str.isdigit, form)) > 1:
        return False
    english = options.keep_foreign_words or is_english(form) or (reviews >= FOREIGN_REVIEWS and form.isascii())
    return english and (options.keep_stop_words or is_content(form))


def _is_noun_phrase(words: list[str]) -> bool:
    return is_noun(words[0] if words[-1] in PARTICLES else words[-1])


def _phrases(clauses: Clauses, usable: Flags) -> dict[str, int]:
    """Collocations in their commonest spelling, and the number of reviews that use each."""
    from gensim.models.phrases import Phrases

    tokens = clauses.tokens
    joins = usable | tokens.lookup(lambda word: word in CONNECTORS or word in PARTICLES, bool)
    positions = np.flatnonzero((joins & tokens.is_word)[:PHRASE_TOKENS])
    # Consecutive positions within one clause share this number.
    stretches = (positions - np.arange(len(positions)) + clauses.clause_of[positions]).tolist()
    words = [tokens.words[index] for index in tokens.ids[positions].tolist()]
    items = zip(stretches, tokens.text_of[positions].tolist(), words, strict=True)
    runs = [(key[1], [item[2] for item in run]) for key, run in groupby(items, key=lambda item: item[:2])]
    lemmas = [[lemma(word) for word in run] for _, run in runs]
    model = Phrases(lemmas, min_count=3, threshold=0.15, scoring="npmi", delimiter=" ", connector_words=CONNECTORS)
    spellings: dict[str, Counter[str]] = {}
    users: dict[str, set[int]] = {}
    for (review, written), run in zip(runs, lemmas, strict=True):
        start = 0
        for phrase, score in model.analyze_sentence(run) if len(run) > 1 else ():
            end = start + phrase.count(" ") + 1
            if score is not None and run[start] not in PARTICLES and (run[end - 1] not in PARTICLES or score > 0.3):
                spelling = " ".join([*written[start : end - 1], term_form(written[end - 1])])
                spellings.setdefault(phrase, Counter())[spelling] += 1
                users.setdefault(phrase, set()).add(review)
            start = end
    found = {spellings[phrase].most_common(1)[0][0]: len(used) for phrase, used in users.items() if len(used) >= 3}
    return {term: found[term] for term in dict(zip(keys_of(list(found)), found, strict=True)).values()}
