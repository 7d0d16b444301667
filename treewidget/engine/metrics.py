"""How well a tree predicts rows whose targets are known."""

from typing import Any

import numpy as np
import pandas as pd

from treewidget.data.schema import UNKNOWN
from treewidget.data.table import Table
from treewidget.engine.model import Model

UNKNOWN_CLASS = "(other)"


def evaluate(model: Model, table: Table) -> dict[str, Any]:
    """Accuracy and the confusion matrix, or RMSE and R²."""
    leaf, y, weights = model.router.leaves(table.columns, len(table)), table.y, table.weights
    if model.schema.classes is None:
        mean_square = float(np.average((y - model.predictions[leaf]) ** 2, weights=weights))
        shifted = y - y[0]
        variance = float(np.average((shifted - np.average(shifted, weights=weights)) ** 2, weights=weights))
        r2 = 1 - mean_square / variance if variance else float(mean_square == 0)
        return {"n": len(table), "rmse": mean_square**0.5, "r2": r2}
    classes = list(model.schema.classes)
    actual = [*classes, UNKNOWN_CLASS] if y.min() < 0 else classes
    cell = (
        np.where(y.astype(np.intp) == UNKNOWN, len(classes), y.astype(np.intp)) * len(classes) + model.nodes.mode[leaf]
    )
    counts = np.bincount(cell, weights, len(actual) * len(classes)).reshape(len(actual), -1)
    confusion = pd.DataFrame(counts, pd.Index(actual, name="actual"), pd.Index(classes, name="predicted"))
    return {"n": len(table), "accuracy": float(counts.trace() / counts.sum()), "confusion": confusion}
