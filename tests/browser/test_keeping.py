"""What a person typed, placed or chose stays until they change it."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from browsing import (
    FLAT,
    PHONE,
    button,
    open_sidebar,
    pick,
    plotly_pixel,
    text_file,
    type_into,
    upload,
    verdict,
    wait_for_views,
)
from deploying import settle
from playwright.sync_api import expect

TABLE = text_file("t.csv", "a,b,c\n1,1,3\n2,4,5\n3,9,7\n5,20,11\n")
HELD_CONNECTION = """() => {
    const {send} = WebSocket.prototype;
    Object.assign(window, {held: [], heard: ""});
    const hear = ({data}) => { heard += new TextDecoder().decode(data); };
    WebSocket.prototype.send = function (data) {
        this.addEventListener("message", hear);
        const copy = data.slice();
        held.push(() => send.call(this, copy));
    };
}"""


def test_a_value_typed_without_enter_is_in_the_link_and_the_download(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"], **FLAT)
    page.get_by_role("tab", name="Share").click()
    expect(button(page, "Copy link with data")).to_be_visible()
    epochs = page.get_by_role("textbox", name="Epochs", exact=True)
    epochs.fill("17")
    button(page, "Copy link with data").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    assert parse_qs(urlsplit(link).query)["epochs"] == ["17"]
    for typed in (4, 6):
        epochs.fill(str(typed))
        with page.expect_download() as saving:
            button(page, "History (CSV)").click()
        assert len(saving.value.path().read_text("utf-8-sig").splitlines()) == 1 + typed


def test_a_value_typed_without_enter_outlasts_a_tap_on_another_page(visit):
    page = visit(has_touch=True, **FLAT)
    wait_for_views(page)
    page.get_by_role("textbox", name="Epochs", exact=True).fill("17")
    page.get_by_role("link", name="Check").tap()
    expect(page).to_have_url(re.compile("/check.*epochs=17"))
    expect(page.get_by_role("textbox", name="Epochs", exact=True)).to_have_value("17")
    page.go_back()
    expect(verdict(page)).to_contain_text("Converged")


def test_own_data_keeps_its_choices_across_a_sample_back_and_forward(visit):
    page = visit(**FLAT)
    expect(verdict(page)).to_be_visible()
    upload(page, TABLE)
    expect(verdict(page)).to_contain_text("c =")
    pick(page, "Target (y)", "b")
    expect(verdict(page)).to_contain_text("b =")
    type_into(page, "Epochs", "3")
    expect(verdict(page)).to_contain_text("after 3 steps")
    mine = verdict(page).inner_text()
    pick(page, "Data", "Restaurant tips")
    expect(verdict(page)).to_contain_text("tip =")
    page.go_back()
    expect(verdict(page)).to_have_text(mine)
    page.go_forward()
    expect(verdict(page)).to_contain_text("tip =")
    pick(page, "Data", "t.csv")
    expect(verdict(page)).to_have_text(mine)


def test_one_press_of_back_returns_to_the_last_page_as_it_was(visit):
    page = visit("compare?racers=rule:adam_rule:newton&sample=houses", **FLAT)
    expect(page.locator(".gd-legend")).to_contain_text("Newton")
    page.get_by_role("link", name="Learn").click()
    expect(page).to_have_url(re.compile("/learn.*lesson=.*houses"))
    button(page, "Next lesson").click()
    expect(verdict(page)).to_contain_text("2.")
    page.get_by_role("link", name="Descend").click()
    expect(page).to_have_url(re.compile(r"\d/\?v=1&.*houses"))
    for lesson in ("2.", "1."):
        page.go_back()
        expect(verdict(page)).to_contain_text(re.compile(f"^{lesson}"))
    page.go_back()
    expect(page.locator(".gd-legend")).to_contain_text("Newton")


def test_a_late_answer_to_back_leaves_the_history_alone(visit):
    page = visit("compare?v=1&view=race&race=batches&sample=houses", **FLAT)
    wait_for_views(page)
    page.get_by_role("link", name="Learn").click()
    expect(page).to_have_url(re.compile("/learn.*lesson="))
    page.get_by_role("link", name="Check").click()
    expect(page).to_have_url(re.compile(r"/check\?v=1&sample=houses"))
    settle(page)
    addresses = "navigation.entries().map(({url}) => url)"
    before = page.evaluate(addresses)
    page.evaluate(HELD_CONNECTION)
    page.go_back()
    page.go_back()
    page.evaluate("held.shift()()")
    page.wait_for_function("heard.includes('Make a prediction')")
    page.evaluate("held.shift()()")
    expect(page.locator(".gd-legend")).to_be_visible()
    assert (page.url, page.evaluate(addresses)) == (before[0], before)


def test_back_returns_to_the_lesson_that_opened_a_run(visit):
    page = visit("learn?lesson=rate", **FLAT)
    page.get_by_role("radio", name="2.05", exact=True).click()
    page.get_by_role("radio", name="3. rate 2.05").click()
    button(page, "Open it in Descend").click()
    expect(page).to_have_url(re.compile(r"\d/\?v=1&learning-rate=2.05"))
    page.go_back()
    expect(page).to_have_url(re.compile("/learn.*lesson=rate"))
    expect(page.get_by_text("Not quite")).to_be_visible()


@pytest.mark.parametrize(("typed", "cause"), [("-3", "whole number"), ("1e14", "work limit")])
def test_on_a_phone_an_error_is_beside_its_field(visit, typed, cause):
    page = visit(**PHONE, **FLAT)
    open_sidebar(page)
    type_into(page, "Epochs", typed)
    error = page.get_by_test_id("stSidebar").get_by_role("alert")
    expect(error).to_contain_text(cause)
    expect(error).to_be_in_viewport()
    type_into(page, "Epochs", "3")
    expect(error).to_have_count(0)


def test_on_a_phone_a_refused_file_is_explained_in_the_sidebar(visit):
    page = visit(**PHONE, **FLAT)
    open_sidebar(page)
    upload(page, text_file("empty.csv", "a,b\n"))
    expect(page.get_by_test_id("stSidebar").get_by_role("alert")).to_be_in_viewport()


def add_a_point(page, x, y):
    wait_for_views(page)
    before = verdict(page).inner_text()
    editing = button(page, "Edit points")
    if editing.get_attribute("aria-pressed") != "true":
        editing.click()
    page.mouse.click(*plotly_pixel(page, "fit", x, y))
    expect(verdict(page)).not_to_have_text(before)
    return verdict(page).inner_text()


def test_the_edits_of_a_sample_and_of_a_file_both_outlast_a_reload(visit):
    page = visit(**FLAT)
    of_the_sample = add_a_point(page, 3, 1.2)
    upload(page, text_file("t.csv", "secret,b\n1,3\n2,5\n5,9\n"))
    expect(verdict(page)).to_contain_text("secret")
    of_the_file = add_a_point(page, 2, 8)
    expect(page).to_have_url(re.compile("source=upload-edit1&sample=own$"))
    page.reload()
    expect(verdict(page)).to_have_text(of_the_file)
    expect(page.get_by_role("alert")).to_have_count(0)
    pick(page, "Data", "Age and height, edited")
    expect(verdict(page)).to_have_text(of_the_sample)
    expect(page).to_have_url(re.compile("data="))
    expect(verdict(visit(page.url, **FLAT))).to_have_text(of_the_sample)


def test_pasted_rows_are_predicted_and_downloaded(visit):
    page = visit("?sample=five-points", permissions=["clipboard-read", "clipboard-write"], **FLAT)
    page.get_by_role("tab", name="Result").click()
    page.evaluate("(text) => navigator.clipboard.writeText(text)", "1,200\n" + "7\n" * 249 + "10")
    table = page.locator('[class*="st-key-predict--"]').get_by_test_id("stDataFrame")
    table.click(position={"x": 100, "y": 50})
    expect(table.locator('td[aria-selected="true"]')).to_be_attached()
    page.keyboard.press("Control+v")
    expect(table.locator("td").first).to_have_text("1,200")
    with page.expect_download() as saving:
        button(page, "Predictions (CSV)").click()
    rows = np.loadtxt(saving.value.path(), delimiter=",", skiprows=1, encoding="utf-8-sig")
    assert rows[:, 0].tolist() == [1200, *[7] * 249, 10]
    assert rows[:, 1] == pytest.approx(0.29049077 + 0.83109805 * rows[:, 0])
