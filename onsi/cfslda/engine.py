"""The default engine: CFSLDA in which terms correlate in meaning as well as by standing together."""

import logging
from collections.abc import Sequence

import numpy as np

from onsi.cfslda import seeds as seeding
from onsi.cfslda.correlation import correlate
from onsi.cfslda.discovery import Group, discover
from onsi.cfslda.naming import name_groups
from onsi.cfslda.seeds import Seed
from onsi.cfslda.space import Space
from onsi.cfslda.terms import features_of
from onsi.ontology.model import Feature

# Found features are neighbours more often than named ones, so they take less from each other.
FOUND_RIVALRY = 0.3

log = logging.getLogger(__name__)


def learn_named(space: Space, seeds: Sequence[Seed], seed: int) -> list[Feature]:
    log.info("Sampling topics and correlating terms.")
    learned = correlate(space, seeding.directions(space, seeds), seeding.relatives(space, seeds), seed)
    return features_of(space, learned, seeds)


def learn_found(space: Space, count: int | None, seed: int) -> list[Feature]:
    groups = discover(space, count)
    log.info("Sampling topics and correlating terms.")
    related = np.zeros((len(space.terms), len(groups)), bool)
    for column, group in enumerate(groups):
        related[group.terms, column] = True
    learned = correlate(space, np.array([group.direction for group in groups]), related, seed, FOUND_RIVALRY)
    return features_of(space, learned, [Seed(name) for name in name_groups(space, groups)])
