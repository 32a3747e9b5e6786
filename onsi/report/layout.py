"""A spring layout for labels, which unlike points must not overlap."""

import numpy as np

from onsi.core.arrays import Floats, Ints

_STEPS = 120
_REST_LENGTH = 45.0
_REPULSION = 30.0
# A stronger pull along y makes the picture wider than high.
_GRAVITY = np.array([0.025, 0.05])
# Each box starts this far from its home, by how deep it lies: a feature, a sub-feature or term, a sub-feature's term.
_FIRST_DISTANCES = (0, 70, 35)


def spring_layout(sizes: Floats, edges: Ints, stiffness: Floats, homes: Ints) -> Floats:
    """The centre of each box of these widths and heights. A box starts beside its home, which comes before it."""
    places = _first_places(homes)
    springs = np.zeros((len(sizes), len(sizes)))
    springs[edges[:, 0], edges[:, 1]] = springs[edges[:, 1], edges[:, 0]] = stiffness
    charge = np.where(homes == np.arange(len(sizes)), 2.5, 1)
    repulsion = _REPULSION * np.outer(charge, charge)
    reach = (sizes.T[:, :, None] + sizes.T[:, None]) / 2
    for step in range(_STEPS):
        squares = (places**2).sum(axis=1)
        squared = (squares[:, None] + squares - 2 * places @ places.T).clip(1)
        strength = repulsion / squared - springs * (1 - _REST_LENGTH / np.sqrt(squared))
        force = strength.sum(axis=1)[:, None] * places - strength @ places - _GRAVITY * charge[:, None] * places
        limit = 16 * (1 - step / _STEPS) + 0.2
        places += force.clip(-limit, limit)
        if step > _STEPS / 2:
            places += _parting(places, reach)
    while (moves := _parting(places, reach)).any():
        # Growing a little each round makes room for certain.
        places = (places + moves) * 1.002
    return places


def _first_places(homes: Ints) -> Floats:
    """The boxes with no home lie on a sunflower's spiral, and the others around their homes."""
    places, depths = np.zeros((len(homes), 2)), np.zeros(len(homes), int)
    for box, home in enumerate(homes.tolist()):
        turn = box * np.pi * (3 - np.sqrt(5))
        around = np.array([np.cos(turn), np.sin(turn)])
        if home == box:
            places[box] = around * np.sqrt(box + 0.5) * [150, 100]
        else:
            depths[box] = min(depths[home] + 1, len(_FIRST_DISTANCES) - 1)
            places[box] = places[home] + around * _FIRST_DISTANCES[depths[box]]
    return places


def _parting(places: Floats, reach: Floats) -> Floats:
    """Moves that part each overlapping pair along the axis on which it overlaps less."""
    x, y = places.T.copy()
    one, other = np.nonzero((np.abs(y[:, None] - y) < reach[1]) & (np.abs(x[:, None] - x) < reach[0]))
    one, other = one[one != other], other[one != other]
    apart, pairs = places[one] - places[other], np.arange(len(one))
    overlap = reach[:, one, other].T - np.abs(apart)
    axis = overlap.argmin(axis=1)
    direction = np.sign(apart[pairs, axis] + (one - other) * 1e-6)
    moves = np.zeros_like(places)
    np.add.at(moves, (one, axis), direction * (overlap[pairs, axis] / 2 + 0.5))
    return moves
