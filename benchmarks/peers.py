"""One tree from each peer, timed from the raw DataFrame. None where a peer cannot do the job."""

import math
import subprocess
import tempfile
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import pyarrow as pa
import xgboost
from pyarrow import csv
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.timing import best_time

DEEPEST = 64
RPART_SECONDS = 30


def text_columns(X):
    return [name for name, dtype in X.dtypes.items() if not pd.api.types.is_numeric_dtype(dtype)]


def as_categories(X):
    return X.astype(dict.fromkeys(names, "category")) if (names := text_columns(X)) else X


def one_hot(X):
    return pd.get_dummies(X) if text_columns(X) else X


def scikit_learn(data, rules):
    """Its own categorical splits where it has them: for regression and two classes."""
    tree = DecisionTreeClassifier if data.classes else DecisionTreeRegressor
    if text_columns(data.X) and data.classes <= 2:
        return best_time(
            lambda: tree(categorical_features="from_dtype", **rules).fit(as_categories(data.X), data.y, data.weights)
        )
    return best_time(lambda: tree(**rules).fit(one_hot(data.X), data.y, data.weights))


def sparse_one_hot(X):
    """XGBoost takes an absent entry as missing, so the numbers are all stored, zeros too."""
    numbers = X.drop(columns=text_columns(X)).to_numpy(np.float32)
    indices, values, width = [np.broadcast_to(np.arange(numbers.shape[1]), numbers.shape)], [numbers], numbers.shape[1]
    for name in text_columns(X):
        codes, levels = X[name].factorize(use_na_sentinel=False)
        indices.append(codes[:, None] + width)
        values.append(np.ones((len(X), 1), np.float32))
        width += len(levels)
    return sparse.csr_array((np.hstack(values).ravel(), np.hstack(indices).ravel(), np.arange(len(X) + 1) * X.shape[1]))


def xgboost_exact(data, rules):
    """Unpenalised squared error gives CART's tree for regression and two classes. Text is one-hot."""
    if data.classes > 2 or "max_leaf_nodes" in rules:
        return None
    settings = {
        "tree_method": "exact",
        "max_depth": rules.get("max_depth", DEEPEST),
        "eta": 1,
        "lambda": 0,
        "min_child_weight": 0,
    }
    return min(
        best_time(
            lambda encode=encode: xgboost.train(
                settings, xgboost.DMatrix(encode(data.X), data.y, weight=data.weights), 1
            )
        )
        for encode in ([one_hot, sparse_one_hot] if text_columns(data.X) else [one_hot])
    )


def rpart(data, rules):
    """Timed inside R, from a data frame of factors. rpart stops at depth 30."""
    if "max_leaf_nodes" in rules:
        return None
    with tempfile.TemporaryDirectory() as folder:
        table = data.X.assign(target=data.y, weight=1 if data.weights is None else data.weights)
        csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), file := Path(folder, "table.csv"))
        script, method = Path(__file__).with_name("rpart.R"), "class" if data.classes else "anova"
        command = ["Rscript", script, file, method, str(rules.get("max_depth", 30))]
        try:
            patience = RPART_SECONDS * max(1, data.X.size / 5e6)
            return float(subprocess.run(command, capture_output=True, text=True, check=True, timeout=patience).stdout)
        except subprocess.TimeoutExpired:
            return math.inf


def lightgbm_binned(data, rules):
    if data.classes > 2:
        return None
    leaves = rules.get("max_leaf_nodes", 2 ** rules["max_depth"] if "max_depth" in rules else None)
    if leaves is None:
        return None
    settings = {"num_leaves": leaves, "max_depth": rules.get("max_depth", -1), "min_data_in_leaf": 1, "verbose": -1}
    return best_time(
        lambda: lightgbm.train(settings, lightgbm.Dataset(as_categories(data.X), data.y, weight=data.weights), 1)
    )


EXACT = {"scikit-learn": scikit_learn, "XGBoost": xgboost_exact, "rpart": rpart}
