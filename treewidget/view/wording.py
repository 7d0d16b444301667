"""The one wording of conditions, predictions and impurities."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from treewidget.data.schema import Feature
from treewidget.engine.model import Model
from treewidget.engine.question import Question
from treewidget.view import numbers

CRITERION_NAMES = {"gini": "Gini", "entropy": "Entropy", "rss": "RSS"}


class Allowed(NamedTuple):
    """The values of one feature that get through one or more branches.

    A present value must lie in ``above < x <= at_most`` and, for a category, be one of ``levels``, or be no level of
    ``barred`` where ``unseen`` levels get through. ``missing_seen`` tells that missing values are worth a mention.
    """

    feature: Feature
    present: bool = True
    above: float | None = None
    at_most: float | None = None
    levels: Sequence[int] | None = None
    barred: Sequence[int] = ()
    unseen: bool = True
    missing: bool = True
    missing_seen: bool = False

    def narrowed(self, question: Question, yes: bool) -> "Allowed":
        """What is left after one more answer."""
        missing = self.missing and question.missing_yes == yes
        after = self._replace(missing=missing, missing_seen=self.missing_seen or question.missing_seen)
        if question.asks_missing:
            return after._replace(present=self.present and not yes)
        if (cut := question.threshold) is not None:
            if yes:
                after = after._replace(at_most=cut if self.at_most is None else min(self.at_most, cut))
            else:
                after = after._replace(above=cut if self.above is None else max(self.above, cut))
            crossed = after.above is not None and after.at_most is not None and after.above >= after.at_most
            return after._replace(present=False) if crossed else after
        taken, refused, unseen = question.levels(yes), question.levels(not yes), question.unseen_yes == yes
        if self.levels is None:
            return after._replace(levels=taken, barred=refused, unseen=unseen)
        levels = set(taken) - set(self.barred) if self.unseen else set(taken) & set(self.levels)
        if unseen:
            levels |= set(self.levels) - set(refused)
        barred = sorted({*self.barred, *refused, *self.levels, *taken} - levels)
        return after._replace(levels=sorted(levels), barred=barred, unseen=self.unseen and unseen)

    def text(self, most_levels: int | None = None) -> str:
        """Such as ``4.5 < Years ≤ 10``, ``class is 1st, 2nd`` or ``age > 9.5 or missing``."""
        name = str(self.feature.name)
        if not self.present or (self.levels is not None and not self.levels):
            return f"{name} is missing" if self.missing else f"{name} is any other value"
        if self.levels is not None:
            core = f"{name} is {level_list(self.feature, self.levels, most_levels)}"
        elif self.above is None and self.at_most is None:
            return f"{name} is not missing"
        else:
            low, high = (
                None if cut is None else numbers.threshold_text(self.feature, cut) for cut in (self.above, self.at_most)
            )
            core = (
                f"{name} > {low}" if high is None else f"{name} ≤ {high}" if low is None else f"{low} < {name} ≤ {high}"
            )
        return f"{core} or missing" if self.missing and self.missing_seen else core


def level_list(feature: Feature, codes: Sequence[int], most: int | None = None) -> str:
    """Levels by name. Past ``most``, a run of ordered levels is given by its ends, and others are counted."""

    def name(code: int) -> str:
        text = numbers.label(feature.levels[code])
        unclear = isinstance(feature.levels[code], str) and (", " in text or text != text.strip() or text == "missing")
        return f"“{text}”" if unclear else text

    if most is None or len(codes) <= most:
        return ", ".join(map(name, codes))
    if feature.ordered and codes[-1] - codes[0] + 1 == len(codes):
        return f"{name(codes[0])} to {name(codes[-1])}"
    shown = max(1, most - 1)
    return f"{', '.join(map(name, codes[:shown]))} +{len(codes) - shown:,} more"


def condition(features: Sequence[Feature], question: Question, yes: bool, most_levels: int | None = None) -> str:
    """What is true of the rows that give this answer."""
    return Allowed(features[question.feature]).narrowed(question, yes).text(most_levels)


def answered(
    features: Sequence[Feature], allowed: dict[int, Allowed], question: Question, yes: bool
) -> dict[int, Allowed]:
    """A merged path, one answer further."""
    so_far = allowed.get(question.feature) or Allowed(features[question.feature])
    return allowed | {question.feature: so_far.narrowed(question, yes)}


def merged(features: Sequence[Feature], branches: Iterable[tuple[Question, bool]]) -> dict[int, Allowed]:
    """What a path allows of each feature that it asks about, in the order first asked."""
    allowed: dict[int, Allowed] = {}
    for question, yes in branches:
        allowed = answered(features, allowed, question, yes)
    return allowed


def rule(allowed: Iterable[Allowed], most_levels: int | None = None) -> str:
    """Merged conditions as one clause; empty for the root."""
    texts = [each.text(most_levels) for each in allowed]
    return " and ".join(f"({text})" if len(texts) > 1 and text.endswith(" or missing") else text for text in texts)


def mean(model: Model, value: float) -> str:
    """A value of a numeric target."""
    return numbers.to_scale(float(value), float(model.nodes.impurity[0]) ** 0.5)


def prediction(model: Model, index: int) -> str:
    value = model.predictions[index]
    return numbers.label(value) if model.classifying else mean(model, float(value))


def impurity_number(model: Model, loss: float, weight: float) -> str:
    """Gini or entropy per row, or the RSS itself."""
    if model.classifying:
        return numbers.fixed(loss / weight if weight else 0)
    return numbers.rounded(loss, 6 if loss >= 100 else 5 if loss >= 10 else 4 if loss >= 1 else 3)


def impurity(model: Model, index: int) -> str:
    """Such as ``Gini 0.472`` or ``RSS 207.154``."""
    number = impurity_number(model, float(model.nodes.loss[index]), float(model.nodes.weight[index]))
    return f"{CRITERION_NAMES[model.criterion]} {number}"


def gain_number(model: Model, drop: float, weight: float) -> str:
    """The gain per row, or the drop in RSS."""
    return (
        numbers.rounded(drop / weight if weight else 0) if model.classifying else impurity_number(model, drop, weight)
    )


def paths(model: Model) -> Iterator[tuple[int, dict[int, Allowed]]]:
    """Every node in preorder, with its merged path."""
    features = model.schema.features
    waiting: list[tuple[int, dict[int, Allowed]]] = [(0, {})]
    while waiting:
        index, allowed = waiting.pop()
        yield index, allowed
        if not model.nodes.is_leaf[index]:
            question = model.question(index)
            waiting.append((int(model.nodes.no[index]), answered(features, allowed, question, False)))
            waiting.append((index + 1, answered(features, allowed, question, True)))
