"""Words that head a list of praise or of complaints inside a review, as in "Pros: staff. Cons: parking"."""

PRAISE_HEADINGS = frozenset(
    """pros pro pro's liked likes loved positives positive good plus pluses advantages strengths upsides
    highlights""".split()
)
COMPLAINT_HEADINGS = frozenset(
    """cons con con's disliked dislikes negatives negative bad minus minuses disadvantages weaknesses downsides downside
    drawbacks problems issues complaints""".split()
)
REQUEST_HEADINGS = frozenset("suggestions suggestion improvements wishlist requests".split())
CLOSING_HEADINGS = frozenset("overall summary verdict conclusion".split())
# These are headings before a colon anywhere, and before a dash or a line break at the start of a sentence.
PLAIN_HEADINGS = frozenset("pros cons positives negatives liked disliked advantages disadvantages overall".split())
# May stand between the start of a sentence and its heading: "The good:", "What I liked:".
HEADING_LEADS = frozenset("the what things i we some main only * # -".split())
COLONS = frozenset(":·")
HEADING_ENDS = COLONS | frozenset("-–—\n")
