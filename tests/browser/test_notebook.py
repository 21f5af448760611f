"""The example notebook, in real JupyterLab."""

import json
import secrets
import shutil
import sys
from contextlib import contextmanager

import driving
from deploying import ROOT, STILL
from playwright.sync_api import expect

EXAMPLE = ROOT / "examples" / "first_descent.ipynb"
RUN_ALL = "jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})"


@contextmanager
def jupyterlab(folder):
    """Yields the example's address. Nothing is read from or left in the user's own Jupyter folders."""
    port, token = driving.free_port(), secrets.token_hex()
    # No rebuilding, and no pop-up to take a click.
    quiet = {
        "buildAvailable": False,
        "disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True},
    }
    (folder / ".jupyter" / "labconfig").mkdir(parents=True)
    (folder / ".jupyter" / "labconfig" / "page_config.json").write_text(json.dumps(quiet))
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--log-level=ERROR"),
        *("--expose-app-in-browser", "--LabApp.extension_manager=readonly"),
    ]
    env = {"HOME": str(folder), "JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
    url = f"http://127.0.0.1:{port}/"
    with driving.running(
        [sys.executable, "-m", "jupyterlab", *options], url, env=env, cwd=folder, health="api"
    ):
        yield f"{url}lab/tree/{EXAMPLE.name}?token={token}"


def played_to_the_end(page, index):
    frame = page.locator(".jp-OutputArea iframe").nth(index)
    frame.scroll_into_view_if_needed()
    cell = frame.content_frame
    root = cell.locator(".gd-player")
    expect(root).to_have_attribute("aria-busy", "false")
    cell.locator(".gd-first").click()
    expect(root).to_have_attribute("data-step", "0")
    cell.locator(".gd-last").click()
    expect(root).to_have_attribute("data-step", "300")
    expect(cell.locator('[data-view="contours"] .main-svg').first).to_be_visible()
    assert root.evaluate("() => document.documentElement.scrollHeight <= innerHeight + 1")
    return cell


def test_the_example_plays_in_two_cells_and_survives_saving_and_reopening(visit, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    with jupyterlab(tmp_path) as address:
        page = visit(address, **STILL, viewport={"width": 1200, "height": 1000})
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        page.evaluate(RUN_ALL)
        shown, checked = played_to_the_end(page, 0), played_to_the_end(page, 1)
        shown.locator(".gd-first").click()
        expect(shown.locator(".gd-player")).to_have_attribute("data-step", "0")
        expect(checked.locator(".gd-player")).to_have_attribute("data-step", "300")
        expect(page.locator(".gd-untrusted").first).to_be_hidden()

        page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => {})")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        cells = json.loads((tmp_path / EXAMPLE.name).read_text("utf-8"))["cells"]
        sizes = [len(json.dumps(cell)) for cell in cells if "text/html" in str(cell.get("outputs"))]
        assert len(sizes) == 2
        assert "('explained', ['sequential-update'])" in str(cells[-1]["outputs"])
        assert max(sizes) <= 2_500_000

        page.reload()
        played_to_the_end(page, 0)
        expect(played_to_the_end(page, 1).locator("body")).to_contain_text("Sequential update")
        page.close()
