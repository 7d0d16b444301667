"""Add up the rows that share a value, so that a search need only look at each value once."""

from dataclasses import dataclass

import numpy as np

from treewidget.data.schema import Array
from treewidget.engine.lanes import ROW
from treewidget.engine.level import run_lengths
from treewidget.engine.scoring import Scorer


@dataclass(eq=False, slots=True)
class Groups:
    """A *segment* is one node of one lane, and a *group* is a segment's rows of one value.

    Per segment: its ``node``, its ``first`` group, and its ``count`` of groups. Per group: its ``segment``, the flat
    position where it ``starts``, its ``size``, its ``weight`` and the scorer's ``sums``.
    """

    node: Array
    first: Array
    count: Array
    segment: Array
    starts: Array
    size: Array
    weight: Array
    sums: Array

    @staticmethod
    def of(scorer: Scorer, entries: Array) -> "Groups":
        level, flat = scorer.level, entries.reshape(-1)
        fresh = np.empty(entries.shape, dtype=bool)
        np.greater(flat[1:] ^ flat[:-1], ROW, out=fresh.reshape(-1)[1:])
        fresh[:, level.starts] = True
        starts = fresh.reshape(-1).nonzero()[0]
        first = starts.searchsorted((np.arange(0, flat.size, entries.shape[1])[:, None] + level.starts).ravel())
        count, size = run_lengths(first, len(starts)), run_lengths(starts, flat.size)
        node, segment = np.tile(np.arange(len(level)), len(entries)), np.arange(len(first)).repeat(count)
        rows = flat & ROW
        weight = size if scorer.weights is None else np.add.reduceat(scorer.weights.take(rows, mode="wrap"), starts)
        return Groups(
            node,
            first,
            count,
            segment,
            starts,
            size,
            weight,
            scorer.group_sums(rows, starts, size, weight, node[segment]),
        )

    def best_cuts(self, scorer: Scorer, order: Array | None = None) -> tuple[Array, Array, Array]:
        """Cut each segment's groups, taken in ``order``.

        Returns the best gain (or -1), the place of the last group before that cut, and the gain with no limit on size.
        """
        first, last, node = self.first, self.first + self.count - 1, self.node.take(self.segment)

        def within_segments(values: Array) -> Array:
            running: Array = values.copy() if order is None else values.take(order, axis=-1)
            running[..., first[1:]] -= np.add.reduceat(running, first, axis=-1)[..., :-1]
            return running.cumsum(axis=-1, out=running)

        rows_left = within_segments(self.size)
        weight_left = rows_left if scorer.weights is None else within_segments(self.weight)
        gain = scorer.gain(within_segments(self.sums).astype(np.float64, copy=False), weight_left, node)
        gain[last] = -1
        ceiling = best = np.maximum.reduceat(gain, first)
        if scorer.is_limited:
            gain[scorer.too_small(rows_left, weight_left, node)] = -1
            best = np.maximum.reduceat(gain, first)
        ties = (gain >= (best - scorer.margin(np.abs(best), self.node)).take(self.segment)).nonzero()[0]
        return best, ties.take(ties.searchsorted(first)), ceiling
