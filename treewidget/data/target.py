"""Read the target and the weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from treewidget.data import values
from treewidget.data.features import Notes, encode, level_codes, note_lookalikes, read_feature
from treewidget.data.schema import MISSING, Array, Feature, Schema, Task
from treewidget.data.values import Series
from treewidget.errors import DataError, counted, listing, suggestion

MOST_CLASSES = 500
HIGHEST_CLASS_CODE = 20
LARGEST_MAGNITUDE = 1e100


def read_target(name: str, series: Series, task: Task | None, notes: Notes) -> tuple[Array, tuple[Any, ...] | None]:
    """Class codes with their classes, or floats with None."""
    if task not in (None, "classification", "regression"):
        raise ValueError(f"task must be 'classification' or 'regression', not {task!r}.")
    if task is None:
        task, series = _infer_task(name, series, notes)
    if task == "regression":
        return _numbers(name, series), None
    codes, classes = values.in_level_order(series, *values.distinct(name, series))
    if len(classes) > MOST_CLASSES:
        raise DataError(
            f"The target {name!r} has {len(classes):,} classes; the most is {MOST_CLASSES}. "
            "Group the rare ones or, if they are quantities, pass task='regression'."
        )
    note_lookalikes(name, classes, notes)
    return codes, tuple(classes)


def _infer_task(name: str, series: Series, notes: Notes) -> tuple[Task, Series]:
    if series.dtype.kind not in "iuf":
        found = values.distinct(name, series)[1]
        plainly_classes = len(found) <= HIGHEST_CLASS_CODE and not all(map(values.is_number, found))
        if series.dtype.kind not in "mM" and (plainly_classes or values.has_own_order(series)):
            return "classification", series
        read = read_feature(name, series, notes, wanted=True)
        if read is None or read[0].is_category:
            return "classification", series
        if read[0].kind in ("date", "duration"):
            raise DataError(f"The target {name!r} holds {read[0].kind}s. Turn them into numbers, such as days.")
    numbers = encode(Feature(name, "number"), series).values
    reason = _reason_for_classes(numbers[~np.isnan(numbers)])
    if reason:
        notes.add(f"{name!r} {reason}, so this is classification. To predict its mean, pass task='regression'.")
        return "classification", series
    notes.add(f"{name!r} is numeric, so this is regression. To treat it as classes, pass task='classification'.")
    return "regression", series


def _reason_for_classes(numbers: Array) -> str | None:
    if len(numbers) == 0 or not np.isfinite(numbers).all():
        return None
    low, high = numbers.min(), numbers.max()
    if low < high and ((numbers == low) | (numbers == high)).all():
        return "has two values"
    if low in (0, 1) and low < high <= HIGHEST_CLASS_CODE and (numbers == np.floor(numbers)).all():
        counts = np.bincount(numbers.astype(np.intp))[int(low) :]
        if counts.all() and len(numbers) > len(counts):
            return f"holds the codes {low:.0f} to {high:.0f}"
    return None


def _numbers(name: str, series: Series) -> Array:
    column = encode(Feature(name, "integer"), series)
    numbers = column.floats()
    if column.gaps is not None and len(np.unique(numbers[~column.gaps])) < len(np.unique(column.values[~column.gaps])):
        raise DataError(f"The target {name!r} holds whole numbers too large to average exactly. Subtract an offset.")
    if infinite := int(np.isinf(numbers).sum()):
        raise DataError(f"The target {name!r} is infinite in {counted(infinite, 'row')}. Drop or replace those values.")
    largest = np.fmax.reduce(np.abs(numbers), initial=0)
    if largest > LARGEST_MAGNITUDE or 0 < largest < 1 / LARGEST_MAGNITUDE:
        raise DataError(f"The target {name!r} is of size {largest:.0e}, too extreme to square. Rescale it.")
    return numbers


def encode_target(schema: Schema, series: Series) -> Array:
    """Encode the target of new data. A class that the tree never saw is ``UNKNOWN``."""
    if schema.classes is None:
        return _numbers(schema.target, series)
    return level_codes(schema.target, {label: code for code, label in enumerate(schema.classes)}, series)


def has_target(y: Array) -> Array:
    present: Array = ~np.isnan(y) if y.dtype.kind == "f" else y != MISSING
    return present


def read_weights(series: Series) -> Array:
    weights = encode(Feature("weights" if series.name is None else str(series.name), "number"), series).values
    for fault, found in (("missing (NaN)", np.isnan(weights)), ("negative", weights < 0)):
        if found.any():
            raise DataError(f"The weight is {fault} in {counted(int(found.sum()), 'row')}. Weights must be 0 or more.")
    if (weights > LARGEST_MAGNITUDE).any():
        raise DataError("Some weights are infinite or too large to add up. Rescale them.")
    return weights


def class_factors(class_weight: Any, classes: tuple[Any, ...] | None, y: Array, weights: Array | None) -> Array:
    """What each class's weights are multiplied by. ``balanced`` gives every class the same total."""
    if classes is None:
        raise ValueError("class_weight is for classification. For regression, use weights.")
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(y, weights, minlength=len(classes))
        factors: Array = totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf)
        return factors
    if not isinstance(class_weight, Mapping):
        raise ValueError(f"class_weight must be a dict or 'balanced', not {class_weight!r}.")
    if unknown := [label for label in class_weight if label not in classes]:
        raise DataError(f"class_weight names {listing(unknown)}, not a class. {suggestion(unknown[0], classes)}")
    if not all(values.is_number(factor) and 0 <= factor < LARGEST_MAGNITUDE for factor in class_weight.values()):
        raise DataError(f"Class weights must be finite numbers of 0 or more, not {dict(class_weight)!r}.")
    return np.array([class_weight.get(label, 1.0) for label in classes], dtype=np.float64)
