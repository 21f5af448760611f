"""A visitor's tab, with a stopwatch that runs inside the page."""

import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, WebSocket

# From the last key, click or file to the last change of the page's content, once all is drawn and quiet.
_STOPWATCH = """
window.watch = {began: 0, changed: 0};
for (const kind of ["keydown", "pointerup", "change"])
  addEventListener(kind, () => Object.assign(watch, {began: performance.now(), changed: 0}), true);
const note = () => requestAnimationFrame(() => setTimeout(() => { watch.changed = performance.now(); }));
// A quick rerun can end before the page has shown that it began.
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); this.addEventListener("message", note); }
};
new MutationObserver((changes) => {
  for (const {target, attributeName} of changes) {
    if (attributeName !== "aria-busy" || target.matches(".gd")) note();
  }
}).observe(document, {subtree: true, attributeFilter: ["aria-busy", "data-test-script-state"]});
"""
_SETTLED = """() => watch.changed > watch.began && performance.now() > watch.changed + 250
    && document.querySelector("[data-test-script-state=notRunning]")
    && !document.querySelector(".gd[aria-busy=true]")"""


class Tab:
    def __init__(self, browser: Browser, url: str) -> None:
        self.page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
        self.page.set_default_timeout(60_000)
        self.page.add_init_script(_STOPWATCH)
        self.traffic = 0
        """Bytes sent and received over the app's connection."""
        self.page.on("websocket", self._count)
        self.page.goto(url)
        self.page.wait_for_selector(".gd[aria-busy=false]")
        self.opening = self.settle()

    def _count(self, socket: WebSocket) -> None:
        def add(payload: bytes | str) -> None:
            self.traffic += len(payload)

        socket.on("framesent", add)
        socket.on("framereceived", add)

    def settle(self) -> float:
        """Seconds from the last action until the script had run and every view was drawn."""
        self.page.wait_for_function(_SETTLED, polling=100)
        return float(self.page.evaluate("watch.changed - watch.began")) / 1000

    def type(self, label: str, text: str, role: str = "textbox") -> float:
        field = self.page.get_by_role(role, name=label, exact=True).first  # type: ignore[arg-type]
        field.fill(text)
        field.press("Enter")
        return self.settle()

    def paste(self, text: str) -> float:
        box = self.page.get_by_test_id("stMain").locator("textarea")
        box.fill(text)
        box.press("Control+Enter")
        return self.settle()

    def click(self, role: str, name: str) -> float:
        self.page.get_by_role(role, name=name).first.click()  # type: ignore[arg-type]
        return self.settle()

    def click_contours(self, across: float, down: float) -> float:
        """At these shares of the view's width and height."""
        area = self.page.locator("[data-view=contours] .gd-area")
        box = area.bounding_box()
        assert box
        self.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
        return self.settle()

    def unfold_settings(self) -> None:
        self.page.get_by_text("More settings").click()
        self.page.wait_for_timeout(800)  # the fold slides open, and would close a list inside it

    def pick(self, label: str, option: str) -> float:
        box = self.page.get_by_role("combobox", name=label).first
        # Scrolling closes an open list, so finish with that first.
        box.hover()
        box.evaluate("(box) => box.scrollIntoView({block: 'center'})")
        self.page.wait_for_timeout(400)
        box.click()
        return self.click("option", option)

    def upload(self, path: Path) -> float:
        self.page.locator("input[type=file]").set_input_files(path)
        self.page.get_by_text("y =").first.wait_for()
        return self.settle()

    def download(self, name: str) -> float:
        def save() -> None:
            with self.page.expect_download() as saving:
                self.page.get_by_role("button", name=name).click()
            saving.value.path()

        return seconds(save)


def seconds(task: Callable[[], object]) -> float:
    began = time.perf_counter()
    task()
    return time.perf_counter() - began
