import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.cli.options import Format
from stockyard_assets.cli.output import serialise
from stockyard_assets.errors import StockyardError
from stockyard_assets.reports.summary import cells, charts
from stockyard_assets.reports.summary.canvas import Box, Canvas, Dots, Text
from stockyard_assets.reports.waterfall import Bar, fold
from stockyard_assets.simulation.device_formats import as_rapsodo, as_trackman
from stockyard_assets.store.tables.grades import PITCHER_GRADES, PLUS_NAMES
from stockyard_assets.store.tables.lines import GAME_LINES
from stockyard_tests.helpers import stockyard

SWINGS = "swinging_strike|foul|hit_into_play"
LINE = ["innings", "batters", "hits", "runs", "walks", "strikeouts", "home_runs"]


@pytest.fixture(autouse=True)
def no_data_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def starter(game):
    return int(game["pitcher"].mode()[0])


@pytest.fixture(scope="module")
def ace(built):
    return built.read(PITCHER_GRADES, 2024).nlargest(1, "pitches")["pitcher"].item()


def texts(figure):
    return [shape.text for shape in figure.artists[0].shapes if isinstance(shape, Text)]


def test_a_summary_agrees_with_the_raw_pitches_and_with_grade(game, starter):
    page, his = api.summary(starter, source=game), game[game["pitcher"] == starter]
    events, line = his["events"].value_counts(), page.line.iloc[0]
    assert (line["thrown"], line["strikeouts"]) == (len(his), events.filter(like="strikeout").sum())
    assert line["hits"] == events.filter(["single", "double", "triple", "home_run"]).sum()
    swings = his[his["description"].str.contains(SWINGS) & ~his["description"].str.contains("bunt")]
    whiffs = swings["description"].str.contains("swinging_strike|foul_tip").groupby(swings["pitch_type"]).mean()
    types = page.pitch_types.set_index("pitch_type")
    np.testing.assert_allclose(types["whiffs_per_swing"][whiffs.index], whiffs, atol=0.03)
    graded = api.grade(game).query("pitcher == @starter").set_index("pitch_type")
    np.testing.assert_allclose(types[PLUS_NAMES], graded.loc[types.index, PLUS_NAMES])
    assert {f"{graded['stuff_plus']['All']:.0f}", page.name} <= set(texts(page.figure()))


def test_a_box_score_needs_only_his_own_pitches_and_is_blank_with_holes(game, starter):
    his = game[game["pitcher"] == starter]
    whole, alone = (api.summary(starter, source=rows).line[LINE] for rows in (game, his))
    pd.testing.assert_frame_equal(whole, alone)
    lost = np.sort(his["at_bat_number"].unique())[[1, 7, 8, 9]]
    for rows in (game, his):
        page = api.summary(starter, source=rows[~rows["at_bat_number"].isin(lost)])
        assert page.line[LINE].isna().all(axis=None) and cells.caveat(page) in texts(page.figure())


@pytest.mark.parametrize("hand", "LR")
def test_charts_are_drawn_from_the_mound(game, hand):
    his = game[game["pitcher"] == game.query("p_throws == @hand")["pitcher"].mode()[0]]
    his = his.sort_values(["at_bat_number", "pitch_number"])
    page, box = api.summary(int(his["pitcher"].iloc[0]), source=his), Box(0, 0, 200, 230)
    # The catcher's right is the pitcher's left, whoever bats.
    assert (page.points["zone_right"] * his["plate_x"].to_numpy()[page.points["number"] - 1] <= 0).all()
    charts.draw_movement(canvas := Canvas(), box, page)
    fastballs = next(s for s in canvas.shapes if isinstance(s, Text) and s.text == page.fastball["pitch_type"])
    assert (fastballs.x > 100) == (hand == "R") and any(isinstance(shape, Dots) for shape in canvas.shapes)


def test_stored_summaries_hold_the_numbers_of_pitcher_and_start(built, ace, tmp_path):
    season, profile = api.summary(ace, season=2024, data_dir=built.root), api.pitcher(ace, 2024, built.root)
    columns = [*PLUS_NAMES, "stuff_percentile", "pitches"]
    np.testing.assert_allclose(season.pitch_types[columns], profile.arsenal[columns])
    np.testing.assert_allclose(season.line[[*columns, "innings", "fip"]], profile.overall[[*columns, "innings", "fip"]])
    outing, start = api.summary(ace, data_dir=built.root), api.start(ace, data_dir=built.root)
    np.testing.assert_allclose(outing.line[PLUS_NAMES], start.grades[PLUS_NAMES][:1])
    stored = built.read(GAME_LINES, 2024).query("pitcher == @ace").sort_values("game_date").iloc[-1]
    assert outing.line[["innings", "batters", "runs"]].iloc[0].tolist() == pytest.approx(
        [stored["outs"] / 3, stored["batters"], stored["runs"]]
    )
    assert outing.types[0]["why"] and "SIMULATED" not in outing.note
    for ending, start_of_file in {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
        assert stockyard("summary", ace, "--out", tmp_path / f"a.{ending}", "--data-dir", built.root).code == 0
        assert (tmp_path / f"a.{ending}").read_bytes().startswith(start_of_file)


def test_an_undated_bullpen_has_stuff_alone_and_no_date(game, starter):
    bullpen = as_rapsodo(game[game["pitcher"] == starter]).drop(columns="Date")
    graded = api.grade(bullpen)
    assert graded["last_game"].isna().all() and api.grade_pitches(bullpen)["game_date"].isna().all()
    page = api.summary(name := graded["name"][0], source=bullpen)
    assert "undated" in page.subtitle and "(estimated)" in cells.release(page)
    assert "Stuff+" in (drawn := texts(page.figure())) and not {"Pitching+", "Whiff%", "IP"} & set(drawn)
    with pytest.raises(StockyardError, match="no date"):
        api.summary(name, "2024-04-15", source=bullpen)


def test_what_cannot_be_made_is_refused_by_name(game, starter, tmp_path):
    game.to_csv("game.csv")
    for arguments, cause in {
        ("report", "game.csv", "--out", "a.docx"): ".html or .pdf",
        ("report", "game.csv", "--out", "a.pdf", "--team", "ZZZ"): game["home_team"][0],
        ("summary", starter, "--from", "game.csv", "--out", "a.jpg"): ".png",
        ("summary", starter, "--from", "game.csv", "--date", "2024-01-01"): f"{game['game_date'][0]:%Y-%m-%d}",
        ("summary", starter, "--date", "2024-05-01", "--season", 2023): "not in 2023",
        ("grade", "game.csv", "--out", "a.xls"): ".xlsx",
    }.items():
        result = stockyard(*arguments)
        assert result.code == 1 and cause in result.err, arguments
    assert not list(tmp_path.glob("a.*"))


def test_a_workbook_is_a_workbook_whose_text_stays_text(game):
    as_trackman(game).assign(Pitcher="=1+1").to_csv("game.csv", index=False)
    assert stockyard("grade", "game.csv", "--out", "a.xlsx").code == 0
    np.testing.assert_allclose(
        pd.read_excel("a.xlsx", engine="openpyxl")["stuff_plus"], api.grade("game.csv")["stuff_plus"]
    )
    name = openpyxl.load_workbook("a.xlsx")["Table"]["B2"]
    assert (name.value, name.data_type) == ("=1+1", "s")


def test_ids_stay_whole_beside_a_missing_one():
    text = serialise(pd.DataFrame({"pitcher": [1_000_000_000_123, None], "stuff_plus": [100.0, 90.0]}), Format.json)
    assert [type(value) for value in json.loads(text)[0].values()] == [int, float]


def test_the_rest_of_a_card_is_never_its_largest_bar():
    bars = fold([Bar(str(number), "", 2 - number / 20) for number in range(20)], 7)
    assert abs(bars[-1].value) < abs(bars[0].value) and sum(bar.value for bar in bars) == pytest.approx(30.5)


def test_a_card_within_one_season_has_no_season_bar(built, ace):
    other = built.read(PITCHER_GRADES, 2024).nlargest(2, "pitches")["pitcher"].iloc[1]
    labels = {text.get_text() for text in api.card(ace, "FF", versus=int(other), data_dir=built.root).axes[0].texts}
    assert "Velocity" in labels and not labels & {"Season", "League level"}


def test_a_printed_grade_says_how_settled_it_is_and_what_it_means(built, ace):
    printed = stockyard("pitcher", ace, "--data-dir", built.root).out
    words = re.findall(r"±(\d+) (settled|firming|rough|too early)", printed)
    assert {word for margin, word in words if int(margin) <= 4} == {"settled"}
    assert not {word for margin, word in words if int(margin) > 8} & {"settled", "firming"}
    prose = " ".join(printed.split())
    assert "Command+ is how good" in prose and "graded against pitchers" in prose and "starters or relievers" in prose
