"""Out-of-sample measurements of the champion."""

from stockyard_assets.store.schema import FLOAT, INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import PITCH_TYPE, PITCHER, SEASON
from stockyard_assets.store.tables.grades import PITCH_COUNT, RUN_VALUE_NAMES

LOSS_NAMES = ["command_loss", "stuff_loss", "pitching_loss", "count_only_loss"]

SCORED_UNITS = Table(
    "scored_units",
    "One row a pitcher, season and pitch type: out-of-sample grades beside what happened.",
    ("season", "pitcher", "pitch_type"),
    (
        SEASON,
        PITCHER,
        PITCH_TYPE,
        PITCH_COUNT,
        *(Column(name, FLOAT, "Mean expected run value") for name in RUN_VALUE_NAMES),
        Column("rv", FLOAT, "Mean actual run value"),
        *(Column(name, FLOAT, "Mean nine-outcome log loss") for name in LOSS_NAMES),
        optional("fip", FLOAT, "The pitcher's FIP, from all of his pitches"),
        optional("k_bb", FLOAT, "His strikeout rate minus his walk rate"),
    ),
    from_champion=True,
)

MEASURE_COLUMNS = (
    SEASON,
    Column("metric", TEXT, "See docs/evaluation.md"),
    Column("grade", TEXT, "The grade measured, or `results` for actual run value"),
    Column("slice", TEXT, "The outcome, group or sample size, if any"),
    optional("value", FLOAT, "Correlations are signed so that higher is better"),
    optional("low", FLOAT, "Lower end of the 90% interval"),
    optional("high", FLOAT, "Upper end"),
    Column("n", INT, "Units or pitches measured"),
)
MEASURE_KEY = ("season", "metric", "grade", "slice")

SEASON_ACCURACY = Table(
    "season_accuracy",
    "One row a measure, for each season that the champion did not train on.",
    MEASURE_KEY,
    MEASURE_COLUMNS,
    from_champion=True,
)
MODEL_QUALITY = Table(
    "model_quality",
    "One row a measure: the held-out split, the seasons outside training, and from each season to the next.",
    ("sample", *MEASURE_KEY),
    (
        Column("sample", TEXT, "`held out` or `new season`; outside MLB, `held out in MLB` until it has a record"),
        *MEASURE_COLUMNS,
    ),
    by_season=False,
    from_champion=True,
)
DEPTH_STUDY = Table(
    "depth_study",
    "One row a tree depth and location sub-model, measured on the held-out split.",
    ("depth", "sub_model"),
    (
        Column("depth", INT, "Tree depth"),
        Column("sub_model", TEXT, "Pitch group and batter side"),
        optional("r", FLOAT, "With actual run value, over pitchers with 100+ pitches in the cell"),
        optional("r_expected", FLOAT, "With `xrv`, over those with 50+"),
        Column("log_loss", FLOAT, "Nine-outcome log loss"),
        Column("pitchers", INT, "With 100+ pitches"),
    ),
    by_season=False,
)
