"""What only a browser shows of reading: the ticks of the Data tab, and replacing one file of a pair."""

from browsing import text_file, upload, verdict
from playwright.sync_api import expect

CLASS = "name,x,y\nAna,1.5,4\nBo,2.5,6\nCy,4.25,9.5\nDi,3.5,20\nEd,,7\nAll,11.75,46.5\n"
ROW_HEIGHT = 33


def tick(page, row):
    grid = page.get_by_test_id("stDataFrame")
    place = {"x": 33, "y": ROW_HEIGHT * (row + 0.5)}
    grid.hover(position=place)
    page.wait_for_timeout(200)  # The grid acts only on a cell that it has drawn as hovered.
    grid.click(position=place, delay=50)


def test_rows_are_left_out_and_put_back_with_a_tick(visit):
    page = visit(reduced_motion="reduce")
    expect(verdict(page)).to_be_visible()
    upload(page, text_file("class.csv", CLASS))
    expect(page.get_by_text("2 rows were dropped")).to_be_visible()
    page.get_by_role("tab", name="Data").click()
    left_out, put_back = (page.get_by_role("textbox", name=name) for name in ("Leave out", "Put back"))
    tick(page, 4)
    expect(left_out).to_have_value("5")
    expect(verdict(page)).to_contain_text("+ 2.00")
    tick(page, 6)
    expect(put_back).to_have_value("7")
    tick(page, 4)
    expect(left_out).to_have_value("")
    expect(page.get_by_text("1 row was dropped")).to_be_visible()


def test_one_file_of_a_pair_is_replaced(visit):
    page = visit(reduced_motion="reduce")
    expect(verdict(page)).to_be_visible()
    upload(page, text_file("x.txt", "1\n2\n4\n"), text_file("y.txt", "3\n5\n9\n"))
    expect(verdict(page)).to_contain_text("+ 2.00")
    page.get_by_role("button", name="Replace x").click()
    page.get_by_test_id("stPopoverBody").locator("input").set_input_files(text_file("b.txt", "2\n4\n8\n"))
    expect(verdict(page)).to_contain_text("+ 1.00")
    expect(page.get_by_text("y: y.txt")).to_be_visible()
