"""Read chosen cuts out of a search: what they ask, and which rows answer yes."""

from dataclasses import dataclass

import numpy as np

from treewidget.data.schema import MISSING, Array
from treewidget.engine.lanes import ROW
from treewidget.engine.level import ranges
from treewidget.engine.question import Flag
from treewidget.engine.search import Search


@dataclass(eq=False, slots=True)
class Cuts:
    """``low`` and ``high`` are rows that hold the neighbouring values; ``levels`` holds the yes and no codes."""

    feature: Array
    low: Array
    high: Array
    flags: Array
    levels: Array


class Choice:
    """The best cut of each (feature, node) pair; each must have one."""

    def __init__(self, search: Search, feature: Array, node: Array) -> None:
        self.search, self.level, self.entries = search, search.level, search.lanes.entries
        self.node, self.lane = node, search.lanes.of_feature[feature]
        cell = self.lane * len(self.level) + node
        self.n_yes, self.n_missing = search.n_yes.take(cell), search.n_missing.take(cell)
        self.missing_yes = search.missing_yes.take(cell)
        after = self.lane * self.entries.shape[1] + self.level.starts[node] + self.n_yes
        flags = np.zeros(len(node), dtype=np.uint8)
        if self.n_missing.any():
            flags[self.n_missing > 0] = Flag.MISSING_SEEN
            flags[self.missing_yes] |= Flag.MISSING_YES
            flags[self.missing_yes & (self.n_yes == 0)] |= Flag.ASKS_MISSING
        low, high = self.entries.take(after - 1) & ROW, self.entries.take(after) & ROW
        self.cuts = Cuts(feature, low, high, flags, np.empty(len(node), dtype=object))
        self.by_subset = (self.lane >= search.lanes.n_ranked).nonzero()[0]
        if len(self.by_subset):
            self._read_subsets(cell[self.by_subset] - search.lanes.n_ranked * len(self.level))

    def _read_subsets(self, segment: Array) -> None:
        found, cuts, at = self.search.subsets, self.cuts, self.by_subset
        n_groups = found.n_groups[segment]
        self.first, self.members = n_groups.cumsum() - n_groups, ranges(found.first_group[segment], n_groups)
        last = self.first + n_groups - 1
        feature, rows = cuts.feature[at].repeat(n_groups), found.group_row[self.members]
        codes = np.empty(len(rows), dtype=np.int32)
        for index in set(cuts.feature[at].tolist()):
            own = (feature == index).nonzero()[0]
            codes[own] = self.search.scorer.table.columns[index].values[rows[own]]

        side = found.group_side[self.members]
        yes = side == side[self.first].repeat(n_groups)
        seen = codes[last] == MISSING
        asks_missing = seen & ~yes[last] & (np.add.reduceat(yes, self.first, dtype=np.intp) == n_groups - 1)
        self.group_yes = yes = yes ^ asks_missing.repeat(n_groups)
        cuts.flags[at] = (
            seen * Flag.MISSING_SEEN
            + (seen & yes[last]) * Flag.MISSING_YES
            + asks_missing * Flag.ASKS_MISSING
            + found.approximate[segment] * Flag.APPROXIMATE
        )
        sides = []
        for chosen in (yes & (codes != MISSING), ~yes & (codes != MISSING)):
            levels, ends = tuple(codes.compress(chosen).tolist()), chosen.cumsum()[last].tolist()
            sides.append([levels[start:end] for start, end in zip([0, *ends], ends, strict=False)])
        cuts.levels[at] = np.fromiter(zip(*sides, strict=True), dtype=object, count=len(at))

    def yes_shares(self) -> Array:
        """The share of its node's weight that each cut sends to yes."""
        scorer, missing = self.search.scorer, self.n_missing * self.missing_yes
        yes = (self.n_yes + missing).astype(np.int64)
        for at, node in enumerate(self.node if scorer.weights is not None else ()):
            lane = self.entries[self.lane[at], self.level.starts[node] : scorer.last[node] + 1]
            rows = np.concatenate((lane[: self.n_yes[at]], lane[len(lane) - missing[at] :])) & ROW
            yes[at] = np.take(scorer.weights, rows).sum()  # type: ignore[arg-type]
        if len(self.by_subset):
            yes[self.by_subset] = np.add.reduceat(
                self.search.subsets.group_weight[self.members] * self.group_yes, self.first
            )
        shares: Array = yes / scorer.total[self.node]
        return shares

    def goes_yes(self) -> Array:
        """The side of each of the level's rows. The cuts must name each node at most once, in order."""
        level, node = self.level, self.node
        # Along its winning lane, a node's rows are: yes, no, then missing.
        sizes, sides = np.zeros((len(level), 3), dtype=np.intp), np.zeros((len(level), 3), dtype=bool)
        sizes[node, 0], sizes[node, 2] = self.n_yes, self.n_missing
        sizes[:, 1] = level.n - sizes[:, 0] - sizes[:, 2]
        sides[:, 0], sides[node, 2] = True, self.missing_yes
        yes = sides.ravel().repeat(sizes.ravel())
        if len(self.by_subset):
            is_subset = np.zeros(len(level), dtype=bool)
            is_subset[node[self.by_subset]] = True
            yes[level.per_row(is_subset)] = self.group_yes.repeat(self.search.subsets.group_size[self.members])
        lane_start = np.zeros(len(level), dtype=np.intp)
        lane_start[node] = self.lane * self.entries.shape[1]
        cells = level.per_row(lane_start)
        cells += np.arange(len(cells))
        rows = self.entries.take(cells, mode="wrap")
        rows &= ROW
        by_row = np.empty(len(self.search.scorer.table), dtype=bool)
        by_row[rows] = yes
        return by_row.take(level.rows, mode="wrap")
