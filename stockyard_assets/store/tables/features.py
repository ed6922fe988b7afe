"""The models' inputs and targets."""

from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.store.schema import BOOL, FLOAT32, INT, SMALL_INT, Column, Table, optional
from stockyard_assets.store.tables.columns import (
    BATTER,
    GAME_DATE,
    GAME_TYPE,
    KEY_COLUMNS,
    PARK,
    PITCH_ID,
    PITCH_TYPE,
    PITCHER,
    SEASON,
    STAND,
    TEAM,
)


def _input(name: str, doc: str, bounds: tuple[float, float] | None = None) -> Column:
    return Column(name, FLOAT32, doc, bounds)


ESTIMATE_MARKS = ["arm_angle_estimated", "seam_shift_estimated", "extension_estimated"]
STUFF_INPUTS = (
    _input("speed_mph", "Speed at release", (30, 108)),
    _input("ride_in", "Induced vertical break in standard air", (-32, 32)),
    _input("run_in", "Arm-side break in standard air", (-32, 32)),
    _input("spin_rpm", "Spin rate", (0, 4000)),
    _input("spin_efficiency", "Share of the spin that the movement accounts for", (0, 1.5)),
    _input("seam_shift_in", "Break at right angles to what the spin axis gives, toward the arm side of backspin"),
    _input("extension_ft", "Release in front of the rubber", (3, 9)),
    _input("release_height_ft", "Release above the ground", (0.5, 8)),
    _input("release_side_ft", "Release to the arm side of the rubber's middle", (-6, 6)),
    _input("arm_angle_deg", "Arm above horizontal"),
    _input("ride_for_slot_in", "Ride beyond what the arm angle suggests"),
    _input("run_for_slot_in", "Run beyond what the arm angle suggests"),
    _input("neutral_descent_deg", "Vertical approach angle, had the pitch crossed the middle of the zone"),
    _input("neutral_crossfire_deg", "Horizontal approach angle, had the pitch crossed the middle of the zone"),
    _input("fastball_speed_mph", "Speed of his primary fastball that game"),
    _input("fastball_ride_in", "Ride of his primary fastball that game"),
    _input("fastball_run_in", "Run of his primary fastball that game"),
    _input("speed_gap_mph", "Speed minus the primary fastball's"),
    _input("ride_gap_in", "Ride minus the primary fastball's"),
    _input("run_gap_in", "Run minus the primary fastball's"),
    _input("shape_spread_in", "How far this pitch type's movement strays within a game, that season"),
    _input("same_hand", "1 when pitcher and batter share a hand", (0, 1)),
    _input("lefty", "1 for a left-handed pitcher", (0, 1)),
)
LOCATION_INPUTS = (
    _input("zone_x", "Distance away from the batter: -1 and 1 are the zone's edges", (-8, 8)),
    _input("zone_z", "Height: -1 and 1 are the batter's bottom and top", (-8, 8)),
    _input("height_ft", "Height at the front of the plate"),
    _input("outside_zone", "Distance beyond the nearest edge, negative inside"),
    _input("off_centre", "Distance from the middle of the zone"),
    _input("low_away", "Position on the diagonal from up and in to down and away"),
    _input("high_away", "Position on the diagonal from down and in to up and away"),
    _input("balls", "Balls before the pitch", (0, 3)),
    _input("strikes", "Strikes before the pitch", (0, 2)),
    _input("outs", "Outs before the pitch", (0, 2)),
)
SEQUENCE_INPUTS = (
    _input("descent_deg", "Vertical approach angle"),
    _input("crossfire_deg", "Horizontal approach angle, away from the batter"),
    _input("break_away_in", "Break away from the batter"),
    _input("apparent_x", "`zone_x` that the pitch would reach with his fastball's break after the decision point"),
    _input("apparent_z", "The same for `zone_z`"),
    _input("pitches_seen", "Earlier pitches in the plate appearance"),
    _input("repeat", "1 when the previous pitch was of this type"),
    _input("speed_change_mph", "Speed minus the previous pitch's; 0 on a first pitch"),
    _input("zone_x_change", "The same for `zone_x`"),
    _input("zone_z_change", "The same for `zone_z`"),
    _input("tunnel_in", "Distance from the previous pitch at the decision point"),
)
DISGUISE_INPUTS = (
    _input("recognisable", "The chance of naming its type from its direction out of the hand", (0, 1)),
    _input("speed_surprise_mph", "Speed minus that of his pitches that leave the hand in this direction"),
    _input("ride_surprise_in", "The same for ride"),
    _input("run_surprise_in", "The same for run"),
    _input("speed_over_usual_mph", "Speed minus his season's mean for this pitch type"),
    _input("ride_over_usual_in", "The same for ride"),
    _input("run_over_usual_in", "The same for run"),
)
# These inputs about the previous pitch say nothing of its speed or movement, so the location models may use them.
PATTERN_INPUTS = ("pitches_seen", "repeat", "zone_x_change", "zone_z_change")
HABIT_INPUTS = (
    _input("zone_rate", "Share of his season's pitches in the zone", (0, 1)),
    _input("mean_off_centre", "His season's mean `off_centre`"),
    _input("scatter", "Spread of his locations within a pitch type and side, that season"),
    _input("type_scatter", "The same for this pitch type alone"),
    _input("usual_zone_x", "His season's mean `zone_x` for this pitch type and side"),
    _input("usual_zone_z", "The same for `zone_z`"),
    _input("fastball_zone_z", "His season's mean `zone_z` for his primary fastball"),
)
MODEL_INPUTS = (*STUFF_INPUTS, *LOCATION_INPUTS, *SEQUENCE_INPUTS, *DISGUISE_INPUTS, *HABIT_INPUTS)
# Nearly constant for a pitcher, so a learner could use them to recognise him.
SIGNATURE_INPUTS = (
    *("extension_ft", "release_height_ft", "release_side_ft", "arm_angle_deg", "spin_rpm", "seam_shift_in"),
    "shape_spread_in",
    *("fastball_speed_mph", "fastball_ride_in", "fastball_run_in", *(column.name for column in HABIT_INPUTS)),
)

UNFAMILIAR = optional("unfamiliar", BOOL, "Whether the pitch is far outside those of MLB, so that its grade is a guess")
PITCH_IDENTITY = (
    PITCH_ID,
    *KEY_COLUMNS,
    SEASON,
    GAME_DATE,
    GAME_TYPE,
    PITCHER,
    PITCH_TYPE,
    STAND,
    TEAM,
)

PITCH_FEATURES = Table(
    "pitch_features",
    "One row a graded pitch: everything that a model may see, mirrored so that both hands look alike.",
    ("pitch_id",),
    (
        *PITCH_IDENTITY,
        Column("inning", SMALL_INT, "Inning"),
        PARK,
        Column("group", SMALL_INT, "0 fastball, 1 breaking, 2 offspeed", (0, 2)),
        Column("primary_fastball", BOOL, "Whether this is his primary fastball's type"),
        UNFAMILIAR,
        *(
            optional(name, BOOL, "Whether no pitch of his of this type has it measured, so that it is an estimate")
            for name in ESTIMATE_MARKS
        ),
        _input("air_density", "The game's air, from measured drag; 1 is standard", (0.65, 1.25)),
        *MODEL_INPUTS,
    ),
)

RUN_VALUE_TARGETS = Table(
    "run_value_targets",
    "One row a graded pitch: what happened, and what it was worth.",
    ("pitch_id",),
    (
        PITCH_ID,
        *KEY_COLUMNS,
        SEASON,
        BATTER,
        Column("catcher", INT, "MLB's player id, or 0"),
        Column("outcome", SMALL_INT, "Position in the nine outcomes, from 0 (ball) to 8 (home run)", (0, 8)),
        Column("rv", FLOAT32, "Change in run expectancy over leverage; negative is good for the pitcher", (-3, 5)),
        Column("xrv", FLOAT32, "Expected run value: the `y_` columns, priced at the pitch's count", (-1, 2)),
        *(
            Column(f"y_{outcome}", FLOAT32, "Label: 0 or 1, or what such contact usually yields", (0, 1))
            for outcome in OUTCOMES
        ),
        optional("launch_speed", FLOAT32, "Exit speed of a ball in play, mph"),
        optional("launch_angle", FLOAT32, "Its launch angle, degrees"),
    ),
)
