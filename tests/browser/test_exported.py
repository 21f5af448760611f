"""What an exported page puts around the player."""

from browsing import go_to_end, player
from deploying import STILL
from playwright.sync_api import expect

from descent_lab.experiment import Pipeline
from descent_lab.exports.page import offline_page
from descent_lab.settings import Settings
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording.race import named


def exported(visit, folder, *all_settings):
    runs = named([Pipeline().run(SAMPLES["wave"].load(), settings) for settings in all_settings])
    (folder / "run.html").write_bytes(offline_page(runs, "steps"))
    page = visit((folder / "run.html").as_uri(), **STILL)
    go_to_end(page)
    return page


def test_a_turned_dial_is_noted_and_can_be_turned_back(visit, tmp_path):
    page = exported(visit, tmp_path, Settings(learning_rate=0.02))
    back = page.get_by_role("button", name="Back to that run")
    expect(back).to_be_hidden()
    page.locator("input.gd-rate").press("End")
    expect(player(page)).not_to_have_attribute("data-rate", "0.02")
    back.click()
    expect(player(page)).to_have_attribute("data-rate", "0.02")
    expect(back).to_be_hidden()


def test_a_race_says_what_its_runs_share_and_shows_its_whole_table(visit, tmp_path):
    page = exported(visit, tmp_path, Settings(rule="newton"), Settings(rule="newton", degree=9, ridge=0.03))
    expect(page.get_by_text("All runs:")).to_contain_text("Newton")
    table = page.locator(".gd-table")
    expect(table).to_contain_text("λ = 0.03")
    assert table.evaluate("(table) => table.scrollWidth <= table.clientWidth")
