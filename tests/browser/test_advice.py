"""Fixes, races and sweeps, in a browser."""

from browsing import STILL, button, plotly_pixel, verdict, view, wait_for_views
from playwright.sync_api import expect


def test_focus_goes_to_the_verdict_after_a_fix(visit):
    page = visit("?sample=course-exercise&learning-rate=0.08", **STILL)
    button(page, "Lower the rate").press("Enter")
    expect(verdict(page)).to_contain_text("Converged")
    expect(verdict(page)).to_be_focused()
    button(page, "2 remarks").press("Enter")
    expect(button(page, "Scale the features")).to_be_focused()
    page.keyboard.press("Enter")
    expect(verdict(page)).to_contain_text("Converged after 52 steps")
    expect(verdict(page)).to_be_focused()


def test_a_click_on_a_held_out_sweep_loads_that_value(visit):
    page = visit("compare?sample=wave&view=validation", **STILL)
    expect(verdict(page)).to_contain_text("But it overfits.")
    expect(view(page, "validation")).to_contain_text("best: 3")
    page.wait_for_function("() => document.querySelector('.gd-plot')?.on")
    page.mouse.click(*plotly_pixel(page, "validation", 4.2, 0.05))
    expect(view(page, "validation")).to_contain_text("in use: 4")
    expect(verdict(page)).not_to_contain_text("overfits")


def test_an_edited_race_outlasts_a_reload(visit):
    page = visit("compare?sample=wave&race=degrees", **STILL)
    wait_for_views(page)
    degree = page.get_by_test_id("stMain").get_by_role("textbox", name="Degree").nth(1)
    degree.fill("5")
    degree.press("Enter")
    expect(page.get_by_role("rowheader", name="2. degree 5")).to_be_visible()
    page.reload()
    expect(page.get_by_role("rowheader", name="2. degree 5")).to_be_visible()
    expect(button(page, "Copy link with data")).to_be_visible()
