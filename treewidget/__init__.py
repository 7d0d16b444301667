"""Decision trees that you grow, question and prune by hand in a notebook."""

from treewidget import datasets
from treewidget.errors import DataError, DataWarning
from treewidget.fitting import fit
from treewidget.tree import Tree

__all__ = ["DataError", "DataWarning", "Tree", "datasets", "fit"]
