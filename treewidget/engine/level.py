"""Several nodes side by side: their rows, grouped by node, and their statistics."""

from dataclasses import dataclass

import numpy as np

from treewidget.data.schema import Array
from treewidget.data.table import Table
from treewidget.engine.criteria import Criterion, class_loss

SMALLEST_RSS = 1e-250


@dataclass(eq=False, slots=True)
class Level:
    """``rows`` holds one run per node, each in ``Table.order``; no node is empty.

    ``loss`` is weight times impurity. ``value`` has a row per node: its class weights, or its mean. For regression,
    ``residuals`` is each row's distance from its node's mean.
    """

    rows: Array
    n: Array
    starts: Array
    weight: Array
    loss: Array
    value: Array
    residuals: Array | None

    def __len__(self) -> int:
        return len(self.n)

    def per_row(self, of_nodes: Array) -> Array:
        """Repeat each node's value for each of its rows."""
        return of_nodes.repeat(self.n, axis=-1)

    def select(self, chosen: Array) -> "Level":
        """The nodes where ``chosen`` is true."""
        if chosen.all():
            return self
        nodes, kept = chosen.nonzero()[0], self.per_row(chosen).nonzero()[0]
        n = self.n[nodes]
        residuals = None if self.residuals is None else self.residuals.take(kept, mode="wrap")
        return Level(
            self.rows.take(kept, mode="wrap"),
            n,
            n.cumsum() - n,
            self.weight[nodes],
            self.loss[nodes],
            self.value[nodes],
            residuals,
        )

    def divide(self, goes_yes: Array, split: Array) -> tuple[Array, Array]:
        """The rows and sizes of the children of the ``split`` nodes: every yes child, then every no child."""
        goes_no = ~goes_yes
        if not split.all():
            moving = self.per_row(split)
            goes_yes, goes_no = goes_yes & moving, goes_no & moving
        yes = goes_yes.nonzero()[0]
        starts, n = self.starts[split], self.n[split]
        n_yes = yes.searchsorted(starts + n) - yes.searchsorted(starts)
        return self.rows.take(np.concatenate((yes, goes_no.nonzero()[0]))), np.concatenate((n_yes, n - n_yes))


def measure(table: Table, criterion: Criterion, rows: Array, n: Array) -> Level:
    """Count up nodes whose rows stand in consecutive runs of the sizes ``n``."""
    starts = n.cumsum() - n
    y = table.y.take(rows, mode="wrap")
    weights = None if table.weights is None else table.weights.take(rows)
    if classes := table.n_classes:
        # Rows stand in class order, so each class of each node is one run.
        fresh = np.empty(len(y), dtype=bool)
        np.not_equal(y[1:], y[:-1], out=fresh[1:])
        fresh[starts] = True
        runs = fresh.nonzero()[0]
        counts = np.zeros((len(n), classes))
        counts[starts.searchsorted(runs, "right") - 1, y[runs]] = (
            run_lengths(runs, len(y)) if weights is None else np.add.reduceat(weights, runs)
        )
        weight = counts.sum(axis=1)
        return Level(rows, n, starts, weight, class_loss(counts, weight, criterion), counts, None)

    # Measuring from the median keeps small differences between large targets, and a constant one exact.
    middle = y[starts + n // 2]
    y -= middle.repeat(n)
    weight = n.astype(np.float64) if weights is None else np.add.reduceat(weights, starts)
    shift = np.add.reduceat(y if weights is None else y * weights, starts) / weight
    y -= shift.repeat(n)
    loss = np.add.reduceat(y * y if weights is None else y * y * weights, starts)
    loss[loss < SMALLEST_RSS] = 0
    return Level(rows, n, starts, weight, loss, (middle + shift)[:, None], y)


def measure_one(table: Table, criterion: Criterion, rows: Array) -> Level:
    return measure(table, criterion, rows, np.array([len(rows)]))


def run_lengths(starts: Array, total: int) -> Array:
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def ranges(starts: Array, lengths: Array) -> Array:
    """``arange(start, start + length)`` for each pair, end to end."""
    joined: Array = (starts - (lengths.cumsum() - lengths)).repeat(lengths) + np.arange(lengths.sum())
    return joined
