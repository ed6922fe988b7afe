"""Where each pitch crossed the plate, against the batter's zone."""

from dataclasses import astuple

import numpy as np
import pandas as pd

from stockyard_assets.baseball import physics
from stockyard_assets.baseball.flight import ACCELERATION, VELOCITY
from stockyard_assets.baseball.zones import ZONES, ZoneRules
from stockyard_assets.compute.groups import Groups, lookup
from stockyard_assets.features.delivery import Columns
from stockyard_assets.pitches.eligibility import is_regular

MIN_PITCHES_FOR_OWN_ZONE = 50
ZONE_COLUMNS = ["batter", "game_type", "zone", "zone_top_ft", "zone_bottom_ft"]


def describe_location(pitches: pd.DataFrame, known: Columns, other_pitches: pd.DataFrame | None = None) -> Columns:
    """Location inputs of one season's pitches, and the inputs that join location to shape.

    `other_pitches` has the `ZONE_COLUMNS` of more of the season, from which the batters' zones are also measured.
    """
    half_width, top, bottom = (
        edge[: len(pitches)] for edge in _zones(pd.concat([pitches[ZONE_COLUMNS], other_pitches]))
    )
    vx, vy, vz, ax, ay, az = (pitches[name].to_numpy() for name in (*VELOCITY, *ACCELERATION))
    with np.errstate(invalid="ignore", divide="ignore"):
        front = physics.seconds_to(physics.PLATE_FRONT_Y, vy, ay)
    x, z = pitches["plate_x_ft"].to_numpy(), pitches["plate_z_ft"].to_numpy()

    bats_right = (pitches["stand"] == "R").to_numpy()
    away, half_height = np.where(bats_right, 1.0, -1.0), (top - bottom) / 2
    zone_x, zone_z = x * away / half_width, (z - bottom) / half_height - 1

    same_hand = bats_right != known["lefty"]
    run_away = np.where(same_hand, -1.0, 1.0)
    distance = physics.flight_feet(known["extension_ft"])
    seconds = physics.flight_seconds(known["speed_mph"], known["extension_ft"])
    fastball_seconds = physics.flight_seconds(known["fastball_speed_mph"], known["extension_ft"])
    fall = physics.gravity_drop(seconds) - known["ride_in"] / 12
    extra_fall = physics.gravity_drop(seconds) - physics.gravity_drop(fastball_seconds) - known["ride_gap_in"] / 12
    unseen = 1 - (1 - physics.DECISION_SECONDS / seconds) ** 2
    break_away = known["run_in"] * run_away
    return {
        "same_hand": same_hand,
        "zone_x": zone_x,
        "zone_z": zone_z,
        "height_ft": z,
        **zone_geometry(zone_x, zone_z),
        "descent_deg": physics.approach_angle_deg(z - known["release_height_ft"], -fall, distance),
        "crossfire_deg": physics.approach_angle_deg(
            x * away - known["release_side_ft"] * run_away, break_away / 12, distance
        ),
        "break_away_in": break_away,
        "apparent_x": zone_x - unseen * known["run_gap_in"] * run_away / 12 / half_width,
        "apparent_z": zone_z + unseen * extra_fall / half_height,
        "decision_x_ft": x + physics.travel(vx, ax, front, front - physics.DECISION_SECONDS),
        "decision_z_ft": z + physics.travel(vz, az, front, front - physics.DECISION_SECONDS),
    }


def zone_geometry(zone_x: np.ndarray, zone_z: np.ndarray) -> Columns:
    """Rings and diagonals, which trees would otherwise spend their depth approximating."""
    wide, tall = np.abs(zone_x) - 1, np.abs(zone_z) - 1
    beyond = np.sqrt(np.maximum(wide, 0) ** 2 + np.maximum(tall, 0) ** 2)
    return {
        "outside_zone": beyond + np.minimum(np.maximum(wide, tall), 0),
        "off_centre": np.sqrt(zone_x**2 + zone_z**2),
        "low_away": zone_x - zone_z,
        "high_away": zone_x + zone_z,
    }


def _zones(pitches: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pitch: the half width, top and bottom of its batter's called zone."""
    # One value a pitch in each field, since a file can hold games of both kinds.
    rules = ZoneRules(
        *lookup(pitches["zone"], {name: astuple(zone) for name, zone in ZONES.items()}, astuple(ZONES["umpired"])).T
    )
    batters = Groups(pitches["batter"])
    regular = batters.preferring(is_regular(pitches))

    def relative_to_league(edge: str, league: np.ndarray | float) -> np.ndarray:
        """One value a batter and season: before 2026, a pitch's own zone reveals whether he swung."""
        listed = pitches[edge].to_numpy(float)
        counted = regular & (np.abs(listed / league - 1) < 0.4)
        return np.where(batters.total(counted) >= MIN_PITCHES_FOR_OWN_ZONE, batters.mean(listed, counted) / league, 1.0)

    return (
        np.asarray(rules.called_half_width),
        rules.called_top * relative_to_league("zone_top_ft", rules.listed_top),
        rules.called_bottom * relative_to_league("zone_bottom_ft", rules.listed_bottom),
    )
