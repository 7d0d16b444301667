"""A node in words: where it is, what it holds, and the arithmetic of its impurity.

A line of arithmetic is a list of spans: ``[text]``, ``[text, "bold"]`` or ``[text, colour]``.
"""

import numpy as np

from treewidget.engine.model import Model
from treewidget.engine.nodes import ROUNDING, Nodes
from treewidget.errors import counted
from treewidget.view import numbers, wording
from treewidget.view.marks import Json
from treewidget.view.palette import Palette

Span = tuple[str] | tuple[str, str]

MOST_TERMS = 6
MOST_CONDITIONS = 12
LONGEST_ID = 16


def details(model: Model, index: int, palette: Palette, allowed: list[wording.Allowed], node_id: str) -> Json:
    """``allowed`` is the node's merged path."""
    nodes, features = model.nodes, model.schema.features
    n = int(nodes.n[index])
    where = "the root" if index == 0 else f"node {node_id}" if len(node_id) <= LONGEST_ID else f"depth {len(node_id):,}"
    weight = f" · weight {numbers.amount(float(nodes.weight[index]))}" if model.weighted else ""
    lines = [_impurity_line(model, index, palette)] if n else []
    if n and not nodes.is_leaf[index]:
        lines += split_lines(model, nodes.take(np.array([index, index + 1, nodes.no[index]])))
    return {
        "title": wording.condition(features, *model.branch(index), 4)[:200] if index else "All rows",
        "subtitle": f"{where} · {counted(n, 'row')} ({numbers.percent(n / nodes.n[0])}){weight}",
        "path": [each.text(6)[:200] for each in allowed[-MOST_CONDITIONS:]] if nodes.depth[index] > 1 else [],
        "holds": _holds(model, index, palette) if n else [],
        "lines": lines,
    }


def _largest_classes(model: Model, index: int) -> tuple[list[int], int]:
    counts = model.nodes.value[index]
    present = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return sorted(present[:MOST_TERMS].tolist()), max(0, len(present) - MOST_TERMS)


def _holds(model: Model, index: int, palette: Palette) -> list[tuple[str, str | None]]:
    """Class counts with their colours, or the mean and spread."""
    nodes = model.nodes
    if model.schema.classes is None:
        spread = wording.mean(model, float(nodes.impurity[index]) ** 0.5)
        return [
            (f"mean {wording.prediction(model, index)}", palette.of_node(index)),
            (f"standard deviation {spread}", None),
        ]
    codes, others = _largest_classes(model, index)
    found: list[tuple[str, str | None]] = [
        (
            f"{numbers.label(model.schema.classes[code])[:60]} {numbers.amount(nodes.value[index, code])}",
            palette.colours[code],
        )
        for code in codes
    ]
    return [*found, (f"{others} more", None)] if others else found


def _impurity_line(model: Model, index: int, palette: Palette) -> list[Span]:
    nodes = model.nodes
    result: Span = (wording.impurity_number(model, float(nodes.loss[index]), float(nodes.weight[index])), "bold")
    if not model.classifying:
        mean = wording.prediction(model, index)
        shifted = f"y + {mean[1:]}" if mean.startswith("-") else f"y − {mean}"
        return [
            (f"RSS = Σ {'w ' if model.weighted else ''}({shifted})² over {counted(int(nodes.n[index]), 'row')} = ",),
            result,
        ]
    total = numbers.amount(float(nodes.weight[index]))
    codes, others = _largest_classes(model, index)
    line: list[Span] = [("Gini = 1" if model.criterion == "gini" else "Entropy =",)]
    for code in codes:
        count: Span = (numbers.amount(nodes.value[index, code]), palette.colours[code])
        if model.criterion == "gini":
            line += [(" −\xa0(",), count, (f"/{total})²",)]
        else:
            line += [(" −\xa0",), count, (f"/{total}\xa0log₂(",), count, (f"/{total})",)]
    return [*line, (f" − … ({others} more) =\xa0" if others else " =\xa0",), result]


def split_lines(model: Model, family: Nodes) -> list[list[Span]]:
    """The impurity after a split, and the gain. ``family`` is a node and its two children."""
    loss, weight, drop = family.loss.tolist(), family.weight.tolist(), float(family.loss[0] - family.loss[1:].sum())
    drop = drop if drop > loss[0] * ROUNDING else 0.0
    before, yes, no = (wording.impurity_number(model, *pair) for pair in zip(loss, weight, strict=True))
    after, gain = (
        wording.impurity_number(model, loss[1] + loss[2], weight[0]),
        wording.gain_number(model, drop, weight[0]),
    )
    if not model.classifying:
        return [
            [(f"After = {yes} + {no} = ",), (after, "bold")],
            [(f"Drop in RSS = {before} − {after} = ",), (gain, "bold")],
        ]
    total, yes_weight, no_weight = map(numbers.amount, weight)
    # The two impurities get as many places as it takes for their difference to round to the gain.
    least = max(3, len(gain.partition(".")[2]))
    for places in range(least, least + 3):
        high, low = (round(value / weight[0], places) for value in (loss[0], loss[1] + loss[2]))
        if wording.gain_number(model, high - low, 1) == gain:
            break
    precise = f"{high:.{places}f} − {low:.{places}f}"
    return [
        [(f"After = {yes_weight}/{total}\xa0×\xa0{yes} + {no_weight}/{total}\xa0×\xa0{no} =\xa0",), (after, "bold")],
        [(f"Gain = {precise} = ",), (gain, "bold")],
    ]
