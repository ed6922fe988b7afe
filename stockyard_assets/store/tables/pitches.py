"""The one pitch table behind every source, and how much of a season it holds."""

from stockyard_assets.store.schema import BOOL, FLOAT, FLOAT32, INT, SMALL_INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import (
    BATTER,
    GAME,
    GAME_DATE,
    GAME_TYPE,
    KEY_COLUMNS,
    PARK,
    PITCH_ID,
    PITCHER,
    SEASON,
    TEAM,
    tracked,
)

# Without any of these, a pitch is untracked.
DELIVERY = ["speed_mph", "release_x_ft", "release_height_ft", "horizontal_break_in", "induced_vertical_break_in"]

PITCHES = Table(
    "pitches",
    "One row a pitch of the folder's league, graded or not, under the same names and signs whatever its source.",
    ("pitch_id",),
    (
        PITCH_ID,
        *KEY_COLUMNS,
        SEASON,
        GAME_DATE,
        GAME_TYPE,
        PITCHER,
        optional("name", TEXT, "Pitcher's name, where the source gave it"),
        Column("hand", TEXT, "Pitcher's hand, L or R"),
        BATTER,
        optional("stand", TEXT, "Batter's side"),
        optional("catcher", INT, "MLB's player id"),
        TEAM,
        Column("opponent", TEXT, "The team at bat"),
        PARK,
        Column("source", TEXT, "`savant`, `trackman`, `yakkertech` or `rapsodo`"),
        optional("source_pitch_id", TEXT, "A device's own id for the pitch, such as `PitchUID`"),
        optional("league", TEXT, "`mlb` or `aaa`, where the teams show it"),
        Column("zone", TEXT, "`umpired` or `automated`"),
        Column("status", TEXT, "`graded`, or the reason why it is not"),
        Column("inning", SMALL_INT, "Inning", (1, 30)),
        Column("top_of_inning", BOOL, "Whether the visitors are at bat"),
        optional("outs", SMALL_INT, "Outs before the pitch", (0, 2)),
        optional("balls", SMALL_INT, "Balls before the pitch", (0, 3)),
        optional("strikes", SMALL_INT, "Strikes before the pitch", (0, 2)),
        optional(
            "bases",
            SMALL_INT,
            "Occupied bases, added up: 1 for first, 2 for second and 4 for third. No device records them",
            (0, 7),
        ),
        Column("bat_score", SMALL_INT, "Batting team's runs before the pitch", (0, 50)),
        Column("fld_score", SMALL_INT, "Fielding team's runs", (0, 50)),
        Column("post_bat_score", SMALL_INT, "Batting team's runs after the pitch", (0, 50)),
        Column("pitch_type", TEXT, "Statcast pitch type", max_null_share=0.9),
        optional("tagged_type", TEXT, "The type that a person gave a device's pitch, if any"),
        tracked("speed_mph", "Speed at release", (30, 108)),
        tracked("release_x_ft", "Release to the catcher's right", (-6, 6)),
        tracked("release_height_ft", "Release above the ground", (0.5, 8)),
        optional("extension_ft", FLOAT, "Release in front of the rubber", (3, 9)),
        optional("spin_rpm", FLOAT, "Spin rate", (0, 4000)),
        optional("spin_axis_deg", FLOAT, "Measured spin axis; 180 is backspin", (0, 360)),
        optional("arm_angle_deg", FLOAT, "Arm above horizontal", (-90, 110)),
        tracked("horizontal_break_in", "Break to the catcher's right, in the game's own air", (-36, 36)),
        tracked("induced_vertical_break_in", "Break upward, apart from gravity, likewise", (-36, 36)),
        tracked("plate_x_ft", "To the catcher's right, at the front of the plate in every season", (-6, 6)),
        tracked("plate_z_ft", "Above the ground, in the same plane", (-4, 9)),
        tracked("vx0_ft_s", "Velocity at 50 ft from the plate", (-30, 30)),
        tracked("vy0_ft_s", "Velocity at 50 ft from the plate", (-160, -40)),
        tracked("vz0_ft_s", "Velocity at 50 ft from the plate", (-25, 25)),
        tracked("ax_ft_s2", "Acceleration, gravity included", (-40, 40)),
        tracked("ay_ft_s2", "Acceleration, gravity included", (0, 55)),
        tracked("az_ft_s2", "Acceleration, gravity included", (-60, 10)),
        optional("zone_top_ft", FLOAT, "Top of the zone, as listed for this pitch"),
        optional("zone_bottom_ft", FLOAT, "Its bottom"),
        Column(
            "call",
            TEXT,
            "`ball`, `hit_by_pitch`, `called_strike`, `swinging_strike`, `foul`, `in_play`, `bunt_strike`, "
            "`intentional` or `automatic`; else the source's own word",
            max_null_share=1.0,
        ),
        optional(
            "event",
            TEXT,
            "How the plate appearance ended, on its last pitch: a hit by its name, `walk`, `intent_walk`, "
            "`hit_by_pitch`, `strikeout`, `field_out`, `double_play`, `triple_play`, `field_error` or `other`",
        ),
        Column("bunt", BOOL, "Whether the batter bunted, or tried to"),
        optional("batted_ball", TEXT, "`ground_ball`, `line_drive`, `fly_ball` or `popup`"),
        optional("launch_speed", FLOAT32, "Exit speed, mph", (0, 125)),
        optional("launch_angle", FLOAT32, "Launch angle, degrees", (-90, 90)),
        optional("spray_angle_deg", FLOAT32, "Where the ball went: 0 is centre field, and 45 the right-field line"),
        optional("hit_distance_ft", FLOAT32, "From the plate to where it was fielded"),
        optional("bat_speed_mph", FLOAT32, "At the sweet spot"),
        optional("swing_length_ft", FLOAT32, "The path of the bat's head"),
        optional("attack_angle_deg", FLOAT32, "The bat's climb at contact"),
        optional("attack_direction_deg", FLOAT32, "Its heading, toward the opposite field"),
        optional("swing_tilt_deg", FLOAT32, "The swing's plane, from horizontal"),
    ),
)

PITCH_COUNTS = Table(
    "pitch_counts",
    "One row a game type and status: how many raw rows were graded, and why the rest were not.",
    ("game_type", "status", "value"),
    (
        SEASON,
        GAME_TYPE,
        Column("status", TEXT, "`graded`, or the reason for leaving the rows out"),
        Column("value", TEXT, "The unrecognised pitch type or description, or the other league's home team"),
        Column("pitches", INT, "Rows"),
    ),
)

_PLATE_APPEARANCES = (
    Column("plate_appearances", INT, "Those that are stored"),
    Column("missing_plate_appearances", INT, "Those that are absent or lack pitches; estimated at a game's end"),
)

GAME_COMPLETENESS = Table(
    "game_completeness",
    "One row a stored game: how much of it is there.",
    ("game_pk",),
    (SEASON, GAME, GAME_DATE, GAME_TYPE, *_PLATE_APPEARANCES, Column("whole", BOOL, "Whether none is missing")),
)

SEASON_COMPLETENESS = Table(
    "season_completeness",
    "One row a regular season: how much of it is there.",
    ("season",),
    (
        SEASON,
        Column("games", INT, "Games with any pitch stored"),
        Column("whole_games", INT, "Games with every plate appearance stored"),
        Column("missing_games", INT, "Games known to be absent, from the schedule or from the season's length"),
        *_PLATE_APPEARANCES,
        Column("share_stored", FLOAT, "Of all plate appearances, those of absent games included", (0, 1)),
    ),
)
