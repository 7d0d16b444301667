"""How well the tree does on the training and test rows, from its nodes alone."""

from dataclasses import dataclass

import numpy as np

from treewidget.data.schema import Array
from treewidget.engine.counting import training_error
from treewidget.session.history import TEST_ERROR, TEST_WEIGHT
from treewidget.session.workspace import Workspace
from treewidget.view import numbers, wording


@dataclass(frozen=True, eq=False)
class Errors:
    """Each node's error as a leaf, the total over the leaves under each node, and the weight of all the rows."""

    as_leaf: Array
    below: Array
    weight: float

    @staticmethod
    def of(space: Workspace, as_leaf: Array, weight: float) -> "Errors":
        running = np.concatenate(([0], np.where(space.nodes.is_leaf, as_leaf, 0).cumsum()))
        return Errors(as_leaf, running[space.nodes.end] - running[:-1], weight)

    @property
    def total(self) -> float:
        return float(self.below[0])

    def without(self, index: int) -> float:
        """The total error with one split pruned."""
        return max(0.0, self.total - float(self.below[index]) + float(self.as_leaf[index]))


class Scores:
    def __init__(self, space: Workspace) -> None:
        self.model = space.model
        self.train = Errors.of(space, training_error(space.nodes, self.model.classifying), float(space.nodes.weight[0]))
        facts = space.annotated.facts
        self.test = None if space.test is None else Errors.of(space, facts[:, TEST_ERROR], float(facts[0, TEST_WEIGHT]))

    def text(self, error: float, weight: float, places: int = 1) -> str:
        """Accuracy, or RMSE."""
        if self.model.classifying:
            return numbers.percent(max(0.0, 1 - error / weight), places)
        return numbers.rounded((error / weight) ** 0.5)

    @property
    def measure(self) -> str:
        return ("weighted " if self.model.weighted else "") + ("accuracy" if self.model.classifying else "RMSE")

    def headline(self, error: float) -> str:
        """The training figure that edits are judged by: accuracy, or RSS."""
        if self.model.classifying:
            return self.text(error, self.train.weight)
        return wording.impurity_number(self.model, error, self.train.weight)

    def change(self, before: "Scores") -> str:
        name = f"Training {self.measure}" if self.model.classifying else "RSS"
        return f"{name}: {before.headline(before.train.total)} → {self.headline(self.train.total)}."
