"""Each feature's rows, sorted once and then kept grouped by node.

A lane holds one entry per row: the rank of its value in the high 32 bits, and the row in the low 32. Missing values
sort last. A ranked feature that has some gets a twin lane in which they sort first, so one scan serves both sides.
"""

import numpy as np

from treewidget.data.schema import Array
from treewidget.data.table import Table
from treewidget.engine import parallel
from treewidget.engine.level import Level
from treewidget.engine.sorting import MISSING_RANK, presort

ROW = np.int64(2**32 - 1)
BLOCK_CELLS = 131_072
"""Lanes are handled together up to about this many entries, which keeps the work within a core's cache."""

STAYS, YES, NO = 0, 1, 2


def blocks(start: int, stop: int, width: int) -> list[slice]:
    step = max(1, BLOCK_CELLS // width)
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]


class Lanes:
    """The ranked features' lanes come first, then their twins, then those of the features that split by subset."""

    def __init__(self, table: Table, level: Level, features: list[int] | None = None) -> None:
        described = table.schema.features
        features = list(range(len(described))) if features is None else features
        self.width = len(level.rows)
        rows = None if self.width == len(table) else np.sort(level.rows)
        ranked = [index for index in features if described[index].is_ranked]
        subset = [index for index in features if not described[index].is_ranked]
        twins = [index for index in ranked if table.columns[index].has_missing]
        self.n_ranked = len(ranked) + len(twins)
        self.entries = np.empty((self.n_ranked + len(subset), self.width), dtype=np.int64)
        self.distinct = np.empty(len(self.entries), dtype=np.intp)
        self.places = np.arange(self.width)
        self.has_twins = bool(twins)
        self.main = np.zeros(len(described), dtype=np.intp)
        self.main[ranked + subset] = [*range(len(ranked)), *range(self.n_ranked, len(self.entries))]
        self.twin = self.main.copy()
        self.twin[twins] = range(len(ranked), self.n_ranked)
        self._moves: tuple[Array, int] | None = None

        def fill(block: slice) -> None:
            columns = [table.columns[index] for index in features[block]]
            values = [(column if rows is None else column.take(rows)).sortable() for column in columns]
            for index, (lane, distinct) in zip(features[block], presort(values, rows), strict=True):
                main, twin = self.main[index], self.twin[index]
                self.entries[main], self.distinct[main], self.distinct[twin] = lane, distinct, distinct
                if twin != main:
                    present = lane.searchsorted(np.int64(MISSING_RANK) << 32)
                    self.entries[twin] = np.concatenate((lane[present:] & ROW, lane[:present]))

        parallel.each(fill, blocks(0, len(features), self.width), self.entries.size)
        if len(level) > 1:
            self._group(len(table), level)

    def _group(self, n_rows: int, level: Level) -> None:
        node_of_row = np.empty(n_rows, dtype=np.min_scalar_type(len(level)))
        node_of_row[level.rows] = level.per_row(np.arange(len(level)))

        def group(block: slice) -> None:
            entries = self.entries[block]
            order = node_of_row.take(entries & ROW).argsort(axis=1, kind="stable")
            entries[:] = np.take_along_axis(entries, order, axis=1)

        parallel.each(group, blocks(0, len(self.entries), self.width), self.entries.size)

    def descend(self, side_of_row: Array, width: int) -> None:
        """Move on to the next level. Each block is partitioned when it is next read, while it is in cache."""
        self._moves, self.width = (side_of_row, self.width), width

    def read(self, block: slice) -> Array:
        """The block's entries at this level. Read each block once per level."""
        if self._moves is None:
            return self.entries[block]
        side_of_row, old_width = self._moves
        old = np.ascontiguousarray(self.entries[block, :old_width])
        side = side_of_row.take(old & ROW, mode="wrap").ravel()
        halves = [(side == wanted).nonzero()[0].reshape(len(old), -1) for wanted in (YES, NO)]
        entries = old.take(np.concatenate(halves, axis=1), mode="wrap")
        self.entries[block, : self.width] = entries
        return entries
