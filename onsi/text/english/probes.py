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

# Pairs that differ in their verdict, and as little as they can in their subject.
VERDICTS = [
    ("it works perfectly", "it does not work"),
    ("I love it", "I hate it"),
    ("very happy with it", "very disappointed with it"),
    ("they were friendly and helpful", "they were rude and unhelpful"),
    ("they listened and explained everything", "they ignored me and explained nothing"),
    ("it was dealt with straight away", "I had to wait for hours"),
    ("it arrived early", "it still has not arrived"),
    ("good value for the money", "far too expensive for what you get"),
    ("everything was included", "they charged extra for everything"),
    ("it was clean and fresh", "it was dirty and smelled"),
    ("easy to use", "hard to figure out"),
    ("it has lasted for years", "it broke after a week"),
    ("they sorted it out at once", "I called three times and nobody replied"),
    ("it had everything I needed", "the basics were missing"),
    ("plenty of choice", "hardly any choice"),
    ("fast and smooth", "slow and keeps stopping"),
    ("I would recommend it to anyone", "do not waste your money"),
    ("I will be back", "I will never go back"),
    ("better than I expected", "worse than I expected"),
    ("no problems at all", "one problem after another"),
    ("keep it just as it is", "this needs to be improved"),
    ("they went out of their way", "they could not be bothered"),
    ("thank you for everything", "I asked for a refund"),
    ("top quality", "poor quality"),
    ("it looks beautiful", "it looks old and worn"),
    ("nice and quiet, with lots of space", "noisy and far too small"),
    ("I felt at ease", "I felt uncomfortable"),
    ("they got it right the first time", "they made a mistake and blamed me"),
    ("the best I have had", "the worst I have had"),
    ("exactly as promised", "not what I was told"),
    ("a real treat", "nothing special"),
    ("there is always enough", "there should be more"),
]
