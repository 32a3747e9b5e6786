"""The default engine: CFSLDA in which terms correlate in meaning as well as by standing together."""

import logging
from collections.abc import Sequence

import numpy as np

from onsi.cfslda.correlation import correlate
from onsi.cfslda.discovery import Group, discover
from onsi.cfslda.naming import name_groups
from onsi.cfslda.seeds import Seed, directions, relatives
from onsi.cfslda.space import Space
from onsi.cfslda.teaching import taught_directions, teach
from onsi.cfslda.terms import features_of
from onsi.core.errors import OnsiError
from onsi.ontology.model import Feature
from onsi.text.tokens import Flags, Floats

log = logging.getLogger(__name__)


def learn_named(space: Space, seeds: Sequence[Seed], seed: int, labels: Flags) -> list[Feature]:
    """`labels` says which features the corpus's first reviews have."""
    return learn_towards(space, seeds, directions(space, seeds), relatives(space, seeds), seed, labels)


def learn_towards(
    space: Space, seeds: Sequence[Seed], first: Floats, related: Flags, seed: int, labels: Flags
) -> list[Feature]:
    log.info("Sampling topics and correlating terms.")
    if not labels.any():
        return features_of(space, correlate(space, first, related, seed), seeds)
    learned = correlate(space, taught_directions(space, first, labels), related, seed)
    log.info("Fitting %s examples.", f"{len(labels):,}")
    return features_of(space, teach(space, learned, labels), seeds)


def learn_found(space: Space, count: int | None, seed: int) -> list[Feature]:
    if not (groups := discover(space, count)):
        raise OnsiError("No subject recurs in these reviews; give more of them, or name some with --features.")
    log.info("Sampling topics and correlating terms.")
    learned = correlate(space, *outlines(space, groups), seed)
    return features_of(space, learned, [Seed(name) for name in name_groups(space, groups)])


def outlines(space: Space, groups: Sequence[Group]) -> tuple[Floats, Flags]:
    """Each group's direction, and terms by groups: its members."""
    members = [np.isin(np.arange(len(space.terms)), group.terms) for group in groups]
    return np.array([group.direction for group in groups]), np.array(members).T
