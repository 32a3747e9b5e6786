"""What English tables write in their cells besides reviews. Each pattern is for text in lower case, unless it says."""

import re

MISSING = frozenset(
    ["", "-", "–", "—", "?", "n/a", "na", "#n/a", "nan", "nat", "null", "none", "unknown", "not applicable"]
)
MONTH = re.compile(
    r"(?<![a-z])(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    r"|nov(ember)?|dec(ember)?)(?![a-z])"
)
TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
TOTAL_START = re.compile("gran|tota", re.IGNORECASE)
# Such as "2 months ago" or "Local Guide · 12 reviews".
BYLINE = re.compile(r".{0,25}\bago\b.{0,15}|.{0,15}\b\d+ (reviews?|photos?|people|contributions?)\b.{0,25}")
OWNERS_REPLY = re.compile(
    r"^dear\b|\b(thank(s| you)( \w+){0,3} for (your|the|taking|sharing|choosing|leaving|reaching)"
    r"|sorry (to hear|for|that)|we('re| are) (\w+ )?(sorry|glad|happy|delighted|thrilled|pleased)"
    r"|we (\w+ )?(apologi[sz]e|appreciate|regret)|(contact|write to|email) us)\b",
    re.IGNORECASE,
)
# These stay in lower case inside a name, such as "Leeds to York via Selby".
NAME_LINKS = frozenset("to via from of and the at on in upon de".split())

_NUMBER = r"\d+(?:[.,]\d+)?(?:e[-+]?\d\d?)?"
RATING = re.compile(
    rf"(?:(?:rated|rating|score):? ?)?(?P<value>-?{_NUMBER})(?: ?stars?)?"
    rf"(?: ?(?:/|out of|of) ?(?P<scale>{_NUMBER}))?(?: ?[-–=:(]? ?[^\W\d][^\d]*| ?[★⭐*]\ufe0f?)?"
)
SAYS_RATING = re.compile(r"\bstars?\b|\d ?(/|out of|of) ?(5|10)\b(?![/.-])|[★⭐]|^rated", re.IGNORECASE)
STARS = {
    word + unit: number
    for number, word in enumerate(["one", "two", "three", "four", "five"], 1)
    for unit in ("", " star", " stars")
}
_VERY = "(very|extremely|highly)"
_LIKED, _DISLIKED = "(good|satisfied|likely)", "(poor|bad|dissatisfied|unsatisfied|unlikely)"
# The answers of a five-point survey scale. A group's name holds its rating.
VERDICT = re.compile(
    rf"(?P<_1>{_VERY} {_DISLIKED}|terrible)|(?P<_2>(somewhat |fairly )?{_DISLIKED})"
    rf"|(?P<_3>neither \w+ n?or \w+|neutral|average|fair)"
    rf"|(?P<_4>(somewhat |fairly )?{_LIKED})|(?P<_5>{_VERY} {_LIKED}|excellent)"
)
THUMB = re.compile(
    r"(?P<_1>true|t|yes|y|(thumbs?[ _-]?)?up|👍.?|recommend(ed)?|liked?|positive)"
    r"|(?P<_0>false|f|no|n|(thumbs?[ _-]?)?down|👎.?|not[ _]recommend(ed)?|disliked?|negative)"
)
