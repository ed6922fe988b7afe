"""Outings, and what changed in them."""

from stockyard_assets.store.schema import BOOL, FLOAT, INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import (
    GAME,
    GAME_DATE,
    GAME_TYPE,
    NAME,
    PARK,
    PITCH_TYPE,
    PITCHER,
    SEASON,
    TEAM,
)
from stockyard_assets.store.tables.grades import PITCH_COUNT

SHAPE_MEANS = ["speed_mph", "ride_in", "run_in", "spin_rpm", "extension_ft", "release_height_ft", "arm_angle_deg"]
GRADE_MEANS, RESULT_MEANS = ["stuff_rv", "command_rv", "pitching_rv"], ["rv", "xrv"]
MEANS = [*SHAPE_MEANS, *GRADE_MEANS, *RESULT_MEANS]
# The means that can rest on values filled in from other games or from the release, and the column that says so.
ESTIMATED_MEANS = {
    "spin_rpm": "spin_estimated",
    "extension_ft": "extension_estimated",
    "arm_angle_deg": "arm_angle_estimated",
}

OUTINGS = Table(
    "outings",
    "One row a game, pitcher and pitch type: its mean shape, grade and results.",
    ("game_pk", "pitcher", "pitch_type"),
    (
        SEASON,
        GAME,
        GAME_DATE,
        GAME_TYPE,
        PITCHER,
        PITCH_TYPE,
        TEAM,
        PARK,
        Column("primary_fastball", BOOL, "Whether this is his primary fastball's type"),
        PITCH_COUNT,
        Column("stuff_plus", FLOAT, "On the season's pitch-type scale"),
        *(Column(name, FLOAT, "Mean over the pitches") for name in MEANS),
        optional("same_side_share", FLOAT, "Share thrown to batters of his own hand", (0, 1)),
        optional("platoon_gap", FLOAT, "Stuff+ against those batters less that against the others, if he faced both"),
        *(
            optional(mark, BOOL, f"Whether most of the pitches had no measured `{name}`")
            for name, mark in ESTIMATED_MEANS.items()
        ),
    ),
    from_champion=True,
)

MOVERS = Table(
    "movers",
    "One row a real change: a pitcher's last two outings, as of that game, against the dozen before them.",
    ("game_pk", "pitcher", "change", "pitch_type"),
    (
        SEASON,
        GAME,
        GAME_DATE,
        PITCHER,
        NAME,
        TEAM,
        Column("change", TEXT, "`velocity`, `ride`, `arm slot`, `Stuff+` or `new pitch`"),
        PITCH_TYPE,
        Column(
            "before",
            FLOAT,
            "His baseline, net of tracking and of the batters' sides; for a new pitch, its share in percent",
        ),
        Column("now", FLOAT, "The same for the last two outings"),
        Column("z", FLOAT, "The change in standard errors, by which the list is ranked"),
        optional("pitches", INT, "Those of the type in the last two outings"),
    ),
    from_champion=True,
)

STUFF_SENSITIVITY = Table(
    "stuff_sensitivity",
    "One row a pitcher, season and pitch type: what small changes would do to its own Stuff+, from 20 of its pitches.",
    ("season", "pitcher", "pitch_type"),
    (
        SEASON,
        PITCHER,
        PITCH_TYPE,
        optional("per_mph", FLOAT, "Points for one more mph"),
        optional("per_inch_of_ride", FLOAT, "Points for one more inch of ride"),
        optional("per_inch_of_run", FLOAT, "Points for one more inch to the arm side"),
        Column("pitches_sampled", INT, "At most 20"),
    ),
    from_champion=True,
)
