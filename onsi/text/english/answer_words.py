"""Words that show whether a text answers at all, and whether it does so in English."""

from onsi.text.english.stopwords import STOP_WORDS

# A non-answer has one of these, and otherwise only padding.
DECLINING_WORDS = frozenset(
    """
    n na nan nil no none nope not nothing null idk dunno don't dont can't cant cannot unsure blank skip skipped
    unknown above ditto x xx xxx yes nothin
    """.split()
)
PADDING_WORDS = frozenset(
    """
    a add all answer answered any anything applicable as at available comes comment comments did didn't do else
    feedback for further given have i idea know left mind moment more now of other particular provided really response
    right same say see sure thank thanks that the there's think this time to you
    """.split()
)
# Words such as "in" and "me" are just as common in other languages.
_SHARED = {"a", "am", "an", "as", "do", "he", "her", "i", "in", "is", "me", "of", "on", "so", "to", "was", "will"}
GRAMMAR_WORDS = (STOP_WORDS | {"not", "nothing", "don't", "can't", "didn't", "thank", "thanks", "please"}) - _SHARED
