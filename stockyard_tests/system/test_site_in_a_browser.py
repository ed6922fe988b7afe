import io
import json
import os
import re
import shutil
from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import Error, expect

from stockyard_assets import api
from stockyard_assets.reports.advice_tables import design_records
from stockyard_assets.reports.glossary import SETTLED_WITHIN, UNSETTLED, how_settled
from stockyard_assets.reports.wording import readable
from stockyard_assets.simulation.device_formats import as_trackman
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import PITCHER_GRADES, PLUS_NAMES
from stockyard_tests.helpers import stockyard
from stockyard_tests.system.firefox import firefox
from stockyard_tests.system.processes import wait_until

MARKUP, FORMULA = "</script><img src=x onerror=document.title=1> & Co", '=HYPERLINK("x")'


class Visitor:
    """What a person does on the site, in either browser."""

    def __init__(self, page):
        self.page = page

    def open(self, store, address):
        name, _, place = address.partition("#")
        self.page.goto("about:blank")
        self.page.goto(f"{(store.reports / name).as_uri()}#{place}")
        self.sees("")

    def sees(self, words, selector="h1"):
        def has_words():
            try:
                return any(words in text for text in self.texts(selector))
            except (Error, RuntimeError):
                # The page is still being replaced.
                return False

        wait_until(has_words, seconds=60)

    def each(self, selector, function):
        return self.page.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map({function})")

    def texts(self, selector):
        return self.each(selector, "(node) => node.textContent")

    def click(self, text):
        nodes = "[...document.querySelectorAll('a, button')]"
        self.page.evaluate(f"{nodes}.find((node) => node.textContent === {json.dumps(text)}).click()")

    def enter(self, label, text):
        typing = f"(node) => (node.value = {json.dumps(str(text))}, node.dispatchEvent(new Event('input')))"
        assert self.each(f'[aria-label="{label}"]', typing)

    def names(self):
        return self.texts("#leaderboard td:first-child a")

    def table(self, title=None):
        """The first one under that heading. A cell's text leaves out its rank, and the line under it."""
        rows = self.page.evaluate(f"""[...[...document.querySelectorAll("section")]
            .find((part) => {json.dumps(title)} === null || part.firstChild.textContent === {json.dumps(title)})
            .querySelector("table").rows].map((row) => [...row.cells].map((cell) => [...cell.childNodes]
            .filter((node) => !node.matches?.(".rank, .below")).map((node) => node.textContent).join("")))""")
        return pd.DataFrame(rows[1:], columns=rows[0])


@pytest.fixture(scope="module")
def firefox_tab(tmp_path_factory, offline):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on PATH")
    with firefox(program, tmp_path_factory.mktemp("firefox"), urlsplit(os.environ["STOCKYARD_SAVANT_URL"]).port) as tab:
        yield tab


@pytest.fixture(params=["page", "firefox_tab"], ids=["chromium", "firefox"])
def visitor(request):
    page = request.getfixturevalue(request.param)
    page.set_viewport_size({"width": 1400, "height": 900})
    return Visitor(page)


@pytest.fixture(scope="module")
def ace(built):
    grades = built.read(PITCHER_GRADES)
    return grades[grades.duplicated("pitcher")].nlargest(1, "pitches").iloc[0]


@pytest.fixture(scope="module")
def odd(season, tmp_path_factory):
    """Four games: Cole pitches for Houston, Moved for Toronto and then Houston, and the last is in the postseason."""
    root, games = tmp_path_factory.mktemp("odd"), []
    one = season[season["game_pk"] == season["game_pk"].iloc[0]]
    home, away = (one.loc[one["inning_topbot"] == half, "pitcher"].unique() for half in ("Top", "Bot"))
    names = {1: "Moved", 2: "Cole", 3: "Rockie", home[1]: MARKUP, away[1]: FORMULA}
    for number, (day, kind, teams, starters) in enumerate(
        [
            ("2024-09-01", "R", ("TOR", "COL"), (1, 3)),
            ("2024-09-29", "R", ("HOU", "SEA"), (1, 4)),
            ("2024-09-30", "R", ("HOU", "SEA"), (2, 4)),
            ("2024-10-20", "L", ("HOU", "SEA"), (2, 4)),
        ]
    ):
        pitcher = one["pitcher"].replace(dict(zip((home[0], away[0]), starters, strict=True)))
        game = one.assign(game_pk=number + 1, game_date=day, game_type=kind, home_team=teams[0], away_team=teams[1])
        games.append(game.assign(pitcher=pitcher, player_name=pitcher.map(names).fillna(one["player_name"])))
    games[-1]["arm_angle"] = None
    pd.concat(games).to_csv(root / "games.csv")
    result = stockyard("run", "--from", root / "games.csv", "--data-dir", root / "data")
    assert result.code == 0, result.text
    return Store(root / "data")


@pytest.fixture(scope="module")
def college(season, tmp_path_factory):
    root = tmp_path_factory.mktemp("college")
    team = season["home_team"].iloc[0]
    at_home = season[season["home_team"] == team]
    as_trackman(at_home[at_home["game_pk"].isin(at_home["game_pk"].unique()[:6])]).to_csv(
        root / "game.csv", index=False
    )
    result = stockyard("run", "--from", root / "game.csv", "--design-teams", team, "--data-dir", root / "data")
    assert result.code == 0, result.text
    return Store(root / "data")


def assert_same_figures(shown, printed, at_least):
    """How settled a grade is stands on a line of its own on the page."""
    printed = pd.DataFrame(printed).replace(f" ({'|'.join([*SETTLED_WITHIN, UNSETTLED])}) *$", "", regex=True)
    shared = [name for name in printed if name in shown]
    assert len(shared) >= at_least and len(shown)
    assert shown[shared].to_dict("records") == printed[shared].to_dict("records")


def as_printed(rows):
    return [row | {"Pitcher": row["Name"]} for row in readable(rows.drop(columns=["role", "estimated"]))]


def test_back_reload_and_links_keep_the_view(visitor, built, ace):
    visitor.open(built, "2024.html")
    everyone = visitor.names()
    visitor.enter("All roles", "reliever")
    visitor.enter("Least pitches", 150)
    visitor.click("Stuff+")
    filtered = visitor.names()
    expected = api.leaderboard(role="reliever", min_pitches=150, sort="stuff", data_dir=built.root)["name"]
    assert filtered == list(expected[:100]) != everyone

    def is_as_it_was():
        visitor.sees("leaderboard")
        fields = visitor.each("input, select", "(node) => node.value")
        return visitor.names() == filtered and fields == ["", "", "reliever", "", "150"]

    for name in ("Model quality", filtered[0]):
        visitor.click(name)
        visitor.sees(name)
        visitor.page.go_back()
        assert is_as_it_was()
    visitor.page.reload()
    assert is_as_it_was()

    visitor.open(built, f"2024.html#pitcher-{ace['pitcher']}")
    second = visitor.texts("[aria-pressed]")[1]
    visitor.click(second)
    visitor.page.reload()
    visitor.sees(ace["name"])
    assert visitor.texts('[aria-pressed="true"]') == [second]
    visitor.click("2023")
    visitor.sees("2023 · ", ".lede")
    assert visitor.texts("h1") == [ace["name"]]
    visitor.click("All seasons")
    visitor.sees("Season reports")
    wait_until(lambda: all(visitor.each("a.tile", "(node) => node.hash")), seconds=60)
    visitor.each("a.tile:first-child", "(node) => node.click()")
    visitor.sees("2024 · ", ".lede")
    assert visitor.texts("h1") == [ace["name"]]


def test_search_knows_teams_from_names_and_keeps_the_minimum(visitor, odd):
    visitor.open(odd, "2024.html#leaderboard?least=0")
    ranks = dict(zip(visitor.names(), visitor.texts(".rank"), strict=True))
    found = {}
    for text in ("COL", "cole", "TOR", "hou"):
        visitor.enter("Search", text)
        found[text] = visitor.names()
    assert "Rockie" in found["COL"] and "Cole" not in found["COL"] and found["cole"] == ["Cole"]
    assert "Moved" in found["TOR"] and "Moved" in found["hou"] and "Cole" not in found["TOR"]
    visitor.enter("Search", "cole")
    assert visitor.texts(".rank") == [ranks["Cole"]]
    visitor.enter("Least pitches", 1000)
    assert not visitor.names() and "1 more threw under 1000" in visitor.texts(".count")[0]
    visitor.click("Include them")
    assert visitor.names() == ["Cole"]


def test_a_phone_shows_legible_charts_and_keeps_names_beside_grades(visitor, built, ace):
    visitor.page.set_viewport_size({"width": 390, "height": 800})
    him, team = ace["pitcher"], api.leaderboard(data_dir=built.root)["team"][0]
    places = [f"pitcher-{him}", f"compare?first={him}&second={him}-2023", f"staff?team={team}", "staff", "movers", ""]
    sizes = []
    for address in ["quality.html", "index.html", *(f"2024.html#{place}" for place in places)]:
        visitor.open(built, address)
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 390, address
        drawn = "(node) => parseFloat(getComputedStyle(node).fontSize) * node.getScreenCTM().a"
        sizes += visitor.each("svg text:not(.unchosen *)", drawn)
    assert min(sizes) >= 11
    corner = "(node) => [node.getBoundingClientRect().left, node.getBoundingClientRect().top]"
    [[left, _]], [[_, top]] = (
        visitor.each(cell, corner) for cell in ("tr:first-child td:first-child", "th:last-child")
    )
    assert visitor.each(".tall", "(node) => (node.scrollTo(300, 300), node.scrollLeft > 0 && node.scrollTop > 0)")[0]
    assert visitor.each("tr:first-child td:first-child", corner)[0][0] == pytest.approx(left, abs=1)
    assert visitor.each("th:last-child", corner)[0][1] == pytest.approx(top, abs=1)


def test_the_pages_numbers_are_the_command_lines(page, built, ace):
    visitor, him = Visitor(page), ace["pitcher"]
    visitor.open(built, "2024.html#leaderboard?least=0&rows=all")
    assert_same_figures(visitor.table(), as_printed(api.leaderboard(min_pitches=0, data_dir=built.root)), 17)
    shown = visitor.table().iloc[0]
    printed = stockyard("leaderboard", "--min-pitches", 0, "--limit", 1, "--data-dir", built.root).text
    assert {shown[name].split()[0] for name in ("Stuff+", "Pitching+", "Gap", "FIP")} <= set(printed.split())

    visitor.open(built, f"2024.html#pitcher-{him}")
    profile = api.pitcher(him, data_dir=built.root)
    assert_same_figures(visitor.table("Arsenal").drop(columns="Pitch"), readable(profile.arsenal), 10)
    assert_same_figures(visitor.table("Against each side").drop(columns="Batter"), readable(profile.splits), 5)
    seasons = api.compare(f"{him} 2023", f"{him} 2024", built.root).filter(regex="^(?!projected)")
    assert_same_figures(visitor.table("Across seasons"), readable(seasons), 15)
    settled = [how_settled(profile.overall[f"{name}_margin"].item()) for name in PLUS_NAMES]
    assert visitor.texts(".tile .tag") == settled
    expect(page.get_by_role("heading", name="Pre-season projection of WAR, 2025")).to_be_visible()

    visitor.click("Compare with another")
    visitor.sees("Compare")
    visitor.enter("Second pitcher", him)
    page.get_by_label("Second pitcher's season").select_option("2023")
    expect(page.get_by_role("columnheader", name=f"{ace['name']} 2023").first).to_be_visible()
    assert_same_figures(visitor.table("Results").set_index("").T[::-1], readable(seasons), 9)


def test_a_staff_counts_only_what_was_thrown_for_it(page, odd):
    visitor = Visitor(page)
    visitor.open(odd, "2024.html#staff?team=TOR&sort=pitching_plus")
    printed = as_printed(api.leaderboard(team="TOR", min_pitches=0, data_dir=odd.root))
    assert_same_figures(visitor.table("Pitchers"), printed, 12)
    visitor.click("Moved")
    visitor.sees("Moved")
    assert "TOR/HOU" in visitor.texts(".lede")[0]


def test_the_postseason_and_estimates_are_marked(page, odd):
    visitor = Visitor(page)
    visitor.open(odd, "2024.html#pitcher-2")
    assert re.search("Data through 2024-09-30.*Postseason games, through 2024-10-20", visitor.texts("footer")[0])
    assert visitor.table("Last outing, 2024-10-20 postseason")["Arm angle"].str.fullmatch(r"~[\d.]+").all()
    visitor.click("Movers")
    expect(page.get_by_role("heading", name="2024-10-14 to 2024-10-20")).to_be_visible()


def test_a_name_stays_text_on_the_page_in_the_csv_and_in_a_saved_page(page, odd, tmp_path):
    visitor = Visitor(page)

    def saved(button):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        return shutil.copy(download.value.path(), tmp_path / download.value.suggested_filename)

    visitor.open(odd, "2024.html#leaderboard?least=0")
    rows = pd.read_csv(io.BytesIO(saved("CSV").read_bytes()))
    assert list(rows["Pitcher"]) == [name.replace(FORMULA, f"'{FORMULA}") for name in visitor.names()]
    assert {MARKUP, f"'{FORMULA}"} <= set(rows["Pitcher"]) and list(rows["Rank"]) == list(range(1, len(rows) + 1))
    assert list(rows["Stuff+"]) == list(api.leaderboard(min_pitches=0, data_dir=odd.root)["stuff_plus"].round())

    page.get_by_role("link", name=MARKUP).click()
    visitor.sees(MARKUP)
    pitches, file = len(visitor.table("Arsenal")), saved("Save this page")
    assert not re.search("<script|<img|<a |<button", file.read_text(encoding="utf-8"))
    page.goto(file.as_uri())
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.get_by_role("img", name="Locations")).to_have_count(pitches)
    rest = page.locator("details").first
    rest.get_by_text("Everything else").click()
    whole, *parts = map(float, rest.locator("b:visible").all_inner_texts())
    assert len(parts) > 1 and sum(parts) == pytest.approx(whole, abs=0.05 * (len(parts) + 1))


def test_a_dark_screen_gets_a_dark_page_and_paper_gets_every_pitch(page, built, ace):
    visitor = Visitor(page)
    visitor.open(built, f"2024.html#pitcher-{ace['pitcher']}")
    for media, is_dark, charts in (("screen", True, 1), ("print", False, len(visitor.table("Arsenal")))):
        page.emulate_media(media=media, color_scheme="dark")
        ink = visitor.each("h1", "(node) => getComputedStyle(node).color")[0]
        assert (int(re.findall(r"\d+", ink)[0]) > 128) == is_dark
        expect(page.get_by_role("img", name="Locations")).to_have_count(charts)


def test_another_league_has_mlbs_scale_advice_and_comparables(page, college):
    visitor = Visitor(page)
    visitor.open(college, "2024.html#leaderboard?least=0&rows=all")
    shown = visitor.table()
    assert_same_figures(shown, as_printed(api.leaderboard(min_pitches=0, data_dir=college.root)), 12)
    assert shown["Stuff+"].str.endswith("]").all() and shown["Estimated"].str.contains("arm angle").all()
    assert "Pitch data: MLB" not in visitor.texts("footer")[0]
    busiest = api.leaderboard(team=Settings.load(college).design_teams[0], sort="pitches", data_dir=college.root).iloc[
        0
    ]
    visitor.click(busiest["name"])
    visitor.sees(busiest["name"])
    advice, comps = (ask(busiest["pitcher"], data_dir=college.root) for ask in (api.design, api.comps))
    assert_same_figures(visitor.table("Design: changes within his reach"), design_records(advice), 7)
    assert list(visitor.table("Comparable pitchers")["Pitcher"]) == list(comps["name"][:5])
    expect(page.get_by_text("Estimated, not measured: arm angle")).to_be_visible()
    visitor.click("Model quality")
    expect(page.get_by_text("It has not been measured in this league")).to_be_visible()
