"""What a pointer, a finger and the keys can do in the player."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from browsing import PHONE, STILL, button, pixels, player, plotly_pixel, verdict, view, wait_for_views
from playwright.sync_api import expect

from descent_lab.experiment import Pipeline
from descent_lab.exports.page import offline_page
from descent_lab.teaching.samples import SAMPLES

FIVE_POINTS = "?sample=five-points&batch-size=&learning-rate=0.05&epochs=3000"
PROBE_COLOUR = (138, 43, 226)
HAS_SLOPE = r"""(slope) =>
    Math.abs(document.querySelector(".gd-verdict").innerText.match(/([\d.]+) × x/)?.[1] - slope) < 0.012"""
# Holds each of the page's messages to the server for a while.
SLOW_CONNECTION = """() => {
    const {send} = WebSocket.prototype;
    WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 350); };
}"""


def probe(page):
    return [float(value) for value in player(page).get_attribute("data-probe").split(",")]


def start_in_address(page, before):
    expect(page).not_to_have_url(before)
    wait_for_views(page)
    return [float(value) for value in parse_qs(urlsplit(page.url).query)["start"][0].split(",")]


def opened(visit, address, **options):
    page = visit(address, **{"webgl": False, **STILL, **options})
    wait_for_views(page)
    return page


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)


def swipe(page, start, end):
    touch = page.context.new_cdp_session(page)
    for share, (x, y) in enumerate(np.linspace(start, end, 8).tolist()):
        kind = "touchMove" if share else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(150)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def points(page):
    """Those that the server has."""
    button(page, "Edit points").click()
    wait_for_views(page)
    rows = view(page, "fit").locator(".gd-plot").evaluate("({data: [{x, y}]}) => [[...x], [...y]]")
    button(page, "Edit points").click()
    wait_for_views(page)
    return np.transpose(rows)


def test_a_zoom_that_leaves_out_a_handles_place_hides_it(visit):
    page = opened(visit, FIVE_POINTS)
    drag(page, plotly_pixel(page, "fit", 2.5, 4.8), plotly_pixel(page, "fit", 5, 1.5))
    page.mouse.up()
    handles = view(page, "fit").locator(".gd-handle")
    expect(handles.first).to_be_hidden()
    assert middle(handles.last) == pytest.approx(plotly_pixel(page, "fit", 4.6, 0.4 + 0.8 * 4.6), abs=2)


def test_a_point_on_the_contours_is_a_line_and_a_line_is_a_point(visit):
    page = opened(visit, FIVE_POINTS)
    page.mouse.move(*plotly_pixel(page, "contours", 0.9, 0.5))
    assert probe(page) == pytest.approx([0.9, 0.5], abs=0.01)
    shown = pixels(page)
    for name, x, y in (("fit", 2.5, 0.9 + 0.5 * 2.5), ("cost", 20, 0.41)):
        left, top = map(round, plotly_pixel(page, name, x, y))
        assert (np.abs(shown[top - 3 : top + 4, left] - PROBE_COLOUR).sum(axis=1) < 60).any()
    address = page.url
    page.mouse.click(*plotly_pixel(page, "contours", 0.9, 0.5))
    assert start_in_address(page, address) == pytest.approx([0.9, 0.5], abs=0.01)
    expect(player(page)).not_to_have_attribute("data-probe", re.compile("."))

    # The handles stand at x = 1.4 and 4.6, on the line 0.4 + 0.8x.
    address, handle = page.url, view(page, "fit").locator(".gd-handle").last
    drag(page, middle(handle), plotly_pixel(page, "fit", 4.6, 2.48))
    assert probe(page) == pytest.approx([1.1, 0.3], abs=0.03)
    page.mouse.up()
    assert start_in_address(page, address) == pytest.approx([1.1, 0.3], abs=0.03)
    expect(player(page)).not_to_have_attribute("data-probe", re.compile("."))

    handle.press("ArrowUp")
    intercept, slope = probe(page)
    assert slope > 0.82
    assert intercept + 1.4 * slope == pytest.approx(1.52, abs=0.01)
    address, contours = page.url, view(page, "contours").locator(".gd-area")
    contours.press("ArrowRight")
    point = probe(page)
    assert point[0] > 0.41
    assert point[1] == pytest.approx(0.8, abs=1e-3)
    contours.press("Enter")
    assert start_in_address(page, address) == pytest.approx(point, abs=1e-3)

    plain = pixels(contours)
    button(page, "Downhill arrows").click()
    wait_for_views(page)
    assert (pixels(contours) != plain).any(axis=2).sum() > 1500


def test_the_dial_bends_the_path_without_the_server_and_a_release_sets_the_rate(visit):
    page = opened(visit, "")
    page.wait_for_timeout(1000)
    page.evaluate(
        "() => { const {send} = WebSocket.prototype; window.sent = 0; "
        "WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); }; }"
    )
    dial = page.locator("input.gd-rate")
    box, contours = dial.bounding_box(), view(page, "contours").locator(".gd-area")
    drag(page, middle(dial), (box["x"] + 2, middle(dial)[1]))
    assert float(player(page).get_attribute("data-rate")) < 0.01
    creeping = pixels(contours)
    page.mouse.move(box["x"] + box["width"], middle(dial)[1], steps=5)
    expect(player(page)).to_have_attribute("data-rate", "3")
    assert (pixels(contours) != creeping).any(axis=2).sum() > 500
    expect(page.locator(".gd-dial")).to_contain_text("limit 2")
    expect(view(page, "cost").get_by_text("converged: step")).to_be_hidden()
    page.wait_for_timeout(400)
    assert page.evaluate("sent") == 0
    page.mouse.up()
    expect(verdict(page)).to_contain_text("Diverged")
    expect(page.locator(".gd-notice")).to_be_visible()
    expect(page.get_by_role("textbox", name="Learning rate", exact=True)).to_have_value("3")
    wait_for_views(page)
    for _ in range(5):
        dial.press("ArrowLeft")
    expect(verdict(page)).to_contain_text("Converged")
    assert 1 < float(player(page).get_attribute("data-rate")) < 2


def test_an_exported_page_plays_the_dials_own_path(visit, tmp_path):
    sample = SAMPLES["course-exercise"]
    (path := tmp_path / "run.html").write_bytes(
        offline_page({"": Pipeline().run(sample.load(), sample.settings)}, "steps")
    )
    page = opened(visit, path.as_uri(), reduced_motion="no-preference")
    page.keyboard.press("End")
    dial = page.locator("input.gd-rate")
    home = dial.input_value()
    dial.fill("5")
    expect(player(page)).to_have_attribute("data-playing", "true")
    assert float(player(page).get_attribute("data-rate")) < 0.001
    dial.fill(home)
    expect(player(page)).to_have_attribute("data-rate", "0.07")


def test_quick_edits_on_a_slow_connection_all_arrive_and_are_undone_one_by_one(visit):
    page = opened(visit, FIVE_POINTS)
    button(page, "Edit points").click()
    wait_for_views(page)
    page.evaluate(SLOW_CONNECTION)
    original = [[1, 1], [2, 3], [4, 3], [3, 2], [5, 5]]
    added = [[1.2 + 0.3 * index, 4 + 0.1 * index] for index in range(10)]

    def expect_fit_of(rows):
        slope = np.polyfit(*np.transpose(rows), 1)[0]
        page.wait_for_function(HAS_SLOPE, arg=slope)
        wait_for_views(page)

    for pixel in [plotly_pixel(page, "fit", *point) for point in added]:
        page.mouse.click(*pixel)
        page.wait_for_timeout(100)
    expect_fit_of(original + added)
    top = view(page, "fit").locator(".gd-plot").evaluate("(plot) => plot.layout.yaxis.range[1]")
    drag(page, plotly_pixel(page, "fit", 3, 2), (plotly_pixel(page, "fit", 3, 2)[0], 5))
    page.mouse.up()
    drag(page, plotly_pixel(page, "fit", 2, 1), plotly_pixel(page, "fit", 4, 1))
    page.mouse.up()
    page.mouse.click(*plotly_pixel(page, "fit", 4, 3))
    edited = [[1, 1], [2, 3], [3, top], [5, 5], *added]
    expect_fit_of(edited)
    assert points(page) == pytest.approx(np.array(edited), abs=0.04)
    page.reload()
    wait_for_views(page)
    button(page, "Edit points").click()
    for _ in range(2):
        button(page, "Undo").click()
    for _ in range(10):
        page.keyboard.press("Control+z")
    expect(button(page, "Undo")).to_be_disabled()
    expect_fit_of(original)
    assert points(page).tolist() == original


def test_the_501st_point_is_refused_and_the_editor_goes_on(visit):
    page = opened(visit, "")
    rows = "".join(f"{x},{x % 7 + x / 10}\n" for x in range(500))
    file = {"name": "many.csv", "mimeType": "text/csv", "buffer": f"x,y\n{rows}".encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(verdict(page)).to_contain_text("× x")
    wait_for_views(page)
    button(page, "Edit points").click()
    wait_for_views(page)
    page.mouse.click(*plotly_pixel(page, "fit", 50, 45))
    expect(view(page, "fit")).to_contain_text("The editor takes 500 points")
    page.mouse.click(*plotly_pixel(page, "fit", 250, 30))
    expect(view(page, "fit")).to_contain_text("Click to add a point")
    expect(page).to_have_url(re.compile("edit"))
    assert len(points(page)) == 499


def test_a_finger_scrolls_turns_and_probes_and_the_transport_stays_in_reach(visit):
    page = opened(visit, "", webgl=True, **PHONE)
    surface = view(page, "surface").locator(".gd-area")
    x, y = middle(surface)
    swipe(page, (x, y), (x, y - 150))
    page.wait_for_timeout(300)
    assert middle(surface)[1] < y - 80
    expect(button(page, "Reset view")).to_have_count(0)
    x, y = middle(surface)
    swipe(page, (x - 60, y), (x + 60, y))
    button(page, "Reset view").tap()
    expect(button(page, "Reset view")).to_have_count(0)

    view(page, "contours").evaluate("(view) => view.scrollIntoView({block: 'center'})")
    address = page.url
    swipe(page, plotly_pixel(page, "contours", 0.1, 0.2), plotly_pixel(page, "contours", 0.7, 0.2))
    assert start_in_address(page, address) == pytest.approx([0.7, 0.2], abs=0.02)

    page.set_viewport_size({"width": 844, "height": 390})
    view(page, "fit").evaluate("(view) => view.scrollIntoView()")
    expect(page.locator(".gd-play")).to_be_in_viewport(ratio=1)
