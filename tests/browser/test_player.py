"""The player, in a real browser."""

import base64

import numpy as np
import pytest
from browsing import (
    PATH_COLOUR,
    STILL,
    button,
    go_to_end,
    pick,
    pixels,
    player,
    type_into,
    verdict,
    view,
    wait_for_views,
)
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from playwright.sync_api import expect

COURSE = "?sample=course-exercise"
# Plays a clip to its end, and counts the orange pixels of its first and last frames.
PLAY_BACK = """async (clip) => {
    const bytes = Uint8Array.from(atob(clip), (letter) => letter.charCodeAt(0));
    const video = Object.assign(document.createElement("video"), {muted: true});
    const orange = () => {
        const context = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
        context.drawImage(video, 0, 0);
        const {data} = context.getImageData(0, 0, video.videoWidth, video.videoHeight);
        return data.filter((red, at) => at % 4 === 0 && red - data[at + 2] > 90).length;
    };
    video.src = URL.createObjectURL(new Blob([bytes]));
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    const first = orange();
    await Promise.all([new Promise((resolve) => { video.onended = resolve; }), video.play()]);
    return [first, orange()];
}"""


def centre_of(mask, side):
    """The middle of the one blob that holds a full square of this side: a dot, and not a line or a letter."""
    rows, columns = np.nonzero(sliding_window_view(mask, (side, side)).all(axis=(2, 3)))
    assert len(rows)
    assert np.ptp(rows) < 4 * side
    assert np.ptp(columns) < 4 * side
    return np.array([columns.mean(), rows.mean()]) + side / 2


def miss(page, name):
    """Pixels between the player's ball and the minimum as Plotly draws it."""
    area = view(page, name).locator(".gd-area")
    area.locator(".gd-plot").evaluate(
        """(plot) => {
            const marker = {color: "#00ff00", size: 5, symbol: "diamond"};
            const last = plot.data.length - 1;
            if (!plot.layout.scene) return Plotly.restyle(plot, {"marker.color": marker.color}, last);
            return Plotly.react(plot, [{type: "scatter3d", x: [0], y: [0], z: [0], marker}], plot.layout);
        }"""
    )
    for _ in range(3):
        page.evaluate("() => new Promise(requestAnimationFrame)")
    beneath = pixels(area, style=".gd-overlay, .gd-scenery { visibility: hidden }")
    minimum = centre_of(beneath[..., 1] - beneath[..., 0] > 150, 7)
    ball = centre_of(np.abs(pixels(area) - PATH_COLOUR).sum(axis=2) < 30, 14)
    return np.hypot(*(ball - minimum)) / 2


def camera(page):
    """The direction from which Plotly sees the surface."""
    seen = (
        view(page, "surface")
        .locator(".gd-plot")
        .evaluate("(plot) => plot._fullLayout.scene._scene.getCamera()")
    )
    return np.array([seen["eye"][axis] - seen["center"][axis] for axis in "xyz"])


def turn(page, right=80, down=20):
    box = view(page, "surface").bounding_box()
    page.mouse.move(box["x"] + 250, box["y"] + 150)
    page.mouse.down()
    page.mouse.move(box["x"] + 250 + right, box["y"] + 150 + down, steps=3)
    page.mouse.up()
    expect(button(view(page, "surface"), "Reset view")).to_be_visible()
    page.wait_for_timeout(200)


def path_pixels(page, name):
    return (np.abs(pixels(view(page, name).locator(".gd-area")) - PATH_COLOUR).sum(axis=2) < 90).sum()


def axis_of(page, name, axis):
    return view(page, name).locator(".gd-plot").evaluate(f"(plot) => plot.layout.{axis}")


@pytest.mark.parametrize("address", ["", "?sample=tips&scale=none&rule=newton&start=9,-1"])
def test_the_path_ends_on_the_drawn_minimum_in_2d_and_3d(visit, address):
    page = visit(address, device_scale_factor=2, **STILL)
    go_to_end(page)
    assert miss(page, "contours") < 1.5
    if address:
        turn(page)
    assert miss(page, "surface") < 1.5


def test_the_bowl_fills_its_view_hides_what_is_behind_it_and_can_be_enlarged(visit):
    page = visit(COURSE, **STILL)
    go_to_end(page)
    area = view(page, "surface").locator(".gd-area")
    bowl = pixels(area, style=".gd-overlay, .gd-scenery { visibility: hidden }").min(axis=2) < 250
    assert bowl.any(axis=0).mean() > 0.45
    assert bowl.any(axis=1).mean() > 0.6
    in_sight = path_pixels(page, "surface")
    assert in_sight > 1000
    turn(page, right=0, down=-70)
    assert path_pixels(page, "surface") < in_sight / 5
    button(page, "Reset view").click()
    wait_for_views(page)
    assert path_pixels(page, "surface") == in_sight

    width = area.bounding_box()["width"]
    button(view(page, "surface"), "Enlarge this view").click()
    expect(view(page, "fit")).to_be_hidden()
    assert area.bounding_box()["width"] > 1.9 * width
    page.keyboard.press("Escape")
    button(page, "Handout's window").click()
    wait_for_views(page)
    expect(view(page, "fit")).to_be_visible()
    assert 50 < path_pixels(page, "surface") < in_sight


def test_residuals_the_log_scale_the_axis_chooser_and_the_plane(visit):
    page = visit("?sample=houses&features=area,rooms", **STILL)
    go_to_end(page)
    plot = view(page, "fit").locator(".gd-plot")
    assert plot.evaluate("(plot) => plot.data[0].type") == "scatter3d"
    button(page, "Predicted against actual").click()
    page.keyboard.press("Home")
    wait_for_views(page)
    assert axis_of(page, "fit", "yaxis.title.text") == "predicted price"

    def inked():
        shown = pixels(view(page, "fit").locator(".gd-area"))
        return (shown[..., 0] - shown[..., 2] > 30).sum()

    without = inked()
    button(page, "Residuals").click()
    wait_for_views(page)
    assert inked() > 2 * without

    assert axis_of(page, "cost", "yaxis.type") == "log"
    button(page, "Log scale").click()
    wait_for_views(page)
    assert axis_of(page, "cost", "yaxis.type") == "linear"

    pick(page, "Surface across", "θ0 · intercept")
    expect(view(page, "contours")).to_contain_text("θ0 · intercept")
    expect(view(page, "surface")).to_contain_text("Held at the exact solution: θ1 =")
    assert axis_of(page, "contours", "yaxis.title.text") == "θ2 · rooms"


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


def test_play_goes_on_while_a_slow_rerun_leaves_it_stale(visit):
    page = visit(COURSE, webgl=False)
    wait_for_views(page)
    player(page).evaluate("(node) => { node.closest('[data-stale]').dataset.stale = true }")
    step = int(player(page).get_attribute("data-step"))
    page.wait_for_function(f"document.querySelector('.gd-player').dataset.step > {step + 3}")


def test_keys_drive_the_transport_and_the_arithmetic_follows(visit):
    page = visit(COURSE, webgl=False, **STILL)
    wait_for_views(page)
    expect(player(page)).to_have_attribute("data-playing", "false")
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(player(page)).to_have_attribute("data-step", "1")
    expect(page.locator(".gd-readout")).to_contain_text("θ = (0.0745, 0.3800)")
    page.keyboard.press("End")
    expect(page.locator(".gd-readout")).to_contain_text("θ = (0.7502, 0.0639)")
    expect(page.get_by_role("spinbutton", name="Step")).to_have_value("1500")
    flag = page.locator(".gd-flag")
    flag.click()
    converged = f"{int(player(page).get_attribute('data-step')):,}"
    assert flag.get_attribute("title") == f"Converged at step {converged}"
    expect(verdict(page)).to_contain_text(f"Converged after {converged} steps")
    page.locator(".gd-scrubber").fill("0")
    expect(player(page)).to_have_attribute("data-step", "0")
    page.locator(".gd-forward").click()
    page.keyboard.press("Space")
    expect(player(page)).to_have_attribute("data-playing", "true")

    page.keyboard.press("End")
    expect(view(page, "surface")).to_contain_text("needs WebGL")
    assert all(path_pixels(page, name) for name in ("fit", "cost", "contours"))


def test_any_step_of_a_long_run_can_be_typed_and_stepped_from(visit):
    page = visit("?sample=five-points&epochs=200000", webgl=False, **STILL)
    wait_for_views(page)
    for key in ("End", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    expect(player(page)).to_have_attribute("data-step", "999998")
    field = page.get_by_role("spinbutton", name="Step")
    expect(field).to_have_value("999998")
    field.fill("654321")
    field.press("Enter")
    expect(player(page)).to_have_attribute("data-step", "654321")
    page.locator(".gd-forward").click()
    expect(player(page)).to_have_attribute("data-step", "654322")
    for _ in range(30):
        page.keyboard.press("ArrowRight")
    expect(player(page)).to_have_attribute("data-step", "654352")


def test_the_surface_turns_during_play_and_keeps_its_camera_and_is_released_at_the_end(visit):
    page = visit(COURSE)
    wait_for_views(page)
    page.get_by_role("combobox", name="Speed").select_option("0.25")
    before = camera(page)
    turn(page)
    turned = camera(page)
    assert not np.allclose(turned, before, atol=0.05)
    expect(player(page)).to_have_attribute("data-playing", "true")
    type_into(page, "Epochs", "1400")
    expect(player(page)).to_have_attribute("data-steps", "1400")
    wait_for_views(page)
    assert camera(page) == pytest.approx(turned, abs=1e-3)

    view(page, "surface").locator(".gd-plot").evaluate(
        "(plot) => { window.gl = plot._fullLayout.scene._scene.glplot.gl }"
    )
    assert not page.evaluate("gl.isContextLost()")
    page.get_by_role("link", name="Compare").click()
    page.wait_for_function("gl.isContextLost()")


def test_a_picture_a_clip_that_plays_and_the_full_screen(visit):
    page = visit("?sample=age-height&learning-rate=0.5&epochs=2")
    go_to_end(page)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save a picture").click()
    assert saving.value.suggested_filename == "descent-step-2.png"
    with Image.open(saving.value.path()) as picture:
        assert picture.width > 2000
        colours = np.asarray(picture.convert("RGB"), dtype=int)
    assert (colours == PATH_COLOUR).all(axis=2).sum() > 1000
    contours = colours[len(colours) // 2 :, picture.width // 2 :]
    assert (contours[..., 2] - contours[..., 0] > 5).mean() > 0.3
    with page.expect_download() as saving:
        page.get_by_role("button", name="Record a video clip").click()
    first, last = page.evaluate(PLAY_BACK, base64.b64encode(saving.value.path().read_bytes()).decode())
    assert first > 500
    assert last > first + 200

    page.get_by_role("button", name="Full screen").click()
    expect(page.locator(".gd-caption")).to_be_visible()
    assert player(page).evaluate("(root) => parseFloat(getComputedStyle(root).fontSize)") > 16
