"""The opinion terms that a build learns."""

import onsi
from onsi.ontology.baseline import corrected_opinions


def test_a_word_takes_the_side_of_the_clauses_that_it_stands_in():
    things = "room desk table chair lamp door window floor shelf sofa wall stair".split()
    polarities = []
    for liked, disliked in (("blue", "green"), ("green", "blue")):
        verdicts = [(liked, "was lovely"), (liked, "is nice"), (disliked, "was not nice"), (disliked, "fell apart")]
        reviews = [f"The {colour} {thing} {verdict}." for thing in things for colour, verdict in verdicts]
        learned = {each.label: each.polarity for each in onsi.build(reviews, features="Furniture").opinions}
        polarities.append(learned.get("blue", 0) - learned.get("green", 0))
    assert polarities[0] > 0 > polarities[1]


def test_learned_terms_describe_the_reviews_and_do_not_overrule_the_reader(named):
    polarities = {each.label: each.polarity for each in named.opinions}
    assert polarities["friendly"] > 0 > polarities["rude"]
    assert not corrected_opinions(named)
    assert set(onsi.tag(named, ["The staff should be friendly"]).opinion) == {"request"}
