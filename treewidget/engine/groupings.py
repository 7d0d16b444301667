"""Group levels in two where sorting them by mean is not enough.

``groups`` has the shape (quantity, segment, level). Its quantities are the scorer's group sums, then weight, then
rows; padding is all zero. Both searches return each segment's gain, and the levels on one side.
"""

from functools import cache

import numpy as np

from treewidget.data.schema import Array
from treewidget.engine.scoring import Scorer

BATCH_CELLS = 2**18
LEADING_CLASSES = 3
MOST_MOVES = 12


def _gains(scorer: Scorer, sides: Array, node: Array) -> Array:
    """The gain of each candidate side, or -1 where the size rule forbids it."""
    gain = scorer.gain(sides[:-2], sides[-2], node)
    gain[scorer.too_small(sides[-1], sides[-2], node)] = -1
    return gain


def _first_best(scorer: Scorer, gains: Array, node: Array) -> tuple[Array, Array]:
    best = gains.max(axis=1, keepdims=True)
    return best[:, 0], (gains >= best - scorer.margin(np.abs(best), node)).argmax(axis=1)


@cache
def _memberships(width: int) -> Array:
    """A column for each subset that holds the first level."""
    return (np.arange(1, 2**width, 2) >> np.arange(width)[:, None] & 1).astype(np.float64)


def exhaustive(scorer: Scorer, groups: Array, node: Array) -> tuple[Array, Array]:
    members = _memberships(groups.shape[2])
    sides = (groups.reshape(-1, len(members)) @ members).reshape(*groups.shape[:2], -1)
    gain, choice = _first_best(scorer, _gains(scorer, sides, node), node)
    return gain, members.T[choice] > 0


def bounded(scorer: Scorer, groups: Array, node: Array) -> tuple[Array, Array]:
    """Cut the levels in a few promising orders, then improve the best cut by moving one level at a time."""
    sums, weight, rows = groups[:-2], groups[-2], groups[-1]
    centred = sums - sums.sum(axis=2, keepdims=True) * (weight / weight.sum(axis=1, keepdims=True))
    means = centred / np.maximum(weight, 1)
    segments = np.arange(len(weight))

    def along(direction: Array) -> Array:
        projected: Array = np.einsum("ks,ksl->sl", direction, means)
        return projected

    # Start from the classes that vary most between levels, and from the first principal component.
    spread = _rounded(np.einsum("ksl,ksl->sk", centred, means))
    keys = [means[leading, segments] for leading in np.argsort(-spread, kind="stable").T[:LEADING_CLASSES]]
    component = keys[0]
    for _ in range(4 if len(sums) > 2 else 0):
        component = along(np.einsum("ksl,sl->ks", centred, _rounded(component)))
    keys += [component, -rows] if scorer.is_limited else [component]

    gain, side = np.full(len(weight), -1.0), np.zeros(weight.shape, dtype=bool)

    def consider(key: Array) -> None:
        order = np.where(rows > 0, _rounded(key), np.inf).argsort(axis=1, kind="stable")
        sides = groups[:, segments[:, None], order].cumsum(axis=2)
        found, cut = _first_best(scorer, _gains(scorer, sides, node), node)
        better = found > gain + scorer.margin(np.abs(found), node[:, 0])
        gain[better], side[better] = found[better], (order.argsort(axis=1) <= cut[:, None])[better]

    for key in keys:
        consider(key)
    if len(sums) > 2:
        consider(along(np.einsum("ksl,sl->ks", centred, side)))

    active = segments
    for _ in range(MOST_MOVES):
        held, part, at = side[active], groups[:, active], node[active]
        moved = (part * held).sum(axis=2, keepdims=True) + part * np.where(held, -1.0, 1.0)
        found, level = _first_best(scorer, _gains(scorer, moved, at), at)
        better = found > gain[active] + scorer.margin(np.abs(found), at[:, 0])
        active = active[better]
        if len(active) == 0:
            break
        gain[active] = found[better]
        side[active, level[better]] ^= True
    return gain, side


def _rounded(values: Array) -> Array:
    """Each line on a common scale, without the digits that rounding error could reorder."""
    largest = np.abs(values).max(axis=1, keepdims=True)
    rounded: Array = np.rint(values / np.where(largest > 0, largest, 1) * 2.0**32)
    return rounded
