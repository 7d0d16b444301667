"""Cross-validation, large tables, large trees, memory and import time."""

import gc
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import treewidget as tw
from benchmarks.timing import best_time, heading, ms, row
from benchmarks.workloads import synthetic

MEMORY_CASES = {
    "2 classes": {"classes": 2},
    "regression, 10% missing": {"classes": 0, "missing": True},
    "regression, mixed": {"classes": 0, "mixed": True},
}


def once(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def ratio(name, measured, base, unit="ms"):
    row(name, f"{ms(measured)} {unit}", f"{ms(base)} {unit}", f"{measured / base:.2f}")


def cross_validation():
    for name, data in (
        ("2 classes", synthetic(50_000, 2)),
        ("regression", synthetic(50_000, 0)),
        ("mixed", synthetic(1000, 0, mixed=True)),
    ):
        times = [
            best_time(lambda data=data, alpha=alpha: tw.fit(data.X, data.y, ccp_alpha=alpha)) for alpha in ("cv", 0)
        ]
        ratio(f'`ccp_alpha="cv"` ÷ one fit, {len(data.y):,} rows, {name}', *times)


def million_rows():
    large, small = synthetic(1_000_000, 2), synthetic(100_000, 2)
    ratio(
        "1,000,000 ÷ 100,000 rows, depth 8",
        *(best_time(lambda d=d: tw.fit(d.X, d.y, max_depth=8)) for d in (large, small)),
    )
    stump = best_time(lambda: DecisionTreeClassifier(max_depth=1).fit(large.X, large.y))
    against = "1,000,000 × 20: {} ÷ scikit-learn's depth-1 fit"
    ratio(against.format("opening the widget"), best_time(lambda: tw.TreeWidget(large.X, large.y).close(), 3), stump)
    w = tw.TreeWidget(large.X, large.y)
    ratio(against.format("slowest of 8 steps"), max(once(w.step) for _ in range(8)), stump)
    ratio(against.format("prune and undo"), best_time(lambda: (w.prune("root"), w.undo())), stump)
    w.close()


def peak_megabytes(work):
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def step_and_grow(data):
    w = tw.TreeWidget(data.X, data.y, max_depth=8)
    w.step()
    w.grow()
    w.close()


def memory():
    for name, options in MEMORY_CASES.items():
        data = synthetic(1_000_000, **options)
        table = data.X.memory_usage().sum() / 1e6
        for doing, work in (("`fit`", lambda d: tw.fit(d.X, d.y, max_depth=8)), ("widget", step_and_grow)):
            ratio(
                f"Peak extra memory ÷ table: {doing}, {name}", peak_megabytes(lambda w=work, d=data: w(d)), table, "MB"
            )

    data, rng = synthetic(100_000, 0), np.random.default_rng(0)
    tracemalloc.start()
    w = tw.TreeWidget(data.X, data.y)
    w.grow()
    nodes = w.tree.nodes
    twigs = rng.permutation(nodes.index[(nodes["n"] == 2) & ~nodes["is_leaf"]])[:500].tolist()
    del nodes
    w.prune(twigs[0])
    w.undo()
    gc.collect()
    before = tracemalloc.get_traced_memory()[0]
    for node in twigs:
        w.prune(node)
        w.step(node)
    gc.collect()
    ratio(
        "Memory added by 1,000 edits ÷ before, 100,000 × 20",
        (tracemalloc.get_traced_memory()[0] - before) / 1e6,
        before / 1e6,
        "MB",
    )
    tracemalloc.stop()
    w.close()


def importing():
    def seconds(names):
        return best_time(lambda: subprocess.run([sys.executable, "-c", names], check=True), 5)

    dependencies = seconds("import anywidget, ipywidgets, numpy, pandas, traitlets")
    ratio("`import treewidget` ÷ importing its dependencies", seconds("import treewidget"), dependencies)
    ratio("The same, with `TreeWidget` loaded", seconds("from treewidget import TreeWidget"), dependencies)


def large_trees():
    heading("Large trees (ms)", "", "10,000 nodes", "100,000 nodes", "Growth in time", "Growth in output")
    trees = [tw.fit((data := synthetic(rows, 0)).X, data.y) for rows in (5000, 50_000)]
    with tempfile.TemporaryDirectory() as folder:
        files = {tree: Path(folder, f"{tree.n_leaves}.json") for tree in trees}
        jobs = {
            "save": lambda tree: tree.save(files[tree]) or range(files[tree].stat().st_size),
            "load": lambda tree: range(tw.load(files[tree]).n_leaves),
            "pruning_path": lambda tree: tree.pruned(leaves=tree.n_leaves).pruning_path(),
            "to_rules": lambda tree: "".join(tree.to_rules()["rule"]),
            **{name: getattr(tw.Tree, name) for name in ("to_text", "to_sql", "to_python", "to_svg", "to_html")},
        }
        for name, job in jobs.items():
            sizes = []
            times = [once(lambda tree=tree, job=job, sizes=sizes: sizes.append(len(job(tree)))) for tree in trees]
            row(f"`{name}`", *map(ms, times), f"{times[1] / times[0]:.0f}×", f"{sizes[1] / sizes[0]:.0f}×")


def run():
    heading("Scale", "Measure", "Measured", "Against", "Ratio")
    for section in (cross_validation, million_rows, memory, importing, large_trees):
        section()
