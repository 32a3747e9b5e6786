"""A spring layout for labels, which unlike points must not overlap."""

import numpy as np

from onsi.text.tokens import Floats, Ints

_STEPS = 300
_REST_LENGTH = 45.0
_REPULSION = 40.0
# A stronger pull along y makes the picture wider than high.
_GRAVITY = np.array([0.03, 0.055])


def spring_layout(sizes: Floats, edges: Ints, stiffness: Floats, homes: Ints) -> Floats:
    """The centre of each box of these widths and heights. A box starts beside the box that is its home."""
    turn = np.arange(len(sizes)) * np.pi * (3 - np.sqrt(5))
    around = np.column_stack([np.cos(turn), np.sin(turn)])
    is_home = homes == np.arange(len(sizes))
    places: Floats = (around * np.sqrt(np.arange(len(sizes)) + 0.5)[:, None] * [110, 70])[homes]
    places += around * ~is_home[:, None] * _REST_LENGTH
    springs = np.zeros((len(sizes), len(sizes)))
    springs[edges[:, 0], edges[:, 1]] = springs[edges[:, 1], edges[:, 0]] = stiffness
    charge = np.where(is_home, 2.5, 1)
    repulsion = _REPULSION * np.outer(charge, charge)
    for step in range(_STEPS):
        apart = places[:, None] - places
        distance = np.hypot(*apart.T).clip(1)
        strength = repulsion / distance**2 - springs * (1 - _REST_LENGTH / distance)
        force = np.einsum("ij,ijk->ik", strength, apart) - _GRAVITY * charge[:, None] * places
        limit = 8 * (1 - step / _STEPS) + 0.2
        places += force.clip(-limit, limit)
        if step > _STEPS / 3:
            places += _parting(places, sizes)
    while (moves := _parting(places, sizes)).any():
        # Growing a little each round makes room for certain.
        places = (places + moves) * 1.001
    return places


def _parting(places: Floats, sizes: Floats) -> Floats:
    """Moves that part each overlapping pair along the axis on which it overlaps less."""
    apart = places[:, None] - places
    overlap = (sizes[:, None] + sizes) / 2 - np.abs(apart)
    one, other = np.nonzero((overlap[..., 0] > 0) & (overlap[..., 1] > 0) & ~np.eye(len(places), dtype=bool))
    axis = overlap[one, other].argmin(axis=1)
    direction = np.sign(apart[one, other, axis] + (one - other) * 1e-6)
    moves = np.zeros_like(places)
    np.add.at(moves, (one, axis), direction * (overlap[one, other, axis] / 2 + 0.1))
    return moves
