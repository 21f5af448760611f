"""The player beside the same views animated with Plotly `frames`, and what a changed setting costs."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.inputs import write_table
from benchmarks.page import Tab
from benchmarks.timing import duration, print_table
from descent_lab.teaching.samples import SAMPLES
from tests.driving import launch, serving

# How often the player draws, over five seconds of play.
_PLAYER_RATE = """async () => {
  let frames = 0;
  const counter = new MutationObserver(() => frames++);
  counter.observe(document.querySelector(".gd-player"), {attributeFilter: ["data-step"]});
  await new Promise((resolve) => setTimeout(resolve, 5000));
  counter.disconnect();
  return frames / 5;
}"""
# Adds a moving line to each of the player's own figures, and has Plotly animate those as fast as it can.
_FRAMES_RATE = """async () => {
  const plots = [...document.querySelectorAll(".gd-plot")], count = 200;
  const movers = plots.map((plot) => {
    const {scene, xaxis, yaxis} = plot._fullLayout;
    const axes = scene ? {x: scene.xaxis, y: scene.yaxis, z: scene.zaxis} : {x: xaxis, y: yaxis};
    const along = (axis, step) => axis.l2c(axis.range[0] + (axis.range[1] - axis.range[0]) * step / count);
    const upTo = (frame) => Object.fromEntries(Object.entries(axes).map(
      ([name, axis]) => [name, Array.from({length: frame + 2}, (_, step) => along(axis, step))]));
    return {plot, upTo, type: scene ? "scatter3d" : "scatter"};
  });
  for (const {plot, upTo, type} of movers) {
    await Plotly.addTraces(plot, {type, mode: "lines", ...upTo(0)});
    await Plotly.addFrames(plot, Array.from({length: count}, (_, frame) =>
      ({name: `${frame}`, data: [upTo(frame)], traces: [plot.data.length - 1]})));
  }
  let frames = 0;
  const began = performance.now();
  for (; frames < count && performance.now() < began + 5000; frames++) {
    // Only a 3D trace needs a redraw in order to move.
    await Promise.all(movers.map(({plot, type}) => Plotly.animate(plot, [`${frames}`],
      {mode: "immediate", transition: {duration: 0}, frame: {duration: 0, redraw: type === "scatter3d"}})));
  }
  return frames * 1000 / (performance.now() - began);
}"""


def playback(browser: Browser, url: str, folder: Path) -> Iterator[list[str]]:
    for rows in (50, 100_000):
        for method in ("Batch", "SGD"):
            tab = Tab(browser, url)
            tab.upload(write_table(folder, rows, 1))
            if method == "SGD":
                tab.click("radio", method)
            tab.traffic = 0
            tab.type("Epochs", "30")
            sent, tab.traffic = tab.traffic, 0
            ours = tab.page.evaluate(_PLAYER_RATE)
            in_play = tab.traffic
            tab.page.locator(".gd-last").click()
            tab.settle()
            theirs = tab.page.evaluate(_FRAMES_RATE)
            rates = [f"{ours:.0f}", f"{theirs:.1f}", f"{ours / theirs:.1f}×"]
            yield [f"{rows:,} rows, {method}", *rates, f"{in_play} B", f"{sent / 1000:.0f} kB"]
            tab.page.context.close()


def changes(browser: Browser, url: str) -> Iterator[list[str]]:
    for sample in SAMPLES:
        tab = Tab(browser, f"{url}?sample={sample}")
        first, all_drawn, sent = [], [], []
        for notch in range(7):
            tab.traffic = 0
            all_drawn.append(tab.type("Learning rate", f"0.0{notch + 1}1"))
            first.append(tab.page.evaluate("watch.drawn - watch.began") / 1000)
            sent.append(tab.traffic)
        yield [
            sample,
            *(duration(statistics.median(times)) for times in (first, all_drawn)),
            f"{max(sent) / 1000:.0f} kB",
        ]
        tab.page.context.close()


def main() -> None:
    with serving() as server, sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = launch(playwright)
        header = [
            "Run",
            "Player, frames a second",
            "Plotly frames",
            "Ratio",
            "Sent during play",
            "Sent for a change",
        ]
        print_table(header, playback(browser, server.url, Path(folder)))
        print_table(
            ["Sample", "New rate to repaint", "To every view redrawn", "Sent"], changes(browser, server.url)
        )


if __name__ == "__main__":
    main()
