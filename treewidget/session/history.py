"""Edits as reversible patches, so that history costs only what each edit changed."""

from dataclasses import dataclass

import numpy as np

from treewidget.data.schema import Array
from treewidget.engine.level import ranges
from treewidget.engine.nodes import Nodes
from treewidget.engine.rules import Rules

BEST_DROP, LEAF_SIZE, TEST_ROWS, TEST_WEIGHT, TEST_ERROR = range(5)
"""Columns of ``Annotated.facts``. ``BEST_DROP`` holds only under the ``min_samples_leaf`` in ``LEAF_SIZE``."""


@dataclass(frozen=True, eq=False)
class Annotated:
    """Nodes, with a row of facts about each that would need the data to find again."""

    nodes: Nodes
    facts: Array

    def take(self, indices: Array) -> "Annotated":
        return Annotated(self.nodes.take(indices), self.facts[indices])


@dataclass(frozen=True, eq=False, slots=True)
class Patch:
    """Remove the nodes at ``removed``, and put in ``added`` so that they end up at ``places``."""

    removed: Array
    places: Array
    added: Annotated

    @staticmethod
    def replacing(nodes: Nodes, roots: Array, forest: Annotated) -> "Patch":
        """Swap the subtree of each of ``roots`` for the next tree of ``forest``."""
        old_sizes = nodes.end[roots] - roots
        new_roots = np.flatnonzero(forest.nodes.parent < 0)
        sizes = forest.nodes.end[new_roots] - new_roots
        growth = sizes - old_sizes
        return Patch(ranges(roots, old_sizes), ranges(roots + growth.cumsum() - growth, sizes), forest)

    def apply(self, old: Annotated) -> tuple[Annotated, "Patch"]:
        """The new tree, and the patch that restores the old one."""
        stays = np.ones(len(old.nodes), dtype=bool)
        stays[self.removed] = False
        is_old = np.ones(len(stays) - len(self.removed) + len(self.places), dtype=bool)
        is_old[self.places] = False
        source = np.zeros(len(is_old), dtype=np.intp)
        source[is_old] = stays.nonzero()[0]

        def patched(before: Array, added: Array) -> Array:
            after = before.take(source, axis=0)
            after[self.places] = added
            return after

        nodes = Nodes(*map(patched, old.nodes.columns(), self.added.nodes.columns()))
        return Annotated(nodes, patched(old.facts, self.added.facts)), Patch(
            self.places, self.removed, old.take(self.removed)
        )


@dataclass(frozen=True, slots=True)
class Caption:
    """What an edit did, in words."""

    heading: str
    text: str


@dataclass(frozen=True, eq=False, slots=True)
class Edit:
    """One entry of history. ``call`` is the method call that made it; ``node`` is the node that it was about."""

    patch: Patch | None
    rules: Rules
    call: str
    caption: Caption
    node: str | None = None
