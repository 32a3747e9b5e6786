"""What is believed of opinion words before any review is read: VADER, and a model-written list of what it lacks.

The list holds words of praise and complaint about products and services in general.
"""

from functools import cache

from onsi.text.english.lemmas import term_form
from onsi.text.english.lexicon import vader_valences

VADER_SHARE = 0.7
_WORDS = {
    1.9: """spotless spotlessly immaculate impeccable exceptional outstanding flawless stunning incredible unbeatable
        phenomenal fabulous superb exemplary gorgeous faultless excellent amazing awesome wonderful fantastic brilliant
        perfect best terrific ideal pristine spectacular""",
    1.4: """great lovely love loved beautiful delicious delightful impressed impressive charming elegant grateful
        perfectly""",
    0.9: """good nice happy pleased pleasant enjoy enjoyed helpful friendly kind polite courteous attentive professional
        efficient caring welcoming knowledgeable responsive reliable affordable convenient comfortable comfy spacious
        tasty prompt promptly thorough informative intuitive seamless smooth recommend recommended accommodating
        supportive reassuring compassionate respectful skilled punctual bargain easy clean thank thanks satisfied
        generous sturdy durable""",
    0.7: """quick quickly fast fresh quiet tidy neat modern sleek stylish crisp clear handy useful worth cosy cozy roomy
        inexpensive safe well better easily smoothly reasonable reasonably listened experienced accurate plenty ample
        solid stable""",
    0.3: "fair decent fine ok okay adequate acceptable alright",
    -0.5: """wait waited waiting queue too lack lacking lacked missing cold tiny loud crowded dated old limited average
        small refund charged extra hardly supposed unless instead forever late""",
    -1.0: """bad poor poorly slow slowly expensive pricey costly overpriced dirty rude noisy broken broke cramped smelly
        stale bland soggy stained mouldy moldy outdated unhelpful unfriendly unprofessional uncomfortable unreliable
        unresponsive unclear unhygienic inconvenient inattentive impolite dismissive careless flimsy faulty defective
        buggy laggy clunky sluggish confusing difficult disappointing disappointed disappointment mediocre tasteless
        delay delayed cancelled ignored refused forgot failed fail crash freeze stuck leak complaint complain fault
        problem issue trouble hassle wrong worse annoying frustrating unable understaffed overcrowded overcharged
        insufficient inadequate lukewarm undercooked overcooked worn shabby unfortunately arrogant wasted
        awkward annoyed frustrated unhappy dissatisfied unsatisfactory unpleasant unimpressed unimpressive underwhelming
        overrated substandard subpar inferior lousy shoddy sloppy crappy suck dislike regret drawback downside downfall
        shame sadly flaw glitch error mistake damaged cracked scratched rusty dusty dingy dull boring stuffy musty
        greasy rushed abrupt curt condescending pretentious indifferent inappropriate incompetent inconsistent
        inaccurate incorrect inefficient misleading unfair unreasonable unsafe unavailable unresolved impossible
        complicated cumbersome tedious painful weak messy chaotic disorganised disorganized neglected forgotten""",
    -1.8: """terrible awful horrible worst disgusting filthy appalling dreadful useless pathetic unacceptable unusable
        inedible ridiculous outrageous exorbitant nightmare scam ripoff waste avoid hate rubbish""",
}
_PHRASES = {
    "second to none": 1.3,
    "above and beyond": 1.3,
    "top notch": 1.3,
    "nothing short of": 0.3,
    "to die for": 1.3,
    "over priced": -1.0,
    "above average": 0.7,
    "spot on": 1.0,
    "on time": 0.7,
    "rip off": -1.3,
    "let down": -1.0,
    "run down": -1.0,
    "stay away": -1.3,
    "never again": -1.3,
    "stopped working": -1.0,
    "too long": -1.0,
    "kind of": -0.1,
    "as well": 0.1,
    "in need of": -1.0,
    "to be desired": -1.3,
    "over the top": -0.7,
    "not worth": -1.3,
    "too much": -0.7,
    "too many": -0.7,
    "long time": -0.5,
}
# VADER takes these for opinions, but in reviews they mostly fill a sentence or name its subject.
_NEUTRAL = frozenset(
    "like please kindly no yes want wish hope pretty care support value help treat party play share credit".split()
)


@cache
def core_opinions() -> dict[str, float]:
    """These enter every ontology, since any review may use them."""
    return {term_form(word): value for value, words in _WORDS.items() for word in words.split()} | _PHRASES


def first_polarity(term: str) -> float:
    """A phrase that is not listed has the sum of its words."""
    if term in core_opinions():
        return core_opinions()[term]
    if " " in term:
        return sum(first_polarity(term_form(word)) for word in term.split())
    return 0.0 if term in _NEUTRAL else VADER_SHARE * vader_valences().get(term, 0.0)
