import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.errors import StockyardError
from stockyard_assets.pitches.game_lines import COUNTED
from stockyard_assets.projection.backtest import check_coverage, check_quantiles, coverage_by_group, coverage_by_rate
from stockyard_assets.projection.conformal import LocalQuantiles
from stockyard_assets.projection.derived_war import derive_war
from stockyard_assets.projection.history import build_pitcher_seasons
from stockyard_assets.projection.projector import shipped_projector
from stockyard_assets.projection.record import Record
from stockyard_assets.projection.rolling import project_every_season
from stockyard_assets.simulation.league import League
from stockyard_assets.sources.fangraphs.export import read_export
from stockyard_assets.sources.fangraphs.loading import as_lines
from stockyard_assets.sources.files.frames import frame_sheet
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHING_LINES
from stockyard_assets.store.tables.projections import (
    DRIVERS,
    HELD_OUT_GRADES,
    PROJECTIONS,
    QUANTILE_NAMES,
)
from stockyard_tests.helpers import is_binomial

BIG_LEAGUE = League(teams=24, games_per_team=162)
NO_GAMES = pd.merge(
    *(table.schema.empty_table().to_pandas(date_as_object=False) for table in (GAME_LINES, HELD_OUT_GRADES))
)


@pytest.fixture(scope="module")
def lines():
    rows = pd.concat(as_lines(read_export(frame_sheet(BIG_LEAGUE.lines(season)))) for season in range(2016, 2024))
    return rows.assign(final=True, everyone=True).reindex(columns=PITCHING_LINES.names)


def record_of(lines):
    return Record.of(lines, NO_GAMES, NO_GAMES[["season", "pitcher"]])


def history(lines):
    return build_pitcher_seasons(record_of(lines))


def projected(lines):
    return project_every_season(record_of(lines), history(lines))[0]


@pytest.fixture(scope="module")
def projections(lines):
    return projected(lines)


def test_every_interval_covers_and_quantiles_never_cross(lines, projections):
    groups = coverage_by_group(projections).set_index("group").loc[["everyone", "starter", "reliever"]]
    rates = coverage_by_rate(projections, history(lines)).set_index("group")
    assert set(rates.index) == {"fip", "strikeout_rate", "walk_rate", "innings"}
    for name, (n, coverage) in pd.concat([groups, rates])[["n", "coverage"]].iterrows():
        assert is_binomial(np.arange(n) < round(n * coverage)), name
    assert (projections[QUANTILE_NAMES].diff(axis=1).iloc[:, 1:] >= 0).all().all()
    assert projections["war"].corr(projections["actual_war"]) > 0.4 and check_quantiles(projections).passed
    widths = (projections["war_high"] - projections["war_low"]).groupby(projections["role"]).mean()
    assert widths["starter"] > 1.5 * widths["reliever"]


def test_the_interval_for_his_true_level_holds_the_planted_talent(projections):
    talent = pd.concat({year: BIG_LEAGUE.pitchers(year).set_index("pitcher") for year in (2021, 2022, 2023)})
    rows = projections.join(talent[["power", "command"]], on=["season", "pitcher"], how="inner")
    planted = {"strikeout_rate": 0.22 + 0.04 * rows["power"], "fip": 4.1 - 0.55 * rows["power"] - 0.3 * rows["command"]}
    for rate, level in planted.items():
        covered = level.between(rows[f"true_{rate}_low"], rows[f"true_{rate}_high"])
        assert is_binomial(covered, independent=rows["pitcher"].nunique()), (rate, covered.mean())


def test_quantiles_hold_for_a_few_promising_pitchers_among_many_who_never_pitch():
    random = np.random.default_rng(0)

    def draw(count):
        size = np.where(random.random(count) < 0.1, 1.0, 0.05) + random.uniform(0, 0.01, count)
        return size, random.normal(np.where(size > 0.5, -2, 0)), np.full(count, "fringe")

    # The promise is over draws of the calibration rows too, so each small trial has its own.
    below, pooled, promising = [], [], []
    for _ in range(40):
        (size, scores, groups), (new_size, new_scores, new_groups) = draw(4000), draw(50)
        below.extend(new_scores < LocalQuantiles.of(scores, size, groups, [0.1], 120).at(new_size, new_groups)[:, 0])
        pooled.extend(new_scores < np.quantile(scores, 0.1))
        promising.extend(new_size > 0.5)
    below, pooled, promising = map(np.array, (below, pooled, promising))
    assert (
        is_binomial(below[promising], 0.1)
        and is_binomial(below[~promising], 0.1)
        and not is_binomial(pooled[promising], 0.1)
    )


def test_the_checks_find_narrow_intervals_and_a_misplaced_quantile(projections):
    assert check_coverage(coverage_by_group(projections)[:1]).passed
    narrow = projections.assign(war_low=projections["war_p10"], war_high=projections["war_p90"])
    assert not check_coverage(coverage_by_group(narrow)[:1]).passed
    assert "percentile 10" in check_quantiles(projections.assign(war_p10=projections["war_p50"])).detail


def test_the_figures_agree_with_each_other(projections):
    rows = projections.query("season == 2024 and role == 'starter'")
    parts = rows[[f"era_from_{driver}" for driver in DRIVERS]].sum(axis=1)
    np.testing.assert_allclose(rows["league_era"] + parts, rows["era"])
    assert (rows["war"] / rows["innings"] / rows["chance_to_pitch"]).corr(rows["fip"]) < -0.98
    assert rows["fip"].corr(rows["strikeout_rate"] - rows["walk_rate"]) < -0.9 < 0.9 < rows["fip"].corr(rows["era"])


def test_a_career_predicts_better_than_last_season(lines, projections):
    rows = projections.merge(history(lines)[["season", "pitcher", "fip_1", "actual_fip", "actual_innings"]])
    r = rows.query("actual_innings > 40")[["fip", "fip_1", "actual_fip"]].dropna().corr()["actual_fip"]
    assert r["fip"] > r["fip_1"] + 0.03


def test_changing_a_later_season_leaves_earlier_projections(lines, projections):
    later = lines["season"] == 2022
    altered = lines.assign(war=lines["war"].mask(later, 3.0), fip=lines["fip"].mask(later, 9 - lines["fip"]))
    again, columns = projected(altered.query("season <= 2022")), projections.columns.drop("actual_war")
    earlier = again["season"] <= 2022
    pd.testing.assert_frame_equal(again.loc[earlier, columns], projections.loc[again.index[earlier], columns])
    assert not np.allclose(again.loc[~earlier, "fip"], projections.loc[again.index[~earlier], "fip"])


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
    made = shipped_projector().project(rows.loc[[2023]].reset_index(), "season").set_index("pitcher")
    assert made["war"][no_war] > 1.5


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


def test_lines_are_derived_where_none_was_given_and_everyone_is_projected(built):
    lines = built.read(PITCHING_LINES)
    assert lines.groupby("season")["source"].first()[[2022, 2024]].tolist() == ["fangraphs", "pitches"]
    derived = lines.query("season == 2024")
    assert derived["war"].corr(derived["fip"]) < -0.7
    assert set(derived["pitcher"]) <= set(api.table("war_projections", 2025, built.root)["pitcher"])


def test_a_rookie_is_told_why_he_has_no_projection(built):
    rookie = max(built.read(GAME_LINES, 2024)["pitcher"])
    with pytest.raises(StockyardError, match="no projection for 2024"):
        api.project(rookie, season=2024, data_dir=built.root)
    assert api.project(rookie, data_dir=built.root)["season"].item() == 2025


def test_the_gap_in_war_between_two_starters_is_what_fangraphs_method_gives_by_hand():
    """Twenty complete games each in one park, in a league that allows 4 runs a game. One allows a home run more."""
    games = pd.DataFrame({"game_pk": np.repeat(range(20), 2), "pitcher": [1, 2] * 20, "home_runs": [0, 1] * 20})
    games = games.reindex(columns=[*games, *(name for name in COUNTED if name not in games)], fill_value=0)
    games = games.assign(team=["A", "B"] * 20, park="A", started=True, leverage=1.0, outs=27, runs=4)
    # A home run a game is 13/9 of a run by FIP's weight, so they allow 3.278 and 4.722 runs per nine. A win costs
    # 1.5 x (2 + the mean of that and the league's 4): 8.458 and 9.542 runs. Each is 0.722 runs a game off the league.
    war = derive_war(games)
    assert war[1] - war[2] == pytest.approx(20 * (0.722 / 8.458 + 0.722 / 9.542), abs=0.005)


def test_the_forecast_is_next_seasons_projected_era(built):
    everything = built.read(PROJECTIONS)
    rows = api.table("forecasts", 2024, built.root).merge(everything.query("season == 2025"), on="pitcher")
    assert len(rows) == built.read(GAME_LINES, 2024)["pitcher"].nunique() and rows["uses_grades"].all()
    assert rows["forecast_era"].equals(rows["era"]) and rows["forecast_era_low"].equals(rows["era_low"])
