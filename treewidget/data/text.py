"""Decide whether text is really numbers or dates, and read it if so."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from treewidget.data.schema import Array, Name
from treewidget.errors import DataError, listing

NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)", re.IGNORECASE | re.ASCII)
WHOLE = re.compile(r"[+-]?\d+", re.ASCII)
LEADING_ZERO = re.compile(r"0\d+")
DRESSED_NUMBER = re.compile(r"\(?[+\-−]?[$€£¥]?\s?[+\-−]?\d+([.,'\s]\d{3})*([.,]\d+)?\s?[%$€£¥]?\)?")
DECIMAL_COMMA = re.compile(r"[+-]?\d+(\.\d{3})*,(\d{1,2}|\d{4,})")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(?P<zone> ?(Z|[+-]\d\d(:?\d\d)?))?)?")
OTHER_DATE = re.compile(r"(\d\d?([/.-])\d\d?\2\d{4}|\d\d?/\d\d?/\d\d|\d{4}/\d\d?/\d\d?)( \d\d?:\d\d.*)?")
NO_VALUE = frozenset({"?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "#n/a", "nan", "nat", "null", "<na>"})
NEARLY_ALL = 0.9


def sniff(name: Name, texts: Sequence[str], count_rows: Callable[[], Array]) -> Literal["number", "date", "text"]:
    """What the distinct, stripped, non-blank values of a column are. Raises where that is ambiguous."""
    if not any(text[-1].isdigit() or text[0].isdigit() or text[0] in "(+-" for text in texts):
        return "text"
    numbers = _matches(NUMBER, texts)
    if numbers.any() and _matches(LEADING_ZERO, texts).any():
        return "text"
    if numbers.all():
        return "number"
    dates = _matches(ISO_DATE, texts)
    if dates.all():
        return "date"
    markers = np.array([text.casefold() in NO_VALUE for text in texts])

    def nearly_all(found: Array) -> bool:
        return bool(found.any() and ((found | markers).all() or np.average(found, weights=count_rows()) >= NEARLY_ALL))

    column = f"df[{name!r}]"
    if nearly_all(numbers | (dressed := _matches(DRESSED_NUMBER, texts))):
        if _matches(DECIMAL_COMMA, texts).any():
            thousands = ".str.replace('.', '')" if any("." in text and "," in text for text in texts) else ""
            source = rf"{column}.str.replace(r'[^\d,.-]', '', regex=True){thousands}.str.replace(',', '.')"
        elif (dressed & ~numbers).any():
            source = rf"{column}.replace({{r'^\(|−': '-', r'[^\d.(−-]': ''}}, regex=True)"
        else:
            source = column
        raise _ambiguous(name, "numbers", texts, ~numbers, f"pd.to_numeric({source}, errors='coerce')")
    if nearly_all(dates):
        raise _ambiguous(name, "dates", texts, ~dates, f"pd.to_datetime({column}, format='ISO8601', errors='coerce')")
    if nearly_all(dates | _matches(OTHER_DATE, texts)):
        fix = f"pd.to_datetime({column}, dayfirst=...), with True for day/month and False for month/day"
        raise _ambiguous(name, "dates", texts, ~dates, fix)
    return "text"


def _matches(pattern: re.Pattern[str], texts: Sequence[str]) -> Array:
    return np.array([pattern.fullmatch(text) is not None for text in texts], dtype=bool)


def _ambiguous(name: Name, kind: str, texts: Sequence[str], odd: Array, fix: str) -> DataError:
    values = listing(sorted(text for text, is_odd in zip(texts, odd, strict=True) if is_odd))
    return DataError(
        f"Column {name!r} looks like {kind}, but holds {values}. To read it as {kind}: df[{name!r}] = {fix}. "
        f"To keep it as categories, pass categorical=[{name!r}]."
    )


def parse_numbers(name: Name, texts: Sequence[str]) -> list[Any]:
    """Whole numbers stay ints, so that large ones keep every digit."""
    if odd := [text for text in texts if not NUMBER.fullmatch(text)]:
        raise DataError(f"Column {name!r} must hold numbers, but holds {listing(odd)}.")
    return [int(text) if WHOLE.fullmatch(text) else float(text) for text in texts]


def parse_dates(name: Name, texts: Sequence[str]) -> pd.DatetimeIndex:
    matches = [ISO_DATE.fullmatch(text) for text in texts]
    zoned = {match["zone"] is not None for match in matches if match}
    if len(zoned) > 1:
        raise DataError(f"Column {name!r} mixes times with and without a time zone. Give all of them one, or none.")
    dates = pd.to_datetime(list(texts), format="ISO8601", utc=True in zoned, errors="coerce")
    if odd := [text for text, match, bad in zip(texts, matches, dates.isna(), strict=True) if bad or not match]:
        raise DataError(f"Column {name!r} must hold dates such as 2024-01-31, but holds {listing(odd)}.")
    return dates
