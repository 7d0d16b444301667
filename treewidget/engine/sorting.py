"""Sort columns into lane entries.

Sorting is several times faster than argsort, so each value's position rides in the lowest bits of its key.
"""

from collections.abc import Iterator

import numpy as np

from treewidget.data.schema import Array

MISSING_RANK = 2**31 - 1
LAST = np.int64(2**63 - 1)
LEAST_ROWS_FOR_SHORT_KEYS = 4096


def presort(columns: list[Array], rows: Array | None) -> Iterator[tuple[Array, int]]:
    """For each column of floats: its entries, and how many distinct values it has. ``rows`` names its positions."""
    short = [_short_keys(values) if len(values) >= LEAST_ROWS_FOR_SHORT_KEYS else None for values in columns]
    others = [values for values, found in zip(columns, short, strict=True) if found is None]
    long = zip(*_long_keys(np.array(others)), strict=True) if others else iter(())
    for found in short:
        ranks, order, distinct = found or next(long)
        ranks <<= 32
        ranks |= order if rows is None else rows.take(order)
        yield ranks, distinct


def _short_keys(values: Array) -> tuple[Array, Array, int] | None:
    """Whole numbers of a small range are their own ranks, and fit in 32 bits, which sort twice as fast."""
    bits, gaps = len(values).bit_length(), np.isnan(values)
    if (np.floor(values[:64]) < values[:64]).any() or gaps.all():
        return None
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if not (high - low + 3 < 2 ** (32 - bits) and abs(low) < 2**50) or (np.floor(values) < values).any():
        return None
    n_missing = np.count_nonzero(gaps)
    keys = ((np.fmin(values, high + 1) if n_missing else values) - (low - 1)).astype(np.uint32)
    keys <<= bits
    keys |= np.arange(len(values), dtype=np.uint32)
    keys.sort()
    ranks = keys >> bits
    distinct = np.count_nonzero(ranks[1:] != ranks[:-1]) + 1
    ranks[len(values) - n_missing :] = MISSING_RANK
    keys &= (1 << bits) - 1
    return ranks.astype(np.int64), keys, int(distinct)


def _long_keys(values: Array) -> tuple[Array, Array, Array]:
    """The ranks, order and count of distinct values of each line of ``values``, which is overwritten."""
    lines, width = values.shape
    gaps = np.isnan(values)
    values += 0.0  # Makes -0.0 the same as 0.0.
    keys = values.view(np.int64)
    keys ^= (keys >> 63) & LAST
    if has_gaps := gaps.any():
        keys[gaps] = LAST

    low = np.int64((1 << width.bit_length()) - 1)
    order = keys & ~low
    order |= np.arange(width)
    order.sort(axis=1)
    order &= low
    keys = keys.take(order if lines == 1 else order + np.arange(0, keys.size, width)[:, None], mode="wrap")
    for line in np.flatnonzero((keys[:, 1:] < keys[:, :-1]).any(axis=1)):
        mend = keys[line].argsort(kind="stable")  # Values that differ only in those bits; nearly sorted, so quick.
        keys[line], order[line] = keys[line].take(mend), order[line].take(mend)

    ranks = np.ones(keys.shape, dtype=np.int64)
    ranks[:, 1:] = keys[:, 1:] != keys[:, :-1]
    for line in ranks:
        line.cumsum(out=line)
    distinct = ranks[:, -1].copy()
    if has_gaps:
        ranks[keys == LAST] = MISSING_RANK
    return ranks, order, distinct
