"""What comes in from files, Baseball Savant and the Stats API."""

import time
from typing import Any

from stockyard_assets.baseball.calendar import is_closed, today
from stockyard_assets.check_result import CheckResult
from stockyard_assets.defs.building import log
from stockyard_assets.defs.declaring import READABLE, Built, Check, season_asset
from stockyard_assets.defs.resources import Savant, StatsApi
from stockyard_assets.sources.local_files import DEVICES, LINES, PITCHES, SourceFile, readable_files, source_files
from stockyard_assets.sources.progress import files_to_read, record_files
from stockyard_assets.sources.seasons import default_seasons, seasons_of_devices, seasons_of_lines, seasons_of_pitches
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import read_entry
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import PLAYERS, REPORTED_LINES, SCHEDULE
from stockyard_assets.store.tables.sources import DEVICE_PITCHES, RAW_PITCHES

STATS_API_ANSWERED = Check("stats_api_answered", "The Stats API answered; else what is stored stands.", blocking=False)
EVERY_GAME = Check("every_game", "Every finished game on the schedule is stored whole.", blocking=False)
FRESH = Check("fresh", "Downloads have kept up with the games played.", blocking=False)
FILES_LISTED, NOTES_LOGGED = 50, 5


def downloads(store: Store) -> bool:
    return not Settings.load(store).sources


def source_state(store: Store, season: int, holding: str | None = None) -> Any:
    """The files that hold the season. A live source can change at any moment until the season has closed."""
    if not downloads(store):
        return holding and [(file.path, file.signature) for file in source_files(store, holding, season)]
    return "closed" if is_closed(season) else time.time_ns()


@season_asset(
    SCHEDULE,
    group_name="sources",
    other_inputs=source_state,
    checks=[STATS_API_ANSWERED],
    source_seasons=lambda store: default_seasons(store) if downloads(store) else [],
    selective=True,
)
def schedule(season: int, store: Store, stats_api: StatsApi) -> Built | None:
    if not downloads(store):
        return None
    from stockyard_assets.sources.stats_api.refresh import refresh_schedule

    tables, result = refresh_schedule(store, season, stats_api.url)
    return Built(tables, check_results={STATS_API_ANSWERED: result})


@season_asset(
    RAW_PITCHES,
    group_name="sources",
    deps=[schedule],
    other_inputs=lambda store, season: source_state(store, season, PITCHES),
    checks=[READABLE, EVERY_GAME, FRESH],
    source_seasons=seasons_of_pitches,
    selective=True,
)
def raw_pitches(season: int, store: Store, savant: Savant) -> Built | None:
    return _from_savant(season, store, savant) if downloads(store) else _from_files(season, store)


def _from_savant(season: int, store: Store, savant: Savant) -> Built:
    from stockyard_assets.sources.savant.download import SeasonDownload
    from stockyard_assets.sources.savant.freshness import check_freshness

    of_schedule = read_entry(store, SCHEDULE.name, season).latest_results(SCHEDULE.name)
    is_stale = not all(result.passed for result in of_schedule.values())
    download = SeasonDownload(store, season, today(), savant.url, log.info, schedule_is_stale=is_stale)
    pitches = download.update()
    check_results = {
        EVERY_GAME: download.check_every_game(pitches),
        FRESH: check_freshness(pitches, download.schedule, today()),
    }
    return Built({RAW_PITCHES: pitches}, check_results=check_results, on_saved=download.finish)


def _from_files(season: int, store: Store) -> Built | None:
    if not (files := source_files(store, PITCHES, season)):
        return None
    from stockyard_assets.sources.savant.loading import load_season

    pitches, rows_read = load_season(store, files_to_read(store, RAW_PITCHES, season, files), season)
    return Built(
        {RAW_PITCHES: pitches},
        check_results={EVERY_GAME: _check_not_cut(files)},
        metadata={"files": _listed(files), "rows read": rows_read, "through": str(pitches["game_date"].max().date())},
        on_saved=lambda: record_files(store, RAW_PITCHES, season, files),
    )


@season_asset(
    DEVICE_PITCHES,
    group_name="sources",
    other_inputs=lambda store, season: downloads(store) or source_state(store, season, DEVICES),
    checks=[READABLE],
    source_seasons=seasons_of_devices,
    selective=True,
)
def device_pitches(season: int, store: Store) -> Built | None:
    if not (files := source_files(store, DEVICES, season)):
        return None
    from stockyard_assets.sources.devices.loading import load_season

    rows, notes = load_season(store, files_to_read(store, DEVICE_PITCHES, season, files), season)
    for note in notes[:NOTES_LOGGED]:
        log.info("  %s", note)
    if len(notes) > NOTES_LOGGED:
        log.info("  The page of device_pitches in the UI has %d more such notes.", len(notes) - NOTES_LOGGED)
    return Built(
        {DEVICE_PITCHES: rows},
        metadata={"files": _listed(files), "inferred": " ".join(notes)},
        on_saved=lambda: record_files(store, DEVICE_PITCHES, season, files),
    )


def _check_not_cut(files: list[SourceFile]) -> CheckResult:
    return CheckResult.of([warning for file in files for warning in file.warnings], "no file stops at Savant's limit")


def _listed(files: list[SourceFile]) -> list[dict[str, str]]:
    return [{"file": file.path, "skipped": " ".join(file.skipped)} for file in files[-FILES_LISTED:]]


@season_asset(
    REPORTED_LINES,
    PLAYERS,
    group_name="sources",
    other_inputs=lambda store, season: source_state(store, season, LINES),
    checks=[READABLE, STATS_API_ANSWERED],
    source_seasons=seasons_of_lines,
)
def reported_lines(season: int, store: Store, stats_api: StatsApi) -> Built | None:
    if downloads(store):
        from stockyard_assets.sources.stats_api.refresh import refresh_lines

        tables, result = refresh_lines(store, season, stats_api.url)
        return Built(tables, check_results={STATS_API_ANSWERED: result})
    if not (files := source_files(store, LINES, season)):
        return None
    from stockyard_assets.sources.fangraphs.loading import load_lines

    lines, left_out = load_lines(store.read(REPORTED_LINES), readable_files(store, LINES), season)
    if left_out:
        log.warning(
            "%d lines of %d have no G, GS or IP, and are left out: %s", len(left_out), season, ", ".join(left_out[:5])
        )
    return Built({REPORTED_LINES: lines}, metadata={"files": _listed(files), "lines with no innings": len(left_out)})
