"""Learn an ontology's features again from new reviews, and notice subjects that none of them covers."""

from collections.abc import Sequence

import numpy as np

from onsi.cfslda.engine import learn_features
from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.core.arrays import Flags, Floats
from onsi.learning.catalogue.finding import find_features
from onsi.learning.catalogue.naming import knowing
from onsi.learning.study import Study
from onsi.ontology.baseline import corrected_terms, is_dropped, successor
from onsi.ontology.model import Feature, Ontology
from onsi.text.encoder import unit
from onsi.text.phrasebook import keys_of

# A feature's terms say as much of where it lies as its name does, once the new reviews use them this often.
TRUSTED_USES = 40
# A subject is new if no feature is this near, and known terms make up less than this share of its uses.
NEAR, KNOWN_SHARE = 0.5, 0.25
MAX_PROPOSALS = 8


def propose_features(study: Study, ontology: Ontology) -> list[Seed]:
    """New subjects. A feature that was deleted, or merged away, is not proposed again."""
    space, owned = study.space, {name for seed in study.seeds for name in seed.subjects}
    weights = _weights(space, ontology.features)
    known = (weights >= 1).any(axis=1) | space.marked([corrected_terms(ontology)])[:, 0]
    found, present, proposals = find_features(space, study.subjects, None), _pull(space, weights), []
    for top in (seed for seed in found if not seed.parent and not owned & set(seed.subjects[:1])):
        family = [name for seed in found if top.name in (seed.name, seed.parent) for name in seed.subjects]
        seed = knowing(top, [name for name in family if name not in owned], study.subjects)
        own = space.marked([(*seed.sure, *seed.members)])
        is_new = space.uses @ (own[:, 0] & known) < KNOWN_SHARE * (space.uses @ own[:, 0])
        is_new &= (present @ space.centres(own)[0]).max(initial=0) < NEAR
        if is_new and not successor(ontology, seed.name) and not is_dropped(ontology, seed.name):
            proposals.append(seed)
    return proposals[:MAX_PROPOSALS]


def relearn(
    study: Study, features: Sequence[Feature], accepted: Sequence[Seed], labels: Flags, seed: int
) -> list[Feature]:
    """`labels` has a column for each feature and then for each accepted proposal."""
    space, seeds = study.space, [*study.seeds, *accepted]
    prior, weights = study.prior(seeds), _weights(space, features)
    trust = np.minimum(space.frequency @ (weights >= 1) / TRUSTED_USES, 1)[:, None] ** 2
    prior.directions[: len(features)] = unit(prior.directions[: len(features)] + trust * _pull(space, weights))
    return learn_features(space, seeds, prior, labels, seed)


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
    return space.centres(np.clip(weights, 0, 2) ** 2)
