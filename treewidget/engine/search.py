"""The one split search: the best cut of every feature in every node of a level."""

from dataclasses import dataclass

import numpy as np

from treewidget.data.schema import MISSING, Array
from treewidget.engine import parallel
from treewidget.engine.groups import Groups
from treewidget.engine.lanes import ROW, Lanes, blocks
from treewidget.engine.level import ranges
from treewidget.engine.question import Flag
from treewidget.engine.scoring import Scorer
from treewidget.engine.sorting import MISSING_RANK
from treewidget.engine.subsets import Subsets, search_subsets


@dataclass(eq=False, slots=True)
class Cuts:
    """Chosen cuts. ``low`` and ``high`` are rows that hold the neighbouring values; ``levels`` the yes and no codes."""

    feature: Array
    low: Array
    high: Array
    flags: Array
    levels: Array


def scan_lanes(scorer: Scorer, entries: Array, tied: bool = True) -> Array:
    """The score of cutting after each entry; zero between equal values."""
    score = scorer.scan(entries & ROW)
    if tied:
        flat = entries.reshape(-1)
        score.reshape(-1)[:-1] *= (flat[1:] ^ flat[:-1]) > ROW
    return score


class Search:
    """``gains`` has a line per feature and a column per node: a share of the node's loss, or -1 for no valid cut.

    With ``winners_only``, features that cannot win a node may be left below their best.
    """

    def __init__(self, scorer: Scorer, lanes: Lanes, *, winners_only: bool = False) -> None:
        self.scorer, self.lanes, self.level = scorer, lanes, scorer.level
        n_lanes, n_nodes, width = len(lanes.entries), len(self.level), lanes.width
        self._gain = np.empty((n_lanes, n_nodes))
        self._position = np.zeros((n_lanes, n_nodes), dtype=np.int32)
        ranked, by_subset = blocks(0, lanes.n_ranked, width), blocks(lanes.n_ranked, n_lanes, width)
        to_beat = None
        if by_subset and winners_only and scorer.is_limited:
            parallel.each(self._search_ranked, ranked, lanes.n_ranked * width)
            ranked, to_beat = [], self._gain[: lanes.n_ranked].max(axis=0, initial=0)
            to_beat -= scorer.margin(to_beat)

        def search(block: slice) -> Subsets | None:
            if block.start >= lanes.n_ranked:
                return search_subsets(scorer, lanes.read(block), to_beat)
            self._search_ranked(block)
            return None

        # Subsets take longest, so they start first.
        if parts := list(filter(None, parallel.each(search, by_subset + ranked, n_lanes * width))):
            self._subsets = Subsets.join(parts)
            self._gain[lanes.n_ranked :] = self._subsets.gain.reshape(-1, n_nodes)
        self.gains = self._gain.take(lanes.main, axis=0)
        if lanes.has_twins:
            np.maximum(self.gains, self._gain.take(lanes.twin, axis=0), out=self.gains)

    def _search_ranked(self, block: slice) -> None:
        scorer, level, entries = self.scorer, self.level, self.lanes.read(block)
        distinct = int(self.lanes.distinct[block].max())
        if distinct * len(level) * scorer.group_cost < entries.shape[1]:
            groups = Groups.of(scorer, entries)
            gain, cut, _ = groups.best_cuts(scorer)
            self._gain[block] = gain.reshape(len(entries), -1)
            self._position[block] = ((groups.starts[cut] + groups.size[cut] - 1) % entries.shape[1]).reshape(
                len(entries), -1
            )
            return
        score = scan_lanes(scorer, entries, self.lanes.distinct[block].min() < self.lanes.entries.shape[1])
        # Scores are never negative, so their bits order as they do, and integers reduce faster.
        best = np.maximum.reduceat(score.view(np.int64), level.starts, axis=1).view(np.float64)
        gain = np.maximum((best - scorer.base) * scorer.unit, 0)
        bar = np.maximum(best - scorer.margin(gain) / scorer.unit, 1e-300)
        reached = score >= level.per_row(bar)
        reached[:, -1] = True  # Gives the nodes with no valid cut something to find.
        ties = reached.reshape(-1).nonzero()[0]
        offsets = np.arange(0, score.size, score.shape[1])[:, None]
        self._position[block] = ties.take(ties.searchsorted(offsets + level.starts)) - offsets
        gain[best <= 0] = -1
        self._gain[block] = gain

    def winners(self) -> tuple[Array, Array]:
        """Each node's best feature, the earliest on a tie, and the fall in total impurity that it brings (or -1)."""
        best = self.gains.max(axis=0)
        return self.ties(best).argmax(axis=0), np.where(
            best < 0, -1.0, best * self.level.loss * (best > self.scorer.noise)
        )

    def ties(self, best: Array) -> Array:
        """Which features come within rounding of each node's ``best`` gain."""
        ties: Array = self.gains >= np.maximum(best - self.scorer.margin(best), 0)
        return ties

    def _lane(self, feature: Array, node: Array) -> Array:
        """Of a feature's two lanes, the better one; on a tie, that with the lower threshold, then missing goes no."""
        lanes = self.lanes
        main: Array = lanes.main[feature]
        if not lanes.has_twins:
            return main
        twin = lanes.twin[feature]
        gain, twin_gain = self._gain[main, node], self._gain[twin, node]
        margin = self.scorer.margin(np.abs(gain), node)
        rank, twin_rank = (lanes.entries[lane, self._position[lane, node]] >> 32 for lane in (main, twin))
        tied_lower = (twin_gain >= np.maximum(gain - margin, 0)) & (twin_rank < rank)
        return np.where((twin_gain > gain + margin) | tied_lower, twin, main)

    def cuts(self, feature: Array, node: Array) -> Cuts:
        """Describe the best cut of each (feature, node) pair; each must have one."""
        lanes, lane = self.lanes, self._lane(feature, node)
        position = self._position[lane, node]
        low, high = lanes.entries[lane, position], lanes.entries[lane, position + 1]
        flags = np.zeros(len(node), dtype=np.uint8)
        if lanes.has_twins:
            main = lanes.main[feature]
            flags[lanes.entries[main, self.scorer.last[node]] >> 32 == MISSING_RANK] = Flag.MISSING_SEEN
            flags[lane != main] = Flag.MISSING_SEEN | Flag.MISSING_YES
            flags[low >> 32 == 0] |= Flag.ASKS_MISSING
        cuts = Cuts(feature, low & ROW, high & ROW, flags, np.empty(len(node), dtype=object))
        self._chosen = node, lane, position
        self._pieces: tuple[Array, Array, Array] | None = None
        if lanes.n_ranked < len(lanes.entries) and len(by_subset := (lane >= lanes.n_ranked).nonzero()[0]):
            self._describe_subsets(
                cuts, by_subset, (lane[by_subset] - lanes.n_ranked) * len(self.level) + node[by_subset]
            )
        return cuts

    def _describe_subsets(self, cuts: Cuts, at: Array, segment: Array) -> None:
        found = self._subsets
        n_groups = found.n_groups[segment]
        first, members = n_groups.cumsum() - n_groups, ranges(found.first_group[segment], n_groups)
        last = first + n_groups - 1
        feature, rows = cuts.feature[at].repeat(n_groups), found.group_row[members]
        codes = np.empty(len(members), dtype=np.int32)
        for index in set(cuts.feature[at].tolist()):
            codes[feature == index] = self.scorer.table.columns[index].values[rows[feature == index]]

        side = found.group_side[members]
        yes = side == side[first].repeat(n_groups)
        seen = codes[last] == MISSING
        asks_missing = seen & ~yes[last] & (np.add.reduceat(yes, first, dtype=np.intp) == n_groups - 1)
        yes ^= asks_missing.repeat(n_groups)
        cuts.flags[at] = (
            seen * Flag.MISSING_SEEN
            + (seen & yes[last]) * Flag.MISSING_YES
            + asks_missing * Flag.ASKS_MISSING
            + found.approximate[segment] * Flag.APPROXIMATE
        )
        sides = []
        for chosen in (yes & (codes != MISSING), ~yes & (codes != MISSING)):
            levels, ends = tuple(codes[chosen].tolist()), chosen.cumsum()[last].tolist()
            sides.append([levels[start:end] for start, end in zip([0, *ends], ends, strict=False)])
        cuts.levels[at] = np.fromiter(zip(*sides, strict=True), dtype=object, count=len(at))
        self._pieces = yes, members, first

    def yes_shares(self) -> Array:
        """The share of its node's weight that each of the latest ``cuts`` sends to yes."""
        node, lane, position = self._chosen
        starts, weights = self.level.starts[node], self.scorer.weights
        yes = position + 1 - starts
        if weights is not None:
            sides = (
                self.lanes.entries[each, start : start + n] for each, start, n in zip(lane, starts, yes, strict=True)
            )
            yes = np.array([weights.take(side & ROW).sum() for side in sides])
        if self._pieces is not None:
            chosen, members, first = self._pieces
            yes[lane >= self.lanes.n_ranked] = np.add.reduceat(self._subsets.group_weight[members] * chosen, first)
        shares: Array = yes / self.scorer.total[node]
        return shares

    def goes_yes(self) -> Array:
        """For each of the level's rows, its side under the latest ``cuts``, which must name each node at most once."""
        level, entries = self.level, self.lanes.entries
        node, lane, position = self._chosen
        lane_start, sizes = np.zeros(len(level), dtype=np.intp), np.zeros((len(level), 2), dtype=np.intp)
        lane_start[node] = lane * entries.shape[1]
        sizes[node, 0] = np.maximum(position + 1 - level.starts[node], 0)
        sizes[:, 1] = level.n - sizes[:, 0]
        yes = np.tile([True, False], len(level)).repeat(sizes.ravel())
        if self._pieces is not None:
            by_subset = np.zeros(len(level), dtype=bool)
            by_subset[node] = lane >= self.lanes.n_ranked
            yes[level.per_row(by_subset)] = self._pieces[0].repeat(self._subsets.group_size[self._pieces[1]])
        cells = level.per_row(lane_start)
        cells += self.lanes.places[: len(cells)]
        rows = entries.take(cells, mode="wrap")
        rows &= ROW
        by_row = np.empty(len(self.scorer.table), dtype=bool)
        by_row[rows] = yes
        return by_row.take(level.rows, mode="wrap")
