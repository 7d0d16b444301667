"""Prediction against scikit-learn's, with trees grown to the same rules."""

from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treewidget as tw
from benchmarks.peers import as_categories
from benchmarks.timing import best_time, heading, ms, row
from benchmarks.workloads import synthetic

CASES = {
    "2 classes, depth 8": ({"classes": 2}, 8),
    "regression, full depth": ({"classes": 0}, None),
    "10% missing, depth 8": ({"classes": 2, "missing": True}, 8),
    "mixed, depth 8": ({"classes": 0, "mixed": True}, 8),
}


def compare(name, X, ours, theirs):
    tree, estimator = (best_time(lambda model=model: model.predict(X), 200) for model in (ours.tree_, ours))
    peer = best_time(lambda: theirs.predict(as_categories(X)), 200)
    row(name, ms(tree), ms(estimator), ms(peer), f"{peer / tree:.1f}")


def run():
    heading("Predict (ms)", "20 columns", "`Tree`", "Estimator", "scikit-learn", "× scikit-learn")
    for name, (options, depth) in CASES.items():
        data = synthetic(1_000_000, **options)
        X, y = data.X.head(100_000), data.y[:100_000]
        ours, theirs = (
            (tw.TreeClassifier, DecisionTreeClassifier) if data.classes else (tw.TreeRegressor, DecisionTreeRegressor)
        )
        ours = ours(max_depth=depth).fit(X, y)
        theirs = theirs(max_depth=depth, categorical_features="from_dtype" if "mixed" in options else None).fit(
            as_categories(X), y
        )
        compare(f"1,000,000 rows, {name}", data.X, ours, theirs)
        compare(f"1 row, {name}", data.X.head(1), ours, theirs)
