"""What the browser tests do again and again."""

import io
import os

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

PATH_COLOUR = (213, 94, 0)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
STILL = {"reduced_motion": "reduce"}
FLAT = {**STILL, "webgl": False}  # the cheapest page


def require(program, absence):
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(absence)


def player(page):
    return page.locator(".gd-player")


def verdict(page):
    return page.locator(".gd-verdict")


def button(page, name):
    return page.get_by_role("button", name=name)


def open_sidebar(page):
    expect(page.get_by_test_id("stMain").locator(".gd-verdict, .gd-heading, .gd").first).to_be_visible()
    page.get_by_test_id("stExpandSidebarButton").click()


def view(page, name):
    return page.locator(f'[data-view="{name}"]')


def wait_for_views(page):
    expect(player(page)).to_be_visible()
    page.wait_for_function(
        """() => [...document.querySelectorAll('.gd-plot')]
                .every((plot) => plot.on || plot.textContent || !plot.offsetParent)
            && !document.querySelector('.gd[aria-busy=true]')"""
    )


def go_to_end(page):
    wait_for_views(page)
    page.locator(".gd-last").click()
    expect(player(page)).to_have_attribute("data-step", player(page).get_attribute("data-steps"))


def type_into(page, label, text):
    field = page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.press("Enter")


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def upload(page, *files):
    page.locator("input[type=file]").first.set_input_files(files)


def text_file(name, text):
    return {
        "name": name,
        "mimeType": "text/plain",
        "buffer": text if isinstance(text, bytes) else text.encode(),
    }


def pixels(locator, **options):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot(**options))).convert("RGB"), dtype=int)


def plotly_pixel(page, name, x, y):
    """Where Plotly itself puts a point of a flat view, on the page."""
    return (
        view(page, name)
        .locator(".gd-plot")
        .evaluate(
            """(plot, [x, y]) => {
            const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
        }""",
            [x, y],
        )
    )
