"""CART by brute force, in exact fractions where it can be. Shares no code with the engine."""

import math
from fractions import Fraction
from itertools import combinations

import pandas as pd


def loss(rows, y, w, criterion):
    """Weight times impurity."""
    total = sum(Fraction(w[i]) for i in rows)
    if criterion == "rss":
        mean = sum(Fraction(w[i]) * Fraction(y[i]) for i in rows) / total
        return sum(Fraction(w[i]) * (Fraction(y[i]) - mean) ** 2 for i in rows)
    shares = [sum(Fraction(w[i]) for i in rows if y[i] == label) / total for label in {y[i] for i in rows}]
    if criterion == "gini":
        return total * (1 - sum(share**2 for share in shares))
    return Fraction(-float(total) * math.fsum(share * math.log2(share) for share in shares))


def yes_sides(column, rows):
    """Every allowed set of yes rows, lowest threshold first."""
    values = column.tolist()
    missing = {i for i in rows if pd.isna(values[i])}
    present = [i for i in rows if i not in missing]
    ordered = getattr(column.dtype, "ordered", False)
    seen = {values[i] for i in present}
    levels = [level for level in column.cat.categories if level in seen] if ordered else sorted(seen)
    if ordered or pd.api.types.is_numeric_dtype(column):
        groups = [levels[:size] for size in range(1, len(levels))]
    else:
        groups = [(levels[0], *rest) for size in range(len(levels) - 1) for rest in combinations(levels[1:], size)]
    if missing and present:
        yield missing
    for group in groups:
        yes = {i for i in present if values[i] in group}
        yield yes
        if missing:
            yield yes | missing


def candidates(frame, rows, y, w, criterion, min_leaf=1):
    """(drop in loss, column, yes rows) for every allowed split, in the order that breaks ties."""
    whole = loss(rows, y, w, criterion)
    return [
        (whole - loss(yes, y, w, criterion) - loss(set(rows) - yes, y, w, criterion), name, yes)
        for name in frame.columns
        for yes in yes_sides(frame[name], rows)
        if min_leaf <= len(yes) <= len(rows) - min_leaf
    ]


def rows_by_node(tree, frame):
    leaves = ["" if leaf == "root" else leaf for leaf in tree.apply(frame)]
    return {
        node: {i for i, leaf in enumerate(leaves) if node == "root" or leaf.startswith(node)}
        for node in tree.nodes.index
    }


def children(node):
    stem = "" if node == "root" else node
    return stem + "Y", stem + "N"


def subtrees(nodes, node="root"):
    """The leaves of every pruning of a tree."""
    found = [[node]]
    if not nodes.loc[node, "is_leaf"]:
        yes, no = (subtrees(nodes, child) for child in children(node))
        found += [left + right for left in yes for right in no]
    return found


def best_subtree(nodes, alpha):
    """The leaves of the smallest pruning with the least cost."""
    weight = nodes.get("weight", nodes["n"])
    cost = (nodes["impurity"] * weight / weight["root"] + alpha).to_dict()
    costs = [(sum(cost[leaf] for leaf in leaves), leaves) for leaves in subtrees(nodes)]
    least = min(total for total, _ in costs)
    return min((leaves for total, leaves in costs if total <= least + 1e-11), key=len)
