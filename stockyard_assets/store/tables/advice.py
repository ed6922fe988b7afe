"""What advice is worked out from: the league's pitches in summary, and its batters."""

from stockyard_assets.store.schema import BOOL, DATE, FLOAT, FLOAT32, INT, SMALL_INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import BATTER, NAME, PITCH_TYPE, PITCHER, SEASON
from stockyard_assets.store.tables.grades import PITCH_COUNT

PROFILE_MEANS = [
    *("speed_mph", "ride_in", "run_in", "spin_rpm", "seam_shift_in", "shape_spread_in", "extension_ft"),
    *("release_height_ft", "release_side_ft", "arm_angle_deg"),
    *("fastball_speed_mph", "fastball_ride_in", "fastball_run_in"),
]
MATCHUPS = {"same": "batters of his own hand", "opposite": "the other batters"}

PITCH_PROFILES = Table(
    "pitch_profiles",
    "One row a pitcher, regular season and pitch type: its mean shape, how he uses it, its grades and its results.",
    ("season", "pitcher", "pitch_type"),
    (
        SEASON,
        PITCHER,
        NAME,
        Column("hand", TEXT, "L or R"),
        PITCH_TYPE,
        Column("group", SMALL_INT, "As in `pitch_features`", (0, 2)),
        Column("primary_fastball", BOOL, "Whether this is his primary fastball's type"),
        PITCH_COUNT,
        Column("usage", FLOAT32, "Share of his pitches", (0, 1)),
        *(Column(name, FLOAT32, "Mean of the column in `pitch_features`") for name in PROFILE_MEANS),
        *(
            optional(f"{name}_{matchup}", FLOAT32, f"{doc}, against {batters}")
            for matchup, batters in MATCHUPS.items()
            for name, doc in {
                "usage": "Share of his pitches",
                "zone_x": "Mean `zone_x`",
                "zone_z": "Mean `zone_z`",
                "location_rv": "Mean of `pitching_rv` minus `stuff_rv`",
            }.items()
        ),
        Column("stuff_plus", FLOAT32, "As in `pitch_type_grades`"),
        Column("pitching_plus", FLOAT32, "As in `pitch_type_grades`"),
        Column("swings", INT, "Count"),
        optional("misses_a_swing", FLOAT32, "Whiffs per swing", (0, 1)),
        Column("actual_runs_per_100", FLOAT32, "What happened, against the league; negative is good"),
    ),
    from_champion=True,
)

BATTERS = Table(
    "batters",
    "One row a batter and season: who he is.",
    ("season", "batter"),
    (
        SEASON,
        BATTER,
        Column("name", TEXT, "From the Stats API, the text of his plays or a device's file; else his id"),
        Column("bats", TEXT, "L, R, or S for a switch hitter"),
        Column("team", TEXT, "His latest"),
        Column("plate_appearances", INT, "Those that are stored"),
        Column("last_game", DATE, "Date of the latest"),
        optional("lineup_spot", SMALL_INT, "If he is among the nine who batted most in its last ten games", (1, 9)),
    ),
)

SEASONS_REMEMBERED = 3
_STAGE = Column("stage", TEXT, "`swing`, `called_strike`, `whiff`, `foul`, `home_run`, `hit` or `extra_bases`")
_TERM = Column("term", TEXT, "What the effect varies with, such as `overall`, `breaking`, `away` or `two_strikes`")

BATTER_TENDENCIES = Table(
    "batter_tendencies",
    "One row a batter and stage, as of the season's last stored game, with a column of log-odds for each term.",
    ("season", "batter", "stage"),
    (
        SEASON,
        BATTER,
        _STAGE,
        Column("through", DATE, "The last game that the table knows of"),
        Column("pitches_seen", FLOAT, "His pitches of this season and the two before, the older ones discounted"),
    ),
    from_champion=True,
    open_ended=True,
)

BATTER_EVIDENCE = Table(
    "batter_evidence",
    "One row a batter, stage and term: the season's normal equations, with a column for each term. "
    "Later seasons' tendencies are fitted from these, without reading its pitches again.",
    ("season", "batter", "stage", "term"),
    (SEASON, BATTER, _STAGE, _TERM, PITCH_COUNT, Column("score", FLOAT32, "The right-hand side")),
    from_champion=True,
    open_ended=True,
)
