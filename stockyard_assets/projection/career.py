"""A pitcher's whole career of lines, and his recent games, condensed into a few smooth predictors."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from stockyard_assets.baseball.calendar import SHORT_SEASON, SHORT_SEASON_SHARE, usual_last_day
from stockyard_assets.baseball.rates import BATTERS_AN_INNING
from stockyard_assets.store.tables.projections import SIGNALS, USAGE

# What a season counts for beside the next. Speed and role are known at once, so for them only the latest matters.
DECAY, FAST_DECAY, INNINGS_TO_KNOW_A_ROLE = 0.65, 0.15, 30
# Innings of league-average pitching added to each rate: the noisier the rate, the more.
PRIOR_INNINGS = {
    **{"strikeouts": 40, "whiffs": 16, "walks": 70, "home_runs": 300, "fly_balls": 60, "runs": 400},
    **{"speed": 0.5, "starts": 0.5},
}
# True strikeout and whiff rates drift between seasons, so one season's weight levels off at this many innings.
FORM_INNINGS = {"strikeouts": 200, "whiffs": 200}
# Grades fade by the day. Nobody pitches in winter, so a year counts as fewer days than it has.
HALF_LIFE_DAYS, DAYS_A_YEAR = 130, 260
SEASON_DAYS, RECENT_DAYS, RECENT_GAMES = 186, 35, 4
# Days off never bring a whole season below this.
MIN_SHARE_OF_DAYS = 0.8


def season_days(season: int) -> float:
    return SEASON_DAYS * (SHORT_SEASON_SHARE if season == SHORT_SEASON else 1)


def share_left(day: pd.Timestamp) -> float:
    """Of MLB's regular season, after this day's games."""
    return float(np.clip((usual_last_day(day.year) - day.date()).days / season_days(day.year), 0, 1))


def share_of_days_stored(games: pd.DataFrame) -> float:
    """Of one season up to its last stored game. It is 1 unless whole stretches of the season are missing."""
    last = games["game_date"].max()
    share = games["game_date"].nunique() / max(season_days(last.year) * (1 - share_left(last)), 1)
    return share if share < MIN_SHARE_OF_DAYS else 1


def season_weights(seasons: np.ndarray, season: int, played: float, decay: float = DECAY) -> np.ndarray:
    """When the share `played` of `season` is over. Before a season, the last one counts for 1."""
    return decay ** np.where(seasons == season, (played - 1) / 2, season - 1 - seasons + played)


def career_rates(samples: Mapping[int, pd.DataFrame], season: int, played: float, wait: float = 0) -> pd.DataFrame:
    """By pitcher, from lines measured against their leagues. `wait` is the share of a season still to pass first."""

    def column(name: str) -> np.ndarray:
        return np.concatenate([lines[name].to_numpy(float) for lines in samples.values()])

    who, pitchers = pd.factorize(np.concatenate([lines.index for lines in samples.values()]))
    seasons, innings = (
        np.repeat(list(samples), list(map(len, samples.values()))),
        np.nan_to_num(column("sample_innings")),
    )
    from_rates = BATTERS_AN_INNING * np.nan_to_num(3 * column("walk_rate") - 2 * column("strikeout_rate"))
    rates = {
        "strikeouts": column("strikeout_rate"),
        "whiffs": column("whiff_rate"),
        "walks": column("walk_rate"),
        "home_runs": column("fip") - from_rates,
        "fly_balls": column("xfip") - from_rates,
        "runs": column("era") - column("fip"),
        "speed": column("fastball_mph"),
        "starts": column("starts") / column("games").clip(1) - 0.5,
    }

    def shrunk(name: str, weights: np.ndarray, toward: np.ndarray | float = 0) -> np.ndarray:
        values = rates[name].clip(-8, 8) - toward
        sample = np.bincount(who, weights * ~np.isnan(values))
        return np.bincount(who, weights * np.nan_to_num(values)) / (sample + PRIOR_INNINGS[name])

    weights = innings * season_weights(seasons, season, played) * DECAY**wait
    career = {name: shrunk(name, weights / (1 + innings / FORM_INNINGS.get(name, np.inf))) for name in rates}
    lately = season_weights(seasons, season, played, FAST_DECAY)
    at_once = lately * innings.clip(0.3, INNINGS_TO_KNOW_A_ROLE)
    career |= {
        "speed_change": shrunk("speed", at_once, career["speed"][who]).clip(-2, 2),
        "role_change": shrunk("starts", at_once, career["starts"][who]),
        "whiff_change": shrunk("whiffs", lately * innings, career["whiffs"][who]),
        "innings": np.bincount(who, weights),
    }
    return pd.DataFrame({f"career_{name}": values for name, values in career.items()}, pitchers)


def recent_grades(games: pd.DataFrame, season: int) -> pd.DataFrame:
    """By pitcher, for a projection of `season`: means against the league, from models that never saw that season."""
    usable = (games["model_through"] < season) & (games["season"] >= season - 3)
    games = games.loc[usable, ["season", "game_date", "pitcher", "graded_pitches", *SIGNALS]]
    totals, seasons = games[["graded_pitches", *SIGNALS]].to_numpy(float, copy=True), games["season"].to_numpy()
    for rows in (seasons == year for year in np.unique(seasons)):
        totals[rows, 1:] -= totals[rows, :1] * totals[rows, 1:].sum(axis=0) / totals[rows, 0].sum()
    day = DAYS_A_YEAR * seasons + games["game_date"].dt.day_of_year.to_numpy()
    fading, (who, pitchers) = 0.5 ** ((day.max(initial=0) - day) / HALF_LIFE_DAYS), pd.factorize(games["pitcher"])
    pitches, *sums = (np.bincount(who, fading * values) for values in totals.T)
    means = {f"graded_{name}": total / pitches for name, total in zip(SIGNALS, sums, strict=True)}
    return pd.DataFrame(means | {"graded_pitches": pitches}, pitchers)


def estimated_innings(games: pd.DataFrame) -> pd.Series:
    """Of each game, allowing for plate appearances that are not stored. It is an input, and is never shown."""
    return games["outs"] / 3 + games["missing_batters"].fillna(0) / BATTERS_AN_INNING


def usage(games: pd.DataFrame) -> pd.DataFrame:
    """By pitcher, as of the last of one season's games."""
    if games.empty:
        return pd.DataFrame(columns=list(USAGE), dtype=float)
    games, last = games.sort_values(["game_date", "game_pk"]), games["game_date"].max()
    innings, ago, pitcher = estimated_innings(games), (last - games["game_date"]).dt.days, games["pitcher"]
    if (stored := share_of_days_stored(games)) < 1:
        # A day that is not stored is not a day of rest.
        ago = ago.rank(method="dense") - 1

    def pace(days: float) -> pd.Series:
        # A starter works once in five days, so no pace is taken over fewer.
        passed = min(days, max(stored * season_days(last.year) * (1 - share_left(last)), 5))
        return (innings * (ago < days)).groupby(pitcher).sum() * SEASON_DAYS / passed

    latest = games.groupby("pitcher").tail(RECENT_GAMES)
    return pd.DataFrame(
        {
            "pace": pace(np.inf),
            "recent_pace": pace(RECENT_DAYS),
            "recent_start_share": latest.groupby("pitcher")["started"].mean(),
            "days_absent": ago.groupby(pitcher).min(),
        }
    )
