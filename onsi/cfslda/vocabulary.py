"""Which words and phrases of a corpus may become terms."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from onsi.cfslda.names import name_signs, sound_like_names
from onsi.cfslda.settings import Preprocessing
from onsi.core.arrays import Flags, Floats, Ints
from onsi.text.clauses import Clauses
from onsi.text.encoder import Encoder, unit
from onsi.text.english import grammar
from onsi.text.english.lemmas import is_english, lemma, term_form
from onsi.text.english.lexicon import is_noun
from onsi.text.english.stopwords import STOP_WORDS
from onsi.text.english.subject_words import CONNECTORS, PARTICLES
from onsi.text.phrasebook import keys_of

CURRENCIES = frozenset("$£€¥₹")
MARKUP = frozenset(["br", "nbsp", "quot", "href", "http", "https", "www", "com"])
# A phrase needs this many reviews, and this normalised pointwise mutual information. "Check in" needs more.
PHRASE_REVIEWS, PHRASE_NPMI, PHRASAL_VERB_NPMI = 3, 0.15, 0.3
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

    def with_terms(self, known: Sequence[str]) -> "Vocabulary":
        """With terms from the catalogue, which are nobody's name or own words however rare they are."""
        keys, own = dict(zip(keys_of(known), known, strict=True)), keys_of(self.terms)
        present = set(own)
        added = [term for key, term in keys.items() if key not in present]
        nouns = np.append(self.nouns, np.array([_is_noun_phrase(term.split()) for term in added], bool))
        suspicion = np.append(self.suspicion * [key not in keys for key in own], np.zeros(len(added)))
        return Vocabulary(self.terms + added, nouns, suspicion)

    def encoded(self, encoder: Encoder) -> Floats:
        """Each term's vector. That of a phrase of known words is their mean, which serves as well and takes no time."""
        words = {term for term in self.terms if " " not in term}
        parts = [[word for word in map(term_form, term.split()) if word in words] for term in self.terms]
        parts = [own if len(own) > 1 else [term] for term, own in zip(self.terms, parts, strict=True)]
        vectors = encoder.encode([part for own in parts for part in own])
        return unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, parts)])[:-1]))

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
    """Collocations such as "front desk" and "value for money" in their commonest spelling, with their reviews."""
    tokens = clauses.tokens
    lemmas = np.unique(np.array(tokens.forms(lemma), object), return_inverse=True)[1][tokens.ids]
    particle, connector = (tokens.lookup(words.__contains__, bool) for words in (PARTICLES, CONNECTORS))
    word = usable & tokens.is_word & ~particle & ~connector
    uses, size = np.bincount(lemmas), lemmas.max(initial=0) + 1
    total, found = np.count_nonzero(word | particle | connector), dict[str, int]()
    for length in (2, 3):
        first = np.flatnonzero(word[: 1 - length])
        last = first + length - 1
        fits = (clauses.clause_of[first] == clauses.clause_of[last]) & (word | particle)[last]
        first = first[fits & (connector[first + 1] | (length == 2))]
        last = first + length - 1
        keys = (lemmas[first] * size + lemmas[first + 1]) * size + lemmas[last]
        _, phrase, counts = np.unique(keys, return_inverse=True, return_counts=True)
        reviews = _users(tokens.text_of[first], phrase, len(counts))[phrase]
        together = counts[phrase] / total
        chance = uses[lemmas[first]] / total * uses[lemmas[last]] / total
        npmi = np.log(together / chance) / np.maximum(-np.log(together), 1e-9)
        kept = (reviews >= PHRASE_REVIEWS) & (npmi > np.where(particle[last], PHRASAL_VERB_NPMI, PHRASE_NPMI))
        spellings: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for at, number, count in zip(first[kept].tolist(), phrase[kept].tolist(), reviews[kept].tolist(), strict=True):
            *before, head = (tokens.words[index] for index in tokens.ids[at : at + length])
            spellings[number, count][" ".join([*before, term_form(head)])] += 1
        found |= {written.most_common(1)[0][0]: count for (_, count), written in spellings.items()}
    return found
