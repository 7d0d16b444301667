"""Share independent pieces of work among threads."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8
LEAST_CELLS_FOR_THREADS = 200_000


def thread_count() -> int:
    if chosen := os.environ.get("TREEWIDGET_THREADS"):
        return max(1, int(chosen))
    return min(MOST_THREADS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def each(work: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """``[work(item) for item in items]``, on several threads if there are enough ``cells`` to repay them."""
    if cells < LEAST_CELLS_FOR_THREADS:
        return [work(item) for item in items]
    waiting = iter(range(len(items)))
    results: dict[int, Result] = {}
    failures: list[BaseException] = []

    def drain() -> None:
        try:
            for index in waiting:
                if failures:
                    return
                results[index] = work(items[index])
        except BaseException as failure:
            failures.append(failure)

    helpers = []
    for _ in range(min(thread_count(), len(items)) - 1):
        helper = threading.Thread(target=drain, daemon=True)
        try:
            helper.start()
        except RuntimeError:  # JupyterLite has no threads: this one does it all.
            break
        helpers.append(helper)
    drain()
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]
    return [results[index] for index in range(len(items))]
