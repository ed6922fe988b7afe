"""Results beside grades, and `compare`."""

import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.errors import StockyardError
from stockyard_assets.reports.results import RESULTS
from stockyard_assets.store.tables.grades import PITCHER_GRADES
from stockyard_assets.store.tables.lines import GAME_LINES, REPORTED_LINES
from stockyard_assets.store.tables.projections import DRIVERS
from stockyard_tests.helpers import stockyard


@pytest.fixture(scope="module")
def veteran(built):
    pitches = built.read(PITCHER_GRADES).pivot(index="pitcher", columns="season", values="pitches").dropna()
    return int(pitches.min(axis=1).idxmax())


def test_results_are_those_of_the_listed_pitches(built, season):
    rows = api.leaderboard(since="2024-06-01", min_pitches=0, data_dir=built.root).set_index("pitcher")
    thrown = season[season["game_date"] >= "2024-06-01"]
    ended = thrown.dropna(subset="events")
    for column, event in (("strikeout_rate", "strikeout"), ("walk_rate", "walk")):
        np.testing.assert_allclose(
            rows[column], (ended["events"] == event).groupby(ended["pitcher"]).mean()[rows.index]
        )
    sliders, thrown = api.leaderboard(pitch_type="SL", data_dir=built.root), season.query("pitch_type == 'SL'")
    whiffs = thrown["description"].str.contains("swinging_strike|foul_tip").groupby(thrown["pitcher"]).mean()
    np.testing.assert_allclose(sliders["whiff_rate"], whiffs[sliders["pitcher"]])
    assert sliders[["innings", "fip"]].isna().all().all() and rows["era"].isna().all()
    assert rows["fip"].corr(rows["actual_runs_per_100"]) > 0.5


def test_the_list_sorts_by_the_gap_and_by_the_change(built):
    rows, before = api.leaderboard(sort="gap", data_dir=built.root), built.read(PITCHER_GRADES, 2023)
    assert (rows["actual_runs_per_100"] - rows["pitching_runs_per_100"]).is_monotonic_decreasing
    rows = api.leaderboard(sort="change", reverse=True, data_dir=built.root).merge(before, on="pitcher")
    rows = rows[rows["pitches_y"] >= 100]
    np.testing.assert_allclose(rows["pitching_plus_change"], rows["pitching_plus_x"] - rows["pitching_plus_y"])
    assert len(rows) > 20 and rows["pitching_plus_change"].is_monotonic_increasing
    for flags, message in ((["--season", 2023, "--sort", "change"], "last season's"), (["--sort", "luck"], "gap")):
        result = stockyard("leaderboard", *flags, "--data-dir", built.root)
        assert result.code == 1 and message in result.err


def test_a_reported_line_is_shown_only_for_its_own_games_and_holes_hide_innings(copy, veteran):
    games = copy.read(GAME_LINES, 2024)
    his = games["pitcher"] == veteran
    copy.write(GAME_LINES, games.assign(missing_batters=3 * his), 2024)

    def shown(games_reported, **filters):
        line = {"pitcher": veteran, "season": 2024, "games": games_reported, "innings": 50.0, "era": 1.23}
        copy.write(REPORTED_LINES, copy.read(REPORTED_LINES, 2022)[:1].assign(**line), 2024)
        rows = api.leaderboard(**filters, min_pitches=0, data_dir=copy.root).set_index("pitcher")
        return rows.loc[veteran, ["innings", "era"]].astype(float)

    assert shown(his.sum()).tolist() == [50, 1.23]
    assert shown(his.sum() - 1).isna().all() and shown(his.sum(), since="2024-06-01").isna().all()


def test_compare_sets_two_seasons_side_by_side_as_each_then_stood(built, veteran, tmp_path):
    rows = api.compare(f"{veteran} 2023", 2024, built.root)
    assert rows["season"].tolist() == [2023, 2024] and rows["projected_season"].tolist() == [2024, 2025]
    profile = api.pitcher(veteran, 2023, built.root)
    figures = ["pitching_plus", *RESULTS]
    pd.testing.assert_frame_equal(rows[figures][:1], profile.overall[figures])
    assert rows["projected_era"][0] == profile.projection["era"].item() and rows["projected_actual_war"].isna().all()
    result = stockyard(
        "compare", rows["name"][0] + " 2023", veteran, "--out", tmp_path / "c.svg", "--data-dir", built.root
    )
    assert f"{rows['projected_era'][1]:.2f} (" in result.out and rows["projected_drivers"][1] in result.out
    assert rows["name"][0] in (tmp_path / "c.svg").read_text(encoding="utf-8")


def test_compare_takes_a_season_of_lines_alone_and_refuses_nonsense(built, veteran):
    line = built.read(REPORTED_LINES, 2021).iloc[0]
    rows = api.compare(f"{line['pitcher']} 2021", veteran, built.root)
    assert rows["fip"][0] == line["fip"] and np.isnan(rows["stuff_plus"][0]) and api.comparison_figure(rows).subfigs
    for sides, message in (
        ((2023, veteran), "only a season"),
        ((veteran, 2024), "Both sides"),
        ((veteran, 1999), "1999"),
    ):
        with pytest.raises(StockyardError, match=message):
            api.compare(*sides, built.root)


def test_the_printed_drivers_add_up_to_the_printed_era(built, veteran):
    row = api.project(veteran, data_dir=built.root).iloc[0]
    parts = [float(part.split()[-1]) for part in row["drivers"].split(", ")]
    assert len(parts) > 1 and sum(parts) == pytest.approx(round(row["era"], 2))
    named = [name for name in DRIVERS if abs(row[f"era_from_{name}"]) >= 0.1]
    assert named and all(round(row[f"era_from_{name}"], 2) in parts for name in named)
