"""Score every way of cutting the nodes of a level.

Running sums pass through many nodes at once. They are kept in 64-bit integers, scaled node by node, so they are exact
whatever the order of the rows, and one node's large values cannot swamp the next one's small ones.
"""

import math
from abc import ABC, abstractmethod

import numpy as np

from treewidget.data.schema import Array
from treewidget.data.table import Table
from treewidget.engine.criteria import NOISE, TIE, Criterion, x_log_x
from treewidget.engine.level import Level

FULL_SCALE = 2.0**58


class Scorer(ABC):
    """Gains here are shares of a node's loss. A cut with a ``score`` above zero gains ``(score - base) * unit``."""

    base: Array | float
    unit: Array
    noise: Array
    group_cost: int
    """About how many rows ``scan`` passes in the time that one group of rows takes to score."""

    def __init__(self, table: Table, level: Level, min_rows: int, min_weight: float) -> None:
        if table.weights is None:
            min_rows, min_weight = max(min_rows, math.ceil(min_weight)), 0
        self.table, self.level, self.min_rows = table, level, min_rows
        self.is_limited, self.min_weight = min_rows > 1 or min_weight > 0, None
        self.last = level.starts + level.n - 1
        self.weights: Array | None = None
        self.total = level.weight
        # Each node's first few cuts, and its last few, leave too few rows on one side.
        first = np.minimum(min_rows - 1, level.n)
        middle = np.maximum(level.n - min_rows - first, 0)
        stretches = np.stack((first, middle, level.n - first - middle), axis=1)
        self.allowed = np.tile([False, True, False], len(level)).repeat(stretches.ravel())
        if table.weights is not None:
            self.scaled = np.ldexp(table.weights.take(level.rows), level.per_row(52 - np.frexp(level.weight)[1]))
            self.row_weights = np.maximum(np.rint(self.scaled), 1).astype(np.int64)
            self.whole_total = np.add.reduceat(self.row_weights, level.starts)
            self.weights = self.by_row(self.row_weights)
            self.total = self.whole_total.astype(np.float64)
            self.total_per_row = level.per_row(self.total)
            self.min_weight = min_weight * self.total / level.weight if min_weight else None

    def by_row(self, values: Array) -> Array:
        """From the level's order to the table's."""
        placed = np.empty(len(self.table), dtype=values.dtype)
        placed[self.level.rows] = values
        return placed

    def running(self, steps: Array, totals: Array) -> Array:
        """Running sums within each node, as floats. No cut follows a node's last row, so the sum is reset there."""
        steps[:, self.last] -= totals
        flat = steps.reshape(-1)
        np.add.accumulate(flat, out=flat)
        return steps.astype(np.float64)

    def row_sides(self) -> tuple[Array, Array]:
        """The number of rows to the left and right of each cut."""
        left = np.arange(1.0, len(self.level.rows) + 1)
        right = self.level.per_row(self.last + 1.0) - left
        left -= self.level.per_row(self.level.starts.astype(np.float64))
        right[self.last] = 1
        return left, right

    def weighted_sides(self, weights: Array) -> tuple[Array, Array, Array]:
        """The weight to the left and right of each cut, and whether it is allowed. Overwrites ``weights``."""
        left = self.running(weights, self.whole_total)
        left[:, self.last] = 1
        right = self.total_per_row - left
        right[:, self.last] = 1
        if self.min_weight is None:
            return left, right, self.allowed
        return left, right, self.allowed & (np.minimum(left, right) >= self.level.per_row(self.min_weight))

    def too_small(self, rows: Array, weight: Array, node: Array) -> Array:
        """Whether a side of this size, or the other side, is smaller than a leaf may be."""
        found: Array = (rows < self.min_rows) | (rows > self.level.n[node] - self.min_rows)
        if self.min_weight is not None:
            found |= np.minimum(weight, self.total[node] - weight) < self.min_weight[node]
        return found

    def drop(self, gain: Array, loss: Array) -> Array:
        """From a share of each node's ``loss`` to an amount. Noise becomes zero, and -1 (no cut) stays -1."""
        drop: Array = np.where(gain < 0, -1.0, gain * loss * (gain > self.noise))
        return drop

    def margin(self, gain: Array, node: Array | slice = slice(None)) -> Array:
        """How far below ``gain`` another gain still ties with it."""
        margin: Array = gain * TIE + self.noise[node]
        return margin

    @abstractmethod
    def scan(self, rows: Array) -> Array:
        """The score of cutting after each position, for lanes of ``rows``; zero where no cut is allowed."""

    @abstractmethod
    def group_sums(self, rows: Array, starts: Array, sizes: Array, weight: Array, node: Array) -> Array:
        """What ``gain`` needs to know of each run of rows: a line per class, or one line, with a column per run."""

    @abstractmethod
    def gain(self, sums: Array, weight: Array, node: Array) -> Array:
        """The gain of a side with those added-up ``group_sums`` and that weight."""

    def _spread_gain(self, sums: Array, weight: Array, node: Array, unit: Array) -> Array:
        gain: Array = sums[0] * sums[0] if len(sums) == 1 else np.einsum("k...,k...->...", sums, sums)
        spread = (self.total[node] - weight) * weight
        gain /= np.maximum(spread, 1, out=spread)
        gain *= unit[node]
        return gain


class MeanScorer(Scorer):
    """RSS, and Gini for two classes. With S the sum of residuals on one side, the loss falls by S² W / (W₁ W₂)."""

    def __init__(self, table: Table, level: Level, min_rows: int, min_weight: float) -> None:
        super().__init__(table, level, min_rows, min_weight)
        variance = level.loss / level.weight / (2 if table.n_classes else 1)
        scale = FULL_SCALE / (np.sqrt(variance) * self.total)
        if level.residuals is not None:
            residuals = level.residuals * level.per_row(scale)
        else:
            of_class = level.value[:, ::-1] * (scale / level.weight)[:, None]
            of_class[:, 0] *= -1
            residuals = of_class.take(level.per_row(np.arange(0, of_class.size, 2)) + table.y.take(level.rows))
        if self.weights is not None:
            residuals *= self.scaled
        else:
            self.factor = self.allowed / np.multiply(*self.row_sides())
        # Even steps from an odd start never sum to zero, which tells a cut of no gain from no cut.
        steps = residuals.astype(np.int64)
        steps &= -2
        self.leftover = np.add.reduceat(steps, level.starts)
        self.steps = self.by_row(steps)
        self.group_cost = 8
        self.base, self.unit, self.noise = 0.0, (self.total / FULL_SCALE) ** 2, np.full(len(level), NOISE)

    def scan(self, rows: Array) -> Array:
        steps = self.steps.take(rows, mode="wrap")
        steps[0, 0] += 1
        score = self.running(steps, self.leftover)
        score *= score
        if self.weights is None:
            score *= self.factor
            return score
        left, right, allowed = self.weighted_sides(self.weights.take(rows, mode="wrap"))
        left *= right
        score /= left
        score *= allowed
        return score

    def group_sums(self, rows: Array, starts: Array, sizes: Array, weight: Array, node: Array) -> Array:
        return np.add.reduceat(self.steps.take(rows, mode="wrap"), starts)[None]

    def gain(self, sums: Array, weight: Array, node: Array) -> Array:
        return self._spread_gain(sums, weight, node, self.unit)


class ClassScorer(Scorer):
    """Entropy, and Gini for three or more classes, at a cost that does not grow with the number of classes.

    Both need Σ f(weight of class k) on each side, with f(x) = x² or x log x. Moving a row across the cut changes
    one term, by an amount that depends only on how much of its own class went before it.
    """

    def __init__(self, table: Table, level: Level, min_rows: int, min_weight: float, criterion: Criterion) -> None:
        super().__init__(table, level, min_rows, min_weight)
        self.entropy = criterion == "entropy"
        classes = table.n_classes
        cell = level.per_row(np.arange(0, len(level) * classes, classes)) + table.y.take(level.rows)
        sizes = np.bincount(cell, minlength=len(level) * classes).reshape(-1, classes).T
        counts = (
            sizes if self.weights is None else np.bincount(cell, self.row_weights, sizes.size).reshape(-1, classes).T
        )
        self.counts = counts.astype(np.float64)
        # A power of two brings each node's weight just under 1 without rounding.
        self.shrink = np.ldexp(1.0, -np.frexp(self.total)[1])
        whole = self.total * self.shrink
        self.terms = self._term(self.counts * self.shrink).sum(axis=0)

        # Sorted by class, then node, every lane has the same runs.
        lengths, totals = sizes.ravel(), counts.ravel().astype(np.int64)
        self.earlier_runs = (totals.cumsum() - totals).repeat(lengths)
        self.run_shrink = np.tile(self.shrink, classes).repeat(lengths)
        self.run_total = totals.repeat(lengths) * self.run_shrink
        if self.weights is None:
            self.shared_steps = self._steps(np.arange(1, len(cell) + 1), 1)
            self.shared_factors = self._factors(*self.row_sides(), self.allowed)

        impurity = np.maximum(level.loss / level.weight, 1e-200)
        self.unit = 1 / (FULL_SCALE * whole * impurity)
        self.noise = NOISE * (classes if self.entropy else 1) / impurity
        self.base = (10 - x_log_x(whole)) * FULL_SCALE if self.entropy else self.terms / whole
        self.group_cost = classes * (3 if self.entropy else 1)
        self.gini_unit = 1 / impurity

    def _term(self, share: Array) -> Array:
        return ((x_log_x(share) if self.entropy else share * share) * FULL_SCALE).astype(np.int64)

    def _steps(self, passed: Array, own: Array | int) -> list[Array]:
        """How each row, in class order, changes the left and right sums or, for entropy, their total."""
        after = (passed - self.earlier_runs) * self.run_shrink
        before = after - own * self.run_shrink
        left = self._term(after) - self._term(before)
        right = self._term(self.run_total - after) - self._term(self.run_total - before)
        return [left + right] if self.entropy else [left, right]

    def _factors(self, left: Array, right: Array, allowed: Array) -> list[Array]:
        shrink = self.level.per_row(self.shrink)
        if self.entropy:  # Adding 10 keeps every score above zero.
            return [(10 - x_log_x(left * shrink) - x_log_x(right * shrink)) * FULL_SCALE, allowed]
        return [allowed / (left * shrink), allowed / (right * shrink)]

    def scan(self, rows: Array) -> Array:
        by_class = self.table.y.take(rows, mode="wrap").argsort(axis=1, kind="stable")
        if len(rows) > 1:
            by_class += np.arange(0, rows.size, rows.shape[1])[:, None]
        if self.weights is None:
            steps, factors = self.shared_steps, self.shared_factors
        else:
            weights = self.weights.take(rows, mode="wrap")
            own = weights.take(by_class)
            steps, factors = self._steps(own.cumsum(axis=1), own), self._factors(*self.weighted_sides(weights))
        placed = [np.empty(rows.shape, dtype=np.int64) for _ in steps]
        for target, step in zip(placed, steps, strict=True):
            target.reshape(-1)[by_class] = step
        if self.entropy:
            score = self.running(placed[0], np.zeros(1, dtype=np.int64))
            score += factors[0]
            score *= factors[1]
            return score
        score = self.running(placed[0], self.terms)
        score *= factors[0]
        placed[1][:, self.level.starts] += self.terms
        right = self.running(placed[1], np.zeros(1, dtype=np.int64))
        right *= factors[1]
        score += right
        return score

    def group_sums(self, rows: Array, starts: Array, sizes: Array, weight: Array, node: Array) -> Array:
        groups, classes = len(starts), self.table.n_classes
        cell = np.multiply(self.table.y.take(rows), groups, dtype=np.intp)
        cell += np.arange(groups).repeat(sizes)
        weights = None if self.weights is None else self.weights.take(rows)
        sums = np.bincount(cell, weights, classes * groups).reshape(classes, groups)
        if self.entropy:
            return sums.astype(np.int64)
        centred: Array = sums - self.counts.take(node, axis=1) * (weight / self.total[node])
        return centred

    def gain(self, sums: Array, weight: Array, node: Array) -> Array:
        if not self.entropy:
            return self._spread_gain(sums, weight, node, self.gini_unit)
        counts, total, shrink = self.counts[:, node], self.total[node], self.shrink[node]
        within = (x_log_x(sums * shrink) + x_log_x((counts - sums) * shrink)).sum(axis=0)
        between = x_log_x(weight * shrink) + x_log_x((total - weight) * shrink) - x_log_x(total * shrink)
        gain: Array = ((within - between) * FULL_SCALE - self.terms[node]) * self.unit[node]
        return np.maximum(gain, 0)


def make_scorer(table: Table, level: Level, criterion: Criterion, min_rows: int, min_weight: float = 0) -> Scorer:
    if criterion == "entropy" or table.n_classes > 2:
        return ClassScorer(table, level, min_rows, min_weight, criterion)
    return MeanScorer(table, level, min_rows, min_weight)
