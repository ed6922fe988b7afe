"""Pitches as their source gave them."""

from dataclasses import replace

from stockyard_assets.store.schema import BOOL, FLOAT, INT, SMALL_INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables import pitches
from stockyard_assets.store.tables.columns import (
    BATTER,
    GAME_DATE,
    GAME_TYPE,
    KEY_COLUMNS,
    PITCH_KEY,
    PITCHER,
    SEASON,
    STAND,
    tracked,
)

RAW_PITCHES = Table(
    "raw_pitches",
    "One row a pitch as Savant gave it, under Savant's names, graded or not.",
    PITCH_KEY,
    (
        *KEY_COLUMNS,
        SEASON,
        GAME_DATE,
        GAME_TYPE,
        PITCHER,
        optional("player_name", TEXT, "Pitcher's name; empty where the file named the batter"),
        BATTER,
        Column("p_throws", TEXT, "Pitcher's hand"),
        STAND,
        Column("home_team", TEXT, "Savant's team code"),
        Column("away_team", TEXT, "Savant's team code"),
        Column("inning", INT, "Inning", (1, 30)),
        Column("inning_topbot", TEXT, "Top or Bot; the home team pitches in the top"),
        Column("outs_when_up", INT, "Outs before the pitch", (0, 2)),
        Column("balls", INT, "Balls before the pitch", (0, 3)),
        Column("strikes", INT, "Strikes before the pitch", (0, 2)),
        *(optional(f"on_{base}b", INT, f"Runner on base {base}") for base in (1, 2, 3)),
        Column("bat_score", INT, "Batting team's runs before the pitch", (0, 50)),
        Column("fld_score", INT, "Fielding team's runs", (0, 50)),
        Column("post_bat_score", INT, "Batting team's runs after the pitch", (0, 50)),
        optional("fielder_2", INT, "Catcher"),
        Column("pitch_type", TEXT, "Statcast pitch type", max_null_share=0.9),
        Column("description", TEXT, "Result of the pitch", max_null_share=0.01),
        optional("events", TEXT, "Result of the plate appearance, on its last pitch"),
        optional("des", TEXT, "The play in words"),
        optional("bb_type", TEXT, "Batted-ball type"),
        optional("launch_speed", FLOAT, "Exit speed, mph", (0, 125)),
        optional("launch_angle", FLOAT, "Launch angle, degrees", (-90, 90)),
        tracked("release_speed", "mph", (30, 108)),
        tracked("release_pos_x", "Feet to the catcher's right", (-6, 6)),
        tracked("release_pos_z", "Feet above the ground", (0.5, 8)),
        optional("release_extension", FLOAT, "Feet in front of the rubber", (3, 9)),
        optional("release_spin_rate", FLOAT, "rpm", (0, 4000)),
        optional("spin_axis", FLOAT, "Degrees; 180 is backspin", (0, 360)),
        optional("arm_angle", FLOAT, "Degrees above horizontal", (-90, 110)),
        tracked("pfx_x", "Horizontal movement, feet", (-3, 3)),
        tracked("pfx_z", "Induced vertical movement, feet", (-3, 3)),
        tracked("plate_x", "Feet to the catcher's right; front of the plate, or its middle from 2026", (-6, 6)),
        tracked("plate_z", "Feet above the ground, in the same plane", (-4, 9)),
        tracked("vx0", "ft/s at 50 ft", (-30, 30)),
        tracked("vy0", "ft/s at 50 ft", (-160, -40)),
        tracked("vz0", "ft/s at 50 ft", (-25, 25)),
        tracked("ax", "ft/s²", (-40, 40)),
        tracked("ay", "ft/s²", (0, 55)),
        tracked("az", "ft/s²", (-60, 10)),
        optional("sz_top", FLOAT, "Top of the zone, feet", (2.3, 4.5)),
        optional("sz_bot", FLOAT, "Bottom of the zone, feet", (0.7, 2.5)),
        optional("hc_x", FLOAT, "Where the ball was fielded, in Gameday's pixels; the plate is at 125.42", (-50, 300)),
        optional("hc_y", FLOAT, "The same, falling toward centre field from 198.27 at the plate", (-50, 300)),
        optional("bat_speed", FLOAT, "mph, from 2023", (0, 100)),
        optional("swing_length", FLOAT, "Feet", (0, 15)),
        optional("attack_angle", FLOAT, "Degrees above horizontal", (-90, 90)),
        optional("attack_direction", FLOAT, "Degrees toward the opposite field", (-180, 180)),
        optional("swing_path_tilt", FLOAT, "Degrees from horizontal", (-90, 90)),
    ),
)

_AS_IN_PITCHES = (
    *("season", "game_date", "source", "team", "opponent", "park", "hand", "inning", "top_of_inning", "outs", "balls"),
    *("strikes", "tagged_type", "speed_mph", "release_x_ft", "release_height_ft", "extension_ft", "spin_rpm"),
    *("spin_axis_deg", "horizontal_break_in", "induced_vertical_break_in", "plate_x_ft", "plate_z_ft"),
    *("vx0_ft_s", "vy0_ft_s", "vz0_ft_s", "ax_ft_s2", "ay_ft_s2", "az_ft_s2"),
    *("call", "event", "bunt", "batted_ball", "launch_speed", "launch_angle", "spray_angle_deg", "hit_distance_ft"),
)
_ALWAYS_KNOWN = ("season", "game_date", "source")
DEVICE_PITCHES = Table(
    "device_pitches",
    "One row a pitch from a tracking device, in the units and signs of `pitches`, before it is numbered and typed.",
    ("source_game_id", "source_pitch_id"),
    (
        Column("source_game_id", TEXT, "The device's id for the game, or one made from its date and teams"),
        Column("source_pitch_id", TEXT, "The device's id for the pitch, or one made from its measurements"),
        Column("verified", BOOL, "False for a game from a file named as unverified"),
        Column("order", FLOAT, "Ascends through the game"),
        optional("appearance", SMALL_INT, "Plate appearance within the half-inning"),
        optional("pitch_of_appearance", SMALL_INT, "Pitch within it"),
        *(
            optional(f"{role}_{what}", TEXT, "As the file has it")
            for role in ("pitcher", "batter", "catcher")
            for what in ("name", "id")
        ),
        optional("batter_side", TEXT, "L, R, or S for a switch hitter"),
        optional("runs", SMALL_INT, "Scored on the play. Empty where the file has no such column"),
        *(
            column if column.name in _ALWAYS_KNOWN else replace(column, max_null_share=1.0)
            for column in pitches.PITCHES.columns
            if column.name in _AS_IN_PITCHES
        ),
    ),
)
