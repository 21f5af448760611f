"""Time things side by side, and print the results as a Markdown table."""

import time
from collections.abc import Callable, Iterable, Sequence


def best_times(*tasks: Callable[[], object], rounds: int = 3) -> list[float]:
    """Each task's best time in seconds. They take turns, so that a busy spell slows them all alike."""
    best = [float("inf")] * len(tasks)
    for _ in range(rounds):
        for index, task in enumerate(tasks):
            began = time.perf_counter()
            task()
            best[index] = min(best[index], time.perf_counter() - began)
    return best


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as it arrives, since rows may take a while to measure."""
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
