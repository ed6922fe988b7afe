from functools import partial

import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.errors import StockyardError
from stockyard_assets.pitches.search import find_pitcher
from stockyard_assets.store.tables.grades import OUTING_RUN_VALUES, PITCHER_GRADES
from stockyard_assets.store.tables.lines import PITCHERS, REPORTED_LINES
from stockyard_assets.store.tables.projections import PRESEASON_PROJECTIONS
from stockyard_tests.helpers import as_raw

PEOPLE = pd.DataFrame(
    [
        (1, "Símulo Niño-Uno Jr.", "S01"),
        (2, "Sim Twin", "AZ"),
        (3, "Sim L. Twin", "ATH"),
        (4, "Sim Twin Other", "S01"),
        (5, "A.J. Simmons", "S01"),
        (6, "Sim Senior", "S01"),
    ],
    columns=["pitcher", "name", "team"],
)


@pytest.mark.parametrize(
    ("query", "pitcher"),
    [
        *((query, 1) for query in ("simulo nino uno jr", "NIÑO-UNO, Simulo", "simulo nino-uno", "uno", 1)),
        *((query, 5) for query in ("A. J. Simmons", "AJ Simmons", "Simmons, A.J.", "a j simmons")),
        ("Sim Senior Jr.", 6),
        ("S. Senior", 6),
        ("Símu Niño", 1),
        ("Sim L Twin", 3),
        ("Sim Twin ARI", 2),
        ("Sim Twin (OAK)", 3),
    ],
)
def test_a_name_matches_however_it_is_written(query, pitcher):
    assert find_pitcher(query, PEOPLE) == pitcher


@pytest.mark.parametrize(
    ("query", "listed"),
    [
        ("sim twin", r"\(2, AZ\), Sim L. Twin \(3, ATH\)\."),
        ("simullo nino", r"closest: Símulo.*\(1, S01\)"),
        ("Jr.", "No"),
    ],
)
def test_an_ambiguous_or_unknown_name_lists_candidates(query, listed):
    with pytest.raises(StockyardError, match=listed):
        find_pitcher(query, PEOPLE)


def test_every_command_asks_about_namesakes_whatever_each_source_calls_them(copy):
    first, second = copy.read(PITCHER_GRADES, 2024).nlargest(2, "pitches")["pitcher"]
    spellings = {PITCHERS: "Sim Twin", PITCHER_GRADES: "Sim Twin", PRESEASON_PROJECTIONS: "Sim L. Twin"}
    for table, spelling in spellings.items():
        season = 2024 if table.by_season else None
        rows = copy.read(table, season)
        names = rows["pitcher"].map({first: "Sim Twin", second: spelling}).fillna(rows["name"])
        copy.write(table, rows.assign(name=names), season)
    for command in (api.project, api.pitcher, api.start, partial(api.compare, second=2023)):
        with pytest.raises(StockyardError, match=f"could be .*{first}") as refusal:
            command("Sim Twin", data_dir=copy.root)
        assert str(second) in str(refusal.value)
    with pytest.raises(StockyardError, match="could be"):
        api.card("Sim Twin", "FF", data_dir=copy.root)


def test_a_known_player_who_did_not_pitch_is_not_called_unknown(built):
    grades, lines = built.read(PITCHER_GRADES), built.read(REPORTED_LINES)
    gone = grades.drop_duplicates("pitcher", keep="last").query("season == 2023")["name"].iloc[0]
    with pytest.raises(StockyardError, match=f"{gone} threw no graded pitch in 2024. He did in 2023."):
        api.pitcher(gone, 2024, built.root)
    retired = lines.loc[~lines["pitcher"].isin(grades["pitcher"]), "name"].iloc[0]
    with pytest.raises(StockyardError, match=f"{retired} threw no graded pitch in 2023, 2024."):
        api.start(retired, data_dir=built.root)


def test_other_sites_team_codes_work(copy):
    outings = copy.read(OUTING_RUN_VALUES, 2024)
    codes = {"S01": "AZ", "S02": "CWS", "S03": "SF", "S04": "ATH"}
    copy.write(OUTING_RUN_VALUES, outings.assign(team=outings["team"].replace(codes)), 2024)
    for typed, stored in zip(("ARI", "chw", "SFG", "OAK"), codes.values(), strict=True):
        assert set(api.leaderboard(team=typed, data_dir=copy.root)["team"]) == {stored}


def test_a_batters_name_is_never_taken_for_the_pitchers(game):
    batter = "Batter " + game["batter"].astype(str)
    by_batter = game.assign(
        player_name=batter + ", Sim", des=("S " + batter + " is out.").where(game["events"].notna())
    )
    for rows in (by_batter, by_batter[by_batter["at_bat_number"] == 1], by_batter[:1].assign(des=None)):
        assert as_raw(rows)["player_name"].isna().all()
    assert as_raw(game)["player_name"].tolist() == game["player_name"].tolist()


def test_a_park_or_a_team_is_never_taken_for_the_pitchers_name(season, game):
    his = season[season["pitcher"] == game["pitcher"][0]]
    for rows in (
        game.assign(player_name="Simtown Nine"),
        his.assign(player_name="Simtown " + his["home_team"]),
        his.assign(player_name="Example Ballpark"),
    ):
        assert as_raw(rows)["player_name"].isna().all()
    assert as_raw(his.assign(player_name="Park, Sim"))["player_name"].notna().all()
