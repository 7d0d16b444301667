import gc
import time

BUDGET_SECONDS = 1.0


def best_time(work, most=25):
    """Milliseconds for the quickest of up to ``most`` runs. Work that takes under three seconds runs at least twice."""
    times = []
    while not times or (len(times) < most and sum(times) < BUDGET_SECONDS) or (len(times) < 2 and times[0] < 3):
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def ms(value):
    if value == float("inf"):
        return "gave up"
    return "" if value is None else f"{value:,.0f}" if value >= 20 else f"{value:.2g}" if value < 1 else f"{value:.1f}"


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
