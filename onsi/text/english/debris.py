"""The English in the debris that is mended before a text is cut into tokens, as regular expressions."""

TRANSLATED, ORIGINAL = "(Translated by Google)", "(Original)"
# What follows an apostrophe.
CONTRACTED = "t|s|m|d|ll|re|ve"
# The last two letters before the "n't" of a verb.
NEGATED = "do|es|id|is|as|re|ve|ad|ld|ca|wo|ai"
