"""The player's frame rates, beside the same views animated with Plotly `frames`, and what a change costs."""

import json
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, sync_playwright

import gd_core as gd
from benchmarks.inputs import write_table
from benchmarks.page import Tab
from benchmarks.timing import best_times, duration, print_table
from descent_lab.figures.dial import dial, previews_of
from descent_lab.figures.drawing import default_pair
from descent_lab.figures.landscape import Landscape
from descent_lab.figures.packing import pack
from descent_lab.settings import choice_label
from tests.driving import launch, serving

# Screen frames a second, with one gesture repeated in each. Every one of them makes the player draw.
_PLAYER_RATE = """async (gesture) => {
  const find = (selector) => document.querySelector(selector);
  const contours = find("[data-view=contours] .gd-area"), fit = find("[data-view=fit] .gd-area");
  const point = (type, target, area, share, buttons) => {
    const {x, y, width, height} = area.getBoundingClientRect();
    const [clientX, clientY] = [x + width * (0.3 + 0.4 * share), y + height * (0.2 + 0.4 * share)];
    target.dispatchEvent(new PointerEvent(type, {clientX, clientY, buttons, bubbles: true}));
  };
  const dial = find(".gd-rate"), scrubber = find(".gd-scrubber");
  // An early step stands still for most of its time, which needs no drawing.
  const playLateSteps = () => {
    scrubber.value = 0.75 * scrubber.max;
    scrubber.oninput();
    find(".gd-play").click();
  };
  const [begin, move, end] = {
    play: [playLateSteps, () => {}, () => {}],
    hover: [() => {}, (share) => point("pointermove", contours, contours, share, 0), () => {}],
    drag: [
      () => point("pointerdown", find(".gd-handle"), fit, 0, 1),
      (share) => point("pointermove", window, fit, share, 1),
      () => point("pointercancel", window, fit, 0, 0),
    ],
    dial: [() => {}, (share) => { dial.value = share * dial.max; dial.oninput(); }, () => {}],
  }[gesture];
  begin();
  let frames = 0;
  const began = performance.now();
  for (; performance.now() < began + 1200; frames++) {
    move((frames % 40) / 39);
    await new Promise(requestAnimationFrame);
  }
  const rate = frames * 1000 / (performance.now() - began);
  end();
  return rate;
}"""
_GESTURES = ("play", "hover", "drag", "dial")
_SCALES = ("minmax", "none", "standard")
_RACES = ("Three rates", "Raw and scaled", "Four rules")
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
  for (; frames < count && performance.now() < began + 2000; frames++) {
    // Only a 3D trace needs a redraw in order to move.
    await Promise.all(movers.map(({plot, type}) => Plotly.animate(plot, [`${frames}`],
      {mode: "immediate", transition: {duration: 0}, frame: {duration: 0, redraw: type === "scatter3d"}})));
  }
  return frames * 1000 / (performance.now() - began);
}"""


def playback(browser: Browser, url: str, folder: Path) -> Iterator[list[str]]:
    for rows, method in ((50, "Batch"), (100_000, "Batch"), (100_000, "SGD")):
        tab = Tab(browser, url)
        tab.upload(write_table(folder, rows, 1))
        if method == "SGD":
            tab.click("radio", method)
        rates = []
        for gesture in _GESTURES:
            tab.page.locator(".gd-last").click()
            tab.page.wait_for_timeout(1000)  # for the server to hear where play rests
            rates.append(tab.page.evaluate(_PLAYER_RATE, gesture))
        theirs = tab.page.evaluate(_FRAMES_RATE)
        yield [
            f"{rows:,} rows, {method}",
            *(f"{rate:.0f}" for rate in rates),
            f"{theirs:.1f}",
            f"{rates[0] / theirs:.1f}×",
        ]
        tab.page.context.close()


def changes(browser: Browser, url: str) -> Iterator[list[str]]:
    """Each of these changes re-frames the bowl."""
    clicks = [partial(Tab.click_contours, across=0.2 + n / 14, down=0.15 + n % 2 / 2) for n in range(9)]
    typed = [partial(Tab.type, label="Start", text=f"{n}, -0.{n}") for n in range(1, 10)]
    scales = [
        partial(Tab.pick, label="Feature scaling", option=choice_label("scale", scale)) for scale in _SCALES
    ]
    races = [partial(Tab.click, role="radio", name=name) for name in _RACES]
    course = "?sample=course-exercise"
    for name, address, actions in (
        ("A click on the contours", "", clicks),
        ("The same, course preset", course, clicks),
        ("A typed start", "", typed),
        ("The same, course preset", course, typed),
        ("Another scaling", "", 3 * scales),
        ("Another race", "compare", 3 * races),
    ):
        tab = Tab(browser, url + address)
        if actions is typed:
            tab.unfold_settings()
        times, sent = [], []
        for action in actions:
            tab.traffic = 0
            times.append(action(tab))
            sent.append(tab.traffic)
        yield [name, duration(statistics.median(times)), duration(max(times)), f"{max(sent) / 1000:.0f} kB"]
        tab.page.context.close()


def dial_costs() -> Iterator[list[str]]:
    rng = np.random.default_rng(0)
    for rows, features, batch_size in ((50, 1, None), (100_000, 1, None), (100_000, 1, 1), (100_000, 10, 32)):
        X = rng.normal(size=(rows, features))
        problem = gd.LeastSquares(X, X.sum(axis=1) + rng.normal(size=rows))
        make = partial(_packed_dial, gd.fit(problem, batch_size=batch_size))
        name = f"{rows:,} × {features}, batches of {batch_size or rows:,}"
        yield [name, duration(*best_times(make)), f"{len(make()) / 1000:.0f} kB"]


def _packed_dial(run: gd.Run) -> str:
    problem = run.problem
    return json.dumps(pack(dial(previews_of(run), Landscape(problem, default_pair(problem)))))


def main() -> None:
    print_table(["The dial adds", "Time", "Sent"], dial_costs())
    with serving() as server, sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = launch(playwright)
        header = ["Frames a second", *map(str.title, _GESTURES), "Plotly frames", "Play against them"]
        print_table(header, playback(browser, server.url, Path(folder)))
        print_table(
            ["Change", "To every view redrawn, median", "Worst", "Sent"], changes(browser, server.url)
        )


if __name__ == "__main__":
    main()
