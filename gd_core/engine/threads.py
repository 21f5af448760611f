"""Make the next few results in other threads while the caller uses this one."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")

_SPARE_CORES = Lock()  # one run at a time has threads: when many users run at once, no core is spare


def made_ahead(
    make: Callable[[Given], Made], items: Iterable[Given], workers: int
) -> Generator[Made, None, None]:
    """`map(make, items)`. Threads change when a result is made, and never what it is."""
    if not _SPARE_CORES.acquire(blocking=False):
        yield from map(make, items)
        return
    try:
        with ThreadPoolExecutor(workers) as pool:
            under_way: deque[Future[Made]] = deque()
            for item in items:
                under_way.append(pool.submit(make, item))
                if len(under_way) > 2 * workers:
                    yield under_way.popleft().result()
            while under_way:
                yield under_way.popleft().result()
    finally:
        _SPARE_CORES.release()
