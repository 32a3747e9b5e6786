"""Words and patterns by which subjects are found and named. The lists are model-written."""

# A name in these says what the name says of reviews; the same of `ANYTHING` says what the templates alone do.
TEMPLATES = (
    "{}",
    "the {} was good",
    "poor {}",
    "great {}",
    "the {} was terrible",
    "I was happy with the {}",
    "problems with the {}",
)
ANYTHING = ("thing", "experience", "one", "place", "product")

# A heading means the same without these: "Food quality", "Overall cleanliness".
HEADING_WORDS = frozenset("quality overall general standard issue problem".split())
# In a heading these do not narrow the subject: "Booking process", "Noise levels".
ASPECT_WORDS = frozenset(
    """
    process procedure system level experience handling management conduct behaviour behavior aspect matter concern
    option arrangement provision policy service technical customer client guest patient user app product
    """.split()
)
UNITS = frozenset("hour hr minute min second inch mile dollar euro".split())
# These need another word to say anything: "waiting time", "ease of use".
VAGUE = frozenset("time use need quality way type kind stuff level".split())

# They may stand inside a phrase ("value for money"), and at its end ("check in").
CONNECTORS = frozenset("of for to".split())
PARTICLES = frozenset("in out up off".split())

BESIDE_NAMES = frozenset("sister sis sr brother nurse ma'am maam named thanks especially".split())
# Two ends of an axis: words that no dictionary has are either names, or jargon and misspellings.
SOME_NAMES = """
    sarah michael maria ahmed priya rajesh chen olga jones patel garcia kowalski steve kate fatima yusuf anil deepa
    kenji mei giulia pierre hans okafor nguyen sharma emma tom mumbai soho leeds camden osaka milano tulsa
    """.split()
SOME_JARGON = """
    wifi software usb app scan dvd email portal adapter sauce therapy website checkout login voucher gps dept atm
    pdf sms falafel latte ramen gnocchi orthodontist ultrasound antibiotic airbag sunroof jacuzzi podcast emoji
    recieve definately servise custmer awsome organise colour plz 2nd admin android refund toiletries
    """.split()

# In a point's statement these carry its opinion or its grammar, and would find nothing in particular.
EMPTY_IN_STATEMENTS = frozenset(
    "not no never don't doesn't didn't isn't wasn't can't won't please add make give badly keep need want".split()
)
# A clause says the same without these at its start.
OPENERS = frozenset("and but so also however though although please pls plz kindly now then just even because".split())
