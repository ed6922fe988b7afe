"""Projections within a season, and figures as of a day."""

import shutil
from dataclasses import replace

import dagster as dg
import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.errors import StockyardError
from stockyard_assets.projection import held_out_grades
from stockyard_assets.projection.career import recent_grades
from stockyard_assets.projection.in_season import results_of
from stockyard_assets.projection.projector import shipped_projector
from stockyard_assets.projection.rolling import project_in_season
from stockyard_assets.projection.stored import read_games, read_record
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import read_entry
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import PITCH_GRADES
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHING_LINES
from stockyard_assets.store.tables.projections import (
    FORECASTS,
    HELD_OUT_GRADES,
    PRESEASON_PROJECTIONS,
    PROJECTIONS,
    RATES,
    STATS,
    WAR_PROJECTIONS,
)
from stockyard_assets.store.tables.sources import RAW_PITCHES
from stockyard_tests.dagster_runs import materialize
from stockyard_tests.helpers import is_binomial, stockyard

DAY = "2024-06-30"
NO_PLANS = pd.Series(dtype=float)


@pytest.fixture(scope="module")
def now(built, tmp_path_factory):
    return Store(shutil.copytree(built.root, tmp_path_factory.mktemp("now") / "data"))


@pytest.fixture(scope="module")
def then(built, tmp_path_factory):
    """The pipeline's own work on the morning after `DAY`, in a folder that holds no later pitch."""
    store = Store(shutil.copytree(built.root, tmp_path_factory.mktemp("then") / "data"))
    store.write(RAW_PITCHES, store.read(RAW_PITCHES, 2024).query("game_date <= @DAY"), 2024)
    wanted = dg.AssetSelection.assets("projections", "movers", "game_grades").upstream()
    training = dg.AssetSelection.groups("training", "models", "gate")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("STOCKYARD_TODAY", "2024-07-01")
        materialize(store, (wanted & dg.AssetSelection.assets("pitches").downstream()) - training, 2024, 2024)
    assert store.read(PITCH_GRADES, 2024)["game_date"].max() <= pd.Timestamp(DAY)
    return store


def test_a_figure_as_of_a_day_equals_that_of_a_folder_with_nothing_later(now, then):
    for filters in ({}, {"since": "2024-05-15", "team": "S02"}, {"pitch_type": "SL", "role": "starter"}):
        dated, cut = (api.leaderboard(until=DAY, **filters, data_dir=store.root) for store in (now, then))
        pd.testing.assert_frame_equal(dated, cut)
        assert dated.attrs == cut.attrs and dated["forecast_era"].notna().all()
    names = dated["pitcher"][:6]
    dated, cut = api.project(*names, as_of=DAY, data_dir=now.root), api.project(*names, data_dir=then.root)
    pd.testing.assert_frame_equal(dated, cut)
    assert dated.attrs == cut.attrs and dated["as_of"].max() <= pd.Timestamp(DAY) and dated["actual_war"].isna().all()
    assert not np.allclose(dated.query("season == 2025")["era"], api.project(*names, data_dir=now.root)["era"])
    pd.testing.assert_frame_equal(api.movers(DAY, 60, now.root), api.movers(DAY, 60, then.root))


def test_a_running_season_is_projected_with_the_next_and_refits_nothing(then):
    rows, pitched = then.read(PROJECTIONS), set(then.read(GAME_LINES, 2024)["pitcher"])
    for season, horizon in ((2024, "rest_of_season"), (2025, "season")):
        made = rows[(rows["season"] == season) & (rows["horizon"] == horizon)]
        assert pitched <= set(made["pitcher"]) and made[STATS].notna().all().all()
    for asset in ("pitcher_seasons", "war_model"):
        inputs = read_entry(then, asset, None).inputs
        assert "tables/game_lines/2023.parquet" in inputs and not [path for path in inputs if "2024" in path]


def test_the_rest_of_the_season_beats_the_preseason_and_fip_to_date_and_covers(built, then):
    rows = then.read(PROJECTIONS).query("season == 2024").drop(columns="actual_war").set_index("pitcher")
    rest, before = (rows[rows["horizon"] == horizon] for horizon in ("rest_of_season", "season"))
    rest = rest.join(results_of(read_games(built, [2024]).query("game_date > @DAY"), rest.index, True))
    played = rest.query("outcome_innings >= 10")
    guesses = {
        "rest": rest["fip"],
        "before": before["fip"],
        "so far": api.leaderboard(data_dir=then.root, until=DAY).set_index("pitcher")["fip"],
    }
    errors = (pd.DataFrame(guesses).sub(played["actual_fip"], axis=0).dropna() ** 2).mean()
    assert errors.idxmin() == "rest", errors
    for stat in STATS:
        known = played if stat in RATES else rest
        covered = known[f"actual_{stat}"].between(known[f"{stat}_low"], known[f"{stat}_high"])
        assert is_binomial(covered), (stat, covered.mean())


def test_a_rookie_with_one_start_is_projected_from_his_stuff(built):
    games = read_games(built, [2024]).query("game_date <= @DAY")
    start, earlier = games.query("started").tail(1), read_record(built, range(2018, 2024))
    better = start.assign(pitcher=2, stuff=start["stuff"] - 0.01 * start["graded_pitches"])
    record = earlier.with_games(pd.concat([games, start.assign(pitcher=1), better]), earlier.people[:0])
    rows = (
        project_in_season(shipped_projector(), record, NO_PLANS)
        .query("horizon == 'rest_of_season'")
        .set_index("pitcher")
    )
    assert rows["era"][2] < rows["era"][1] - 0.05 and rows["era_from_stuff"][2] < rows["era_from_stuff"][1] - 0.05
    doubt = rows["true_era_high"] - rows["true_era_low"]
    assert rows["uses_grades"][1] and rows["innings"][1] > 0 and doubt[1] > doubt.median()


def test_a_training_season_is_graded_by_a_model_that_never_saw_the_pitcher(built, monkeypatch):
    held_out = built.read(HELD_OUT_GRADES, 2023)
    monkeypatch.setattr(held_out_grades, "_held_out_graders", lambda *_: {})
    in_sample = held_out_grades.build_held_out_grades(built, 2023)
    assert 0.5 < held_out.merge(in_sample, on=["game_pk", "pitcher"])[["stuff_x", "stuff_y"]].corr().iloc[0, 1] < 0.999
    # With no held-out fit, the champion's grades may inform only the seasons after those that it trained on.
    lines = built.read(GAME_LINES, 2023)
    assert len(recent_grades(lines.merge(held_out), 2023)) == lines["pitcher"].nunique()
    assert recent_grades(lines.merge(in_sample), 2023).empty and len(recent_grades(lines.merge(in_sample), 2024))


def test_held_out_grades_survive_an_upgrade(built, monkeypatch):
    monkeypatch.setattr("stockyard_assets.models.plan.code_version", lambda _: "newer")
    assert held_out_grades.build_held_out_grades(built, 2023)["model_through"].eq(0).all()


def test_holes_and_missing_weeks_do_not_make_a_pitcher_look_less_used(built):
    games, earlier = read_games(built, [2024]).query("game_date <= @DAY"), read_record(built, [2023])
    holed = games.assign(outs=games["outs"] * 0.8, missing_batters=games["batters"] * 0.2)
    weeks = games[~games["game_date"].between("2024-04-20", "2024-06-10")]
    whole, *short = (
        project_in_season(shipped_projector(), earlier.with_games(rows, earlier.people[:0]), NO_PLANS)
        .groupby("horizon")["innings"]
        .sum()
        for rows in (games, holed, weeks)
    )
    for innings in short:
        np.testing.assert_allclose(innings, whole, rtol=0.05)


def test_another_league_is_not_projected_and_is_told_so(copy):
    replace(Settings.load(copy), league="college").save(copy)
    wanted = dg.AssetSelection.assets("pitching_lines").downstream() - dg.AssetSelection.groups("reports")
    materialize(copy, wanted, 2018, 2024)
    assert all(copy.read(table).empty for table in (PITCHING_LINES, PROJECTIONS, WAR_PROJECTIONS, FORECASTS))
    pitcher = min(set(copy.read(GAME_LINES, 2023)["pitcher"]) & set(copy.read(GAME_LINES, 2024)["pitcher"]))
    for command, code in ((["project", pitcher], 1), (["compare", pitcher, 2023], 0), (["pitcher", pitcher], 0)):
        result = stockyard(*command, "--data-dir", copy.root)
        assert result.code == code and "made only for MLB" in result.text and "true level" not in result.out


def test_a_folder_of_the_first_release_still_gives_its_war(copy):
    copy.path(PRESEASON_PROJECTIONS).unlink()
    result = stockyard("project", copy.read(GAME_LINES, 2024)["pitcher"][0], "--data-dir", copy.root)
    assert "middle half" in result.out and "Only WAR is projected until" in result.out and "nan" not in result.out


def test_a_day_outside_the_stored_games_gives_the_preseason_or_one_clear_line(now):
    pitcher = now.read(PROJECTIONS).query("season == 2022")["pitcher"].iloc[0]
    rows = api.project(pitcher, as_of="2022-06-01", data_dir=now.root)
    assert rows[["season", "horizon"]].to_numpy().tolist() == [[2022, "season"]]
    assert "the rest of it is not projected" in rows.attrs["note"]
    for options, message in (
        ({"as_of": "2010-01-01"}, "Nothing was projected by"),
        ({"as_of": "June"}, "not a date"),
        ({"as_of": "2022-06-01", "season": 2024}, "2024 is not projected as of"),
    ):
        with pytest.raises(StockyardError, match=message):
            api.project(pitcher, **options, data_dir=now.root)
