"""A league of simulated players over several seasons, and the files that a user would have of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from stockyard_assets.baseball.calendar import SHORT_SEASON, SHORT_SEASON_SHARE
from stockyard_assets.simulation.games import make_schedule, play_games
from stockyard_assets.simulation.roster import (
    FIRST_PITCHER_ID,
    STAFF,
    STARTERS,
    a_year_later,
    draft_batters,
    draft_pitchers,
)
from stockyard_assets.simulation.savant_format import as_savant
from stockyard_assets.store.files import swapped_in

FOUNDED = 2000
INJURED_SHARE = 0.08


@dataclass(frozen=True)
class League:
    teams: int = 12
    games_per_team: int = 54
    seed: int = 0
    breaking_ball_hole: float = 0
    """How much more each team's cleanup hitter misses breaking balls, in log-odds."""

    def batters(self) -> pd.DataFrame:
        """With their planted tendencies, which are the same in every season."""
        return draft_batters(self.teams, self.breaking_ball_hole, np.random.default_rng([self.seed, 1]))

    def pitchers(self, season: int) -> pd.DataFrame:
        """The season's pitchers, with their planted talents."""
        random = np.random.default_rng([self.seed, 0])
        pitchers = draft_pitchers(self.teams * STAFF, FIRST_PITCHER_ID, random)
        for _ in range(season - FOUNDED):
            pitchers = a_year_later(pitchers, random)
        return pitchers

    def pitches(
        self, season: int, replay: int = 0, fades: Mapping[int, tuple[str, float]] | None = None
    ) -> pd.DataFrame:
        """A season in Savant's format. Another `replay` has the same players and other luck.

        `fades` gives a pitcher's id the date from which he loses speed, and how many mph.
        """
        fading = pd.DataFrame(fades or {}, index=["fades_on", "fade_mph"]).T
        pitchers = self.pitchers(season).join(fading.astype({"fades_on": "M8[s]", "fade_mph": float}), on="pitcher")
        pitchers = pitchers.fillna({"fade_mph": 0.0})
        batters = self.batters()
        random = np.random.default_rng([self.seed, season, replay])
        schedule = make_schedule(season, self.teams, self.games_per_team, random)
        return as_savant(play_games(schedule, pitchers, batters, random), schedule, pitchers, batters, random)

    def lines(self, season: int) -> pd.DataFrame:
        """A FanGraphs export for a season before tracking, drawn from the same talents."""
        pitchers, random = self.pitchers(season), np.random.default_rng([self.seed, season])
        played = round(self.games_per_team * (SHORT_SEASON_SHARE if season == SHORT_SEASON else 1))
        count, starter = len(pitchers), np.arange(len(pitchers)) % STAFF < STARTERS
        health = np.where(random.random(count) < INJURED_SHARE, 0.2 * random.random(count), 0.95)
        games = random.binomial(np.where(starter, -(-played // STARTERS), played * 0.45).astype(int), health)
        innings = np.rint(games.clip(1) * np.where(starter, 5.6, 1.0))
        luck = random.standard_normal((3, count)) / np.sqrt(innings)
        fip = (4.1 - 0.55 * pitchers["power"] - 0.3 * pitchers["command"] + 6 * luck[0]).clip(0.5)
        return pd.DataFrame(
            {
                "Season": season,
                "Name": "Sim " + pitchers["name"].str.removesuffix(", Sim"),
                "Age": pitchers["age"].clip(upper=44),
                "G": games.clip(1),
                "GS": games.clip(1) * starter,
                "IP": innings,
                "K%": (0.22 + 0.04 * pitchers["power"] + 0.2 * luck[1]).clip(0, 1).round(3),
                "BB%": (0.08 - 0.015 * pitchers["command"] + 0.13 * luck[2]).clip(0, 1).round(3),
                "FIP": fip.round(2),
                "vFA": (94.3 + 2.2 * pitchers["power"]).round(1),
                # As spread out as the WAR of the simulated pitches, so that intervals learned here cover there.
                "WAR": ((np.where(starter, 5.1, 4.3) - fip) * innings / 65).round(2),
                "MLBAMID": pitchers["pitcher"],
            }
        )

    def write_files(self, folder: Path, pitch_seasons: Iterable[int], line_seasons: Iterable[int] = ()) -> None:
        files = {f"savant_{season}.csv": self.pitches(season) for season in pitch_seasons}
        files |= {f"lines_{season}.csv": self.lines(season) for season in line_seasons}
        for name, rows in files.items():
            with swapped_in(folder / name) as partial:
                partial.write_bytes(csv_bytes(rows))


def csv_bytes(rows: pd.DataFrame) -> bytes:
    """As Savant writes it: with a BOM, and the newest row first."""
    table = pa.Table.from_pandas(rows[::-1], preserve_index=False)
    schema = pa.schema([f.with_type(pa.date32()) if f.name == "game_date" else f for f in table.schema])
    sink = pa.BufferOutputStream()
    pyarrow.csv.write_csv(table.cast(schema), sink)
    return b"\xef\xbb\xbf" + sink.getvalue().to_pybytes()
