"""The seasons that projections learn from: lines measured against their leagues, and games."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stockyard_assets.baseball.calendar import LAST_WEEK, SHORT_SEASON, SHORT_SEASON_SHARE
from stockyard_assets.baseball.rates import EARNED_SHARE_OF_RUNS, TYPICAL_ERA
from stockyard_assets.pitches.game_lines import COUNTED, fip
from stockyard_assets.projection.career import season_weights
from stockyard_assets.projection.derived_war import derive_rates
from stockyard_assets.store.tables.projections import RATES, YEARS_OF_HISTORY

WORKLOAD = ["war", "innings", "games", "starts"]
AGAINST_LEAGUE = [*RATES, "whiff_rate", "xfip", "fastball_mph"]
# Against earlier seasons: fewer starts mean lines taken in mid-season, and fewer pitchers mean part of the league.
MIN_SHARE_OF_STARTS, MIN_SHARE_OF_PITCHERS = 0.85, 0.7
# Scoring wanders and comes back, so several seasons predict it. Strikeouts and walks stay where they have moved to.
LEAGUE_DECAY = {"era": 0.6, "fip": 0.6, "strikeout_rate": 0.1, "walk_rate": 0.3}
# About two days of games. Until then, last season stands in for the league.
MIN_OUTS_FOR_A_LEAGUE = 1500
# For an export that lacks a rate altogether.
TYPICAL_LEAGUE = {"era": TYPICAL_ERA, "fip": TYPICAL_ERA, "strikeout_rate": 0.22, "walk_rate": 0.083}


@dataclass(frozen=True)
class Season:
    lines: pd.DataFrame
    """By pitcher: workload over 162 games, and rates against the league."""
    league: pd.Series
    """The league's rates."""
    finished: bool
    """If not, the lines are counted from some of its games, and are good for their rates alone."""
    exhaustive: bool
    """Whether every pitcher is listed, so that a missing one did not pitch."""

    @classmethod
    def of(
        cls, lines: pd.DataFrame, year: int, finished: bool, exhaustive: bool, league: pd.Series | None = None
    ) -> Season:
        weights = lines[AGAINST_LEAGUE].notna().mul(lines["sample_innings"], axis=0)
        own = (lines[AGAINST_LEAGUE] * weights).sum() / weights.sum()
        league = own if league is None else league.fillna(own)
        lines = lines.assign(**(lines[AGAINST_LEAGUE] - league))
        if year == SHORT_SEASON and finished:
            lines = lines.assign(**(lines[WORKLOAD] / SHORT_SEASON_SHARE))
        return cls(lines, league, finished, exhaustive)


@dataclass(frozen=True)
class Record:
    seasons: dict[int, Season]
    games: pd.DataFrame
    """`game_lines` with `held_out_grades`, of the seasons whose pitchers stand for the league."""
    people: pd.DataFrame
    """`season`, `pitcher`, `name` and `born`, a row for each source that had him in that season."""

    @classmethod
    def of(cls, lines: pd.DataFrame, games: pd.DataFrame, people: pd.DataFrame) -> Record:
        seasons: dict[int, Season] = {}
        for year in sorted({*lines["season"], *games["season"]}):
            final = lines[(lines["season"] == year) & lines["final"]]
            if season := _finished(final, year, [earlier for earlier in seasons.values() if earlier.finished]):
                seasons[year] = season
            elif len(played := games[games["season"] == year]):
                seasons[year] = Season.of(counted_rates(played), year, finished=False, exhaustive=True)
        listed = lines[["season", "pitcher", "name"]].assign(born=lines["season"] - lines["age"])
        return cls(seasons, games, pd.concat([people, listed]).sort_values("season", kind="stable"))

    def before(self, year: int) -> Record:
        return replace(
            self,
            seasons={earlier: season for earlier, season in self.seasons.items() if earlier < year},
            games=self.games[self.games["season"] < year],
            people=self.people[self.people["season"] < year],
        )

    def with_games(self, games: pd.DataFrame, people: pd.DataFrame) -> Record:
        """With the games so far of the next season. Its reported lines are never used: they may know more."""
        year = int(games["season"].iloc[0])
        too_soon = games["outs"].sum() < MIN_OUTS_FOR_A_LEAGUE and year - 1 in self.seasons
        league = self.seasons[year - 1].league if too_soon else None
        season = Season.of(counted_rates(games), year, finished=False, exhaustive=True, league=league)
        return replace(
            self,
            seasons=self.seasons | {year: season},
            games=pd.concat([self.games, games]),
            people=pd.concat([self.people, people]),
        )

    def games_of(self, year: int) -> pd.DataFrame:
        return self.games[self.games["season"] == year]

    def is_stored_to_its_end(self, year: int) -> bool:
        return bool(self.games_of(year)["game_date"].max() >= pd.Timestamp(year, *LAST_WEEK))

    def expected_league(self, year: int, played: float) -> pd.Series:
        levels = pd.DataFrame({when: season.league[list(RATES)] for when, season in self.seasons.items()}).T
        levels = levels.assign(era=levels["era"].fillna(levels["fip"])).fillna(TYPICAL_LEAGUE)
        innings = np.array([season.lines["sample_innings"].sum() for season in self.seasons.values()])
        weights = levels.apply(
            lambda rate: innings.clip(1) * season_weights(rate.index.to_numpy(), year, played, LEAGUE_DECAY[rate.name])
        )
        return (weights * levels).sum() / weights.sum()


def counted_rates(games: pd.DataFrame) -> pd.DataFrame:
    """Lines from games. These charge a run to whoever was pitching, so relievers' would hold their inherited runners.

    Runs are therefore moved between the roles until each role's ERA equals its FIP.
    """
    roles = games.groupby("started")[COUNTED].sum()
    due = fip(roles) * roles["outs"] / 27 / EARNED_SHARE_OF_RUNS
    return derive_rates(games.assign(runs=games["runs"] * games["started"].map(due / roles["runs"].clip(1)).fillna(1)))


def _finished(lines: pd.DataFrame, year: int, earlier: list[Season]) -> Season | None:
    earlier = earlier[-YEARS_OF_HISTORY:]
    starts = lines["starts"].max() / (SHORT_SEASON_SHARE if year == SHORT_SEASON else 1)
    if lines.empty or starts < MIN_SHARE_OF_STARTS * min((e.lines["starts"].max() for e in earlier), default=0):
        return None
    fewest = min((len(season.lines) for season in earlier), default=0)
    exhaustive = bool(lines["everyone"].all()) and len(lines) >= MIN_SHARE_OF_PITCHERS * fewest
    # Those who reach a minimum of innings are better than the league, so the last whole league stands in.
    whole = [] if exhaustive else [season.league for season in earlier if season.exhaustive]
    lines = lines.set_index("pitcher").assign(sample_innings=lambda rows: rows["innings"])
    return Season.of(lines, year, finished=True, exhaustive=exhaustive, league=whole[-1] if whole else None)
