"""Model-written sentences that mark places in the encoder's space. None is about any one kind of product or service."""

PRAISE = [f"the {noun} was {word}" for noun in ("thing", "product", "place") for word in ("good", "great", "wonderful")]
COMPLAINTS = [f"the {noun} was {word}" for noun in ("thing", "product", "place") for word in ("bad", "poor", "awful")]

# What people write that is about no feature.
ASIDES = [
    "it was great",
    "excellent, highly recommended",
    "I love it",
    "very good overall",
    "will definitely come back",
    "thank you so much",
    "it was terrible",
    "very disappointed, never again",
    "nothing",
    "it is okay",
    "best ever",
    "a wonderful experience",
    "my wife and I",
    "my friend and my family",
    "last year",
    "I read the reviews",
    "I give it five stars",
    "dear sir or madam",
]

# Who came along, on what day, and mere politeness say nothing of any feature, though they stand beside one.
INCIDENTAL = frozenset(
    """
    today yesterday tomorrow monday tuesday wednesday thursday friday saturday sunday january february april june july
    august september october november december wife husband mother mum mom father dad son daughter brother aunt uncle
    sir madam mam dear mr mrs ms miss sis sr please kindly pm
    """.split()
)
# These may be terms ("waited a week"), but make no feature.
SETTING = INCIDENTAL | set("day night week weekend month year morning afternoon evening".split())
SETTING |= set("partner sister parent family friend people person problem issue complaint half noon".split())

GENERAL_WORDS = """
    good great excellent amazing awesome wonderful fantastic brilliant superb perfect nice lovely fine okay decent best
    better well bad terrible awful horrible poor worst worse disappointed happy glad satisfied love loved like enjoy
    favourite recommend recommended highly definitely absolutely overall thanks thank grateful experience review
""".split()
