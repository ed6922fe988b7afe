"""Grades, from one pitch up to a season."""

from stockyard_assets.baseball.vocabulary import GRADES, OUTCOMES
from stockyard_assets.store.schema import BOOL, DATE, FLOAT, FLOAT32, INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import (
    GAME,
    GAME_DATE,
    GAME_TYPE,
    NAME,
    PITCH_TYPE,
    PITCHER,
    SEASON,
    STAND,
    TEAM,
)
from stockyard_assets.store.tables.features import ESTIMATE_MARKS, PITCH_IDENTITY, UNFAMILIAR

PROBABILITY_SETS = {
    "stuff": "Stuff's probability, averaged over the league's counts",
    "stuff_at_count": "Stuff's probability at the pitch's count",
    "command": "The location sub-model's probability",
    "pitching": "Pitching's probability",
}
RUN_VALUE_NAMES = [f"{grade}_rv" for grade in GRADES]
PLUS_NAMES = [f"{grade}_plus" for grade in GRADES]
PITCH_COUNT = Column("pitches", INT, "Graded pitches")
RUN_VALUES = tuple(
    Column(name, FLOAT, "Expected run value a pitch; negative is good for the pitcher", (-0.5, 0.5))
    for name in RUN_VALUE_NAMES
)


MLB_RUN_VALUE_NAMES = [f"mlb_{name}" for name in RUN_VALUE_NAMES]
MLB_RUN_VALUES = tuple(
    optional(name, FLOAT, "Outside MLB: the same before the league's recalibration") for name in MLB_RUN_VALUE_NAMES
)
CAVEATS = [*ESTIMATE_MARKS, UNFAMILIAR.name]


def probability_columns(model: str) -> list[str]:
    return [f"{model}_p_{outcome}" for outcome in OUTCOMES]


PITCH_GRADES = Table(
    "pitch_grades",
    "One row a graded pitch: expected run values and probabilities.",
    ("pitch_id",),
    (
        *PITCH_IDENTITY,
        *RUN_VALUES,
        *(Column(name, FLOAT32, doc, (0, 1)) for m, doc in PROBABILITY_SETS.items() for name in probability_columns(m)),
        *(optional(name, BOOL, "As in `pitch_features`") for name in CAVEATS),
        *MLB_RUN_VALUES,
    ),
    from_champion=True,
)

OUTING_KEY = ("game_pk", "pitcher", "pitch_type", "stand")
OUTING_RUN_VALUES = Table(
    "outing_run_values",
    "One row a game, pitcher, pitch type and batter side. Every coarser grade is a weighted mean of these.",
    OUTING_KEY,
    (
        SEASON,
        GAME,
        GAME_DATE,
        GAME_TYPE,
        PITCHER,
        TEAM,
        PITCH_TYPE,
        STAND,
        PITCH_COUNT,
        *RUN_VALUES,
        *(optional(name, FLOAT, "Share of the pitches, as in `pitch_features`") for name in CAVEATS),
        *MLB_RUN_VALUES,
    ),
    from_champion=True,
)

PLUS_SCALE_CONSTANTS = Table(
    "plus_scale_constants",
    "One row a season, level and grade: plus = 100 - points_per_sd x (rv - mean) / sd.",
    ("season", "level", "grade"),
    (
        SEASON,
        Column("level", TEXT, "`pitcher_season` or `pitcher_season_pitch_type`"),
        Column("grade", TEXT, "`stuff`, `location`, `command` or `pitching`"),
        Column("mean", FLOAT, "The league's run value a pitch", (-0.05, 0.05)),
        Column("sd", FLOAT, "Between training units of 100+ pitches, pitch-weighted", (1e-6, 0.1)),
        Column("pitch_sd", FLOAT, "Within a unit and game"),
        Column("game_sd", FLOAT, "Within a unit, between games"),
        Column("points_per_sd", FLOAT, "The setting of that name"),
        Column("mean_from", TEXT, "`season`, or `bundle` where the season is too little of the league"),
        optional("mlb_mean", FLOAT, "Outside MLB: the bundle's mean, on which the `_mlb` grades are centred"),
    ),
    from_champion=True,
)


def _grades(name: str, grain: str, *by: Column, shown: tuple[Column, ...] = ()) -> Table:
    return Table(
        name,
        grain,
        ("season", "pitcher", *(column.name for column in by)),
        (
            SEASON,
            PITCHER,
            NAME,
            *by,
            *shown,
            PITCH_COUNT,
            *(Column(plus, FLOAT, "100 is the league; higher is better") for plus in PLUS_NAMES),
            Column("trust", TEXT, "`high`, `moderate`, `low` or `insufficient`, by sample size"),
            Column("in_sample", BOOL, "Whether the champion trained on this season"),
            *(Column(f"{plus}_margin", FLOAT, "Half the 90% interval for his long-run grade") for plus in PLUS_NAMES),
            *(Column(f"{grade}_runs_per_100", FLOAT, "Against the league; negative is good") for grade in GRADES),
            Column("last_game", DATE, "Date of the latest pitch"),
            optional(
                "estimated", TEXT, "The inputs that were not measured for most of the pitches. The margins allow for it"
            ),
            optional("guess", BOOL, "Whether most of the pitches are far outside those that the model learned from"),
            *(optional(f"{plus}_mlb", FLOAT, "Outside MLB: the same grade on MLB's scale") for plus in PLUS_NAMES),
        ),
        from_champion=True,
    )


PITCHER_GRADES = _grades("pitcher_grades", "One row a pitcher and regular season.")
PITCHER_SPLIT_GRADES = _grades("pitcher_split_grades", "One row a pitcher, regular season and batter side.", STAND)
PITCH_TYPE_GRADES = _grades("pitch_type_grades", "One row a pitcher, regular season and pitch type.", PITCH_TYPE)
PITCH_TYPE_SPLIT_GRADES = _grades(
    "pitch_type_split_grades", "One row a pitcher, regular season, pitch type and batter side.", PITCH_TYPE, STAND
)
MONTH_GRADES = _grades(
    "month_grades", "One row a pitcher and month of the regular season.", Column("month", INT, "1 to 12", (1, 12))
)
GAME_GRADES = _grades(
    "game_grades", "One row a pitcher and game, spring and postseason too.", GAME, shown=(GAME_DATE, GAME_TYPE, TEAM)
)
