"""Score the cut after every row of sorted lanes."""

from abc import ABC, abstractmethod

import numpy as np

from treewidget.data.schema import Array
from treewidget.engine.criteria import x_log_x
from treewidget.engine.lanes import Lanes
from treewidget.engine.scoring import FULL_SCALE, ClassScorer, MeanScorer, Scorer, running_floats


class Scanner(ABC):
    """A cut with a score above zero gains ``(score - base) * scorer.unit``."""

    base: Array | float = 0.0

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.level = scorer, (level := scorer.level)
        self.last = level.starts + level.n - 1
        self.left = np.arange(len(level.rows), dtype=np.float64)
        self.right = level.per_row(self.last + 0.0)
        self.right -= self.left
        self.left -= level.per_row(level.starts - 1.0)
        self.allowed = (self.right if scorer.min_rows == 1 else np.minimum(self.left, self.right)) >= scorer.min_rows
        self.right[self.last] = 1
        if scorer.weights is not None:
            self.total_per_row = level.per_row(scorer.total)

    def scores(self, lanes: Lanes) -> Array:
        """The score of cutting after each item; zero between equal values, and where no cut is allowed."""
        score = self._scan(lanes.places)
        if lanes.ranks is not None:
            ranks = lanes.ranks.reshape(-1)
            score.reshape(-1)[:-1] *= ranks[1:] != ranks[:-1]
        return score

    def gain(self, score: Array) -> Array:
        gain: Array = np.maximum((score - self.base) * self.scorer.unit, 0)
        return gain

    def best_cuts(self, lanes: Lanes) -> tuple[Array, Array]:
        """The best gain of each node of each lane (or -1), and each item after which a cut ties with it."""
        score = self.scores(lanes)
        # Scores are never negative, so their bits order as they do, and integers reduce faster.
        best = np.maximum.reduceat(score.view(np.int64), self.level.starts, axis=1).view(np.float64)
        gain = self.gain(best)
        reached = score >= self.level.per_row(np.maximum(best - self.scorer.margin(gain) / self.scorer.unit, 1e-300))
        reached[-1, -1] = True  # Gives the nodes with no valid cut something to find.
        np.putmask(gain, best <= 0, -1.0)
        return gain.ravel(), reached.ravel().nonzero()[0]

    @abstractmethod
    def _scan(self, places: Array) -> Array: ...

    def _running(self, steps: Array, totals: Array | None) -> Array:
        """Running sums within each node, as floats. No cut follows a node's last row, so the sum is reset there."""
        if totals is not None:
            steps[:, self.last] -= totals
        return running_floats(steps)

    def _weighted_sides(self, weights: Array) -> tuple[Array, Array, Array]:
        """The weight to the left and right of each cut, and whether it is allowed. Overwrites ``weights``."""
        left = self._running(weights, self.scorer.whole_total)
        left[:, self.last] = 1
        right = self.total_per_row - left
        right[:, self.last] = 1
        if self.scorer.min_weight is None:
            return left, right, self.allowed
        return left, right, self.allowed & (np.minimum(left, right) >= self.level.per_row(self.scorer.min_weight))


class MeanScanner(Scanner):
    scorer: MeanScorer

    def __init__(self, scorer: MeanScorer) -> None:
        super().__init__(scorer)
        if scorer.weights is None:
            self.left *= self.right
            self.factor = np.divide(self.allowed, self.left, out=self.left)
        del self.left, self.right

    def _scan(self, places: Array) -> Array:
        steps = self.scorer.steps.take(places, mode="wrap")
        steps[0, 0] += 1
        score = self._running(steps, self.scorer.sums)
        score *= score
        if self.scorer.weights is None:
            score *= self.factor
            return score
        left, right, allowed = self._weighted_sides(self.scorer.weights.take(places, mode="wrap"))
        left *= right
        score /= left
        score *= allowed
        return score


class ClassScanner(Scanner):
    """Scans at a cost that does not grow with the number of classes.

    Moving a row across the cut changes one class's term, by an amount that depends only on how much of that class
    went before it.
    """

    scorer: ClassScorer

    def __init__(self, scorer: ClassScorer) -> None:
        super().__init__(scorer)
        # Sorted by class, then node, every lane has the same runs.
        totals = scorer.sums.ravel()
        lengths = totals if scorer.weights is None else scorer.by_class(None).ravel()
        self.earlier_runs = (totals.cumsum() - totals).repeat(lengths)
        self.run_shrink = np.tile(scorer.shrink, len(scorer.sums)).repeat(lengths)
        self.run_total = totals.repeat(lengths) * self.run_shrink
        if scorer.weights is None:
            self.shared_steps = self._steps(np.arange(1, len(self.left) + 1), 1)
            self.shared_factors = self._factors(self.left, self.right, self.allowed)
            del self.earlier_runs, self.run_shrink, self.run_total
        del self.left, self.right
        whole = scorer.total * scorer.shrink
        self.base = (10 - x_log_x(whole)) * FULL_SCALE if scorer.entropy else scorer.terms / whole

    def _steps(self, passed: Array, own: Array | int) -> list[Array]:
        """How each row, in class order, changes the left and right sums or, for entropy, their total."""
        term = self.scorer.term
        after = (passed - self.earlier_runs) * self.run_shrink
        before = after - own * self.run_shrink
        left, right = term(after) - term(before), term(self.run_total - after) - term(self.run_total - before)
        return [left + right] if self.scorer.entropy else [left, right]

    def _factors(self, left: Array, right: Array, allowed: Array) -> list[Array]:
        shrink = self.level.per_row(self.scorer.shrink)
        if self.scorer.entropy:  # Adding 10 keeps every score above zero.
            return [(10 - x_log_x(left * shrink) - x_log_x(right * shrink)) * FULL_SCALE, allowed]
        return [allowed / (left * shrink), allowed / (right * shrink)]

    def _scan(self, places: Array) -> Array:
        scorer = self.scorer
        by_class = self.level.y.take(places, mode="wrap").argsort(axis=1, kind="stable")
        if len(places) > 1:
            by_class += np.arange(0, places.size, places.shape[1])[:, None]
        if scorer.weights is None:
            steps, factors = self.shared_steps, self.shared_factors
        else:
            weights = scorer.weights.take(places, mode="wrap")
            own = weights.take(by_class)
            steps, factors = self._steps(own.cumsum(axis=1), own), self._factors(*self._weighted_sides(weights))
        placed = [np.empty(places.shape, dtype=np.int64) for _ in steps]
        for target, step in zip(placed, steps, strict=True):
            target.reshape(-1)[by_class] = step
        if scorer.entropy:
            score = self._running(placed[0], None)
            score += factors[0]
            score *= factors[1]
            return score
        score = self._running(placed[0], scorer.terms)
        score *= factors[0]
        placed[1][:, self.level.starts] += scorer.terms
        right = self._running(placed[1], None)
        right *= factors[1]
        score += right
        return score


def make_scanner(scorer: Scorer) -> Scanner:
    if isinstance(scorer, ClassScorer):
        return ClassScanner(scorer)
    assert isinstance(scorer, MeanScorer)
    return MeanScanner(scorer)
