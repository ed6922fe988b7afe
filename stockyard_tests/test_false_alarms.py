"""Lineups, handfuls of pitches and estimates are not changes."""

import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.daily.movers import find_movers
from stockyard_assets.daily.outings import build_outings, summarise_outings
from stockyard_assets.daily.start import against_normal
from stockyard_assets.grades.scale import Scale
from stockyard_assets.store.tables.daily import MEANS, OUTINGS
from stockyard_assets.store.tables.grades import OUTING_RUN_VALUES, PITCHER_GRADES
from stockyard_assets.store.tables.pitches import PITCHES
from stockyard_tests.helpers import stockyard

GAMES, PLATOON_GAP = 14, 25


def outings_ending_in(same_side=0.2, pitches=20, points=0, degrees=0, estimated=False):
    """A sinker that is far better against his own side. The arguments describe the last two outings."""
    rng, games = np.random.default_rng(0), []
    for game in range(GAMES):
        last = game >= GAMES - 2
        count = pitches if last else 20
        same = np.arange(count) < count * (same_side if last else 0.2)
        means = dict.fromkeys(MEANS, 0) | {
            "stuff_rv": -(PLATOON_GAP * same + points * last + rng.normal(0, 4, count)),
            "arm_angle_deg": 40 + degrees * last + rng.normal(0, 1, count),
        }
        games.append(
            pd.DataFrame(means).assign(
                game_pk=game,
                game_date=pd.Timestamp("2024-05-01") + pd.Timedelta(days=game),
                same_hand=same.astype(float),
                arm_angle_estimated=estimated and last,
            )
        )
    facts = {"season": 2024, "game_type": "R", "team": "A", "park": "A", "pitcher": 1, "pitch_type": "SI"}
    return summarise_outings(pd.concat(games).assign(**facts, primary_fastball=True), Scale(0, 10, 1, 1, 10))


def flagged(outings):
    shapes = against_normal(outings, outings["game_pk"] == GAMES - 1)
    return (
        set(find_movers(outings, 2024, pd.Series(dtype="str")).query("game_pk == @GAMES - 1")["change"]),
        set(shapes.loc[shapes["verdict"].isin(["up", "down"]), "quantity"]),
    )


@pytest.mark.parametrize(
    "ending", [{"same_side": 1}, {"points": 30, "pitches": 4}, {"degrees": 12, "estimated": True}], ids=str
)
def test_what_is_no_change_raises_no_alarm(ending):
    assert flagged(outings_ending_in(**ending)) == (set(), set())


def test_real_changes_are_found_even_when_the_lineup_hides_them():
    assert flagged(outings_ending_in(degrees=12)) == ({"arm slot"}, {"arm_angle_deg"})
    hidden = outings_ending_in(same_side=1, points=-0.8 * PLATOON_GAP)
    assert hidden["stuff_plus"].iloc[-1] == pytest.approx(hidden["stuff_plus"].mean(), abs=3)
    assert flagged(hidden) == ({"Stuff+"}, {"stuff_plus"})


def test_his_normal_grade_is_against_the_same_sides(built):
    sides = built.read(OUTING_RUN_VALUES, 2024).query("game_type == 'R' and game_date > '2024-08-01'")
    by_game = sides.groupby(["pitcher", "game_date"])["stand"].agg(["nunique", "first"]).query("nunique == 1")
    (pitcher, day), stand = by_game.index[0], by_game["first"].iloc[0]
    grades = api.start(int(pitcher), day.date(), built.root).grades
    his = built.read(OUTING_RUN_VALUES, 2024).query("pitcher == @pitcher and game_date < @day and game_type == 'R'")
    his = his[his["game_date"].isin(np.sort(his["game_date"].unique())[-12:]) & (his["stand"] == stand)]
    scale = api.table("plus_scale_constants", 2024, built.root).query("level == 'pitcher_season' and grade == 'stuff'")
    expected = 100 - 10 * (np.average(his["stuff_rv"], weights=his["pitches"]) - scale["mean"]) / scale["sd"]
    assert grades["stuff_plus"][1] == pytest.approx(expected.item())


def test_a_game_without_measured_arm_angles_shows_them_as_estimates(april):
    pitcher = april.read(PITCHER_GRADES, 2024).nlargest(1, "pitches")["pitcher"].item()
    pitches = april.read(PITCHES, 2024)
    last = pitches["game_pk"] == pitches.query("pitcher == @pitcher").sort_values("game_date")["game_pk"].iloc[-1]
    assert "~" not in stockyard("start", pitcher, "--data-dir", april.root).text
    april.write(PITCHES, pitches.assign(arm_angle_deg=pitches["arm_angle_deg"].mask(last)), 2024)
    april.write(OUTINGS, build_outings(april, 2024), 2024)
    shapes = api.start(pitcher, data_dir=april.root).shapes
    assert (shapes["verdict"] == "estimated").equals(shapes["quantity"] == "arm_angle_deg")
    assert "~" in stockyard("start", pitcher, "--data-dir", april.root).text
