"""How strongly the lookup speaks for a feature or point in each review, in steps that questions are drawn by."""

from collections.abc import Iterator, Sequence

import numpy as np

from onsi.core.arrays import Flags, Floats, Ints
from onsi.ontology.model import MAKES_POINT, OPINIONS, Feature, Point
from onsi.tagging.matches import Matches

# Ontologies store bands with their answers, so their meaning is part of the format. TAGGED and above are tagged.
BANDS, TAGGED = 9, 6
# Each band's log odds of a yes where 3% of the reviews are tagged, and how they rise with the logarithm of that share.
# Measured on the 40 features and 41 points of five labelled sets.
LOG_ODDS = np.array([-5.9, -5.0, -3.5, -3.2, -2.0, -1.3, -0.8, -0.1, 0.85])
USUAL_SHARE, BY_SHARE = 0.03, np.array([0.75, 0.35, 0.1, 0.4, 0.3, 0.3, 0.4, 0.4, 0.3])
# The scores at which the next band begins, short of a tag and with one.
_NEAR_MISSES, _MARGINS = (0.15, 0.4, 0.7), (1.3, 1.8)


def expected_log_odds(sizes: Ints) -> Floats:
    """Of a yes in each band before any answer, given how many reviews each has. A large subject also misses more."""
    return np.asarray(LOG_ODDS + BY_SHARE * np.log((sizes[TAGGED:].sum() + 5) / (sizes.sum() + 5) / USUAL_SHARE))


def bands_of(matches: Matches, concepts: Sequence[Feature]) -> Iterator[Ints]:
    """For each concept, every text's band."""
    clauses, mentions, made = matches.clauses, matches.mentions, matches.points
    mentioned, mention_clauses = mentions.features[mentions.starts], mentions.clauses[mentions.starts]

    def best(in_clauses: Ints, values: Floats | Flags, wanted: Flags) -> Floats:
        highest = np.zeros(clauses.tokens.text_count)
        np.maximum.at(highest, clauses.texts[in_clauses[wanted]], values[wanted].astype(float))
        return highest

    for concept in concepts:
        if isinstance(concept, Point):
            credits, number = matches.point_credits, matches.statements.index(concept.label)
            tagged = best(made.clauses, made.scores, made.points == number)
            fits = np.isin(matches.verdicts.opinions, [OPINIONS.index(name) for name in MAKES_POINT[concept.opinion]])
            on_feature = mentioned == matches.labels.index(concept.parent or "")
            # The right opinion on anything, and again on the point's feature, each raise a review by one band.
            setting = best(mention_clauses, 1.0 + on_feature, fits).astype(np.int64)
        else:
            credits, number = matches.credits, matches.labels.index(concept.label)
            tagged = best(mention_clauses, mentions.scores, mentioned == number)
            setting = np.zeros(len(tagged), np.int64)
        near = np.digitize(
            best(credits.clauses[credits.starts], credits.scores, credits.features[credits.starts] == number),
            _NEAR_MISSES,
        )
        if not isinstance(concept, Point):
            setting += 2 * (near > 0)
        yield np.where(tagged > 0, TAGGED + np.digitize(tagged, _MARGINS), near + setting)
