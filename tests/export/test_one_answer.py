"""Execute the generated SQL and Python, and compare with predict."""

import datetime as dt
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treewidget as tw
from tests.export.engines import DIALECTS, run
from tests.strategies import problems

AWKWARD = [
    "R&D",
    "<b>x</b>",
    "O'Neil",
    'a"b',
    "年齢",
    "back\\slash",
    "`tick`",
    "100%",
    "two\nlines",
    "'); DROP TABLE t; --",
    '"""',
    "{x}",
    "select",
]

everywhere = pytest.mark.parametrize("dialect", ["python", *DIALECTS])


def agrees(tree, frame, dialect):
    return run(tree, frame, dialect) == tree.predict(frame).tolist()


def probes(tree, frame, rng, n=200):
    """Training values, thresholds and their neighbours, gaps, blanks and new levels, mixed at random."""
    columns = {}
    for name, column in frame.items():
        if column.dtype == float:
            cuts = tree.nodes.loc[tree.nodes["feature"] == name, "threshold"].astype(float)
            values = [*column, *cuts, *np.nextafter(cuts, 9), *np.nextafter(cuts, -9), np.nan, np.inf, -np.inf]
            columns[name] = rng.choice(values, n)
        else:
            columns[name] = pd.Series(rng.choice([*column.dropna(), None, "new", "", " "], n), dtype=object)
    return pd.DataFrame(columns)


@everywhere
@settings(max_examples=40)
@given(problem=problems(most_rows=60))
def test_random_trees(problem, dialect):
    frame = problem.frame.dropna(axis=1, how="all")
    if frame.shape[1]:
        tree = tw.fit(frame, problem.y, **problem.options)
        assert agrees(tree, probes(tree, frame, np.random.default_rng(0)), dialect)


@everywhere
@settings(max_examples=10)
@given(values=st.lists(st.floats(allow_nan=False), min_size=20, max_size=20, unique=True))
def test_thresholds_of_any_size(values, dialect):
    frame = pd.DataFrame({"x": values})
    tree = tw.fit(frame, np.array(values).clip(-1e90, 1e90) / 3 + np.arange(20), task="regression")
    assert agrees(tree, probes(tree, frame, np.random.default_rng(0)), dialect)


@everywhere
def test_missing_goes_the_learned_way(dialect):
    frame = pd.DataFrame({"x": [1, 2, 8, 9, np.nan]})
    assert run(tw.fit(frame, [0, 0, 1, 1, 0]), frame, dialect) == [0, 0, 1, 1, 0]


TIMES = pd.Series(
    pd.to_datetime(
        ["1969-12-31 23:59:58", "1970-01-01", "2024-03-31 00:30", "2024-03-31 01:30:00.250", None], format="ISO8601"
    )
)
COLUMNS = {
    "dates": TIMES,
    "zoned dates": TIMES.dt.tz_localize("UTC").dt.tz_convert("Europe/Paris"),
    "days": pd.Series([dt.date(2024, 1, day) for day in (1, 2, 4, 9)] + [None]),
    "text dates": pd.Series(["2024-01-01", "2024-01-03", "2024-01-03T10:00:00", "2024-02-01", ""]),
    "text numbers": pd.Series(["1", " 9", "10", "1e3", ""]),
    "durations": pd.Series(pd.to_timedelta(["-1h", "0s", "2s", "400D", None])),
    "large integers": pd.Series([2**60, 2**60 + 1, 2**60 + 2, 2**60 + 4, None], dtype="Int64"),
    "booleans": pd.Series([True, False, None], dtype="boolean"),
    "number codes": pd.Series(pd.Categorical([3, 10, 7, 1, None])),
    "float codes": pd.Series(pd.Categorical([0.1, 2.5, 7, 1, None])),
    "date codes": TIMES.astype("category"),
}


@everywhere
@pytest.mark.parametrize("kind", COLUMNS)
def test_every_kind_of_column(kind, dialect):
    column = COLUMNS[kind]
    tree = tw.fit(pd.DataFrame({"x": column}), list("abcde")[: len(column)])
    assert tree.n_leaves == len(column)
    if column.dtype.kind in "mM" or kind == "large integers":
        cuts = pd.Series(tree.nodes["threshold"].dropna().tolist(), dtype=column.dtype)
        column = pd.concat(
            [column, cuts, cuts + (1 if kind == "large integers" else pd.Timedelta("1ms"))], ignore_index=True
        )
    assert agrees(tree, pd.DataFrame({"x": column}), dialect)


@everywhere
def test_awkward_names_levels_and_labels(dialect):
    rng = np.random.default_rng(0)
    levels = [*AWKWARD, "${env:HOME}"]
    frame = pd.DataFrame({name: rng.choice(levels, 150) for name in AWKWARD})
    y = rng.choice(levels, 150)
    assert run(tw.fit(frame, y), frame, dialect) == y.tolist()


@everywhere
@pytest.mark.parametrize("y", [["only"] * 3, [1.5, 2, 7]])
def test_a_root_alone(y, dialect):
    frame = pd.DataFrame({"x": [1, 1, 1]})
    assert agrees(tw.fit(frame, y), frame, dialect)


@everywhere
def test_a_very_deep_tree(dialect):
    frame = pd.DataFrame({"x": np.arange(1500)})
    assert run(tw.fit(frame, frame["x"].to_numpy() % 2), frame, dialect) == [0, 1] * 750


@pytest.mark.parametrize("dialect", ["python", "sqlite"])
def test_a_balanced_tree_of_32768_leaves_nests_within_the_limits(dialect):
    x = np.arange(2**15)
    assert agrees(tw.fit(pd.DataFrame({"x": x}), x), pd.DataFrame({"x": x[::97]}), dialect)


@everywhere
def test_a_misspelt_column_is_an_error(titanic, dialect):
    tree = tw.fit(titanic, "survived", max_depth=2)
    with pytest.raises(Exception, match="age"):
        run(tree, titanic.rename(columns={"age": "years"}), dialect)


def test_the_function_needs_no_packages(titanic):
    script = (
        tw.fit(titanic, "survived", max_leaf_nodes=4).to_python()
        + "print(predict({'sex': 'male', 'age': '4', 'class': None}))"
    )
    assert (
        subprocess.run([sys.executable, "-S", "-c", script], capture_output=True, text=True, check=True).stdout
        == "survived\n"
    )


def test_an_unknown_dialect_is_refused(titanic):
    with pytest.raises(ValueError, match="Did you mean 'duckdb'"):
        tw.fit(titanic, "survived", max_depth=1).to_sql("duck db")
