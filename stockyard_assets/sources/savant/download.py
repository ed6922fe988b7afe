"""Bring one stored season up to date with Savant. The schedule says which games must be there."""

import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pandas as pd

from stockyard_assets.baseball.calendar import TIME_ZONE
from stockyard_assets.baseball.vocabulary import SPRING
from stockyard_assets.check_result import CheckResult
from stockyard_assets.errors import OutageError
from stockyard_assets.sources.http import ServiceError, UnreachableError, open_client
from stockyard_assets.sources.savant.client import fetch_day
from stockyard_assets.sources.savant.download_log import read_fetch_log, write_fetch_log
from stockyard_assets.sources.savant.rows import merge_pitches
from stockyard_assets.sources.seasons import TRAILING_WINDOW, widest_season
from stockyard_assets.store.damage import DamagedFileError
from stockyard_assets.store.folder import Store, read_schema, to_arrow, write_parquet
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import SCHEDULE
from stockyard_assets.store.tables.sources import RAW_PITCHES

REQUESTS_AT_ONCE = 4
PASSES = 4
# A revision removes a few pitches. A game that lost more than this came in a broken reply.
KEPT_AT_LEAST = 0.95
FAILURES_BEFORE_GIVING_UP = 12
DAYS_IN_AN_OUTAGE = 3
GAMES_LISTED = 5
OFFLINE_HINT = "Load files with `stockyard run --from PATH`, or try `stockyard demo`."


@dataclass
class SeasonDownload:
    """Each reply is saved as it arrives, so that an interrupted download resumes where it stopped."""

    store: Store
    season: int
    today: date
    url: str
    progress: Callable[[str], None]
    schedule_is_stale: bool = False
    failures: dict[date, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.replies = self.store.downloads / str(self.season)
        self.league = Settings.load(self.store).league
        self.fetched_on = read_fetch_log(self.store, self.season)
        schedule = self.store.read(SCHEDULE, self.season).set_index("game_pk")
        self.schedule = schedule[schedule["finished_on"] < pd.Timestamp(self.today)]
        self.has_schedule = self.store.has(SCHEDULE, self.season)

    def update(self) -> pd.DataFrame:
        """The season with every reply merged in. Call `finish` once it is stored."""
        pitches = self.store.read(RAW_PITCHES, self.season)
        pitches, doubtful = self._merge(pitches, self._saved_days())
        days = asked = self._due(pitches, doubtful)
        for _ in range(PASSES):
            if not days:
                break
            pitches, doubtful = self._merge(pitches, self._fetch(days))
            days = sorted(doubtful | (set(days) & (self._days_lacking(pitches) | set(self.failures))))
        if self.failures and pitches.empty:
            raise OutageError(f"Savant sent no pitches: {min(self.failures.values())}. {OFFLINE_HINT}")
        # One old day that Savant cannot serve is a warning. A service that answers nothing must fail the run.
        is_outage = len(asked) >= DAYS_IN_AN_OUTAGE or any(self.today < day + TRAILING_WINDOW for day in asked)
        if is_outage and set(asked) <= set(self.failures):
            raise OutageError(
                f"Savant sent none of the {len(asked)} days asked for: {min(self.failures.values())}. "
                "What is stored stands, and the next run asks again."
            )
        return pitches

    def finish(self) -> None:
        write_fetch_log(self.store, self.season, self.fetched_on)
        shutil.rmtree(self.replies, ignore_errors=True)

    def check_every_game(self, pitches: pd.DataFrame) -> CheckResult:
        missing = self._missing_games(pitches)
        problems = [
            f"{day} was not received ({reason})" for day, reason in sorted(self.failures.items())[:GAMES_LISTED]
        ]
        if len(missing):
            listed = ", ".join(f"{pk} on {day:%Y-%m-%d}" for pk, day in missing["game_date"][:GAMES_LISTED].items())
            problems.append(
                f"{len(missing)} finished games are missing or cut short, and will be asked for again: {listed}"
            )
        if not self.has_schedule and len(pitches):
            problems.append("there is no schedule to compare with")
        return CheckResult.of(
            problems, f"all {len(self.schedule):,} finished games were asked for, and none is missing"
        )

    def _missing_games(self, pitches: pd.DataFrame) -> pd.DataFrame:
        """Finished games that are absent or cut short. Savant does not carry every spring game."""
        lacking = self._games_lacking(pitches)
        return lacking[lacking["game_type"] != SPRING]

    def _due(self, pitches: pd.DataFrame, doubtful: set[date]) -> list[date]:
        last_play = self.schedule.groupby("game_date")["finished_on"].max()
        finished = {day.date(): last.date() for day, last in last_play.items()}
        lacking = self._days_lacking(pitches)
        if self.schedule_is_stale or not self.has_schedule:
            # Any day that the schedule does not reach may have had games.
            known_through, calendar = max(finished, default=date.min), pd.date_range(*widest_season(self.season)).date
            beyond = {day: day for day in calendar if known_through < day < self.today}
            finished |= beyond
            lacking |= set(beyond) - set(pitches["game_date"].drop_duplicates().dt.date)

        def is_due(day: date) -> bool:
            settled_on = finished[day] + TRAILING_WINDOW
            if day not in self.fetched_on:
                return day in lacking or self.today < settled_on
            return self.fetched_on[day] < settled_on

        missing = set(self._missing_games(pitches)["game_date"].dt.date)
        return sorted(missing | doubtful | set(filter(is_due, finished)))

    def _days_lacking(self, pitches: pd.DataFrame) -> set[date]:
        return set(self._games_lacking(pitches)["game_date"].dt.date)

    def _games_lacking(self, pitches: pd.DataFrame) -> pd.DataFrame:
        return self.schedule[~self.schedule.index.isin(self._whole_games(pitches))]

    def _whole_games(self, pitches: pd.DataFrame) -> pd.Index:
        """Games that run from their first batter to a possible last pitch in their last inning."""
        first, last = (
            pitches.loc[~pitches["game_pk"].duplicated(keep=end)].set_index("game_pk") for end in ("first", "last")
        )
        innings = self.schedule["innings"].where(self.schedule["game_type"] != SPRING, 1).reindex(last.index).fillna(1)
        whole = (first["at_bat_number"] == 1) & (last["inning"] >= innings)
        # With a runner on, a game can also end between pitches: on a pickoff, a steal or a balk.
        could_end = last[["events", "on_1b", "on_2b", "on_3b"]].notna().any(axis=1)
        return last.index[whole & (could_end | (innings == 1))]

    def _saved_days(self) -> list[date]:
        """Those that an interrupted run received. A damaged reply is left out, and so asked for again."""
        days = []
        for path in sorted(self.replies.glob("*.parquet")):
            with suppress(DamagedFileError):
                read_schema(path)
                days.append(date.fromisoformat(path.stem))
        return days

    def _reply(self, day: date) -> Path:
        return self.replies / f"{day}.parquet"

    def _received_on(self, day: date) -> date:
        """Earlier than today, if an interrupted run saved the reply."""
        saved = datetime.fromtimestamp(self._reply(day).stat().st_mtime, ZoneInfo(TIME_ZONE))
        return min(saved.date(), self.today)

    def _fetch(self, days: list[date]) -> list[date]:
        def save(day: date) -> str | None:
            try:
                write_parquet(self._reply(day), to_arrow(RAW_PITCHES, fetch_day(client, day, self.league)))
            except UnreachableError as error:
                raise OutageError(f"{error}. {OFFLINE_HINT}") from error
            except ServiceError as error:
                return str(error)
            return None

        arrived: list[date] = []
        in_a_row = 0
        with open_client(self.url) as client:
            pool = ThreadPoolExecutor(REQUESTS_AT_ONCE)
            try:
                for done, (day, failure) in enumerate(zip(days, pool.map(save, days), strict=True), 1):
                    self.progress(f"Savant {day}: {failure or 'received'} ({done} of {len(days)})")
                    in_a_row = in_a_row + 1 if failure else 0
                    if in_a_row == FAILURES_BEFORE_GIVING_UP:
                        raise OutageError(f"Savant keeps failing: {failure}. The next run resumes from here.")
                    if failure:
                        self.failures[day] = failure
                    else:
                        self.failures.pop(day, None)
                        arrived.append(day)
            finally:
                pool.shutdown(cancel_futures=True)
        return arrived

    def _merge(self, stored: pd.DataFrame, days: list[date]) -> tuple[pd.DataFrame, set[date]]:
        """Replace whole games, unless the reply shrank them. Also returns the days whose replies are in doubt."""
        if not days:
            return stored, set()
        fresh = merge_pitches([pd.read_parquet(self._reply(day)).astype({"game_date": "M8[ms]"}) for day in days])
        before = _sizes(stored)
        after = _sizes(fresh).reindex(before.index, fill_value=0)
        revised = (after >= KEPT_AT_LEAST * before).all(axis=1) & before.index.isin(self._whole_games(fresh))
        kept = before.index[~revised & (after < before).any(axis=1)]
        unchanged = stored[stored["game_pk"].isin(kept)]
        doubtful = set(unchanged["game_date"].drop_duplicates().dt.date) & set(days)
        self.fetched_on |= {day: self._received_on(day) for day in set(days) - doubtful}
        return merge_pitches([unchanged, fresh[~fresh["game_pk"].isin(kept)]]), doubtful


def _sizes(pitches: pd.DataFrame) -> pd.DataFrame:
    """By game: its rows, and those of them with tracking."""
    return pitches.groupby("game_pk")[["pitch_number", "release_speed"]].count()
