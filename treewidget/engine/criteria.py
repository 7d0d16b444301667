"""The measures of impurity, and what counts as a tie."""

from typing import Any, Literal, cast

import numpy as np

from treewidget.data.schema import Array, Task

Criterion = Literal["gini", "entropy", "rss"]

TIE = 1e-10
"""Two quantities within this share of each other are equal."""

NOISE = 1e-14
"""A gain below this share of a node's impurity is zero."""


def choose_criterion(criterion: Any, task: Task) -> Criterion:
    allowed = ("rss",) if task == "regression" else ("gini", "entropy")
    if criterion is not None and criterion not in allowed:
        choices = " or ".join(map(repr, allowed))
        raise ValueError(f"For {task}, criterion must be {choices}, not {criterion!r}. To change the task, pass task=.")
    return cast(Criterion, criterion or allowed[0])


def x_log_x(x: Array) -> Array:
    """In bits, and zero at zero."""
    product: Array = x * np.log2(np.maximum(x, 1e-300))
    return product


def class_loss(counts: Array, weight: Array, criterion: Criterion) -> Array:
    """Weight times impurity, from one row of class weights per node."""
    shares = counts / weight[:, None]
    terms = -x_log_x(shares) if criterion == "entropy" else shares * (1 - shares)
    loss: Array = terms.sum(axis=1) * weight + 0.0
    return loss


def at_least(first: Any, second: Any) -> Any:
    """``first >= second`` for amounts that carry rounding error."""
    return first >= second * (1 - TIE)


def comparable(drop: Array) -> Array:
    """Round off the last digits, so that falls in impurity that tie compare equal."""
    mantissa, exponent = np.frexp(drop)
    rounded: Array = np.ldexp(np.rint(mantissa * 2.0**32), exponent - 32)
    return rounded
