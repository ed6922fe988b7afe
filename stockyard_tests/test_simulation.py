import numpy as np

from stockyard_assets.baseball import physics
from stockyard_assets.simulation.duel import SLIDER_CHASE, slider_surface
from stockyard_tests.helpers import LEAGUE


def test_counts_and_innings_are_legal(season):
    appearance = season.groupby(["game_pk", "at_bat_number"])
    assert season["balls"].between(0, 3).all() and season["strikes"].between(0, 2).all()
    assert (appearance[["balls", "strikes"]].first() == 0).all().all()
    assert (appearance["events"].count() == 1).all()
    assert (season.loc[season["events"] == "walk", "balls"] == 3).all()
    assert (season.loc[season["events"] == "strikeout", "strikes"] == 2).all()
    regulation = season[season["inning"] < 9].assign(out=lambda rows: rows["events"].isin(["strikeout", "field_out"]))
    assert (regulation.groupby(["game_pk", "inning", "inning_topbot"])["out"].sum() == 3).all()
    assert (season.groupby("game_pk")["inning"].max() >= 9).all()


def test_each_flight_arrives_where_its_row_says(season):
    release = physics.seconds_to(60.5 - season["release_extension"], season["vy0"], season["ay"])
    plate = physics.seconds_to(physics.PLATE_FRONT_Y, season["vy0"], season["ay"])
    for axis in "xz":
        arrives = season[f"release_pos_{axis}"] + physics.travel(
            season[f"v{axis}0"], season[f"a{axis}"], release, plate
        )
        assert np.abs(arrives - season[f"plate_{axis}"]).max() < 0.005


def test_a_slider_has_two_good_zones_around_a_bad_one():
    chase, middle, back_door = (slider_surface(*(SLIDER_CHASE * along)) for along in (1, 0, -1))
    assert chase > 0.3 and back_door > 0.3 and middle < 0


def test_a_season_repeats_exactly_and_a_replay_differs(season):
    assert LEAGUE.pitches(2024).equals(season)
    assert len(LEAGUE.pitches(2024, replay=1)) != len(season)
