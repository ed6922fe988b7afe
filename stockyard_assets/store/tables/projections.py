"""Next-season WAR, and the forecast of run prevention."""

from stockyard_assets.store.schema import BOOL, DATE, FLOAT, INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import NAME, PITCHER, SEASON

PROJECTED = Column("season", INT, "The season projected, from earlier ones only", (2000, 2100))
ROLE = Column("role", TEXT, "Last season: `starter` (10+ starts), `reliever` (30+ games) or `fringe`")
AGE = optional("age", FLOAT, "In the projected season")
ACTUAL_WAR = optional("actual_war", FLOAT, "What he earned, 0 if he did not pitch; empty until it is known")
QUANTILES = (0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95)
QUANTILE_NAMES = ["war_low", "war_p10", "war_p25", "war_p50", "war_p75", "war_p90", "war_high"]
YEARS_OF_HISTORY = 3
TOO_LITTLE_HISTORY = "WAR projections need three finished seasons of lines, with every pitcher in the last two."
HISTORY = {
    "war": "WAR, 2020 scaled to 162 games",
    "innings": "Innings, scaled likewise",
    "games": "Games, scaled likewise",
    "starts": "Starts, scaled likewise",
    "sample_innings": "Innings as thrown",
    "strikeout_rate": "Strikeout rate against the league's",
    "walk_rate": "Walk rate against the league's",
    "whiff_rate": "Swinging-strike rate against the league's",
    "fip": "FIP against the league's",
    "xfip": "xFIP against the league's",
    "fastball_mph": "Fastball speed against the league's",
}
LAST_SEASON_ONLY = {
    "leverage": "Leverage on entering games",
    "mix_entropy": "Pitch-mix entropy, bits",
    "late_speed_change_mph": "His fastball in his last three outings against the season",
    "days_absent_at_end": "From his last outing to the season's last game",
    "stuff_plus": "Only from a champion trained before the projected season",
    "pitching_plus": "Likewise",
}

PITCHER_SEASONS = Table(
    "pitcher_seasons",
    "One row a pitcher and season to project: what was known of him before it. `_1` is the season before.",
    ("season", "pitcher"),
    (
        PROJECTED,
        PITCHER,
        NAME,
        ROLE,
        AGE,
        ACTUAL_WAR,
        *(
            optional(f"{name}_{lag}", FLOAT, doc)
            for lag in range(1, YEARS_OF_HISTORY + 1)
            for name, doc in HISTORY.items()
        ),
        *(optional(name, FLOAT, doc) for name, doc in LAST_SEASON_ONLY.items()),
    ),
    by_season=False,
)

_PROJECTION = (
    PROJECTED,
    PITCHER,
    NAME,
    Column("war", FLOAT, "The mean, over a 162-game season", (-2, 10)),
    *(Column(name, FLOAT, f"Percentile {100 * q:.0f}") for name, q in zip(QUANTILE_NAMES, QUANTILES, strict=True)),
    ROLE,
    AGE,
    ACTUAL_WAR,
    Column("uses_grades", BOOL, "Whether earlier seasons showed that grades help, so that they were used"),
)
WAR_MODEL = Table(
    "war_model",
    "One row a pitcher and season, from that season's rolling model, before the coverage check.",
    ("season", "pitcher"),
    _PROJECTION,
    by_season=False,
)
WAR_PROJECTIONS = Table(
    "war_projections",
    "One row a pitcher and season: projected WAR. `war_low` to `war_high` is the 90% interval.",
    ("season", "pitcher"),
    _PROJECTION,
    by_season=False,
)
INTERVAL_WIDTH_DRIVERS = Table(
    "interval_width_drivers",
    "One row an input: how it moves the width of last season's starters' WAR intervals.",
    ("input",),
    (
        Column("input", TEXT, "A column of `pitcher_seasons`"),
        Column("mean_abs_shap", FLOAT, "In WAR of width"),
        optional("direction", FLOAT, "Correlation of the input with its SHAP value; positive widens"),
    ),
    by_season=False,
)

FORECASTS = Table(
    "forecasts",
    "One row a pitcher and season: his run prevention from the last stored game on. It is not a grade.",
    ("season", "pitcher"),
    (
        SEASON,
        PITCHER,
        NAME,
        Column("as_of", DATE, "The last game that it knows of"),
        Column("forecast_era", FLOAT, "Runs per nine on the ERA scale", (0, 12)),
        Column("forecast_era_low", FLOAT, "Lower end of the 90% interval for his next `horizon_pitches`"),
        Column("forecast_era_high", FLOAT, "Upper end"),
        Column("horizon_pitches", INT, "About half a season in his role"),
    ),
    from_champion=True,
)
