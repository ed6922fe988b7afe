"""Season lines and WAR from pitches alone, by FanGraphs' published method."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.rates import era
from stockyard_assets.compute.groups import mean_over_pitches
from stockyard_assets.pitches.game_lines import (
    COUNTED,
    box_score_rates,
    fip,
    fip_runs,
    per_inning_on_scale,
)

# Pitchers share 430 wins over a season of 2,430 games.
WAR_A_GAME = 430 / 2430
REPLACEMENT_STARTING, REPLACEMENT_RELIEVING = 0.12, 0.03
PARK_PRIOR_GAMES = 160


def derive_lines(games: pd.DataFrame) -> pd.DataFrame:
    """By pitcher id, from one season's `game_lines` of the whole league. Holes leave his totals unknown."""
    lines = derive_rates(games)
    return lines.assign(war=derive_war(games).where(lines["innings"].notna()))


def derive_rates(games: pd.DataFrame) -> pd.DataFrame:
    """The same without WAR. `sample_innings` are the stored ones, which his rates rest on, holes or not."""
    by_pitcher = games.groupby("pitcher")
    totals = by_pitcher[[*COUNTED, "missing_batters"]].sum()
    expected_home_runs = totals["fly_balls"] * totals["home_runs"].sum() / max(totals["fly_balls"].sum(), 1)
    speeds = games[["pitcher", "pitches", "fastball_mph"]].dropna()
    return pd.DataFrame(
        {
            "games": by_pitcher.size(),
            "starts": by_pitcher["started"].sum(),
            **box_score_rates(totals),
            "sample_innings": totals["outs"] / 3,
            "era": era(totals["runs"], totals["outs"].where(totals["outs"] > 0)),
            "fip": fip(totals),
            "xfip": fip(totals.assign(home_runs=expected_home_runs) if totals["fly_balls"].any() else totals),
            "leverage": by_pitcher["leverage"].mean(),
            "fastball_mph": _fastball_mph(speeds),
        }
    )


def late_season_trends(games: pd.DataFrame) -> pd.DataFrame:
    speeds = games.dropna(subset="fastball_mph").sort_values("game_date")
    late = speeds.groupby("pitcher").tail(3)
    return pd.DataFrame(
        {
            "late_speed_change_mph": _fastball_mph(late) - _fastball_mph(speeds),
            "days_absent_at_end": (games["game_date"].max() - games.groupby("pitcher")["game_date"].max()).dt.days,
        }
    )


def derive_war(games: pd.DataFrame) -> pd.Series:
    """Starts and relief appearances are valued apart, and added."""
    games = games.assign(park_outs=games["outs"] * _park_factors(games))
    stints = games.groupby(["pitcher", "started"])
    totals = stints[[*COUNTED, "park_outs"]].sum()
    innings, started = totals["outs"] / 3, totals.index.get_level_values("started").to_numpy()
    league = 9 * totals["runs"].sum() / innings.sum()
    runs_allowed = (
        per_inning_on_scale(_fielding_independent_runs(totals), totals, 1.0) * totals["outs"] / totals["park_outs"]
    )
    length = innings / stints.size()
    runs_per_win = 1.5 * (((18 - length) * league + length * runs_allowed) / 18 + 2)
    replacement = np.where(started, REPLACEMENT_STARTING, REPLACEMENT_RELIEVING)
    wins = ((league - runs_allowed) / runs_per_win + replacement) * innings / 9
    wins = (wins * np.where(started, 1, (1 + stints["leverage"].mean()) / 2)).fillna(0)
    wins += (WAR_A_GAME * games["game_pk"].nunique() - wins.sum()) * innings / innings.sum()
    return wins.groupby("pitcher").sum()


def _fielding_independent_runs(rows: pd.DataFrame) -> pd.Series:
    """For WAR, an infield fly is as sure an out as a strikeout."""
    return fip_runs(rows.assign(strikeouts=rows["strikeouts"] + rows["infield_flies"]))


def _park_factors(games: pd.DataFrame) -> pd.Series:
    """For each row: its park's games against the same team's games elsewhere, shrunk toward 1."""
    per_game = games.assign(runs=_fielding_independent_runs(games)).groupby("game_pk")[["runs", "outs"]].sum()
    league = 27 * games["runs"].sum() / games["outs"].sum()
    rate = 3 * per_game["runs"] / per_game["outs"].clip(1)
    sides = games.drop_duplicates(["game_pk", "team"]).join(rate.rename("rate"), on="game_pk")
    at_home = sides["team"] == sides["park"]
    home, away = (sides[rows].groupby("team")["rate"] for rows in (at_home, ~at_home))
    excess = (home.mean() - away.mean()) / league * home.size() / (home.size() + PARK_PRIOR_GAMES)
    return 1 + games["park"].map(excess).fillna(0)


def _fastball_mph(games: pd.DataFrame) -> pd.Series:
    return mean_over_pitches(games, ["pitcher"], ["fastball_mph"])["fastball_mph"]
