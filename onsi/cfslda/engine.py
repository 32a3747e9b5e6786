"""The default engine: CFSLDA in which terms correlate in meaning as well as by standing together."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace

from onsi.cfslda.correlation import Prior, correlate
from onsi.cfslda.seeds import Seed, directions
from onsi.cfslda.space import Space
from onsi.cfslda.teaching import taught_directions, teach
from onsi.cfslda.terms import features_of
from onsi.core.arrays import Flags
from onsi.ontology.model import Feature

log = logging.getLogger(__name__)


def prior_of(space: Space, seeds: Sequence[Seed], spoken_for: Collection[str] = ()) -> Prior:
    """`spoken_for` are terms that are known to be sure of some subject, whether or not that is a feature."""
    sure = space.marked([(*seed.sure, *seed.name_terms, *seed.words) for seed in seeds])
    weak = space.marked([(*seed.weak, *seed.members) for seed in seeds]) & ~sure
    elsewhere = space.marked([spoken_for]) | sure.any(axis=1, keepdims=True)
    return Prior(directions(space, seeds), sure, weak, elsewhere & ~sure & ~weak & [bool(s.sure) for s in seeds])


def learn_features(space: Space, seeds: Sequence[Seed], prior: Prior, labels: Flags, seed: int) -> list[Feature]:
    """`labels` says which features the corpus's first reviews have."""
    log.info("Sampling topics and correlating terms.")
    if not labels.any():
        return features_of(space, correlate(space, prior, seed), seeds)
    turned = replace(prior, directions=taught_directions(space, prior.directions, labels))
    learned = correlate(space, turned, seed)
    log.info("Fitting %s examples.", f"{len(labels):,}")
    return features_of(space, teach(space, learned, labels), seeds)
