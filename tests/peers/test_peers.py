"""At every node of a peer's tree, set our choice beside the peer's, and account for any difference."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treewidget as tw
from tests import reference
from tests.peers.tables import MAX_DEPTH, MIN_LEAF, TABLES, load


def account(X, y, left, criterion):
    """Why our split of these rows differs from the peer's, which sends ``left`` one way, or is None at a leaf."""
    task = "regression" if criterion == "rss" else "classification"
    stump = tw.fit(X, y, features=list(X), task=task, criterion=criterion, max_depth=1, min_samples_leaf=MIN_LEAF)
    ours = stump.apply(X) == "Y"
    if (stump.n_leaves == 1 and left is None) or (left is not None and len(set(ours == left)) == 1):
        return "same"

    def loss(side):
        parts = [np.flatnonzero(part) for part in (side, ~side) if part.any()]
        return float(sum(reference.loss(part, y.tolist(), [1] * len(y), criterion) for part in parts))

    our_loss, their_loss = loss(ours), loss(np.ones(len(y), bool) if left is None else left)
    if our_loss == pytest.approx(their_loss, rel=1e-10):
        return "a split of no gain" if left is None else "tie"
    assert our_loss < their_loss
    feature = stump.nodes.loc["root", "feature"]
    if X.isna().any().any():
        return "missing values"
    assert stump.nodes.loc["root", "categories"], f"unexplained difference on {feature}"
    return "a grouping out of mean order"


def criterion_for(y, classes="gini"):
    return "rss" if y.dtype.kind in "if" else classes


@pytest.mark.parametrize("name", TABLES)
def test_rpart(name):
    X, y = load(name)
    answers = pd.read_csv(Path(__file__).parent / "rpart-answers.tsv", sep="\t", keep_default_na=False)
    rows, found = {1: X.index}, Counter()
    for node in answers[answers["table"] == name].itertuples():
        here, left = rows[node.node], None
        assert len(here) == node.n
        if node.feature:
            values = X.loc[here, node.feature]
            if pd.api.types.is_numeric_dtype(values):
                left = (
                    values < float(node.left[1:]) if node.left[0] == "<" else values > float(node.left[1:])
                ).to_numpy()
            else:
                left = values.isin(node.left.split("|")).to_numpy()
            # With no surrogates, rpart stops a row at a split on its missing value. To score it, send it with the rest.
            rows[2 * node.node], rows[2 * node.node + 1] = here[left], here[~left & values.notna()]
            left = np.where(values.isna(), 2 * left.sum() > values.notna().sum(), left)
        if node.node < 2**MAX_DEPTH:
            found[account(X.loc[here], y[here], left, criterion_for(y))] += 1
    print(name, dict(found))
    assert found["same"] > found.total() / 2


@pytest.mark.parametrize("classes", ["gini", "entropy"])
@pytest.mark.parametrize("name", TABLES)
def test_scikit_learn(name, classes):
    X, y = load(name)
    X, criterion, rules = (
        pd.get_dummies(X, dtype=float),
        criterion_for(y, classes),
        {"max_depth": MAX_DEPTH, "min_samples_leaf": MIN_LEAF},
    )
    peer = (
        DecisionTreeRegressor(**rules) if criterion == "rss" else DecisionTreeClassifier(criterion=criterion, **rules)
    )
    passes = peer.set_params(random_state=0).fit(X, y).decision_path(X).toarray().astype(bool)
    found = Counter()
    for node, (child, depth) in enumerate(zip(peer.tree_.children_left, peer.tree_.compute_node_depths(), strict=True)):
        if depth <= MAX_DEPTH:
            here = passes[:, node]
            found[account(X[here], y[here], passes[here, child] if child > 0 else None, criterion)] += 1
    print(name, dict(found))
    assert set(found) <= {"same", "tie"}


def test_the_pruning_path_and_importances_match_scikit_learns_where_nothing_ties():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 10**6, (2000, 4)), rng.normal(size=2000)
    peer, tree = DecisionTreeRegressor(min_samples_leaf=8).fit(X, y), tw.fit(X, y, min_samples_leaf=8)
    theirs, ours = peer.cost_complexity_pruning_path(X, y), tree.pruning_path()
    assert ours["alpha"].tolist() == pytest.approx(theirs.ccp_alphas)
    assert ours["impurity"].tolist() == pytest.approx(theirs.impurities)
    assert tree.importances.tolist() == pytest.approx(peer.feature_importances_)
