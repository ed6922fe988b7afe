import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.baseball.teams import MLB_TEAMS
from stockyard_assets.pitches.completeness import check_whole_games, game_completeness, season_completeness
from stockyard_assets.pitches.game_lines import COUNTED, build_game_lines, fip
from stockyard_assets.pitches.run_values import fit_run_values
from stockyard_assets.pitches.table import build_pitch_tables, check_one_league
from stockyard_assets.projection.lines import season_lines
from stockyard_assets.store.tables.lines import GAME_LINES, SCHEDULE
from stockyard_assets.store.tables.pitches import PITCH_COUNTS, PITCHES, SEASON_COMPLETENESS
from stockyard_assets.store.tables.sources import RAW_PITCHES
from stockyard_tests.helpers import as_raw, pitches_of

NO_SCHEDULE, WINTER = SCHEDULE.schema.empty_table().to_pandas(), date(2025, 1, 1)


@pytest.fixture(scope="module")
def whole(season):
    return pitches_of(season)


@pytest.fixture(scope="module")
def lost(season):
    """One plate appearance in eight."""
    appearance = season.groupby(["game_pk", "at_bat_number"]).ngroup().to_numpy()
    return (np.random.default_rng(0).random(appearance.max() + 1) < 0.125)[appearance]


def completeness(pitches, parks=frozenset(), schedule=NO_SCHEDULE):
    return season_completeness(game_completeness(pitches), parks, schedule, WINTER)


def store_season(store, savant_rows):
    store.write(RAW_PITCHES, as_raw(savant_rows), 2024)
    tables = build_pitch_tables(store, 2024)
    for table, rows in (tables | {GAME_LINES: build_game_lines(tables[PITCHES])}).items():
        store.write(table, rows, 2024)
    return tables


def test_holes_are_measured_by_game_and_season(whole, lost):
    assert game_completeness(whole)["whole"].all() and check_whole_games(completeness(whole)).passed
    holed, truth = whole[~lost], (whole["event"].notna() & lost).groupby(whole["game_pk"]).sum()
    missing = game_completeness(holed).set_index("game_pk")["missing_plate_appearances"]
    assert (missing == truth).mean() > 0.85 and (missing - truth).abs().max() <= 4
    assert completeness(holed)["share_stored"].item() == pytest.approx(
        1 - lost[whole["event"].notna()].mean(), abs=0.003
    )
    assert not check_whole_games(completeness(holed)).passed


def test_games_cut_short_filtered_or_absent_are_not_whole(whole):
    for part in (whole["inning"] < 8, whole["inning"] > 1, whole["pitch_type"] != "SL"):
        assert not game_completeness(whole[part])["whole"].any()
    schedule = whole.drop_duplicates("game_pk")
    stored = whole[whole["game_pk"] % 10 != 1]
    assert completeness(stored, schedule=schedule)["share_stored"].item() == pytest.approx(0.9, abs=0.01)
    assert completeness(whole, parks=MLB_TEAMS)["missing_games"].item() == 2430 - len(schedule)


def test_a_hole_is_not_a_walk_and_rates_stay_true(whole, lost):
    holed = whole[~lost]
    lines, true = (build_game_lines(pitches)[COUNTED].sum() for pitches in (holed, whole))
    assert lines["walks"] == (holed["event"] == "walk").sum() and lines["batters"] == holed["event"].notna().sum()
    assert lines["runs"] == (holed["post_bat_score"] - holed["bat_score"]).sum()
    assert fip(lines.to_frame().T).item() == pytest.approx(fip(true.to_frame().T).item(), rel=0.03)
    assert (build_game_lines(holed).groupby("game_pk")["started"].sum() == 2).mean() > 0.97


def test_an_intentional_walk_that_an_older_download_omits_is_counted(whole):
    last = whole[whole["event"].notna()]
    walks = last[(last["event"] == "walk") & (last["bases"] == 2) & (last["inning"] < 9)].drop_duplicates("game_pk")[
        :20
    ]
    omitted = pd.MultiIndex.from_frame(whole[["game_pk", "at_bat_number"]]).isin(
        list(zip(walks["game_pk"], walks["at_bat_number"], strict=True))
    )
    assert len(walks) == 20 and game_completeness(whole[~omitted])["whole"].all()
    assert build_game_lines(whole[~omitted])["walks"].sum() == (whole["event"] == "walk").sum()


def test_run_values_are_not_bent_by_holes(whole, lost):
    true, holed = (fit_run_values([pitches]) for pitches in (whole, whole[~lost]))
    np.testing.assert_allclose(holed.expectancy[[0, 8, 16], 0], true.expectancy[[0, 8, 16], 0], rtol=0.06)
    np.testing.assert_allclose(holed.neutral[:6], true.neutral[:6], atol=0.015)


def test_no_line_is_derived_from_a_season_with_holes_and_readers_are_told(copy, season, lost):
    assert (
        season_lines(copy, 2024)["final"].all() and "missing" not in api.leaderboard(data_dir=copy.root).attrs["note"]
    )
    store_season(copy, season[~lost])
    assert season_lines(copy, 2024).empty
    said = re.search(r"(\d+)% of plate appearances are missing", api.leaderboard(data_dir=copy.root).attrs["note"])
    assert int(said[1]) == pytest.approx(100 * lost[season["events"].notna()].mean(), abs=1)


def test_one_pitchers_hole_leaves_his_totals_unknown(copy, season):
    first = season[season["game_pk"] == season["game_pk"].iloc[0]]
    starter = first["pitcher"].iloc[0]
    store_season(copy, season.drop(first.index[(first["pitcher"] == starter) & (first["at_bat_number"] % 2 == 0)]))
    lines = season_lines(copy, 2024).set_index("pitcher")
    assert lines.index[lines["war"].isna()].tolist() == lines.index[lines["innings"].isna()].tolist() == [starter]


@pytest.mark.parametrize(("home", "away", "game_type"), [("ROC", "STP", "R"), ("COL", "TOL", "R"), ("JPN", "CHN", "F")])
def test_another_leagues_game_is_counted_and_left_out(copy, season, game, home, away, game_type):
    stranger = game.assign(game_pk=999, home_team=home, away_team=away, game_type=game_type)
    tables = store_season(copy, pd.concat([season, stranger]))
    assert len(tables[PITCHES]) == len(season) and tables[SEASON_COMPLETENESS]["share_stored"].item() == 1
    assert tables[PITCH_COUNTS].query("status == 'other league'")[["value", "pitches"]].to_numpy().tolist() == [
        [home, len(game)]
    ]
    assert not check_one_league(tables[PITCH_COUNTS], "mlb").passed and season_lines(copy, 2024)["final"].all()
