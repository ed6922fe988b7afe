import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.errors import StockyardError
from stockyard_assets.projection.backtest import check_coverage, coverage_by_group
from stockyard_assets.projection.derived_war import WAR_A_GAME
from stockyard_assets.projection.history import build_pitcher_seasons
from stockyard_assets.projection.war_model import project_every_season, project_season
from stockyard_assets.simulation.league import League
from stockyard_assets.sources.fangraphs.export import read_export
from stockyard_assets.sources.fangraphs.loading import as_lines
from stockyard_assets.sources.files.frames import frame_sheet
from stockyard_assets.store.tables.grades import PITCHER_GRADES
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHING_LINES
from stockyard_assets.store.tables.projections import QUANTILE_NAMES

NO_GRADES = PITCHER_GRADES.schema.empty_table().to_pandas()


@pytest.fixture(scope="module")
def lines():
    league = League(teams=24, games_per_team=162)
    rows = pd.concat(as_lines(read_export(frame_sheet(league.lines(season)))) for season in range(2016, 2024))
    return rows.assign(final=True, everyone=True).reindex(columns=PITCHING_LINES.names)


def history(lines, grades=NO_GRADES, trained_through=2000):
    return build_pitcher_seasons(lines, grades, trained_through)


@pytest.fixture(scope="module")
def projections(lines):
    return project_every_season(history(lines))


def test_intervals_cover_and_quantiles_never_cross(projections):
    groups = coverage_by_group(projections).set_index("group")
    assert groups.loc[["everyone", "starter", "reliever"], "coverage"].between(0.86, 0.94).all()
    assert (projections[QUANTILE_NAMES].diff(axis=1).iloc[:, 1:] >= 0).all().all()
    played = projections.dropna(subset="actual_war")
    assert played["war"].corr(played["actual_war"]) > 0.4
    assert (played["actual_war"] <= played["war_p50"]).mean() == pytest.approx(0.5, abs=0.07)
    widths = (projections["war_high"] - projections["war_low"]).groupby(projections["role"]).mean()
    assert widths["starter"] > 1.5 * widths["reliever"]


def test_the_coverage_check_blocks_narrow_intervals(projections):
    assert check_coverage(coverage_by_group(projections)[:1]).passed
    narrow = projections.assign(war_low=projections["war_p10"], war_high=projections["war_p90"])
    assert not check_coverage(coverage_by_group(narrow)[:1]).passed


def test_changing_a_later_season_leaves_earlier_projections(lines, projections):
    altered = lines.assign(war=lines["war"].mask(lines["season"] == 2022, 3.0))
    again = project_every_season(history(altered))
    columns, earlier = ["war", *QUANTILE_NAMES], projections["season"] <= 2022
    pd.testing.assert_frame_equal(again.loc[earlier, columns], projections.loc[earlier, columns])
    assert not np.allclose(again.loc[~earlier, "war"], projections.loc[~earlier, "war"])


def test_absence_is_zero_only_where_everyone_is_listed(lines):
    rows = history(lines).query("season == 2022")
    gone = ~rows["pitcher"].isin(lines.loc[lines["season"] == 2022, "pitcher"])
    assert gone.any() and (rows.loc[gone, "actual_war"] == 0).all()
    is_2022 = lines["season"] == 2022
    cut = lines[~is_2022 | (lines["innings"] > 100)].assign(everyone=lambda rows: rows["season"] != 2022)
    for damaged in (cut, lines[~is_2022]):
        rows = history(damaged)
        assert rows.query("season == 2022")["actual_war"].isna().all()
        assert not (rows.query("season == 2024")["innings_2"] == 0).any()


def test_an_unknown_war_or_id_is_never_taken_for_zero(lines):
    in_2022 = lines["season"] == 2022
    stayers = lines.loc[in_2022 & lines["pitcher"].isin(lines.loc[lines["season"] == 2021, "pitcher"])]
    no_war, no_id = stayers.nlargest(2, "war")["pitcher"]
    damaged = lines.assign(
        war=lines["war"].mask(in_2022 & (lines["pitcher"] == no_war)),
        pitcher=lines["pitcher"].mask(in_2022 & (lines["pitcher"] == no_id), -5),
    )
    rows = history(damaged).set_index(["season", "pitcher"])
    assert rows.loc[2022].loc[[no_war, no_id], "actual_war"].isna().all()
    assert rows.loc[2023].loc[[no_war, no_id], "war_1"].isna().all()
    known, target = (
        rows.reset_index().query("season < 2023").dropna(subset="actual_war"),
        rows.loc[[2023]].reset_index(),
    )
    assert project_season(known, target).set_index("pitcher")["war"][no_war] > 1.5


def test_a_season_in_progress_is_neither_a_line_nor_an_outcome(lines):
    last = lines["season"] == 2023
    for unfinished in (
        lines.assign(final=~last),
        lines.assign(starts=lines["starts"].mask(last, lines["starts"] // 2)),
    ):
        rows = history(unfinished)
        assert rows["season"].max() == 2023 and rows.query("season == 2023")["actual_war"].isna().all()


def test_2020_is_scaled_as_history_and_is_no_outcome(lines):
    rows = history(lines)
    innings = rows[rows["innings_1"] > 0].groupby("season")["innings_1"].mean()
    assert innings[2021] == pytest.approx(innings[2022], rel=0.1)
    assert rows.query("season == 2020")["actual_war"].isna().all()


def test_grades_enter_only_from_an_earlier_model_and_only_when_they_help(lines):
    rows, random = history(lines), np.random.default_rng(0)
    known, target = rows.query("season < 2023").dropna(subset="actual_war"), rows.query("season == 2023")

    def uses(signal):
        def graded(rows):
            return rows.assign(
                stuff_plus=signal * rows["actual_war"] + random.normal(100, 5, len(rows)), pitching_plus=100.0
            )

        return project_season(graded(known), graded(target))["uses_grades"].any()

    assert uses(5) and not uses(0)
    grades = lines[["season", "pitcher"]].assign(stuff_plus=100.0, pitching_plus=100.0)
    assert history(lines, grades, trained_through=2021).dropna(subset="stuff_plus")["season"].min() == 2022


def test_lines_are_derived_where_none_was_given_and_everyone_is_projected(built):
    lines = built.read(PITCHING_LINES)
    assert lines.groupby("season")["source"].first()[[2022, 2024]].tolist() == ["fangraphs", "pitches"]
    derived = lines.query("season == 2024")
    assert derived["war"].sum() == pytest.approx(WAR_A_GAME * built.read(GAME_LINES, 2024)["game_pk"].nunique())
    assert derived["war"].corr(derived["fip"]) < -0.7
    assert set(derived["pitcher"]) <= set(api.table("war_projections", 2025, built.root)["pitcher"])


def test_a_rookie_is_told_why_he_has_no_projection(built):
    rookie = max(built.read(GAME_LINES, 2024)["pitcher"])
    with pytest.raises(StockyardError, match="no projection for 2024"):
        api.project(rookie, season=2024, data_dir=built.root)
    assert api.project(rookie, data_dir=built.root)["season"].item() == 2025
