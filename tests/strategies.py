"""Small random problems that are full of ties, gaps and rare levels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from hypothesis import strategies as st

KINDS = ("smooth", "coarse", "text", "pair", "ordered")


@dataclass
class Problem:
    frame: pd.DataFrame
    y: np.ndarray
    weights: np.ndarray | None
    criterion: str

    @property
    def options(self):
        task = "regression" if self.criterion == "rss" else "classification"
        return {"task": task, "criterion": self.criterion, "weights": self.weights}

    @property
    def w(self):
        return [1] * len(self.y) if self.weights is None else self.weights.tolist()


def column(kind, n, gaps, rng):
    if kind == "smooth":
        values = pd.Series(rng.normal(size=n))
    elif kind == "coarse":
        values = pd.Series(rng.integers(-2, 3, n).astype(float))
    elif kind == "ordered":
        levels = ["low", "mid", "high", "top"]
        values = pd.Series(pd.Categorical(rng.choice(levels, n), levels, ordered=True))
    else:
        values = pd.Series(rng.choice(list("ab" if kind == "pair" else "abcdef"), n), dtype=object)
    return values.mask(rng.random(n) < gaps)


@st.composite
def problems(draw, most_rows=24, weights=("none", "whole", "real")):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n = int(rng.integers(2, most_rows + 1))
    kinds = draw(st.lists(st.tuples(st.sampled_from(KINDS), st.sampled_from([0, 0.25])), min_size=1, max_size=4))
    frame = pd.DataFrame({f"{kind}{i}": column(kind, n, gaps, rng) for i, (kind, gaps) in enumerate(kinds)})
    criterion = draw(st.sampled_from(["gini", "entropy", "rss"]))
    y = rng.integers(0, draw(st.sampled_from([2, 3, 5])), n)
    if criterion == "rss" and draw(st.booleans()):
        y = rng.normal(size=n)
    weight = {"none": None, "whole": rng.integers(1, 4, n), "real": rng.random(n) + 0.01}[
        draw(st.sampled_from(weights))
    ]
    return Problem(frame, y.astype(float) if criterion == "rss" else y, weight, criterion)


rules = st.fixed_dictionaries(
    {},
    optional={
        "max_depth": st.integers(1, 4),
        "min_samples_split": st.integers(2, 8),
        "min_samples_leaf": st.integers(1, 4),
        "min_impurity_decrease": st.sampled_from([0.0011, 0.0233]),
    },
)
