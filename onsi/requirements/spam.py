"""Gibberish, and floods of copies."""

import zlib

import numpy as np

from onsi.cfslda.vocabulary import incidence
from onsi.core.arrays import Flags, Ints
from onsi.text.english.lemmas import is_english
from onsi.text.tokens import Tokens

# Real reviews have more than this share of English words, and of different ones. A long one has many in any case.
LEAST_SHARE, FEW_WORDS = 0.25, 8
# Shorter texts, and fewer copies, come about by chance.
FLOOD_WORDS, FLOOD_COPIES = 6, 5
# In a large file many people write the same short sentence, so that must also be this share of the rows.
SHORT_WORDS, SHORT_SHARE = 15, 0.001


def is_gibberish(tokens: Tokens) -> Flags:
    """Hardly a word of English, or the same few words over and over."""
    size = tokens.text_count
    spelled = tokens.lookup(lambda word: word[0].isalpha() and word.isascii(), bool)
    words = np.bincount(tokens.text_of, spelled, size)
    english = np.bincount(tokens.text_of, spelled & tokens.lookup(is_english, bool), size)
    different = np.diff(incidence(tokens.text_of[spelled], tokens.ids[spelled], (size, len(tokens.words))).indptr)
    repeats = (words >= FEW_WORDS) & (different <= np.minimum(LEAST_SHARE * words, FEW_WORDS))
    return np.asarray((english <= LEAST_SHARE * words) | repeats)


def fingerprints(tokens: Tokens) -> tuple[Ints, Ints]:
    """For each text, a number that its copies share whatever their case, digits and emoji; and its count of words."""
    codes = tokens.lookup(lambda word: zlib.crc32(word.encode()) ** 2 >> 2 if word.isalpha() else 0, np.int64)
    prints, words = (np.diff(np.append(0, np.cumsum(values))[tokens.text_bounds]) for values in (codes, codes != 0))
    return prints, words


def in_floods(prints: Ints, words: Ints) -> Flags:
    _, which, copies = np.unique(prints, return_inverse=True, return_counts=True)
    needed = np.where(words >= SHORT_WORDS, FLOOD_COPIES, max(FLOOD_COPIES, SHORT_SHARE * len(prints)))
    return np.asarray((words >= FLOOD_WORDS) & (copies[which] >= needed))
