"""What the install, hosting and privacy tests share: clean environments, sealed servers and a visitor."""

import json
import os
import shutil
import subprocess
import sys
import venv
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from browsing import require, text_file, upload, verdict, wait_for_views
from playwright.sync_api import expect

ROOT = Path(__file__).parents[1]
# The player then opens on its last step with no 3D view, and leaves the processor to the rest of the test.
STILL = {"reduced_motion": "reduce", "webgl": False}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_repository(folder):
    """What a clone would hold if everything were committed now."""
    require(shutil.which("git") and (ROOT / ".git").exists(), "this needs git, and a git checkout")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


class CleanPython:
    """A new virtual environment. It borrows the tests' pip, which saves installing one."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.bin = folder / "bin"
        pip = self.bin / "pip"
        pip.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m pip --python "{self.bin / "python"}" "$@"\n')
        pip.chmod(0o755)
        # Compiling every module would take longer than the install. Those in use compile when imported.
        self.env = {"PATH": f"{self.bin}:{os.defpath}", "PYTHONPATH": "", "PIP_COMPILE": "0"}

    def run(self, program, *arguments, cwd=None):
        return run(self.bin / program, *arguments, env=os.environ | self.env, cwd=cwd or self.bin)


class Seal:
    """The environment for a server that can reach no host, and has a home and a TMPDIR to itself."""

    def __init__(self, folder):
        self.home, self.temporary, self._log = folder / "home", folder / "tmp", folder / "seal.log"
        self.home.mkdir()
        self.temporary.mkdir()
        self._log.touch()
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "PYTHONPATH": str(ROOT / "tests" / "sealed"),
            "SEAL_LOG": str(self._log),
        }

    def _logged(self, wanted):
        return [what for kind, what in map(json.loads, self._log.read_text().splitlines()) if kind == wanted]

    def contacts(self):
        """The hosts that the server tried to reach or to look up."""
        return self._logged("contact")

    def writes(self):
        return [Path(path) for path in self._logged("write") if "__pycache__" not in path]


def line_table(x, y, intercept, slope, rows=20):
    """A CSV file of points on a line."""
    points = "".join(f"{row % 97},{intercept + slope * (row % 97)}\n" for row in range(rows))
    return text_file("points.csv", f"{x},{y}\n{points}")


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def fit_upload(page, file, target):
    expect(verdict(page)).to_be_visible()
    upload(page, file)
    expect(verdict(page)).to_contain_text(target)
    wait_for_views(page)


def open_share_tab(page):
    """Its parts arrive one by one, and a button that moves under the pointer loses the click."""
    page.get_by_role("tab", name="Share", exact=True).click()
    expect(
        page.get_by_role("button", name="Copy link with data").or_(page.get_by_text("does not fit in a link"))
    ).to_be_visible()
    expect(page.get_by_text("For a picture or a video clip")).to_be_visible()
    settle(page)


def open_page(page, name):
    page.get_by_role("banner").get_by_role("link", name=name).click()


def download(page, label):
    open_share_tab(page)
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path().read_text("utf-8")


def link_with_data(page):
    open_share_tab(page)
    page.get_by_role("button", name="Copy link with data").click()
    return page.get_by_role("textbox", name="Copy link with data").input_value()


def knock(port, path, *, host, origin):
    """The status of a WebSocket handshake with a server on this machine, as if it went by another name."""
    headers = {
        "Host": host,
        "Origin": origin,
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", path + "_stcore/stream", headers=headers)
        with connection.getresponse() as response:
            return response.status
