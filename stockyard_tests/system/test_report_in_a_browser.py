from playwright.sync_api import expect

from stockyard_assets.store.tables.grades import PITCHER_GRADES
from stockyard_tests.helpers import stockyard


def test_the_leaderboard_sorts_and_searches_and_opens_a_pitcher(built, page):
    errors, grades = [], built.read(PITCHER_GRADES, 2024).query("pitches >= 100").sort_values("stuff_plus")
    page.on("pageerror", errors.append)
    page.goto((built.root / "reports" / "index.html").as_uri())
    page.get_by_role("link", name="2024").click()
    names = page.locator("#leaderboard tbody a")
    for expected in (grades["name"].iloc[-1], grades["name"].iloc[0]):
        page.get_by_role("button", name="Stuff+").click()
        expect(names.first).to_have_text(expected)
    page.get_by_label("Search").fill(grades["name"].iloc[-1].upper())
    names.first.click()
    expect(page.locator("h1")).to_have_text(grades["name"].iloc[-1])
    expect(page.locator(".tile b").first).to_have_text(f"{grades['stuff_plus'].iloc[-1]:.0f}")
    for chart in ("Movement", "Locations", "Trend", "Waterfall", "Projected WAR"):
        expect(page.get_by_role("img", name=chart).first).to_be_visible()
    expect(page.get_by_role("columnheader", name="FIP")).to_be_visible()
    expect(page.get_by_text("What drives the ERA, 2025: league")).to_be_visible()
    page.get_by_role("link", name="Movers").click()
    page.get_by_role("link", name="Model quality").click()
    expect(page.get_by_text("r by pitcher").first).to_be_visible()
    assert not errors


def test_a_name_stays_text(game, page, tmp_path):
    name = "</script><img src=x onerror=document.title=1> & Co"
    game.assign(player_name=game["player_name"].mask(game["pitcher"] == game["pitcher"][0], name)).to_csv(
        tmp_path / "game.csv"
    )
    assert stockyard("run", "--from", tmp_path / "game.csv", "--data-dir", tmp_path / "data").code == 0
    page.goto((tmp_path / "data" / "reports" / "2024.html").as_uri())
    page.get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)
    assert page.title().startswith("2024") and not page.locator("img").count()
