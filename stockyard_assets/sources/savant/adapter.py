"""Savant's names, units and vocabulary, translated into those of the `pitches` table."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stockyard_assets.baseball import physics
from stockyard_assets.baseball.names import first_last
from stockyard_assets.baseball.outcomes import HITS, WALKS
from stockyard_assets.baseball.pitch_id import pitch_ids
from stockyard_assets.baseball.teams import TRIPLE_A, league_of
from stockyard_assets.baseball.zones import FIRST_ABS_SEASON, FIRST_ABS_SEASON_IN_TRIPLE_A
from stockyard_assets.compute.groups import Groups, translated

SAVANT = "savant"
KEPT = [
    *("game_pk", "at_bat_number", "pitch_number", "season", "game_date", "game_type", "pitcher", "batter", "stand"),
    *("inning", "balls", "strikes", "bat_score", "fld_score", "post_bat_score", "launch_speed", "launch_angle"),
]
RENAMED = {
    "p_throws": "hand",
    "fielder_2": "catcher",
    "home_team": "park",
    "outs_when_up": "outs",
    "release_speed": "speed_mph",
    "release_pos_x": "release_x_ft",
    "release_pos_z": "release_height_ft",
    "release_extension": "extension_ft",
    "release_spin_rate": "spin_rpm",
    "spin_axis": "spin_axis_deg",
    "arm_angle": "arm_angle_deg",
    **{f"v{axis}0": f"v{axis}0_ft_s" for axis in "xyz"},
    **{f"a{axis}": f"a{axis}_ft_s2" for axis in "xyz"},
    "sz_top": "zone_top_ft",
    "sz_bot": "zone_bottom_ft",
    "bb_type": "batted_ball",
    "bat_speed": "bat_speed_mph",
    "swing_length": "swing_length_ft",
    "attack_angle": "attack_angle_deg",
    "attack_direction": "attack_direction_deg",
    "swing_path_tilt": "swing_tilt_deg",
}
HEADERS = {name: header for header, name in RENAMED.items()} | {
    "horizontal_break_in": "pfx_x",
    "induced_vertical_break_in": "pfx_z",
    "plate_x_ft": "plate_x",
    "plate_z_ft": "plate_z",
}
"""Savant's name for a column of `pitches`."""
CALLS = {
    "blocked_ball": "ball",
    **dict.fromkeys(["swinging_strike_blocked", "foul_tip"], "swinging_strike"),
    **dict.fromkeys(["hit_into_play", "hit_into_play_no_out", "hit_into_play_score"], "in_play"),
}
# Each of these stands for a family, such as foul_bunt, missed_bunt and bunt_foul_tip.
CALLS_BY_PART = {
    "automatic_": "automatic",
    "pitchout": "intentional",
    "intent_ball": "intentional",
    "bunt": "bunt_strike",
}
EVENTS = {
    **{event: event for event in (*HITS, *WALKS, "hit_by_pitch", "field_error", "triple_play")},
    **dict.fromkeys(["strikeout", "strikeout_double_play", "strikeout_triple_play"], "strikeout"),
    **dict.fromkeys(["field_out", "force_out", "fielders_choice_out", "sac_fly", "sac_bunt"], "field_out"),
    **dict.fromkeys(
        ["double_play", "grounded_into_double_play", "sac_fly_double_play", "sac_bunt_double_play"], "double_play"
    ),
}
# Gameday draws the field with the plate at this pixel, and about this many feet to a pixel.
PLATE_X_PX, PLATE_Y_PX, FEET_A_PIXEL = 125.42, 198.27, 2.5


def as_pitches(raw: pd.DataFrame) -> pd.DataFrame:
    """Rows of `raw_pitches` as rows of `pitches`, which lack only their `status`."""
    top, call = (raw["inning_topbot"] == "Top").to_numpy(), translated(raw["description"], _call)
    toward_right, toward_centre = raw["hc_x"] - PLATE_X_PX, PLATE_Y_PX - raw["hc_y"]
    pitches = raw[[*KEPT, *RENAMED]].rename(columns=RENAMED)
    return pitches.assign(
        pitch_id=pitch_ids(raw),
        source=SAVANT,
        source_pitch_id=(no_text := pd.Series(index=raw.index, dtype="str")),
        tagged_type=no_text,
        league=(league := _leagues(raw)),
        zone=pd.array(["umpired", "automated"], dtype="str").take(_has_automated_zone(raw, league).astype(int)),
        name=translated(raw["player_name"], first_last),
        team=raw["home_team"].where(top, raw["away_team"]),
        opponent=raw["away_team"].where(top, raw["home_team"]),
        top_of_inning=top,
        bases=sum(raw[f"on_{base + 1}b"].notna().to_numpy() << base for base in range(3)),
        # FT is the sinker's old code.
        pitch_type=raw["pitch_type"].replace("FT", "SI"),
        horizontal_break_in=12 * raw["pfx_x"],
        induced_vertical_break_in=12 * raw["pfx_z"],
        **_at_the_front_of_the_plate(raw),
        call=call,
        event=translated(raw["events"], lambda event: EVENTS.get(event, "other")),
        bunt=(call == "bunt_strike") | _bunted_into_play(raw["des"], (call == "in_play").to_numpy()),
        spray_angle_deg=np.degrees(np.arctan2(toward_right, toward_centre)),
        hit_distance_ft=FEET_A_PIXEL * np.hypot(toward_right, toward_centre),
    )


def _leagues(raw: pd.DataFrame) -> pd.Series:
    games = Groups(raw["home_team"], raw["away_team"]).codes
    _, first, matchup = np.unique(games, return_index=True, return_inverse=True)
    teams = raw[["home_team", "away_team"]].take(first).fillna("").itertuples(index=False)
    return pd.Series(pd.array([league_of(*pair) for pair in teams], dtype="str").take(matchup), raw.index)


def _has_automated_zone(raw: pd.DataFrame, league: pd.Series) -> np.ndarray:
    return (raw["season"] >= np.where(league == TRIPLE_A, FIRST_ABS_SEASON_IN_TRIPLE_A, FIRST_ABS_SEASON)).to_numpy()


def _call(description: str) -> str:
    family = (call for part, call in CALLS_BY_PART.items() if part in description)
    return next(family, CALLS.get(description, description))


def _bunted_into_play(plays: pd.Series, in_play: np.ndarray) -> np.ndarray:
    """Only the play's text tells."""
    bunted = np.zeros(len(plays), bool)
    texts = pa.array(plays, pa.large_string()).filter(in_play)
    bunted[in_play] = pc.match_substring_regex(texts, r" bunts?\b").fill_null(False)
    return bunted


def _at_the_front_of_the_plate(raw: pd.DataFrame) -> dict[str, pd.Series]:
    """With the automated zone, Savant moved `plate_x` and `plate_z` back to the middle of the plate."""
    spots = {f"plate_{axis}_ft": raw[f"plate_{axis}"] for axis in "xz"}
    if (moved := raw["season"] >= FIRST_ABS_SEASON).any():
        with np.errstate(invalid="ignore", divide="ignore"):
            middle, front = (
                physics.seconds_to(y, raw["vy0"], raw["ay"]) for y in (physics.PLATE_MIDDLE_Y, physics.PLATE_FRONT_Y)
            )
        for axis in "xz":
            shift = physics.travel(raw[f"v{axis}0"], raw[f"a{axis}"], middle, front)
            spots[f"plate_{axis}_ft"] = raw[f"plate_{axis}"] + pd.Series(shift).where(moved).fillna(0)
    return spots
