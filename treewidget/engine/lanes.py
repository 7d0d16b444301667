"""Each feature's rows, sorted once and then kept grouped by node.

A lane holds one entry per row: the rank of its value in the high 32 bits, and the row in the low 32. Missing values
sort last.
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


def missing_first(entries: Array, level: Level) -> tuple[Array, Array]:
    """The same lanes with each node's missing values moved to its front, as rank 0; and how many each node has."""
    gaps = entries >= np.int64(MISSING_RANK) << 32
    n_missing = np.add.reduceat(gaps, level.starts, axis=1, dtype=np.intp)
    front = np.tile([True, False], n_missing.size).repeat(np.stack((n_missing, level.n - n_missing), axis=2).ravel())
    moved = np.empty(entries.size, dtype=np.int64)
    moved[front], moved[~front] = entries[gaps] & ROW, entries[~gaps]
    return moved.reshape(entries.shape), n_missing


class Lanes:
    """Ranked features come first, those with no missing values ahead; then the features that split by subset."""

    def __init__(self, table: Table, level: Level, features: list[int] | None = None) -> None:
        described = table.schema.features
        chosen = range(len(described)) if features is None else features
        kinds = {index: int(table.columns[index].has_missing) if described[index].is_ranked else 2 for index in chosen}
        order = sorted(kinds, key=kinds.__getitem__)
        self.n_complete, self.n_ranked = (sum(kind <= last for kind in kinds.values()) for last in (0, 1))
        self.of_feature = np.zeros(len(described), dtype=np.intp)
        self.of_feature[order] = range(len(order))
        self.width = len(level.rows)
        self.entries = np.empty((len(order), self.width), dtype=np.int64)
        self.distinct = np.empty(len(order), dtype=np.intp)
        self._moves: tuple[Array, int] | None = None
        rows = None if self.width == len(table) else np.sort(level.rows)

        def fill(block: slice) -> None:
            columns = [table.columns[index] for index in order[block]]
            values = [(column if rows is None else column.take(rows)).sortable() for column in columns]
            self.distinct[block] = presort(values, rows, self.entries[block])

        parallel.each(fill, blocks(0, len(order), self.width), self.entries.size)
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
        entries: Array = old.take(np.concatenate(halves, axis=1), mode="wrap")
        self.entries[block, : self.width] = entries
        return entries
