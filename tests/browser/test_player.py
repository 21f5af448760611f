"""The player, in a real browser."""

import re

import driving
import numpy as np
import pytest
from browsing import (
    PATH_COLOUR,
    go_to_end,
    pixels,
    player,
    plotly_pixel,
    type_into,
    verdict,
    view,
    wait_for_views,
)
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from playwright.sync_api import expect

COURSE = "?sample=course-exercise"


def centre_of(mask, side):
    """The middle of the one blob that holds a full square of this side: a dot, and not a line or a letter."""
    rows, columns = np.nonzero(sliding_window_view(mask, (side, side)).all(axis=(2, 3)))
    assert len(rows)
    assert np.ptp(rows) < 4 * side
    assert np.ptp(columns) < 4 * side
    return np.array([columns.mean(), rows.mean()]) + side / 2


def miss(page, name):
    """Pixels between the player's dot and the minimum as Plotly drew it."""
    area = view(page, name).locator(".gd-area")
    area.locator(".gd-plot").evaluate(
        """(plot) => {
            const last = plot.data.length - 1;
            return Plotly.restyle(plot, {"marker.color": "#00ff00"}, last)
                .then(() => plot.data[0].type === "surface" && Plotly.restyle(plot, {opacity: 0.05}, 0));
        }"""
    )
    page.wait_for_timeout(300)
    beneath = pixels(area, style=".gd-overlay { visibility: hidden }")
    minimum = centre_of(beneath[..., 1] - beneath[..., 0] > 150, 7)
    dot = centre_of(np.abs(pixels(area) - PATH_COLOUR).sum(axis=2) < 30, 12)
    return np.hypot(*(dot - minimum)) / 2


def camera(page):
    eye = "(plot) => Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
    return view(page, "surface").locator(".gd-plot").evaluate(eye)


def turn(page):
    box = view(page, "surface").bounding_box()
    page.mouse.move(box["x"] + 250, box["y"] + 150)
    page.mouse.down()
    page.mouse.move(box["x"] + 330, box["y"] + 170, steps=4)
    page.mouse.up()
    expect(view(page, "surface").get_by_role("button", name="Reset view")).to_be_visible()
    page.wait_for_timeout(400)


@pytest.mark.parametrize("address", ["", "?sample=houses", "?sample=tips&scale=none&rule=newton&start=9,-1"])
def test_the_path_ends_on_the_drawn_minimum_in_2d_and_3d(visit, address):
    page = visit(address, device_scale_factor=2)
    go_to_end(page)
    assert miss(page, "contours") < 1.5
    assert miss(page, "surface") < 1.5
    turn(page)
    assert miss(page, "surface") < 1.5


def test_it_opens_playing_within_one_window_and_sends_nothing_meanwhile(visit):
    page, traffic = visit(), []
    page.on(
        "websocket",
        lambda socket: [
            socket.on(kind, lambda _: traffic.append(1)) for kind in ("framesent", "framereceived")
        ],
    )
    page.reload()
    wait_for_views(page)
    expect(page.locator(".gd-table").first).to_be_attached()
    transport = page.locator(".gd-transport").bounding_box()
    assert transport["y"] + transport["height"] <= 900
    expect(player(page)).to_have_attribute("data-playing", "true")
    page.keyboard.press("Home")
    page.keyboard.press("Space")
    page.wait_for_timeout(1000)
    assert traffic
    traffic.clear()
    page.wait_for_function("() => document.querySelector('.gd-player').dataset.step > 4")
    assert not traffic


def test_reduced_motion_opens_paused(visit):
    expect(player(visit(reduced_motion="reduce"))).to_have_attribute("data-playing", "false")


def test_keys_drive_the_transport_and_the_arithmetic_follows(visit):
    page = visit(COURSE)
    wait_for_views(page)
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(player(page)).to_have_attribute("data-step", "1")
    expect(page.locator(".gd-readout")).to_contain_text("θ = (0.0745, 0.3800)")
    page.keyboard.press("End")
    expect(page.locator(".gd-readout")).to_contain_text("θ = (0.7502, 0.0639)")
    expect(page.get_by_text("Step 1,500 is in epoch 1,499")).to_be_attached()
    page.locator(".gd-scrubber").fill("0")
    expect(player(page)).to_have_attribute("data-step", "0")
    page.keyboard.press("Space")
    expect(player(page)).to_have_attribute("data-playing", "true")


def test_any_step_of_a_long_run_can_be_typed(visit):
    page = visit("?sample=five-points&epochs=200000")
    wait_for_views(page)
    field = page.get_by_role("spinbutton", name="Step")
    field.fill("654321")
    field.press("Enter")
    expect(player(page)).to_have_attribute("data-step", "654321")
    expect(page.get_by_text("Step 654,321 is in epoch 130,864")).to_be_attached()
    page.locator(".gd-first").click()
    expect(player(page)).to_have_attribute("data-step", "0")


def test_the_surface_turns_during_play_and_keeps_its_camera(visit):
    page = visit(COURSE)
    wait_for_views(page)
    page.get_by_role("combobox", name="Speed").select_option("0.25")
    before = camera(page)
    turn(page)
    turned = camera(page)
    assert not np.allclose(turned, before, atol=0.05)
    expect(player(page)).to_have_attribute("data-playing", "true")
    type_into(page, "Learning rate", "0.073")
    expect(verdict(page)).to_contain_text("Diverged")
    page.get_by_role("radio", name="SGD").click()
    expect(player(page)).not_to_have_attribute("data-steps", "1500")
    wait_for_views(page)
    assert camera(page) == pytest.approx(turned, abs=1e-3)


def test_a_click_on_the_contours_sets_the_start(visit):
    page = visit(COURSE)
    wait_for_views(page)
    page.mouse.click(*plotly_pixel(page, "contours", 0.5, 0.3))
    expect(page).to_have_url(re.compile("start="))
    start = re.search(r"start=(-?[\d.]+)%2C(-?[\d.]+)", page.url).groups()
    assert [*map(float, start)] == pytest.approx([0.5, 0.3], abs=0.01)


def test_points_can_be_added_dragged_and_deleted(visit):
    page = visit("?v=1&sample=five-points")
    wait_for_views(page)
    page.get_by_role("button", name="Edit points").click()
    points = {1: 1, 2: 3, 4: 3, 3: 2, 5: 5}

    def expect_fit(shown_before):
        expect(verdict(page)).not_to_have_text(shown_before)
        wait_for_views(page)
        slope = float(re.search(r"([\d.]+) × x", verdict(page).inner_text())[1])
        assert slope == pytest.approx(np.polyfit(list(points), list(points.values()), 1)[0], abs=0.02)

    for change, start, end in (({1.5: 4}, (1.5, 4), None), ({3: 4.5}, (3, 2), (3, 4.5)), ({}, (4, 3), None)):
        wait_for_views(page)
        shown = verdict(page).inner_text()
        page.mouse.move(*plotly_pixel(page, "fit", *start))
        page.mouse.down()
        if end:
            page.mouse.move(*plotly_pixel(page, "fit", *end), steps=4)
        page.mouse.up()
        points = points | change if change else {x: y for x, y in points.items() if x != 4}
        expect_fit(shown)


def test_leaving_the_page_releases_the_webgl_context(visit):
    page = visit()
    wait_for_views(page)
    plot = view(page, "surface").locator(".gd-plot")
    plot.evaluate("(plot) => { window.gl = plot._fullLayout.scene._scene.glplot.gl }")
    assert not page.evaluate("gl.isContextLost()")
    page.get_by_role("link", name="Check").click()
    page.wait_for_function("gl.isContextLost()")


def test_without_webgl_the_other_views_still_play(visit, playwright):
    with driving.launch(playwright, ["--disable-3d-apis"]) as browser:
        page = visit(using=browser)
        go_to_end(page)
        expect(view(page, "surface")).to_contain_text("needs WebGL")
        for name in ("fit", "cost", "contours"):
            assert (pixels(view(page, name).locator(".gd-area")) == PATH_COLOUR).all(axis=2).any()


def test_a_picture_and_a_clip_can_be_saved(visit):
    page = visit("?sample=age-height&learning-rate=0.5&epochs=2")
    go_to_end(page)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save a picture").click()
    assert saving.value.suggested_filename == "descent-step-2.png"
    with Image.open(saving.value.path()) as picture:
        assert picture.width > 2000
        assert (np.asarray(picture.convert("RGB")) == PATH_COLOUR).all(axis=2).sum() > 1000
    with page.expect_download() as saving:
        page.get_by_role("button", name="Record a video clip").click()
    clip = saving.value.path().read_bytes()
    assert len(clip) > 20_000
    assert clip[4:8] == b"ftyp" or clip.startswith(b"\x1a\x45\xdf\xa3")


def test_full_screen_shows_the_verdict_in_large_type(visit):
    page = visit()
    wait_for_views(page)
    page.get_by_role("button", name="Full screen").click()
    expect(page.locator(".gd-caption")).to_be_visible()
    assert player(page).evaluate("(root) => parseFloat(getComputedStyle(root).fontSize)") > 16
