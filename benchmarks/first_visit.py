"""A first visit with an empty cache, beside one to an empty Streamlit page.

Playwright is not used: a browser with a debugger's runtime attached reads all of plotly.js a second time.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from websockets.sync.client import ClientConnection, connect

from benchmarks.timing import duration, print_table
from tests.driving import CHROMIUM, OFFLINE, SOFTWARE_GRAPHICS, Server, free_port, running, serving

VISITS = 7
EMPTY = {"An empty Streamlit page": "#done"}
OURS = {
    "The verdict": ".gd-verdict",
    "The flat views are drawn": "[data-view=contours] .main-svg",
    "Every view is drawn": ".gd[aria-busy=false]",
}
_WATCH = """window.seen = {};
const unseen = new Set(%s);
new MutationObserver(() => {
  for (const wanted of unseen) {
    if (!document.querySelector(wanted)) continue;
    unseen.delete(wanted);
    requestAnimationFrame(() => setTimeout(() => { seen[wanted] = performance.now(); }));
  }
}).observe(document, {subtree: true, childList: true, attributes: true});"""


class DevTools:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.numbers = socket, count(1)

    def call(self, method: str, session: dict[str, str] | None = None, **params: object) -> Any:
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params, **(session or {})}))
        return next(reply for reply in map(json.loads, self.socket) if reply.get("id") == number)["result"]

    def visit(self, url: str, landmarks: dict[str, str]) -> dict[str, float]:
        """Seconds until each landmark is first painted, in a fresh profile."""
        profile = self.call("Target.createBrowserContext")
        tab = self.call("Target.createTarget", url="about:blank", width=1440, height=900, **profile)
        session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Page.enable", session)
        watch = _WATCH % json.dumps(list(landmarks.values()))
        self.call("Page.addScriptToEvaluateOnNewDocument", session, source=watch)
        time.sleep(1.5)  # A new window loads Chromium's own interface, on the same cores.
        self.call("Page.navigate", session, url=url)
        for _ in range(120):
            time.sleep(0.5)
            reply = self.call("Runtime.evaluate", session, expression="seen", returnByValue=True)
            if len(seen := reply["result"].get("value", {})) == len(landmarks):
                self.call("Target.disposeBrowserContext", **profile)
                return {name: seen[wanted] / 1000 for name, wanted in landmarks.items()}
        raise TimeoutError(f"{url} showed only {seen}")


@contextmanager
def chromium(folder: Path) -> Iterator[DevTools]:
    flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={folder}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [str(CHROMIUM), *flags, *SOFTWARE_GRAPHICS, *OFFLINE]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr or () if "ws://" in line)
            with connect(address, proxy=None) as socket:
                yield DevTools(socket)
        finally:
            process.terminate()


@contextmanager
def empty_page(folder: Path) -> Iterator[Server]:
    (folder / "empty.py").write_text("import streamlit as st\nst.html('<p id=done>Done</p>')\n")
    port = free_port()
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    command = [sys.executable, "-m", "streamlit", "run", "empty.py", "--browser.gatherUsageStats=false"]
    with running([*command, *options], f"http://127.0.0.1:{port}/", cwd=folder) as server:
        yield server


def main() -> None:
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        empty_page(Path(folder)) as empty,
        serving() as ours,
        chromium(Path(folder) / "profile") as browser,
    ):
        visits = [browser.visit(empty.url, EMPTY) | browser.visit(ours.url, OURS) for _ in range(VISITS)]
    times = {name: median(visit[name] for visit in visits) for name in visits[0]}
    floor = times[next(iter(EMPTY))]
    rows = ([name, duration(taken), duration(taken - floor)] for name, taken in times.items())
    print_table([f"Median of {VISITS} first visits", "After", "Added"], rows)


if __name__ == "__main__":
    main()
