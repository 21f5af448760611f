"""A class arrives at once, on loopback. Any error, or a glimpse of another's data, stops the benchmark."""

import re
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.inputs import write_table
from benchmarks.page import Tab
from benchmarks.timing import duration, print_table
from tests.driving import Server, launch, serving
from tests.visitor import Visitor

CLASS, UPLOADERS, CHANGES, CLASSES = 60, 30, 5, 3
Row = list[str]

_COUNT_CONTEXTS = """
window.contexts = new Set();
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  const context = getContext.call(this, kind, ...rest);
  if (context && kind.includes("webgl")) contexts.add(context);
  return context;
};"""


def megabytes(server: Server) -> float:
    return float(psutil.Process(server.pid).memory_info().rss) / 1e6


def spread(times: list[float]) -> str:
    return f"median {duration(statistics.median(times))}, worst {duration(max(times))}"


def arrive(url: str) -> tuple[Visitor, float]:
    visitor = Visitor(url)
    waited = visitor.rerun()
    assert visitor.verdict.startswith("Converged"), visitor.verdict
    return visitor, waited


def work(number: int, visitor: Visitor) -> list[float]:
    """Upload a line of this visitor's own slope and name, and change the rate a few times."""
    rows = "".join(
        f"{x},{1 + number * x}\n" for x in np.random.default_rng(number).uniform(0, 9, 500).tolist()
    )
    visitor.upload("mine.csv", f"pupil{number}x,y\n{rows}".encode())
    times = []
    for change in range(CHANGES):
        times.append(visitor.rerun())
        assert re.search(rf" {number}\.0+ × pupil{number}x", visitor.verdict), visitor.verdict
        assert set(re.findall(rb"pupil(\d+)x", visitor.received)) == {b"%d" % number}
        visitor.type(learning_rate=f"0.{change + 4}", epochs="200")
    return times


def classes(server: Server) -> Iterator[Row]:
    arrive(server.url)[0].leave()
    before, after = megabytes(server), []
    for lesson in range(CLASSES):
        with ThreadPoolExecutor(CLASS) as pool:
            visitors, waits = zip(*pool.map(arrive, [server.url] * CLASS), strict=True)
            idle = (megabytes(server) - before) / CLASS
            changes = [each for times in pool.map(work, range(1, UPLOADERS + 1), visitors) for each in times]
        after.append(f"{megabytes(server):.0f}")
        if lesson == 0:
            yield [f"{CLASS} open the app together", spread(list(waits))]
            yield ["Memory for each idle visitor", f"{idle:.2f} MB"]
            yield [f"{UPLOADERS} upload and change settings, without a pause", spread(changes)]
        for visitor in visitors:
            visitor.leave()
        time.sleep(3)
    yield [
        f"Server memory before, and at the end of each of {CLASSES} classes",
        f"{before:.0f}; {', '.join(after)} MB",
    ]


def shuffled_together(server: Server, folder: Path) -> Iterator[Row]:
    """Shuffled SGD shares its epochs among threads, which must not slow a class down."""
    data = write_table(folder, 20_000, 1).read_bytes()

    def descend(_number: int) -> float:
        visitor, _waited = arrive(server.url)
        visitor.upload("rows.csv", data)
        visitor.rerun()
        visitor.type(epochs="20")
        visitor.press("method", "SGD")
        waited = visitor.rerun()
        assert "batch-size=1" in visitor.query, visitor.query
        visitor.leave()
        return waited

    with ThreadPoolExecutor(UPLOADERS) as pool:
        yield [
            f"{UPLOADERS} run shuffled SGD on 20,000 rows",
            spread(list(pool.map(descend, range(UPLOADERS)))),
        ]


def long_run(server: Server, folder: Path) -> Iterator[Row]:
    (busy, _), (other, _) = arrive(server.url), arrive(server.url)

    def changes() -> list[float]:
        times = []
        for epochs in range(30, 50):
            other.type(epochs=str(epochs))
            times.append(other.rerun())
        return times

    yield ["A changed setting, alone on the server", spread(changes())]
    busy.upload("large.csv", write_table(folder, 20_000, 3).read_bytes())
    busy.unfold("more")
    busy.rerun()
    busy.type(rule="Adam", epochs="3000000")
    busy.send()
    time.sleep(1)
    yield ["The same, beside another visitor's long run", spread(changes())]
    assert psutil.Process(server.pid).cpu_percent(0.5) > 10, "The long run ended too soon."
    busy.type(epochs="10")
    yield ["That visitor abandons the run by changing a setting", duration(busy.rerun())]
    assert "10 steps" in busy.verdict, busy.verdict
    busy.leave()
    other.leave()


def many_changes(server: Server) -> Iterator[Row]:
    with sync_playwright() as playwright:
        tab = Tab(launch(playwright), server.url)
        tab.page.add_init_script(_COUNT_CONTEXTS)
        tab.page.reload()
        tab.settle()
        devtools, heaps = tab.page.context.new_cdp_session(tab.page), []
        for change in range(1, 61):
            # A new start rebuilds the surface, and turning the intercept off takes it away.
            if change == 1:
                tab.unfold_settings()
            if change % 10 in (8, 9):
                tab.page.get_by_text("Intercept", exact=True).click()
                tab.settle()
            else:
                tab.type("Start", f"{-change / 50}, 1")
            if change % 20 == 0:
                devtools.send("HeapProfiler.collectGarbage")
                heaps.append(f"{devtools.send('Runtime.getHeapUsage')['usedSize'] / 1e6:.0f}")
        live = tab.page.evaluate("[...contexts].filter((context) => !context.isContextLost()).length")
    yield ["A tab's heap after 20, 40 and 60 changes", f"{', '.join(heaps)} MB"]
    yield ["Its live WebGL contexts at the end", str(live)]


def main() -> None:
    # Streamlit keeps a session for two minutes after its visitor leaves. Here the next class comes sooner.
    with (
        serving(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}) as server,
        TemporaryDirectory() as folder,
    ):
        parts = (
            classes(server),
            shuffled_together(server, Path(folder)),
            long_run(server, Path(folder)),
            many_changes(server),
        )
        print_table(["What", "Measured"], (row for part in parts for row in part))


if __name__ == "__main__":
    main()
