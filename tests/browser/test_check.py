from browsing import FLAT, PHONE, button, player, type_into, verdict, wait_for_views
from playwright.sync_api import expect
from students import Student


def test_a_pasted_path_plays_beside_the_right_one_and_rests_where_they_part(visit):
    thetas = Student([1, 2, 4, 3, 5], [1, 3, 3, 2, 5], 0.01, 20).thetas
    thetas[4:, 1] += 0.1
    page = visit("check?sample=five-points", **FLAT)
    page.get_by_role("radio", name="Batch", exact=True).click()
    type_into(page, "Learning rate", "0.01")
    page.locator("textarea").fill("\n".join(f"epoch {n}: {theta}" for n, theta in enumerate(thetas)))
    button(page, "Check").last.click()
    expect(verdict(page)).to_contain_text("Not right")
    wait_for_views(page)
    expect(player(page)).to_have_attribute("data-step", "4")
    expect(player(page)).to_contain_text("Your code")
    expect(page.locator(".gd-notice")).to_contain_text("The first difference is at epoch 4")


def test_check_brings_its_answer_into_sight(visit):
    page = visit("check?sample=five-points&learning-rate=0.01&epochs=1", **FLAT, **PHONE)
    page.get_by_text("More settings").click()
    expect(button(page, "Reset the method")).to_be_visible()
    page.locator("textarea").fill("0.2308 0.7904")
    page.get_by_test_id("stMain").get_by_role("button", name="Check").click()
    expect(verdict(page)).to_be_in_viewport(ratio=1)


def test_every_method_is_in_sight_in_chinese_on_a_phone(visit):
    page = visit("check?lang=zh", **FLAT, **PHONE)
    methods = page.get_by_test_id("stMain").get_by_role("radio")
    expect(methods).to_have_count(3)
    for method in methods.all():
        expect(method).to_be_in_viewport(ratio=1)
        assert method.evaluate("(button) => button.scrollWidth <= button.clientWidth")
