"""The words that the reader knows."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
from simplemma.strategies import DefaultDictionaryFactory
from transformers import AutoTokenizer

from onsi.text.english.lemmas import is_english, lemma
from onsi.text.english.lexicon import part_of_speech, vader_valences
from onsi.text.tokens import tokenize
from training.teacher import PRETRAINED
from training.variations import EMOJI

SIZE = 44_000
# A word that no dictionary has is kept if this many texts use it, as with a common misspelling.
COMMON = 8
EMOJI_CODES = [*range(0x2600, 0x27C0), *range(0x1F300, 0x1F650), *range(0x1F900, 0x1FA00)]


def choose_words(texts: Sequence[str]) -> list[str]:
    """The gap, the unknown word, common emoji, the texts' words by frequency, and words for other kinds of review."""
    tokens = tokenize(texts)
    counts = Counter(dict(zip(tokens.words, np.bincount(tokens.ids).tolist(), strict=True)))
    own = [word for word, count in counts.most_common() if count >= COMMON or is_english(word)]
    emoji = [each for each in map(chr, EMOJI_CODES) if unicodedata.category(each) == "So"]
    pieces = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
    general = [word for word in sorted(pieces, key=pieces.get) if word.isalpha() and is_english(word)]
    tagged = [word for word in DefaultDictionaryFactory().get_dictionary("en") if word.isalpha() and word.islower()]
    rare = [
        word
        for tag in ("JJ", "VBN", "RB", "VB", "NN")
        for word in tagged
        if part_of_speech(word) == tag and lemma(word) == word
    ]
    words = ["[PAD]", "[UNK]", *"".join(EMOJI.values()), *own, *emoji, *vader_valences(), *general, *rare]
    return list(dict.fromkeys(words))[:SIZE]
