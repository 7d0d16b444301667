import base64
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import treewidget as tw
from treewidget import cli
from treewidget.lessons import EXERCISES, check

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def built(name, target, steps, **options):
    w = tw.TreeWidget(tw.datasets.load(name), target, **options)
    exec(steps, {"w": w})
    return w


TWO_FEATURES = {"features": ["island", "flipper_length_mm"], "practice": True}
ANSWERS = {
    "leaves": (4, 7),
    "friday": ("No movie", "movie"),
    "gini": (0.375, 0.625),
    "gain": (0.25, 0.125),
    "greedy": [
        lambda first=first: built(
            "penguins",
            "species",
            f"w.split('root', {first!r}); w.split('Y', 'flipper_length_mm' if {first!r} == 'island' else 'island')",
            **TWO_FEATURES,
        )
        for first in ("flipper_length_mm", "island")
    ],
    "better": [
        lambda steps=steps: built("penguins", "species", steps, max_depth=2)
        for steps in ("w.split('root', 'island'); w.grow()", "w.grow()")
    ],
    "rss": (74, 18.5),
    "salary": (5.998, 6.74),
    "sleep": (6.5, 4),
    "groupings": (255, 256),
    "depth": (4, 8),
    "leaf-size": (5, 1),
    "alpha": (3, 2),
    "one-se": [
        lambda size=size: built("carseats", "Sales", f"w.grow(); w.prune_to({size})")
        for size in ("alpha='cv'", "leaves=2")
    ],
    "missing": (185, 263),
    "adults": [
        lambda age=age: built("titanic", "survived", f"w.step(); w.split('N', 'age', threshold={age})")
        for age in (18, 9.5)
    ],
    "stable": ("ShelveLoc", "Price"),
    "bagging": ("variance", "bias"),
}


@pytest.mark.parametrize("exercise", EXERCISES)
def test_an_exercise_accepts_the_right_answer_and_hints_at_a_wrong_one(exercise):
    right, wrong = (answer() if callable(answer) else answer for answer in ANSWERS[exercise])
    assert check(exercise, right)
    assert EXERCISES[exercise].hint in repr(check(exercise, wrong))
    assert not any(check(exercise, answer) for answer in (wrong, ..., None, "?", [1]))


def test_the_lessons_set_every_exercise_once_and_their_links_lead_somewhere():
    sources = [cell.source for path in NOTEBOOKS for cell in nbformat.read(path, 4).cells]
    assert re.findall(r'check\("([\w-]+)"', "\n".join(sources)) == list(EXERCISES)
    assert set(re.findall(r"\]\((.*?)\)", "\n".join(sources))) == {path.name for path in NOTEBOOKS[1:]}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_its_prose_agrees_with_its_outputs(path, tmp_path):
    notebook = NotebookClient(nbformat.read(path, 4), timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = str([cell.outputs for cell in notebook.cells if cell.cell_type == "code"])
    shown += "".join(base64.b64decode(picture).decode() for picture in re.findall(r"base64,([\w+/=]+)", shown))
    frames = notebook.metadata.get("widgets", {}).get("application/vnd.jupyter.widget-state+json", {}).get("state", {})
    shown += "".join(
        re.findall(r'"summary":"[^"]*"', "".join(model["state"].get("_frame", "") for model in frames.values()))
    )
    shown = re.sub(r"base64,[\w+/=]+|<(?:path|rect|g|svg|text)\b[^>]*>", " ", shown)
    # An exercise's own numbers are its inputs, not results.
    prose = "\n".join(
        re.sub(r"\*\*Exercise\.\*\*.*", "", cell.source) for cell in notebook.cells if cell.cell_type == "markdown"
    )
    figures = re.findall(r"(?<![\w.])(?:\d+\.\d+%?|\d\d+%?)", prose)
    assert [figure for figure in figures if not re.search(rf"(?<![\d.]){re.escape(figure)}0*(?!\d)", shown)] == []


def test_the_command_never_copies_over_a_learners_edits(tmp_path):
    cli.main([str(tmp_path), "--copy-only"])
    (tmp_path / cli.START_PAGE).write_text("my work")
    (tmp_path / NOTEBOOKS[1].name).unlink()
    cli.main([str(tmp_path), "--copy-only"])
    assert (tmp_path / cli.START_PAGE).read_text() == "my work"
    assert sorted(path.name for path in tmp_path.iterdir()) == [path.name for path in NOTEBOOKS]
