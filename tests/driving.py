"""Start the app and drive it in Chromium, on this machine's loopback only. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Playwright

COMMAND = str(Path(sys.executable).with_name("descent-lab"))
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
# WebGL in software. Without the last two, the software compositor and not the page sets the frame rate.
SOFTWARE_GRAPHICS = (
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
    "--disable-accelerated-2d-canvas",
)
OFFLINE = ("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
# Only a failing test waits this long. A passing one must not fail because the machine is busy.
PATIENCE_SECONDS = 90


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(
    command: Sequence[str],
    url: str,
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    health: str = "_stcore/health",
) -> Iterator[Server]:
    """Run a server until the block ends. `url` is the app's address, ending in a slash."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(
        command, env={**os.environ, **(env or {})}, cwd=cwd, stdout=subprocess.DEVNULL
    ) as process:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while True:
                try:
                    direct.open(url + health, timeout=5).close()
                    break
                except OSError:
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise
                    time.sleep(0.1)
            yield Server(url, process.pid)
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()


@contextmanager
def serving(
    command: str = COMMAND, *, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> Iterator[Server]:
    """A fresh `descent-lab` on a free port."""
    port = free_port()
    with running(
        [command, "--port", str(port), "--no-browser"], f"http://127.0.0.1:{port}/", env=env, cwd=cwd
    ) as server:
        yield server


def launch(playwright: Playwright, graphics: Sequence[str] = SOFTWARE_GRAPHICS) -> Browser:
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[*graphics, *OFFLINE])
