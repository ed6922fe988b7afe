"""Projections, and what they are made from."""

from stockyard_assets.store.schema import BOOL, DATE, FLOAT, INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import GAME, NAME, PITCHER, SEASON

PROJECTED = Column("season", INT, "The season projected, from earlier ones only", (2000, 2100))
ROLE = Column("role", TEXT, "Last season: `starter` (10+ starts), `reliever` (30+ games) or `fringe`")
AGE = optional("age", FLOAT, "In the projected season")
ACTUAL_WAR = optional("actual_war", FLOAT, "What he earned, 0 if he did not pitch; empty until it is known")
QUANTILES = (0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95)
QUANTILE_NAMES = ["war_low", "war_p10", "war_p25", "war_p50", "war_p75", "war_p90", "war_high"]
YEARS_OF_HISTORY = 3
TOO_LITTLE_HISTORY = "WAR projections need three finished seasons of lines, with every pitcher in the last two."
ONLY_MLB = "Projections are made only for MLB, since their intervals do not hold in other leagues."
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
    "stuff_plus": "Only from a champion trained before the projected season. The projection uses `graded_*` instead",
    "pitching_plus": "Likewise",
}
WHOLE_SEASON, REST_OF_SEASON = "season", "rest_of_season"
# A rate over a handful of innings means nothing, so its interval is for a pitcher who throws at least these.
MIN_INNINGS = {WHOLE_SEASON: 17, REST_OF_SEASON: 10}
RATES = {"era": "ERA", "fip": "FIP", "strikeout_rate": "Strikeouts per batter", "walk_rate": "Walks per batter"}
STATS = [*RATES, "innings", "war"]
SIGNALS = {
    "stuff": "Stuff's run value",
    "stuff_whiffs": "Stuff's chance of a swinging strike",
    "location": "Pitching's run value less Stuff's",
    "pitching_whiffs": "Pitching's chance of a swinging strike",
    "home_run_chance": "Pitching's chance of a home run",
    "balls": "Pitching's chance of a ball",
    "in_play": "Pitching's chance of a ball in play",
}
CAREER = {
    "strikeouts": "Strikeout rate",
    "whiffs": "Swinging-strike rate",
    "walks": "Walk rate",
    "home_runs": "FIP, less what strikeouts and walks explain",
    "fly_balls": "xFIP, likewise",
    "runs": "ERA less FIP",
    "speed": "Fastball speed",
    "speed_change": "His latest fastball speed less his career's",
    "whiff_change": "The same for his swinging-strike rate",
    "starts": "Share of games started",
    "role_change": "His latest share of games started less his career's",
}
USAGE = {
    "pace": "Innings, at the pace of a whole season",
    "recent_pace": "The same over the last 35 days",
    "recent_start_share": "Share of his last four games that he started",
    "days_absent": "Since his last game",
}
DRIVERS = ("strikeouts", "walks", "contact", "stuff", "location", "role", "age", "experience")

HELD_OUT_GRADES = Table(
    "held_out_grades",
    "One row a pitcher and regular-season game: the grades that projections use, from a model that is blind to it.",
    ("game_pk", "pitcher"),
    (
        SEASON,
        GAME,
        PITCHER,
        Column("graded_pitches", INT, "Graded pitches"),
        *(Column(name, FLOAT, f"{doc} beyond the mean, summed over them") for name, doc in SIGNALS.items()),
        Column("model_through", INT, "The last season of his that the model may have seen, or 0. Later ones use it"),
    ),
    from_champion=True,
)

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
        optional("as_of", DATE, "When the season before was known"),
        optional("career_innings", FLOAT, "Innings of his career, the older ones discounted"),
        optional("latest_innings", FLOAT, "Innings as thrown in the season before"),
        *(optional(f"career_{name}", FLOAT, f"{doc}, shrunk toward the league's") for name, doc in CAREER.items()),
        optional("graded_pitches", FLOAT, "Pitches with held-out grades, the older ones discounted"),
        *(optional(f"graded_{name}", FLOAT, f"{doc}, a pitch, against the league's") for name, doc in SIGNALS.items()),
        *(optional(name, FLOAT, f"{doc}, at the end of the season before") for name, doc in USAGE.items()),
        *(optional(f"league_{name}", FLOAT, f"{doc} expected of the league") for name, doc in RATES.items()),
        *(optional(f"actual_{name}", FLOAT, "What he then did") for name in (*RATES, "innings")),
    ),
    by_season=False,
)

USES_GRADES = Column("uses_grades", BOOL, "Whether he had held-out grades, which are then always used")
WAR_PROJECTIONS = Table(
    "war_projections",
    "One row a pitcher and season: projected WAR. `war_low` to `war_high` is the 90% interval.",
    ("season", "pitcher"),
    (
        PROJECTED,
        PITCHER,
        NAME,
        Column("war", FLOAT, "The mean, over a 162-game season", (-2, 10)),
        *(Column(name, FLOAT, f"Percentile {100 * q:.0f}") for name, q in zip(QUANTILE_NAMES, QUANTILES, strict=True)),
        ROLE,
        AGE,
        ACTUAL_WAR,
        USES_GRADES,
    ),
    by_season=False,
)


def _rate_columns(name: str, doc: str) -> tuple[Column, ...]:
    return (
        Column(name, FLOAT, doc, (0, 1 if name.endswith("rate") else 20)),
        Column(f"{name}_low", FLOAT, "Lower end of the 90% interval for his result, luck included"),
        Column(f"{name}_high", FLOAT, "Upper end"),
        Column(f"true_{name}_low", FLOAT, "Lower end of the 90% interval for his true level"),
        Column(f"true_{name}_high", FLOAT, "Upper end"),
    )


def _projections(name: str, grain: str, by_season: bool = False) -> Table:
    columns = (
        Column("season", INT, "The season projected", (2000, 2100)),
        PITCHER,
        NAME,
        Column("as_of", DATE, "It knows of nothing after this day"),
        Column("horizon", TEXT, "`season`, from earlier seasons only, or `rest_of_season`"),
        *(column for rate, doc in RATES.items() for column in _rate_columns(rate, doc)),
        optional("chance_to_pitch", FLOAT, "That he pitches at all", (0, 1)),
        optional("innings", FLOAT, "The mean if he pitches at all", (0, 260)),
        optional("innings_low", FLOAT, "Lower end of the 90% interval, which allows for his throwing none"),
        optional("innings_high", FLOAT, "Upper end"),
        optional("war", FLOAT, "The mean, from his chance to pitch, innings, FIP and role", (-2, 10)),
        *(
            optional(name, FLOAT, f"Percentile {100 * q:.0f}")
            for name, q in zip(QUANTILE_NAMES, QUANTILES, strict=True)
        ),
        Column(
            "role", TEXT, "`starter`, `reliever` or `fringe`: last season's, or his latest for the rest of a season"
        ),
        AGE,
        ACTUAL_WAR,
        USES_GRADES,
        Column("own_fit", BOOL, "Whether the folder had enough seasons of lines. If not, shipped weights stood in"),
        Column("league_era", FLOAT, "The ERA expected of the league. With every `era_from_*` it adds up to `era`"),
        *(Column(f"era_from_{driver}", FLOAT, f"The part due to his {driver}") for driver in DRIVERS),
    )
    return Table(name, grain, ("season", "pitcher", "horizon"), columns, by_season=by_season)


WAR_MODEL = _projections(
    "war_model", "One row a pitcher and season, from that season's rolling model, before the coverage check."
)
PRESEASON_PROJECTIONS = _projections(
    "preseason_projections", "The rows of `projections` that were made between seasons."
)
IN_SEASON_PROJECTIONS = _projections(
    "in_season_projections", "The rows of `projections` that were made in a season that is not over.", by_season=True
)
PROJECTIONS = _projections(
    "projections", "One row a pitcher, season and horizon: his rates, innings and WAR, each with a 90% interval."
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
    "One row a pitcher and season: the ERA of `projections` for the rest of it or, once it is over, for the next.",
    ("season", "pitcher"),
    (
        SEASON,
        PITCHER,
        NAME,
        Column("as_of", DATE, "The last game that it knows of"),
        Column("forecast_era", FLOAT, "Runs per nine on the ERA scale", (0, 12)),
        Column("forecast_era_low", FLOAT, "Lower end of the 90% interval for his next `horizon_pitches`"),
        Column("forecast_era_high", FLOAT, "Upper end"),
        Column("horizon_pitches", INT, "The pitches that he is expected to throw, should he pitch"),
    ),
    from_champion=True,
)
