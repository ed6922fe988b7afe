"""What the commands that build share: the lock, the launch, and the report of how it went."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from stockyard_assets.cli.loading import announce_files, sources_are_gone
from stockyard_assets.cli.output import print_records, say
from stockyard_assets.defs.launch import launch
from stockyard_assets.defs.resources import locked_with_catalogue
from stockyard_assets.defs.results import RunResult
from stockyard_assets.errors import StockyardError
from stockyard_assets.registry.verdicts import Verdict, read_verdicts
from stockyard_assets.sources.seasons import seasons_in_play
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.sources import RAW_PITCHES

REJECTED_EXIT_CODE = 3
SOURCE_ASSETS = ("raw_pitches", "reported_lines")


@contextmanager
def building(store: Store) -> Iterator[None]:
    log, handler = logging.getLogger("stockyard"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with locked_with_catalogue(store):
            yield
    finally:
        log.removeHandler(handler)


def run_job(store: Store, job: str, loads: bool = False, **options: Any) -> tuple[RunResult, Verdict | None]:
    """Launch a job, and print its warnings and any verdict."""
    verdicts_before = len(read_verdicts(store))
    result = launch(store, job, [*seasons_in_play(store, loads), *(options.get("load_seasons") or [])], **options)
    for check in result.failed_checks:
        if not check.blocking:
            *earlier, latest = check.detail.splitlines()
            others = f" (and {len(earlier)} earlier seasons; see the UI)" if earlier else ""
            say(f"Warning from {check.asset} ({check.check}): {latest}{others}")
    verdict = next(iter(read_verdicts(store)[verdicts_before:]), None)
    if verdict:
        print_records(verdict.rows())
        typer.echo(verdict.headline())
    return result, verdict


def finish(result: RunResult, verdict: Verdict | None = None) -> None:
    if verdict and not verdict.passed:
        raise typer.Exit(REJECTED_EXIT_CODE)
    if result.problems:
        raise StockyardError("\n".join(result.problems))


def update(
    store: Store,
    settings: Settings,
    load_seasons: list[int] | None,
    plan: dict[str, Any] | None,
    cluster: str | None = None,
) -> None:
    """The main job. Settings that turn out not to work are not kept, or every later run would fail on them."""
    previous, worked = Settings.load(store), False
    say(f"Data folder: {store.root}{' (SIMULATED)' if store.simulated else ''}")
    say(f"Source: {', '.join(settings.sources) or 'Baseball Savant and the MLB Stats API'}")
    loads = settings.sources != previous.sources or not sources_are_gone(store, settings)
    if not loads:
        say("  These are gone, so nothing new is loaded. What is stored stays, and is brought up to date.")
    elif settings.sources:
        announce_files(store, settings, load_seasons)
    settings.save(store)
    say(f"Training seasons: {', '.join(map(str, settings.train_seasons)) or 'every complete season'}")
    try:
        result, verdict = run_job(
            store,
            "update" if loads else "challenge",
            loads=loads,
            load_seasons=load_seasons,
            plan=plan,
            cluster=cluster,
        )
        worked = not result.failed_assets & {*SOURCE_ASSETS, "training_plan"}
    except KeyboardInterrupt:
        worked = True
        raise
    finally:
        if not worked and (previous.sources or store.has(RAW_PITCHES)):
            previous.save(store)
    if verdict and not verdict.passed:
        say("Bringing the rest up to date with the present champion.")
        result, _ = run_job(store, "challenge", plan={"hold": True})
    finish(result)
    if not settings.sources and (
        empty := [season for season in load_seasons or [] if not store.has(RAW_PITCHES, season)]
    ):
        say(f"Savant has no pitches of {', '.join(map(str, empty))} yet.")
    if plan:
        finish(result, verdict)
