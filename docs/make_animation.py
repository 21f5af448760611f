"""Make the README's animation from the real player: `python -m docs.make_animation`. It needs Chromium."""

import io
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from descent_lab.experiment import Pipeline
from descent_lab.exports.page import offline_page
from descent_lab.teaching.samples import SAMPLES
from tests.driving import launch

ANIMATION = Path(__file__).with_name("descent.gif")
SETTINGS = {"scale": "minmax", "learning_rate": 1.35, "start": (0.1, 1.1), "epochs": 80}
COLOURS = 255


def playing(page: Page) -> Iterator[int]:
    """Each act moves the player on, and yields how many milliseconds to show it for."""
    page.keyboard.press("Home")
    yield 700
    for steps, milliseconds in [(1, 300)] * 6 + [(1, 130)] * 8 + [(6, 90)] * 11:
        for _ in range(steps):
            page.keyboard.press("ArrowRight")
        yield milliseconds
    yield 700


def hovering(page: Page) -> Iterator[int]:
    box = page.locator("[data-view=contours] .gd-area").bounding_box()
    assert box is not None
    for angle in np.linspace(0, 2 * np.pi, 18):
        across, down = 0.64 + 0.04 * np.cos(angle), 0.58 + 0.1 * np.sin(angle)
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        yield 120
    page.mouse.move(0, 0)


def dialling(page: Page) -> Iterator[int]:
    dial = page.locator(".gd-rate")
    last = int(dial.get_attribute("max") or 0)
    for notch in range(last - 22, last):
        dial.evaluate("(dial, notch) => { dial.value = notch; dial.oninput(); }", notch)
        yield 110 if notch < last - 9 else 330
    yield 600


def main() -> None:
    sample = SAMPLES["age-height"]
    experiment = Pipeline().run(sample.load(), sample.settings.changed(SETTINGS))
    frames, durations = [], []
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        (path := Path(folder) / "run.html").write_bytes(offline_page({"": experiment}, "steps"))
        page = launch(playwright).new_page(viewport={"width": 1160, "height": 900}, reduced_motion="reduce")
        page.goto(path.as_uri())
        page.wait_for_selector(".gd[aria-busy=false]")
        box = page.locator(".gd-player").bounding_box()
        for act in (playing, hovering, dialling):
            for milliseconds in act(page):
                frames.append(Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB"))
                durations.append(milliseconds)

    # With one palette and no dithering, what stands still is stored once.
    some = np.vstack([np.asarray(frame) for frame in frames[::12]])
    palette = Image.fromarray(some).quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=20)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(ANIMATION, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    print(f"{ANIMATION}: {ANIMATION.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
