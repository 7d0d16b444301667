"""Sort columns into lane entries.

Sorting is several times faster than argsort, so each value's position rides in the lowest bits of its key.
"""

import numpy as np

from treewidget.data.schema import Array

MISSING_RANK = 2**31 - 1
LAST = np.int64(2**63 - 1)
LEAST_ROWS_FOR_SHORT_KEYS = 4096


def presort(columns: list[Array], rows: Array | None, entries: Array) -> list[int]:
    """Fill a line of ``entries`` from each column of floats, and count its distinct values. ``rows`` names the rows."""
    short = [_short_keys(values) if len(values) >= LEAST_ROWS_FOR_SHORT_KEYS else None for values in columns]
    others = [values for values, found in zip(columns, short, strict=True) if found is None]
    long = zip(*_long_keys(np.array(others)), strict=True) if others else iter(())
    counts = []
    for found, lane in zip(short, entries, strict=True):
        ranks, order, distinct = found or next(long)
        np.left_shift(ranks, 32, out=lane, dtype=np.int64)
        lane |= order if rows is None else rows.take(order)
        counts.append(distinct)
    return counts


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
    return ranks, keys, int(distinct)


def _long_keys(values: Array) -> tuple[Array, Array, Array]:
    """The ranks, order and count of distinct values of each line of ``values``, which is overwritten."""
    lines, width = values.shape
    gaps = np.isnan(values)
    values += 0.0  # Makes -0.0 the same as 0.0.
    keys = values.view(np.int64)
    order = keys >> 63
    order &= LAST
    keys ^= order
    if has_gaps := gaps.any():
        keys[gaps] = LAST

    low = np.int64((1 << width.bit_length()) - 1)
    np.bitwise_and(keys, ~low, out=order)
    order |= np.arange(width)
    order.sort(axis=1)
    order &= low
    keys = keys.take(order if lines == 1 else order + np.arange(0, keys.size, width)[:, None], mode="wrap")
    for line in np.flatnonzero((keys[:, 1:] < keys[:, :-1]).any(axis=1)):
        # Values that differ only in those bits may be out of order. They are few, and sort among themselves.
        close = (keys[line, 1:] ^ keys[line, :-1]).view(np.uint64) <= np.uint64(low)
        at = np.flatnonzero(np.append(close, False) | np.append(False, close))
        mend = at[keys[line, at].argsort(kind="stable")]
        keys[line, at], order[line, at] = keys[line, mend], order[line, mend]

    fresh = keys[:, 1:] != keys[:, :-1]
    if not has_gaps and fresh.all():
        return np.broadcast_to(np.arange(1, width + 1), keys.shape), order, np.full(lines, width)
    ranks = np.ones(keys.shape, dtype=np.int64)
    ranks[:, 1:] = fresh
    ranks.cumsum(axis=1, out=ranks)
    distinct = ranks[:, -1].copy()
    if has_gaps:
        ranks[keys == LAST] = MISSING_RANK
    return ranks, order, distinct
