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
    "my mother and my father",
    "my son and my daughter",
    "last year",
    "on Monday",
    "for a few days and nights",
    "I read the reviews",
    "I give it five stars",
    "dear sir or madam",
]
