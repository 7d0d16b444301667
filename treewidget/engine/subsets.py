"""Find the best two-way grouping of a categorical feature's levels, in every node at once."""

from dataclasses import dataclass

import numpy as np

from treewidget.data.schema import Array
from treewidget.engine import groupings
from treewidget.engine.lanes import MISSING_RANK, ROW
from treewidget.engine.level import ranges, run_lengths
from treewidget.engine.scoring import Scorer

MOST_LEVELS_TO_ENUMERATE = 16


@dataclass(eq=False, slots=True)
class Subsets:
    """The best grouping for each *segment*: one node of one lane. A *group* is one level's rows in a segment.

    Missing values are a group like any other, and the last.
    """

    gain: Array
    approximate: Array
    first_group: Array
    n_groups: Array
    group_row: Array
    group_size: Array
    group_weight: Array
    group_side: Array

    @staticmethod
    def join(parts: "list[Subsets]") -> "Subsets":
        if len(parts) == 1:
            return parts[0]
        joined = Subsets(*(np.concatenate([getattr(part, name) for part in parts]) for name in Subsets.__slots__))
        joined.first_group = joined.n_groups.cumsum() - joined.n_groups
        return joined


def search_subsets(scorer: Scorer, entries: Array, to_beat: Array | None) -> Subsets:
    """Search lanes of ``entries``. A segment that provably cannot reach ``to_beat`` may be left at a lesser gain."""
    level, flat = scorer.level, entries.reshape(-1)
    fresh = np.empty(entries.shape, dtype=bool)
    np.greater(flat[1:] ^ flat[:-1], ROW, out=fresh.reshape(-1)[1:])
    fresh[:, level.starts] = True
    starts = fresh.reshape(-1).nonzero()[0]
    first = starts.searchsorted((np.arange(0, flat.size, entries.shape[1])[:, None] + level.starts).ravel())
    n_groups, size = run_lengths(first, len(starts)), run_lengths(starts, flat.size)
    node = np.arange(len(first)) % len(level)
    rows = flat & ROW
    weight = size if scorer.weights is None else np.add.reduceat(scorer.weights.take(rows), starts)
    sums = scorer.group_sums(rows, starts, size, weight, node.repeat(n_groups))
    found = Subsets(
        np.full(len(first), -1.0),
        np.zeros(len(first), dtype=bool),
        first,
        n_groups,
        rows[starts],
        size,
        weight,
        np.zeros(len(starts), dtype=bool),
    )

    unsettled = n_groups > 1
    if scorer.table.n_classes <= 2:
        ceiling = _sort_by_mean(scorer, found, node, sums, weight)
        unsettled &= found.gain < ceiling - scorer.margin(ceiling, node)
        if to_beat is not None:
            unsettled &= ceiling >= to_beat[node]
    if unsettled.any():
        n_levels = n_groups - (flat[starts[first + n_groups - 1]] >> 32 == MISSING_RANK)
        found.approximate = unsettled & (n_levels > MOST_LEVELS_TO_ENUMERATE)
        _search_widely(scorer, found, node, np.vstack((sums, weight, size), dtype=np.float64), unsettled)
    return found


def _sort_by_mean(scorer: Scorer, found: Subsets, node: Array, sums: Array, weight: Array) -> Array:
    """Take the best cut of the levels in order of their means. Returns what it would gain with no limit on size."""
    first, n_groups = found.first_group, found.n_groups
    segment = np.arange(len(first)).repeat(n_groups)
    group_node = node.take(segment)
    # Means that differ only by rounding keep their level order.
    scale = scorer.total.take(group_node) * 2.0**-18 if len(sums) == 1 else 2.0**40
    order = (segment + 1j * np.rint(sums[-1] / weight * scale)).argsort(kind="stable")

    def within_segments(values: Array) -> Array:
        values = values.take(order, axis=-1)
        running = values.cumsum(axis=-1)
        running -= (running - values).take(first, axis=-1).repeat(n_groups, axis=-1)
        return running

    rows_left = within_segments(found.group_size)
    weight_left = rows_left if scorer.weights is None else within_segments(weight)
    gain = scorer.gain(within_segments(sums).astype(np.float64), weight_left, group_node)
    gain[first + n_groups - 1] = -1
    ceiling: Array = np.maximum.reduceat(gain, first)
    best: Array = ceiling
    if scorer.is_limited:
        gain[scorer.too_small(rows_left, weight_left, group_node)] = -1
        best = np.maximum.reduceat(gain, first)
    ties = (gain >= (best - scorer.margin(np.abs(best), node)).take(segment)).nonzero()[0]
    found.group_side[order] = np.arange(len(order)) <= ties[ties.searchsorted(first)].take(segment)
    found.gain = best
    return ceiling


def _search_widely(scorer: Scorer, found: Subsets, node: Array, groups: Array, unsettled: Array) -> None:
    """Enumerate, or search within bounds, in batches of segments padded to one width."""
    n_groups = found.n_groups
    widths = np.where(found.approximate, 2 ** np.frexp(n_groups)[1], np.maximum(n_groups, 4)) * unsettled
    for width in np.unique(widths[unsettled]).tolist():
        alike = (widths == width).nonzero()[0]
        bounded = found.approximate[alike[0]]
        step = max(1, groupings.BATCH_CELLS // (len(groups) * (4 * width if bounded else 2 ** (width - 1))))
        for start in range(0, len(alike), step):
            batch = alike[start : start + step]
            real = np.arange(width) < n_groups[batch, None]
            members = ranges(found.first_group[batch], n_groups[batch])
            padded = np.zeros((len(groups), len(batch), width))
            padded[:, real] = groups[:, members]
            search = groupings.bounded if bounded else groupings.exhaustive
            found.gain[batch], sides = search(scorer, padded, node[batch, None])
            found.group_side[members] = sides[real]
