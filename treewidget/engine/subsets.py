"""Find the best two-way grouping of a categorical feature's levels, in every node at once."""

from dataclasses import dataclass

import numpy as np

from treewidget.data.schema import Array
from treewidget.engine import groupings
from treewidget.engine.groups import Groups
from treewidget.engine.lanes import ROW
from treewidget.engine.level import ranges
from treewidget.engine.scoring import Scorer
from treewidget.engine.sorting import MISSING_RANK

MOST_LEVELS_TO_ENUMERATE = 16


@dataclass(eq=False, slots=True)
class Subsets:
    """The best grouping for each segment, in the terms of ``Groups``. Missing values are a group like any other."""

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
    groups, flat = Groups.of(scorer, entries), entries.reshape(-1)
    count, node = groups.count, groups.node
    found = Subsets(
        np.full(len(node), -1.0),
        np.zeros(len(node), dtype=bool),
        groups.first,
        count,
        flat.take(groups.starts) & ROW,
        groups.size,
        groups.weight,
        np.zeros(len(groups.size), dtype=bool),
    )
    unsettled = count > 1
    if scorer.table.n_classes <= 2:
        order = _by_mean(scorer, groups)
        found.gain, cut, ceiling = groups.best_cuts(scorer, order)
        found.group_side[order] = np.arange(len(order)) <= cut.take(groups.segment)
        if not scorer.is_limited:
            return found
        unsettled &= found.gain < ceiling - scorer.margin(ceiling, node)
        if to_beat is not None:
            unsettled &= ceiling >= to_beat[node]
    if unsettled.any():
        n_levels = count - (flat[groups.starts[groups.first + count - 1]] >> 32 == MISSING_RANK)
        found.approximate = unsettled & (n_levels > MOST_LEVELS_TO_ENUMERATE)
        _search_widely(
            scorer, found, node, np.vstack((groups.sums, groups.weight, groups.size), dtype=np.float64), unsettled
        )
    return found


def _by_mean(scorer: Scorer, groups: Groups) -> Array:
    """Each segment's groups in order of their means. Means that differ only by rounding keep their level order."""
    scale = (scorer.total[groups.node] * 2.0**-18).take(groups.segment) if len(groups.sums) == 1 else 2.0**40
    keys = np.empty(len(groups.segment), dtype=np.complex128)
    keys.real, keys.imag = groups.segment, np.rint(groups.sums[-1] / groups.weight * scale)
    return keys.argsort(kind="stable")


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
