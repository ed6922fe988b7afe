"""Season lines, and what the Stats API says of games and players."""

from stockyard_assets.store.schema import BOOL, DATE, FLOAT, INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import GAME, GAME_DATE, GAME_TYPE, NAME, PARK, PITCHER, SEASON, TEAM

LINE_COLUMNS = (
    SEASON,
    Column("pitcher", INT, "MLB's player id, or a negative stand-in where no source gives it"),
    NAME,
    optional("age", FLOAT, "On 30 June", (15, 60)),
    Column("games", FLOAT, "Appearances", (0, 110)),
    Column("starts", FLOAT, "Games started", (0, 45)),
    optional("innings", FLOAT, "True innings: 77⅓ is 77.33. Empty where his stored games have holes", (0, 300)),
    optional("saves", FLOAT, "Saves", (0, 70)),
    optional("strikeout_rate", FLOAT, "Per batter faced", (0, 1)),
    optional("walk_rate", FLOAT, "Per batter faced", (0, 1)),
    optional("whiff_rate", FLOAT, "Swinging strikes per pitch", (0, 1)),
    optional("era", FLOAT, "ERA; runs per nine times 0.92 where derived from pitches"),
    optional("fip", FLOAT, "Fielding independent pitching"),
    optional("xfip", FLOAT, "FIP with the league's home runs per fly ball"),
    optional("leverage", FLOAT, "Leverage index on entering games", (0, 10)),
    optional("fastball_mph", FLOAT, "Mean fastball speed", (30, 108)),
    optional("mix_entropy", FLOAT, "Pitch-mix entropy, bits", (0, 4)),
    optional("war", FLOAT, "Wins above replacement, FanGraphs' definition. Empty where it is unknown", (-4, 13)),
)

REPORTED_LINES = Table(
    "reported_lines",
    "One row a pitcher and season, as an export or the Stats API gave it.",
    ("season", "pitcher"),
    (
        *LINE_COLUMNS,
        Column("source", TEXT, "`fangraphs` or `stats_api`"),
        optional("fangraphs_id", TEXT, "FanGraphs' own player id"),
    ),
)

PITCHING_LINES = Table(
    "pitching_lines",
    "One row a pitcher and season: the reported line or, failing that, one derived from his pitches.",
    ("season", "pitcher"),
    (
        *LINE_COLUMNS,
        Column("source", TEXT, "`fangraphs`, `stats_api` or `pitches`"),
        Column("final", BOOL, "Whether the season is over and these lines cover all of it"),
        Column("everyone", BOOL, "Whether every pitcher is listed, so that a missing one earned 0"),
        optional("late_speed_change_mph", FLOAT, "His fastball in his last three outings against the season"),
        optional("days_absent_at_end", FLOAT, "From his last outing to the season's last game"),
    ),
)

SCHEDULE = Table(
    "schedule",
    "One row a finished game, from the Stats API.",
    ("game_pk",),
    (
        SEASON,
        GAME,
        GAME_DATE,
        Column("finished_on", DATE, "Later than `game_date` for a suspended game"),
        GAME_TYPE,
        Column("innings", INT, "The fewest innings that the game can have had"),
        optional("venue", TEXT, "Ballpark"),
    ),
)

PLAYERS = Table(
    "players",
    "One row a player and season, from the Stats API.",
    ("season", "player"),
    (
        SEASON,
        Column("player", INT, "MLB's player id"),
        Column("name", TEXT, "Full name"),
        optional("birth_date", DATE, "Date of birth"),
        optional("position", TEXT, "Primary position; P or TWP for pitchers"),
    ),
)

GAME_LINES = Table(
    "game_lines",
    "One row a pitcher and regular-season game, counted from the stored pitches.",
    ("game_pk", "pitcher"),
    (
        SEASON,
        GAME,
        GAME_DATE,
        PITCHER,
        TEAM,
        PARK,
        Column("started", BOOL, "Whether he faced the first batter"),
        Column("leverage", FLOAT, "On entering, estimated from inning, score and runners", (0, 10)),
        *(
            Column(name, INT, "Count")
            for name in ("pitches", "batters", "outs", "strikeouts", "walks", "hit_batters", "home_runs", "whiffs")
        ),
        Column("fly_balls", INT, "Infield flies included"),
        Column("infield_flies", INT, "Count"),
        Column("runs", INT, "Scored while he pitched, inherited runners included"),
        optional("fastball_mph", FLOAT, "Mean of his four-seamers and sinkers", (30, 108)),
        optional("missing_batters", INT, "Plate appearances that may be his and are not stored, and so not counted"),
    ),
)

PITCHERS = Table(
    "pitchers",
    "One row a pitcher and season: who he is.",
    ("season", "pitcher"),
    (
        SEASON,
        PITCHER,
        NAME,
        Column("hand", TEXT, "L or R"),
        Column("team", TEXT, "His latest"),
        Column("role", TEXT, "`starter` when he started half of his games, else `reliever`"),
    ),
)
