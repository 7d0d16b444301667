"""The tree in words: indented, or as one rule per leaf."""

import pandas as pd

from treewidget.engine.model import Model
from treewidget.view import numbers, wording


def _outcome(model: Model, index: int) -> str:
    nodes = model.nodes
    share = f" ({numbers.percent(float(model.shares[index].max()))})" if model.classifying and nodes.n[index] else ""
    return f"{wording.prediction(model, index)}{share}"


def to_text(model: Model) -> str:
    nodes, lines = model.nodes, []
    for index, depth in enumerate(nodes.depth.tolist()):
        where = wording.condition(model.schema.features, *model.branch(index)) if index else "all rows"
        facts = f"n {nodes.n[index]:,}, {wording.impurity(model, index)}"
        line = f"{where} → {_outcome(model, index)}  [{facts}]" if nodes.is_leaf[index] else f"{where}  [{facts}]"
        lines.append("    " * depth + _one_line(line))
    return "\n".join(lines) + "\n"


def _one_line(text: str) -> str:
    return text.replace("\r", "\\r").replace("\n", "\\n")


def to_rules(model: Model) -> pd.DataFrame:
    nodes, ids = model.nodes, model.nodes.ids()
    conditions = {
        index: wording.rule(allowed.values()) for index, allowed in wording.paths(model) if nodes.is_leaf[index]
    }
    leaves = list(conditions)
    columns = {
        "rule": [
            (f"if {condition} then " if condition else "always ")
            + f"{model.schema.target} = {wording.prediction(model, index)}"
            for index, condition in conditions.items()
        ],
        "condition": list(conditions.values()),
        "prediction": model.predictions[leaves],
        "n": nodes.n[leaves],
        **({"share": model.shares[leaves].max(axis=1)} if model.classifying else {}),
        "impurity": nodes.impurity[leaves],
    }
    return pd.DataFrame(columns, index=pd.Index([ids[index] for index in leaves], name="node"))


def rules_text(model: Model) -> str:
    rules = to_rules(model)
    return "".join(f"{_one_line(rule)}  [n {n:,}]\n" for rule, n in zip(rules["rule"], rules["n"], strict=True))
