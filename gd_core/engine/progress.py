"""Reports of how far a task has got."""

from collections.abc import Callable

Progress = Callable[[float], object]


def part_of(progress: Progress | None, begin: float, end: float) -> Callable[[float], None]:
    """Progress for a task that takes the whole from `begin` to `end`."""

    def tick(fraction: float) -> None:
        if progress is not None:
            progress(min(begin + (end - begin) * fraction, 1.0))

    return tick
