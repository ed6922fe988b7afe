"""The batter model, matchups and game plans."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.advice.batters.fitting import fit_prior, fit_tendencies, gather_evidence
from stockyard_assets.advice.batters.seasons import check_tendencies
from stockyard_assets.advice.batters.tendencies import Tendencies
from stockyard_assets.advice.batters.terms import BATTER_STAGES, TERMS
from stockyard_assets.advice.plan import build_side, plan_game
from stockyard_assets.advice.surfaces import FEET_A_UNIT, arriving_at
from stockyard_assets.baseball.outcomes import outcomes_of
from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.defs.assets.advice import batter_tendencies
from stockyard_assets.defs.building import build
from stockyard_assets.defs.running import stops_downstream
from stockyard_assets.models.stages import log_loss, margins_of
from stockyard_assets.simulation.duel import slider_surface
from stockyard_assets.simulation.savant_format import savant_flight
from stockyard_assets.sources.savant.batters import batters_names
from stockyard_assets.store.tables.advice import BATTER_EVIDENCE, BATTER_TENDENCIES, BATTERS
from stockyard_assets.store.tables.columns import PITCH_KEY
from stockyard_assets.store.tables.features import LOCATION_INPUTS, SEQUENCE_INPUTS
from stockyard_assets.store.tables.grades import PITCHER_GRADES, probability_columns
from stockyard_tests.helpers import LEAGUE, features_of, pitcher_season, pitches_of, stockyard

WITH_HOLES = replace(LEAGUE, breaking_ball_hole=1.5)
RESULTS = ["description", "events", "des", "bb_type", "launch_speed", "launch_angle"]
MATCHUP = [*probability_columns("matchup"), "matchup_rv"]


@pytest.fixture(scope="module")
def starters(built):
    return built.read(PITCHER_GRADES, 2024).nlargest(4, "pitches")["pitcher"].tolist()


@pytest.fixture(scope="module")
def him(built, starters):
    return pitcher_season(built, starters[0])


@pytest.fixture(scope="module")
def holed(grader):
    """A season in which each cleanup hitter misses breaking balls: its pitches, Pitching's margins, and the labels."""
    rows = WITH_HOLES.pitches(2024)
    thrown = pitches_of(rows)
    pitches = features_of(rows)
    pitches = pitches.merge(thrown[["pitch_id", "batter"]].assign(outcome=outcomes_of(thrown)))
    labels = np.eye(len(OUTCOMES), dtype=np.float32)[pitches["outcome"]]
    return pitches, margins_of(grader.predict(pitches, "pitching")[0]), labels


def fitted(*pitches):
    evidence = gather_evidence(*pitches)
    return fit_tendencies(evidence, fit_prior(evidence))


def test_batters_are_named_and_each_lineup_is_in_order(built):
    stored = built.read(BATTERS, 2024).merge(LEAGUE.batters(), on="batter", suffixes=("", "_planted"))
    assert len(stored) == 72 and stored["name"].equals(stored["name_planted"])
    assert ((stored["bats"] == "L") == stored["bats_left"]).all()
    assert stored["lineup_spot"].tolist() == list(range(1, 10)) * 8


@pytest.mark.parametrize(
    "play",
    [
        "Al T. Núñez Jr. hits a grand slam (2) to left field. Bo Example scores.",
        "Owls challenged (play at 1st), call on the field was upheld: Al T.   Núñez Jr. grounds out to Bo Example.",
    ],
)
def test_a_name_is_read_from_the_play(play):
    plays = {"single": play, "intent_walk": "Bo Example intentionally walks Al T. Núñez Jr.", None: "Ball"}
    names = batters_names(pd.DataFrame({"batter": 7, "events": list(plays), "des": list(plays.values())}))
    assert names.to_dict() == {7: "Al T. Núñez Jr."}


def test_the_asset_recovers_planted_tendencies(built):
    tendencies = built.read(BATTER_TENDENCIES, 2024).pivot(index="batter", columns="stage", values="overall")
    planted = LEAGUE.batters().set_index("batter")
    assert tendencies["swing"].corr(planted["eagerness"]) > 0.85 and tendencies["whiff"].corr(planted["whiffs"]) > 0.8


def test_a_planted_weakness_is_found_named_and_attacked(built, him, holed):
    tendencies, planted = fitted(*holed), WITH_HOLES.batters()["breaking_ball_whiffs"] > 0
    misses = tendencies.effects[:, BATTER_STAGES.index("whiff"), TERMS.index("breaking")]
    assert misses[planted].min() > misses[~planted].max()
    batters = built.read(BATTERS, 2024).query("lineup_spot in (3, 4)")
    rows, planted = plan_game(him, batters, tendencies), (batters["lineup_spot"] == 4).to_numpy()
    named = rows.groupby("batter")["weaknesses"].first().str.startswith("Breaking balls: misses").to_numpy()
    assert named[planted].sum() >= 6 and named[~planted].sum() <= 1
    sliders = rows[rows["pitch_type"] == "SL"].groupby("batter")["choice_runs_per_100"].mean().to_numpy()
    assert sliders[planted].mean() < sliders[~planted].mean() - 0.15


def test_the_check_passes_true_tendencies_and_fails_another_batters(holed):
    early = (holed[0]["game_date"] < "2024-08-15").to_numpy()
    tendencies, later = fitted(*(part[early] for part in holed)), [part[~early] for part in holed]
    assert check_tendencies(tendencies, *later).passed
    assert not check_tendencies(replace(tendencies, batters=np.roll(tendencies.batters, 1)), *later).passed


def test_bad_evidence_from_last_season_fails_the_asset_and_leaves_the_last_good_tendencies(copy):
    before, evidence = copy.read(BATTER_TENDENCIES, 2024), copy.read(BATTER_EVIDENCE, 2023)
    copy.write(BATTER_EVIDENCE, evidence.assign(score=-10 * evidence["score"]), 2023)
    failed = build(batter_tendencies, copy, [2024], {})
    assert "failed its check batters_help for 2024" in failed[0].error and not stops_downstream(
        batter_tendencies, failed
    )
    pd.testing.assert_frame_equal(copy.read(BATTER_TENDENCIES, 2024), before)


def test_matchups_beat_pitching_read_no_outcome_and_know_only_earlier_seasons(built, copy, season):
    rows = season[season["game_date"] < "2024-04-12"]
    predicted, plain = (
        api.matchups(rows, built.root),
        api.matchups(rows.assign(batter=rows["batter"] + 500), built.root),
    )
    labels = np.eye(len(OUTCOMES))[outcomes_of(predicted[list(PITCH_KEY)].merge(pitches_of(rows)))]
    losses = [log_loss(each[MATCHUP[:-1]].to_numpy(), labels).mean() for each in (predicted, plain)]
    assert losses[0] < losses[1] - 0.003 and (plain["batter_pitches_seen"] == 0).all()
    np.testing.assert_allclose(plain["matchup_rv"], plain["pitching_rv"], atol=1e-5)
    np.testing.assert_allclose(predicted[MATCHUP[:-1]].sum(axis=1), 1, atol=1e-5)
    copy.path(BATTER_TENDENCIES, 2024).unlink()
    for blind in (rows.drop(columns=RESULTS), rows.assign(description="foul_bunt")):
        pd.testing.assert_frame_equal(api.matchups(blind, copy.root)[MATCHUP], predicted[MATCHUP])
    assert (api.matchups(LEAGUE.pitches(2023)[:300], built.root)["batter_pitches_seen"] == 0).all()


def test_moving_a_pitch_gives_the_features_that_throwing_it_there_would(game):
    aimed = game.assign(plate_x=game["plate_x"] + 0.5, plate_z=game["plate_z"] - 0.4)
    before, thrown = features_of(game), features_of(aimed.assign(**savant_flight(aimed)))
    moved = before.assign(**arriving_at(before, thrown[["zone_x", "zone_z"]].to_numpy()))
    for name in {column.name for column in (*LOCATION_INPUTS, *SEQUENCE_INPUTS)} - {"tunnel_in"}:
        np.testing.assert_allclose(moved[name], thrown[name], atol=0.06, rtol=0.02, err_msg=name)


def test_sliders_are_aimed_at_the_planted_good_zones(built, starters):
    worth, batters = [], built.read(BATTERS, 2024).drop_duplicates("bats")
    tendencies, lefty = (
        Tendencies.from_rows(built.read(BATTER_TENDENCIES, 2024)),
        LEAGUE.pitchers(2024).set_index("pitcher")["lefty"],
    )
    for pitcher in starters:
        rows = plan_game(pitcher_season(built, pitcher), batters, tendencies)
        sliders = rows.query("pitch_type == 'SL' and strikes > balls")
        to_arm = 1 if lefty[pitcher] else -1
        worth += list(slider_surface(to_arm * sliders["plate_x_ft"] / FEET_A_UNIT[0], sliders["zone_z"]))
    assert np.mean(worth) > 0.3 and np.mean(np.array(worth) > 0) > 0.8


def test_a_wild_pitcher_aims_nearer_the_middle_and_everyone_does_with_three_balls(him):
    side, league = build_side(him, "R"), Tendencies.from_rows(pd.DataFrame(columns=["batter", "pitches_seen"])).of(0)
    off_centre = []
    for scale in (0.5, 2):
        surfaces = [replace(surface, scatter=scale * surface.scatter) for surface in side.surfaces]
        plan = replace(side, surfaces=surfaces).against(league)
        off_centre.append(np.hypot(plan["zone_x"], plan["zone_z"]).mean(axis=1))
    sharp, wild = off_centre
    assert wild[:2].mean() < sharp[:2].mean() - 0.1 and wild[9] < wild[2] - 0.3


def test_a_plan_covers_the_lineup_and_never_calls_for_one_pitch(built, starters):
    rows = stockyard("plan", starters[0], "--vs", "s02", "--format", "json", "--data-dir", built.root).table()
    assert rows["batter"].unique().tolist() == LEAGUE.batters()["batter"][9:18].tolist()
    counts = rows.groupby(["batter", "count"])
    assert counts.ngroups == 9 * 12 and (counts["runs_per_100"].first() < 0).all()
    np.testing.assert_allclose(counts["usage"].sum(), 1, atol=1e-3)
    assert (rows["usage"] <= rows["usual_usage"].clip(lower=0.7) + 1e-6).all()
    np.testing.assert_allclose((rows["usual_usage"] * rows["choice_runs_per_100"]).sum(), 0, atol=1e-4)


def test_named_batters_get_a_page_in_which_their_names_stay_text(copy, starters, tmp_path):
    batters = copy.read(BATTERS, 2024)
    copy.write(BATTERS, batters.assign(name=batters["name"].replace("Sim Batter B001", "<i>Odd</i> Name")), 2024)
    asked = ["plan", starters[0], "--data-dir", copy.root, "--vs", batters["batter"][0], "b020"]
    assert stockyard(*asked, "--out", tmp_path / "plan.html").code == 0
    page = (tmp_path / "plan.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;Odd" in page and "<i>" not in page and page.count("<svg") == 24 and "Data through" in page
    assert "Sim Batter B020" in stockyard(*asked).out
    assert "No batter or team here is called 'Nobody'" in (error := stockyard(*asked, "Nobody").err) and "S08" in error
