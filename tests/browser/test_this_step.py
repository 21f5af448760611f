from browsing import STILL, go_to_end, player
from playwright.sync_api import expect


def test_this_step_follows_the_player_to_the_start_and_on(visit):
    page = visit("?sample=five-points&ridge=2&epochs=3", **STILL)
    go_to_end(page)
    typed = page.get_by_role("spinbutton", name="Step", exact=True)

    page.locator(".gd-first").click()
    expect(page.get_by_text("Step 0 is the start: θ = (0, 0), and the cost is 4.8")).to_be_visible()
    expect(typed).to_have_value("0")

    typed.fill("1")
    typed.press("Enter")
    expect(player(page)).to_have_attribute("data-step", "1")
    expect(page.get_by_text("Step 1 is in epoch 1.")).to_be_visible()
