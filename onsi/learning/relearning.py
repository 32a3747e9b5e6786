"""Learn an ontology's features again from new reviews, and notice subjects that none of them covers."""

from collections.abc import Sequence

import numpy as np

from onsi.cfslda.discovery import Group, discover
from onsi.cfslda.engine import learn_towards, outlines
from onsi.cfslda.naming import name_groups
from onsi.cfslda.seeds import Seed, directions, relatives
from onsi.cfslda.space import Space
from onsi.ontology.baseline import corrected_terms, is_dropped, successor
from onsi.ontology.model import Feature, Ontology
from onsi.text.encoder import unit
from onsi.text.phrasebook import keys_of
from onsi.text.tokens import Flags, Floats

# A feature's terms say as much of where it lies as its name does, once the new reviews use them this often.
TRUSTED_USES = 40
# A subject is new if no feature is this near, and known terms make up less than this share of it.
NEAR, KNOWN_SHARE = 0.35, 0.2
MAX_PROPOSALS = 8


def propose(space: Space, ontology: Ontology) -> dict[str, Group]:
    """New subjects by name. A feature that was deleted, or merged away, is not proposed again."""
    weights = _weights(space, ontology.features)
    corrected = corrected_terms(ontology)
    known = (weights >= 1).any(axis=1) | np.array([term in corrected for term in space.terms])
    present = _pull(space, weights)
    groups = [
        group
        for group in discover(space)
        if (present @ group.direction).max(initial=0) < NEAR
        and np.average(known[group.terms], weights=group.weights) < KNOWN_SHARE
    ]
    named = zip(name_groups(space, groups) if groups else [], groups, strict=True)
    fresh = [(name, group) for name, group in named if not successor(ontology, name) and not is_dropped(ontology, name)]
    return dict(fresh[:MAX_PROPOSALS])


def relearn(
    space: Space, features: Sequence[Feature], accepted: dict[str, Group], seed: int, labels: Flags
) -> list[Feature]:
    """`labels` has a column for each feature and then for each accepted proposal."""
    seeds, weights = [Seed(feature.label) for feature in features], _weights(space, features)
    parts = [outlines(space, list(accepted.values()))] if accepted else []
    if features:
        trust = np.minimum(space.frequency @ (weights >= 1) / TRUSTED_USES, 1)[:, None] ** 2
        first = unit(directions(space, seeds) + trust * _pull(space, weights))
        parts.insert(0, (first, relatives(space, seeds)))
    first, related = np.vstack([part[0] for part in parts]), np.hstack([part[1] for part in parts])
    return learn_towards(space, [*seeds, *map(Seed, accepted)], first, related, seed, labels)


def _weights(space: Space, features: Sequence[Feature]) -> Floats:
    """The space's terms by features: the weights that the ontology has now."""
    number_of = space.index_by_key
    weights = np.zeros((len(space.terms), len(features)), np.float32)
    for column, feature in enumerate(features):
        for key, term in zip(keys_of([term.label for term in feature.terms]), feature.terms, strict=True):
            if key in number_of:
                weights[number_of[key], column] = term.weight
    return weights


def _pull(space: Space, weights: Floats) -> Floats:
    return unit((np.clip(weights, 0, 2) ** 2 * np.sqrt(space.frequency)[:, None]).T @ space.vectors)
