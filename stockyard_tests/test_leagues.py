import shutil

import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.baseball.rates import EARNED_SHARE_OF_RUNS
from stockyard_assets.baseball.teams import TRIPLE_A_TEAMS
from stockyard_assets.defs.launch import launch
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.recalibration import fit_recalibration, recalibrated
from stockyard_assets.models.bundle import shipped_bundle
from stockyard_assets.models.stages import STAGES, probabilities
from stockyard_assets.simulation.device_formats import as_rapsodo, as_trackman
from stockyard_assets.sources.devices.loading import load_season
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import RUN_VALUE_TARGETS
from stockyard_assets.store.tables.grades import PITCH_GRADES, PITCH_TYPE_GRADES, PITCHER_GRADES
from stockyard_assets.store.tables.lines import GAME_LINES
from stockyard_assets.store.tables.pitches import PITCH_COUNTS, PITCHES
from stockyard_assets.store.tables.shap import PITCHER_ERA, UNITS_STUFF
from stockyard_assets.store.tables.sources import DEVICE_PITCHES, RAW_PITCHES
from stockyard_tests.helpers import features_of, stockyard
from stockyard_tests.mlb_server import MlbServer


@pytest.fixture(scope="module")
def games(season):
    return season[season["game_date"] <= "2024-04-08"]


@pytest.fixture(scope="module")
def college(games, tmp_path_factory):
    """A folder of TrackMan games, six miles an hour slower than the simulated league's, and one bullpen."""
    root = tmp_path_factory.mktemp("league")
    (root / "trackman").mkdir()
    for game, rows in as_trackman(games).drop(columns=["vx0", "vy0", "vz0", "ax0", "ay0", "az0"]).groupby("GameID"):
        rows.assign(RelSpeed=rows["RelSpeed"] - 6).to_csv(root / "trackman" / f"{game}_unverified.csv", index=False)
    as_rapsodo(games[:40]).assign(**{"Unique ID": range(40)}).to_csv(root / "trackman" / "bullpen.csv", index=False)
    result = stockyard("run", "--from", root / "trackman", "--data-dir", root / "college")
    assert result.code == 0 and "League: college" in result.text, result.text
    return Store(root / "college")


def test_a_league_is_centred_on_itself_with_mlbs_scale_beside_it(college):
    pitchers = college.read(PITCHER_GRADES)
    own, on_mlb = np.average(pitchers[["stuff_plus", "stuff_plus_mlb"]], axis=0, weights=pitchers["pitches"])
    assert own == pytest.approx(100, abs=0.01) and on_mlb < 92
    files = api.grade(
        sorted(college.root.with_name("trackman").glob("*unverified.csv")), college.root.with_name("none")
    )
    from_files = files[files["pitch_type"] == "All"].set_index("pitcher")["stuff_plus"]
    np.testing.assert_allclose(pitchers["stuff_plus_mlb"], from_files[pitchers["pitcher"]], atol=0.05)
    assert not pitchers["in_sample"].any()
    shown = stockyard("leaderboard", "--data-dir", college.root).text
    assert "on MLB's scale" in shown and "trained on this season" not in shown
    assert (college.reports / "2024.html").exists()


def test_a_leagues_distance_from_mlb_is_a_bar_of_its_own_and_its_era_is_its_own(college):
    units, pitchers = college.read(UNITS_STUFF).query("target == 'plus'"), college.read(PITCH_TYPE_GRADES)
    assert units["calibration"].mean() == pytest.approx(
        (pitchers["stuff_plus"] - pitchers["stuff_plus_mlb"]).mean(), abs=3
    )
    games, eras = college.read(GAME_LINES), college.read(PITCHER_ERA)
    scoring = 27 * EARNED_SHARE_OF_RUNS * games["runs"].sum() / games["outs"].sum()
    assert np.average(eras["stuff_era"], weights=eras["pitches"]) == pytest.approx(scoring, abs=0.15)


def test_a_league_is_recalibrated(college):
    grades, targets = college.read(PITCH_GRADES), college.read(RUN_VALUE_TARGETS)
    misses = (grades[["pitching_rv", "mlb_pitching_rv"]].mean() - targets["xrv"].mean()).abs()
    assert misses["pitching_rv"] < misses["mlb_pitching_rv"] / 2
    for outcome in ("ball", "called_strike", "swinging_strike"):
        assert grades[f"pitching_p_{outcome}"].mean() == pytest.approx(targets[f"y_{outcome}"].mean(), abs=0.02)


def test_recalibration_settles_where_the_zone_is_far_from_the_models(games):
    pitches = features_of(games)
    margins = Grader.of(shipped_bundle()).margins(pitches)["pitching"] * 2
    truth = margins.copy()
    truth[:, STAGES.index("called_strike")] = 0.25 * margins[:, STAGES.index("called_strike")] + 1.5
    labels = probabilities(truth)
    terms = fit_recalibration({"pitching": margins}, pitches, labels)
    fitted = probabilities(recalibrated(margins, pitches, "pitching", terms))
    np.testing.assert_allclose(fitted.mean(axis=0), labels.mean(axis=0), atol=0.02)


def test_every_row_is_counted_and_a_bullpen_is_no_game(college):
    counts = college.read(PITCH_COUNTS).groupby("status")["pitches"].sum()
    assert counts.sum() == len(college.read(DEVICE_PITCHES)) and counts["bullpen"] == 40


def test_a_league_never_trains_and_never_becomes_mlb(college, tmp_path):
    store = Store(shutil.copytree(college.root, tmp_path / "college"))
    assert "trained only on MLB's" in stockyard("retrain", "--data-dir", store.root).text
    refused = stockyard("run", "--league", "mlb", "--data-dir", store.root)
    assert refused.code == 1 and "a folder of its own" in refused.text
    assert "can be downloaded" in stockyard("run", "--download", "--data-dir", store.root).text
    assert Settings.load(store) == Settings.load(college) and store.champion_id().startswith("shipped")


def test_a_corrected_game_replaces_the_stored_one(college, tmp_path):
    first = min(college.root.with_name("trackman").glob("*unverified.csv"))
    corrected = pd.read_csv(first)[:-5].assign(SpinRate=lambda rows: rows["SpinRate"] + 1)
    corrected.to_csv(path := tmp_path / "corrected.csv", index=False)
    rows, _ = load_season(college, [path, first], 2024)
    assert len(rows) == len(college.read(DEVICE_PITCHES)) - 5
    stored = rows.set_index("source_pitch_id")["spin_rpm"][corrected["PitchUID"]]
    np.testing.assert_allclose(stored, corrected["SpinRate"])


def in_triple_a(games):
    clubs = dict(
        zip(sorted({*games["home_team"], *games["away_team"]}), sorted(TRIPLE_A_TEAMS - {"COL"}), strict=False)
    )
    return games.replace({"home_team": clubs, "away_team": clubs})


@pytest.fixture
def server(games, monkeypatch):
    with MlbServer(games, in_triple_a(games)) as server:
        for name, url in server.environment.items():
            monkeypatch.setenv(name, url)
        yield server


@pytest.mark.slow
def test_triple_a_is_downloaded_and_kept_up_nightly(server, games, tmp_path, monkeypatch):
    monkeypatch.setenv("STOCKYARD_TODAY", "2024-04-04")
    result = stockyard("run", "--league", "aaa", "--seasons", 2024, "--data-dir", tmp_path)
    assert result.code == 0, result.text
    monkeypatch.setenv("STOCKYARD_TODAY", "2024-04-09")
    store = Store(tmp_path)
    assert not launch(store, "nightly", load_seasons=[2024]).problems
    pitches = store.read(PITCHES)
    assert len(pitches) == len(games) and set(pitches["league"]) == {"aaa"} and set(pitches["zone"]) == {"automated"}
    assert server.sports == {"11"} and not server.requests["/stats"]
    assert store.read(PITCHER_GRADES)["stuff_plus_mlb"].notna().all()


@pytest.mark.slow
def test_mlbs_games_are_never_stored_as_triple_a(server, tmp_path, monkeypatch):
    monkeypatch.setenv("STOCKYARD_TODAY", "2024-04-04")
    server.ignores_the_level = True
    result = stockyard("run", "--league", "aaa", "--seasons", 2024, "--data-dir", tmp_path)
    assert result.code == 1 and "holds MLB's games" in result.text
    assert not Store(tmp_path).has(RAW_PITCHES)
