"""Where each pitch crossed the plate, in one convention for every season."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.pitches import physics
from stockyard_assets.pitches.delivery import Columns
from stockyard_assets.pitches.groups import Groups

FIRST_ABS_SEASON = 2026
MIN_PITCHES_FOR_OWN_ZONE = 50


@dataclass(frozen=True)
class ZoneRules:
    """Savant's conventions, and the league's called zone: where half of takes are strikes, at the plate's front."""

    plate_y: float
    listed_top: float
    listed_bottom: float
    called_top: float
    called_bottom: float
    called_half_width: float


UMPIRED = ZoneRules(physics.PLATE_FRONT_Y, 3.385, 1.597, 3.46, 1.50, 0.92)
ABS = ZoneRules(physics.PLATE_MIDDLE_Y, 3.216, 1.623, 3.45, 1.57, 0.845)


def describe_location(raw: pd.DataFrame, delivery: Columns, arsenal: Columns, regular: np.ndarray) -> Columns:
    """Location inputs of one season's pitches, and the inputs that join location to shape."""
    rules = ABS if raw["season"].iloc[0] >= FIRST_ABS_SEASON else UMPIRED
    vx, vy, vz, ax, ay, az = (raw[name].to_numpy() for name in ("vx0", "vy0", "vz0", "ax", "ay", "az"))
    with np.errstate(invalid="ignore", divide="ignore"):
        listed, front = physics.seconds_to(rules.plate_y, vy, ay), physics.seconds_to(physics.PLATE_FRONT_Y, vy, ay)
    x = raw["plate_x"].to_numpy() + physics.travel(vx, ax, listed, front)
    z = raw["plate_z"].to_numpy() + physics.travel(vz, az, listed, front)

    top = rules.called_top * _relative_to_league(raw, "sz_top", rules.listed_top, regular)
    bottom = rules.called_bottom * _relative_to_league(raw, "sz_bot", rules.listed_bottom, regular)
    bats_right = (raw["stand"] == "R").to_numpy()
    away, half_height = np.where(bats_right, 1.0, -1.0), (top - bottom) / 2
    zone_x, zone_z = x * away / rules.called_half_width, (z - bottom) / half_height - 1

    same_hand = bats_right != delivery["lefty"]
    run_away = np.where(same_hand, -1.0, 1.0)
    distance = physics.flight_feet(delivery["extension_ft"])
    seconds = physics.flight_seconds(delivery["speed_mph"], delivery["extension_ft"])
    fastball_seconds = physics.flight_seconds(arsenal["fastball_speed_mph"], delivery["extension_ft"])
    fall = physics.gravity_drop(seconds) - delivery["ride_in"] / 12
    extra_fall = physics.gravity_drop(seconds) - physics.gravity_drop(fastball_seconds) - arsenal["ride_gap_in"] / 12
    unseen = 1 - (1 - physics.DECISION_SECONDS / seconds) ** 2
    break_away = delivery["run_in"] * run_away
    return {
        "same_hand": same_hand,
        "zone_x": zone_x,
        "zone_z": zone_z,
        "height_ft": z,
        **zone_geometry(zone_x, zone_z),
        "descent_deg": physics.approach_angle_deg(z - delivery["release_height_ft"], -fall, distance),
        "crossfire_deg": physics.approach_angle_deg(
            x * away - delivery["release_side_ft"] * run_away, break_away / 12, distance
        ),
        "break_away_in": break_away,
        "apparent_x": zone_x - unseen * arsenal["run_gap_in"] * run_away / 12 / rules.called_half_width,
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


def _relative_to_league(raw: pd.DataFrame, edge: str, league: float, regular: np.ndarray) -> np.ndarray:
    """One value a batter and season: before 2026, a pitch's own zone reveals whether he swung."""
    batters, listed = Groups(raw["batter"]), raw[edge].to_numpy()
    counted = batters.preferring(regular) & (np.abs(listed / league - 1) < 0.4)
    return np.where(batters.total(counted) >= MIN_PITCHES_FOR_OWN_ZONE, batters.mean(listed, counted) / league, 1.0)
