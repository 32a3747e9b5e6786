"""Words that cannot be terms by themselves. Negations and words such as "bill" or "room" are not among them."""

STOP_WORDS = frozenset(
    """
    a about above across actually after again against ago all almost along already also although always am among an
    and another any anybody anyone anything anyway are around as at be because been before being below between both
    but by can could did do does doing done during each eg either else especially etc even ever every everybody
    everyone everything for from get gets getting got had has have having he he'd he'll he's her here hers herself
    him himself his how however i i'd i'll i'm i've id ie if im in into is it it'd it'll it's its itself ive just let
    let's lot lots many may maybe me might mine more most much must my myself of off on once one ones only onto or
    other others our ours ourselves out over own per quite rather really s same shall she she'd she'll she's should
    since so some somebody someone something such t than that that's thats the their theirs them themselves then there
    there's these they they'd they'll they're they've thing things this those though through thru thus till to too u
    under until up upon ur us very via was we we'd we'll we're we've were what what's whatever when where whereas
    whether which while whilst who who's whom whose why will with within would yet you you'd you'll you're you've your
    yours yourself
    """.split()
)

# These may be terms, but are so common that it tells a user nothing to hear that they are unknown.
EVERYDAY_WORDS = frozenset(
    """
    able absolutely around ask asked back bit come coming day end enough extremely fairly feel felt find first five
    four give giving going keep kindly know last leave left like little look looked looking make making mam mention need
    needed next now one people please pretty put right said say see seem seemed sir slightly stay still sure take taking
    tell thank think thought three today totally truly try tried two use used using visit want wanted way went wish year
    """.split()
)

# Hiding one of these can upset the reader, but they are never the reason for an opinion.
FILLERS = frozenset("a an and are at for i in is it my of on our that the this to was we were with".split())
