"""Whole journeys through the pages, in a real browser."""

import re

import driving
import numpy as np
import pytest
from browsing import (
    FLAT,
    PHONE,
    button,
    go_to_end,
    pick,
    player,
    plotly_pixel,
    require,
    text_file,
    type_into,
    upload,
    verdict,
    view,
    wait_for_views,
)
from playwright.sync_api import expect

from descent_lab.cli.main import main
from descent_lab.locales import source_messages
from descent_lab.teaching.samples import APP_FOLDER

SAMPLES = APP_FOLDER / "sample_data"
AXE = APP_FOLDER / "node_modules" / "axe-core" / "axe.min.js"
MARKUP = "<b>a</b> $x$ **b** &amp; %{y}"


def test_a_pair_of_files_plays_to_the_exact_line(visit):
    page = visit()
    wait_for_views(page)
    upload(page, SAMPLES / "height_y.dat", SAMPLES / "age_x.dat")
    slope, intercept = np.polyfit(np.loadtxt(SAMPLES / "age_x.dat"), np.loadtxt(SAMPLES / "height_y.dat"), 1)
    expect(verdict(page)).to_contain_text(f"y = {intercept:.4f} + {slope:.4f} × x")
    page.get_by_role("combobox", name="Speed").select_option("4")
    expect(page.locator(".gd-readout")).to_contain_text(f"ŷ = {intercept:.4f} + {slope:.4f}x")
    expect(player(page)).to_have_attribute("data-playing", "false")


def test_files_added_one_by_one_make_a_pair_and_a_new_table_replaces_it(visit):
    page = visit(**FLAT)
    wait_for_views(page)
    upload(page, text_file("y.dat", "3\n5\n9\n"))
    expect(page.get_by_role("alert")).to_contain_text("other file of the pair")
    upload(page, text_file("x.dat", "1\n2\n4\n"))
    expect(verdict(page)).to_contain_text("y = 1.0000 + 2.0000 × x")
    upload(page, text_file("new.csv", "a,b\n1,4\n2,7\n4,13\n"))
    expect(verdict(page)).to_contain_text("b = 1.0000 + 3.0000 × a")


def test_widgets_that_change_or_come_back_change_nothing_by_themselves(visit):
    page = visit("?sample=houses", **FLAT)
    button(page, "Remove area").click()
    expect(verdict(page)).not_to_contain_text("area")
    type_into(page, "Epochs", "3")
    expect(verdict(page)).to_contain_text(re.compile("after 3 steps. price = .*rooms.*age"))

    upload(page, text_file("x.dat", "1\n2\n4\n"), text_file("y.dat", "3\n5\n9\n"))
    button(page, "Swap").click()
    expect(verdict(page)).to_contain_text("y =")
    expect(page.get_by_text("x: y.dat")).to_be_visible()
    type_into(page, "Epochs", "2")
    expect(verdict(page)).to_contain_text("after 2 steps. y =")

    upload(page, text_file("words.csv", "a,b\nc,d\ne,f\n"))
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_test_id("stButton").get_by_text("Remove").click()
    expect(verdict(page)).to_be_visible()
    type_into(page, "Epochs", "4")
    expect(verdict(page)).to_contain_text("after 4 steps. height =")


def test_a_cut_link_stays_explained_until_something_changes(visit):
    page = visit("?v=1&data=eNolkEuS5TAI", **FLAT)
    go_to_end(page)
    expect(page.get_by_text("Step 59 is in")).to_be_attached()
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    type_into(page, "Epochs", "5")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_diverging_run_is_explained_and_fixed(visit):
    page = visit("?sample=course-exercise&learning-rate=0.08", **FLAT)
    go_to_end(page)
    expect(page.locator(".gd-notice.gd-due")).to_contain_text("below 0.0713")
    assert not re.search(r"\b(nan|inf|infinity)\b", page.inner_text("body"), re.IGNORECASE)
    button(page, "Choose the rate and epochs for me").click()
    expect(verdict(page)).to_contain_text(re.compile("Converged.*0.7502 \\+ 0.0639"))
    expect(page.locator(".gd-notice.gd-due")).to_be_hidden()


def test_the_address_follows_the_settings_through_reload_and_back(visit):
    page = visit(**FLAT)
    pick(page, "Data", "Restaurant tips")
    expect(verdict(page)).to_contain_text("tip =")
    type_into(page, "Epochs", "7")
    expect(page).to_have_url(re.compile("epochs=7"))
    page.reload()
    expect(verdict(page)).to_contain_text("after 7 steps. tip =")
    type_into(page, "Epochs", "8")
    expect(verdict(page)).to_contain_text("after 8 steps")
    page.go_back()
    expect(verdict(page)).to_contain_text("after 7 steps. tip =")


def test_a_race_and_a_sweep(visit):
    page = visit("compare", **FLAT)
    page.get_by_role("radio", name="Four rules").click()
    expect(page.locator(".gd-legend")).to_contain_text("4. Newton")
    page.get_by_role("radio", name="rows read").click()
    expect(page.locator(".gd-readout")).to_contain_text("rows read")
    go_to_end(page)
    expect(page.get_by_role("row", name="4. Newton").get_by_role("cell").nth(4)).to_have_text("1")

    page.get_by_role("tab", name="Rate sweep").click()
    expect(view(page, "sweep")).to_contain_text("limit: 2")
    expect(page.locator(".gd[aria-busy=false]")).to_be_visible()
    page.mouse.click(*plotly_pixel(page, "sweep", 0.01, 0.1))
    expect(page).to_have_url(re.compile(r"learning-rate=0\.0(09|1)"))


def test_a_lesson_plays_its_answer_and_opens_at_home(visit):
    page = visit("learn?lesson=rate", **FLAT)
    expect(page.get_by_text("Make a prediction")).to_be_visible()
    expect(player(page)).to_have_count(0)
    button(page, "Next lesson").click()
    expect(page).to_have_url(re.compile("lesson=scaling"))
    page.go_back()
    page.get_by_role("radio", name="2.05", exact=True).click()
    expect(page.get_by_text("Not quite")).to_be_visible()
    go_to_end(page)
    page.get_by_role("radio", name="3. rate 2.05").click()
    button(page, "Open it in Descend").click()
    expect(verdict(page)).to_contain_text("Diverged")
    expect(page.get_by_role("textbox", name="Learning rate", exact=True)).to_have_value("2.05")


def test_a_link_with_data_opens_in_a_fresh_browser_on_another_server(visit, server):
    page = visit(permissions=["clipboard-read", "clipboard-write"], **FLAT)
    wait_for_views(page)
    upload(page, text_file("t.csv", f"{MARKUP},得分\n1,1\n2,3\n4,3\n3,2\n5,5\n"))
    expect(verdict(page)).to_contain_text(f"得分 = 0.4000 + 0.8000 × {MARKUP}")
    type_into(page, "Epochs", "9")
    expect(verdict(page)).to_contain_text("after 9 steps")
    page.get_by_role("tab", name="Share").click()
    button(page, "Copy link with data").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    with driving.serving() as other:
        fresh = visit(link.replace(server.url, other.url), **FLAT)
        expect(verdict(fresh)).to_have_text(verdict(page).inner_text())
        go_to_end(fresh)
        expect(view(fresh, "fit").locator(".xtitle")).to_have_text(MARKUP)
        fresh.mouse.move(*plotly_pixel(fresh, "fit", 2, 3))
        expect(view(fresh, "fit").locator(".hovertext")).to_contain_text(f"{MARKUP}: 2")
        fresh.reload()
        expect(verdict(fresh)).to_contain_text("after 9 steps. 得分")


def test_a_table_offers_no_raw_csv_of_column_names(visit):
    page = visit(**FLAT)
    page.get_by_role("tab", name="Data").click()
    expect(button(page, "Fullscreen")).to_be_attached()
    expect(button(page, "Download as CSV")).to_have_count(0)


def test_a_downloaded_page_plays_offline_in_chinese(visit, tmp_path):
    page = visit("?sample=five-points&lang=zh", **FLAT)
    page.get_by_role("tab", name="分享").click()
    with page.expect_download() as saving:
        button(page, "离线网页").click()
    saving.value.save_as(tmp_path / "run.html")
    assert (tmp_path / "run.html").stat().st_size < 6_000_000
    offline = visit((tmp_path / "run.html").as_uri(), offline=True)
    expect(player(offline)).to_have_attribute("data-playing", "true")
    go_to_end(offline)
    expect(offline.locator(".gd-readout")).to_contain_text("θ = (0.2905, 0.8311), 损失")
    expect(view(offline, "surface").locator("canvas").first).to_be_visible()


def test_a_gallery_lesson_plays_offline(visit, tmp_path):
    assert main(["gallery", str(tmp_path)]) == 0
    page = visit((tmp_path / "index.html").as_uri(), offline=True)
    page.get_by_role("link", name="Momentum").click()
    page.get_by_text("Make your prediction").click()
    expect(player(page)).to_have_attribute("data-playing", "true")
    go_to_end(page)
    expect(page.locator(".gd-legend")).to_contain_text(re.compile(r"θ = \(0.750\d, 0.0639\)"))


def test_every_page_is_in_chinese_for_a_chinese_browser(visit):
    english = {message.id for message in source_messages() if isinstance(message.id, str)} - {
        "",
        "Adam",
        "R²",
    }

    def expect_chinese(landmark):
        expect(page.get_by_text(landmark).first).to_be_visible()
        shown = page.get_by_test_id("stSidebar").inner_text() + page.get_by_test_id("stMain").inner_text()
        untranslated = english & {line.strip() for line in re.split("[\n\t]", shown)}
        assert not untranslated
        assert not re.search(r"[A-Za-z]{2,} [a-z]{2,} [a-z]{2,} [a-z]{2,}", shown)

    page = visit("?epochs=7", locale="zh-CN", **FLAT)
    wait_for_views(page)
    upload(page, text_file("成绩.csv", "标题\n时间;分数\n1,5;4\n?;5\n3;7\n4;9\n".encode("gb18030")))
    expect_chinese("已丢弃 1 行")
    for tab, landmark in {
        "结果": "正规方程",
        "历史": "每一行",
        "数据": "读取方式与其他读法",
        "分享": "带数据的链接",
    }.items():
        page.get_by_role("tab", name=tab).click()
        expect_chinese(landmark)
    for link, landmark in {
        "对比": "收敛所需步数",
        "检查": "你的习题",
        "学习": "先做出预测",
        "下降": "7 步后仍在下降",
    }.items():
        page.get_by_role("link", name=link).click()
        expect_chinese(landmark)
    assert page.evaluate("document.documentElement.lang") == "zh"

    page.get_by_role("radio", name="English").click()
    expect(verdict(page)).to_contain_text("Still descending after 7 steps. 分数 =")
    expect(page).to_have_url(re.compile("lang=en"))


@pytest.mark.parametrize("address", ["", "compare", "check", "learn"])
def test_each_page_fits_a_phone(visit, address):
    page = visit(address, **PHONE, webgl=False)
    if address == "learn":
        page.get_by_role("radio", name="Exactly 0").tap()
    if address == "check":
        expect(page.locator("textarea")).to_be_visible()
    else:
        wait_for_views(page)
        expect(page.locator(".gd-last")).to_be_in_viewport()
        page.locator(".gd-last").tap()
        expect(player(page)).to_have_attribute("data-step", player(page).get_attribute("data-steps"))
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth") <= 390


@pytest.mark.parametrize(
    ("address", "scheme"),
    [
        ("?sample=course-exercise", "light"),
        ("?sample=houses", "dark"),
        ("compare", "light"),
        ("check", "dark"),
        ("learn", "light"),
    ],
)
def test_axe_finds_nothing_serious(visit, address, scheme):
    require(AXE.exists(), "axe-core is not installed: run `npm install`")
    page = visit(address, color_scheme=scheme, reduced_motion="reduce")
    expect(page.locator("textarea" if address == "check" else ".gd[aria-busy=false]")).to_be_visible()
    page.wait_for_timeout(1000)
    page.add_script_tag(path=AXE)
    faults = [
        (violation["id"], node["html"][:200], node["failureSummary"])
        for violation in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert not faults, "\n".join(map(str, faults))
