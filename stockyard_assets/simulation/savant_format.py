"""Simulated pitches under Savant's column names and conventions, quirks included."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from stockyard_assets.baseball.flight import solve_flight
from stockyard_assets.simulation.duel import OUT, SEAM_TILT_DEG
from stockyard_assets.simulation.roster import PITCH_TYPES

DESCRIPTIONS = np.array(["ball", "called_strike", "swinging_strike", "foul", *["hit_into_play"] * 5])
EVENTS = np.array(["walk", "strikeout", "strikeout", "", "field_out", "single", "double", "triple", "home_run"])
VERBS = np.array(
    ["walks", "called out on strikes", "strikes out", "", "flies out", "singles", "doubles", "triples", "homers"]
)
BATTED_BALL_TYPES = np.array(["ground_ball", "line_drive", "fly_ball", "popup"])
# The first team plays a mile high.
THIN_AIR = 0.82
HALF_WIDTH_FT, ZONE_MIDDLE_FT, HALF_HEIGHT_FT = 0.92, 2.48, 0.98


def savant_flight(rows: Mapping[str, pd.Series], air_density: np.ndarray | float = 1.0) -> dict[str, np.ndarray]:
    """`vx0` to `az` for rows with Savant's release, movement and front-of-plate columns."""
    pitch = {
        "speed_mph": rows["release_speed"],
        "extension_ft": rows["release_extension"],
        "release_x_ft": rows["release_pos_x"],
        "release_height_ft": rows["release_pos_z"],
        "plate_x_ft": rows["plate_x"],
        "plate_z_ft": rows["plate_z"],
        "horizontal_break_in": 12 * rows["pfx_x"],
        "induced_vertical_break_in": 12 * rows["pfx_z"],
    }
    return {name.partition("_")[0]: values for name, values in solve_flight(pitch, air_density).items()}


def as_savant(
    log: pd.DataFrame,
    schedule: pd.DataFrame,
    pitchers: pd.DataFrame,
    batters: pd.DataFrame,
    random: np.random.Generator,
) -> pd.DataFrame:
    def noise(sd: float) -> np.ndarray:
        return random.normal(0, sd, len(log))

    game, pitcher, batter = (
        frame.take(log[index]).reset_index(drop=True)
        for frame, index in ((schedule, "game"), (pitchers, "arm"), (batters, "bat"))
    )
    arm_side, air = np.where(pitcher["lefty"], 1, -1), np.where(game["home"] == 0, THIN_AIR, 1.0)
    slot = np.radians(log["arm_angle"])
    tracking = {
        "release_speed": log["speed_mph"].round(1),
        "release_extension": (pitcher["extension"] + noise(0.12)).round(1),
        "release_pos_x": (arm_side * (0.1 + 2.3 * np.cos(slot) + noise(0.1))).round(2),
        "release_pos_z": (4.35 + pitcher["stature"] + 2.3 * np.sin(slot) + noise(0.06)).round(2),
        "pfx_x": (arm_side * air * log["run_in"] / 12).round(2),
        "pfx_z": (air * log["ride_in"] / 12).round(2),
        "plate_x": (arm_side * HALF_WIDTH_FT * log["arm_x"]).round(2),
        "plate_z": (batter["height"] * (ZONE_MIDDLE_FT + HALF_HEIGHT_FT * log["zone_z"])).round(2),
    }
    flight = savant_flight(tracking, air)
    tilt = np.degrees(np.arctan2(log["run_in"], log["ride_in"])) - SEAM_TILT_DEG[log["kind"]] + noise(5)
    in_play, took = log["outcome"] >= OUT, log["outcome"] < 2
    events = pd.Series(EVENTS[log["outcome"]]).where(log["ended"])
    teams = np.array([f"S{team + 1:02d}" for team in range(schedule["home"].max() + 2)])
    return pd.DataFrame(
        {
            "pitch_type": PITCH_TYPES[log["kind"]],
            "game_date": game["game_date"],
            "player_name": pitcher["name"],
            "batter": batter["batter"],
            "pitcher": pitcher["pitcher"],
            "events": events,
            "description": DESCRIPTIONS[log["outcome"]],
            "des": batter["name"] + " " + pd.Series(VERBS[log["outcome"]]).where(log["ended"]) + ".",
            "game_type": "R",
            "stand": np.where(batter["bats_left"], "L", "R"),
            "p_throws": np.where(pitcher["lefty"], "L", "R"),
            "home_team": teams[game["home"]],
            "away_team": teams[game["away"]],
            "bb_type": pd.Series(BATTED_BALL_TYPES[np.digitize(log["launch_angle"], [10, 25, 50])]).where(in_play),
            "balls": log["balls"],
            "strikes": log["strikes"],
            **{f"on_{b + 1}b": batter["batter"].astype("Int64").where((log["bases"] & 2**b) > 0) for b in range(3)},
            "outs_when_up": log["outs"],
            "inning": log["half"] // 2 + 1,
            "inning_topbot": np.where(log["half"] % 2, "Bot", "Top"),
            **tracking,
            **{name: values.round(3) for name, values in flight.items()},
            # As in the real data, only a taken pitch has its zone set afresh.
            "sz_top": (3.385 * batter["height"] + took * noise(0.08)).round(2),
            "sz_bot": (1.597 * batter["height"] + took * noise(0.05)).round(2),
            "launch_speed": log["exit_speed"].round(1).where(in_play),
            "launch_angle": log["launch_angle"].round().where(in_play),
            "release_spin_rate": log["spin_rpm"].round(),
            "spin_axis": (180 - arm_side * tilt).round() % 360,
            "arm_angle": log["arm_angle"].round(1),
            "game_pk": game["game_pk"],
            "at_bat_number": log["at_bat"] + 1,
            "pitch_number": log["pitch"] + 1,
            "bat_score": log["bat_score"],
            "fld_score": log["fld_score"],
            "post_bat_score": log["bat_score"] + log["runs"],
        }
    )
