"""How strongly the lookup speaks for a feature or point in each review, in steps that questions are drawn by."""

from collections.abc import Iterator, Sequence

import numpy as np

from onsi.core.arrays import Flags, Floats, Ints
from onsi.ontology.model import MAKES_POINT, OPINIONS, Feature, Point
from onsi.tagging.matches import Credits, Matches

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
    texts, features, points = clauses.tokens.text_count, len(matches.labels), len(matches.statements)
    mentioned, mention_clauses = mentions.features[mentions.starts], mentions.clauses[mentions.starts]

    def best(rows: int, row: Ints, in_clauses: Ints, values: Ints | Flags) -> Ints:
        highest = np.zeros(rows * texts, np.int8)
        np.maximum.at(highest, row.astype(np.int64) * texts + clauses.texts[in_clauses], values.astype(np.int8))
        return highest.reshape(rows, texts)

    def near(rows: int, credits: Credits) -> Ints:
        row, in_clauses = credits.features[credits.starts], credits.clauses[credits.starts]
        return best(rows, row, in_clauses, np.digitize(credits.scores, _NEAR_MISSES))

    def tagged(rows: int, row: Ints, in_clauses: Ints, scores: Floats) -> Ints:
        return best(rows, row, in_clauses, (TAGGED + np.digitize(scores, _MARGINS)) * (scores > 0))

    misses, point_misses = near(features, matches.credits), near(points, matches.point_credits)
    tags = tagged(features, mentioned, mention_clauses, mentions.scores)
    point_tags = tagged(points, made.points, made.clauses, made.scores)
    fitting = {
        required: best(features, mentioned, mention_clauses, np.isin(OPINIONS, names)[matches.verdicts.opinions])
        for required, names in MAKES_POINT.items()
    }
    anywhere = {required: fits.max(axis=0, initial=0) for required, fits in fitting.items()}
    for concept in concepts:
        if isinstance(concept, Point):
            number, feature = matches.statements.index(concept.label), matches.labels.index(concept.parent or "")
            # The right opinion on anything, and again on the point's feature, each raise a review by one band.
            setting = anywhere[concept.opinion] + fitting[concept.opinion][feature]
            yield np.maximum(point_tags[number], point_misses[number] + setting, dtype=np.int64)
        else:
            number = matches.labels.index(concept.label)
            yield np.maximum(tags[number], misses[number] + 2 * (misses[number] > 0))
