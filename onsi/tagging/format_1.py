"""The migration of a folder of mentions of format 1, which has another fingerprint and no opinions or points."""

import hashlib
import json

import numpy as np
import pyarrow as pa

from onsi.core.arrays import arrow, numbers, strings
from onsi.ontology.model import COMPLAINT, NEUTRAL, PRAISE, Ontology
from onsi.ontology.sparql.indexes import FAINT


def fingerprint(ontology: Ontology) -> str:
    """No folder of this format fits an ontology that has since gained points or answers."""
    if ontology.points or any(feature.answers for feature in ontology.features):
        return ""
    features = [
        (feature.label, feature.parent or "", sorted((term.label, float(term.weight)) for term in feature.terms))
        for feature in ontology.features
    ]
    opinions = sorted((opinion.label, float(opinion.polarity)) for opinion in ontology.opinions)
    content = json.dumps([sorted(features), opinions, float(ontology.threshold), ontology.best_only])
    return hashlib.sha256(content.encode()).hexdigest()


def with_opinions(mentions: pa.Table) -> pa.Table:
    sentiment = numbers(mentions["sentiment"])
    side = (sentiment > FAINT) + 2 * (sentiment < -FAINT)
    opinions, points = strings([NEUTRAL, PRAISE, COMPLAINT]), strings([""])
    mentions = mentions.append_column("opinion", opinions.take(arrow(side)))
    return mentions.append_column("point", points.take(arrow(np.zeros_like(side))))
