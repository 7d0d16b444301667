"""The one split search: the best cut of every feature in every node of a level."""

import numpy as np

from treewidget.data.schema import Array
from treewidget.engine import parallel
from treewidget.engine.groups import Groups
from treewidget.engine.lanes import ROW, Lanes, blocks, missing_first
from treewidget.engine.scoring import Scorer
from treewidget.engine.subsets import Subsets, search_subsets


def scan_lanes(scorer: Scorer, entries: Array, tied: bool = True) -> Array:
    """The score of cutting after each entry; zero between equal values."""
    score = scorer.scan(entries & ROW)
    if tied:
        flat = entries.reshape(-1)
        score.reshape(-1)[:-1] *= (flat[1:] ^ flat[:-1]) > ROW
    return score


class Search:
    """``gains`` has a line per feature and a column per node: a share of the node's loss, or -1 for no valid cut.

    For ranked lanes, ``n_yes`` counts the rows with a value that go yes, ``n_missing`` those with none, and
    ``missing_yes`` tells their side. With ``winners_only``, features that cannot win may be left below their best.
    """

    def __init__(self, scorer: Scorer, lanes: Lanes, *, winners_only: bool = False) -> None:
        self.scorer, self.lanes, self.level = scorer, lanes, scorer.level
        n_lanes, width = len(lanes.entries), lanes.width
        shape = n_lanes, len(self.level)
        self._gain = np.empty(shape)
        self.n_yes, self.n_missing = np.zeros((2, *shape), dtype=np.int32)
        self.missing_yes = np.zeros(shape, dtype=bool)
        ranked = blocks(lanes.n_complete, lanes.n_ranked, width) + blocks(0, lanes.n_complete, width)
        by_subset, to_beat = blocks(lanes.n_ranked, n_lanes, width), None
        if by_subset and winners_only and scorer.is_limited:
            parallel.each(self._search_ranked, ranked, lanes.n_ranked * width)
            ranked, to_beat = [], self._gain[: lanes.n_ranked].max(axis=0, initial=0)
            to_beat -= scorer.margin(to_beat)

        def search(block: slice) -> Subsets | None:
            if block.start >= lanes.n_ranked:
                return search_subsets(scorer, lanes.read(block), to_beat)
            self._search_ranked(block)
            return None

        # The slowest blocks start first.
        if parts := list(filter(None, parallel.each(search, by_subset + ranked, n_lanes * width))):
            self.subsets = Subsets.join(parts)
            self._gain[lanes.n_ranked :] = self.subsets.gain.reshape(-1, len(self.level))
        self.gains = self._gain.take(lanes.of_feature, axis=0)

    def _search_ranked(self, block: slice) -> None:
        """Scan with missing values on the no side, then on the yes side. A tie goes to the lower threshold, then no."""
        entries, distinct = self.lanes.read(block), self.lanes.distinct[block]
        gain, n_yes = self._best_cuts(entries, distinct)
        if block.start >= self.lanes.n_complete:
            moved, n_missing = missing_first(entries, self.level)
            other_gain, other_yes = self._best_cuts(moved, distinct)
            other_yes -= n_missing
            margin = self.scorer.margin(np.abs(gain))
            wins = (other_gain > gain + margin) | ((other_gain >= np.maximum(gain - margin, 0)) & (other_yes < n_yes))
            wins &= n_missing > 0
            self.n_missing[block], self.missing_yes[block] = n_missing, wins
            gain, n_yes = np.maximum(gain, other_gain), np.where(wins, other_yes, n_yes)
        self._gain[block], self.n_yes[block] = gain, n_yes

    def _best_cuts(self, entries: Array, distinct: Array) -> tuple[Array, Array]:
        """For each lane and node: the best gain, and how many rows come before the first cut that ties with it."""
        scorer, level, (n_lanes, width) = self.scorer, self.level, entries.shape
        starts = np.arange(0, entries.size, width)[:, None] + level.starts
        if int(distinct.max()) * len(level) * scorer.group_cost < width:
            groups = Groups.of(scorer, entries)
            gain, cut, _ = groups.best_cuts(scorer)
            return gain.reshape(n_lanes, -1), (groups.starts[cut] + groups.size[cut]).reshape(n_lanes, -1) - starts
        score = scan_lanes(scorer, entries, distinct.min() < self.lanes.entries.shape[1])
        # Scores are never negative, so their bits order as they do, and integers reduce faster.
        best = np.maximum.reduceat(score.view(np.int64), level.starts, axis=1).view(np.float64)
        gain = np.maximum((best - scorer.base) * scorer.unit, 0)
        reached = score >= level.per_row(np.maximum(best - scorer.margin(gain) / scorer.unit, 1e-300))
        reached[:, -1] = True  # Gives the nodes with no valid cut something to find.
        ties = reached.reshape(-1).nonzero()[0]
        gain[best <= 0] = -1
        return gain, ties.take(ties.searchsorted(starts)) - starts + 1

    def winners(self) -> tuple[Array, Array]:
        """Each node's best feature, the earliest on a tie, and the fall in total impurity that it brings (or -1)."""
        best = self.gains.max(axis=0)
        return self.ties(best).argmax(axis=0), self.scorer.drop(best, self.level.loss)

    def ties(self, best: Array) -> Array:
        """Which features come within rounding of each node's ``best`` gain."""
        ties: Array = self.gains >= np.maximum(best - self.scorer.margin(best), 0)
        return ties
