"""What the commands that build share: the lock, the launch, and the report of how it went."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.cli.loading import announce_files, sources_are_gone
from stockyard_assets.cli.output import print_records, say
from stockyard_assets.defs.assets.gate import GATE
from stockyard_assets.defs.declaring import Step
from stockyard_assets.defs.jobs import JOBS
from stockyard_assets.defs.launch import launch
from stockyard_assets.defs.resources import locked_with_catalogue, provisional_settings
from stockyard_assets.defs.results import RunResult
from stockyard_assets.errors import StockyardError
from stockyard_assets.registry.verdicts import Verdict, read_verdicts
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import read_entry
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.sources import RAW_PITCHES

REJECTED_EXIT_CODE = 3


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


def run_job(store: Store, job: str, **options: Any) -> tuple[RunResult, Verdict | None]:
    """Launch a job, and print its warnings and any verdict."""
    verdicts_before = len(read_verdicts(store))
    result = launch(store, job, **options)
    if result.was_interrupted:
        raise KeyboardInterrupt
    for step in JOBS[job].steps:
        _print_warnings(store, step)
    verdict = next(iter(read_verdicts(store)[verdicts_before:]), None)
    if verdict:
        print_records(verdict.rows())
        typer.echo(verdict.headline())
    return result, verdict


def _print_warnings(store: Store, step: Step) -> None:
    """From the ledger, so that a warning is repeated for as long as it stands."""
    if not (checks := [check for check in step.checks if not check.blocking and check != GATE]):
        return
    results = {s: read_entry(store, step.name, s).latest_results(step.name) for s in step.known_seasons(store)}
    for name in (check.name for check in checks):
        if failed := [(s, found[name]) for s, found in results.items() if name in found and not found[name].passed]:
            *earlier, (season, result) = failed
            others = f" (and {len(earlier)} earlier seasons; see the UI)" if earlier else ""
            say(f"Warning from {step.name} ({name}): {f'{season}: ' if season else ''}{result.detail}{others}")


def finish(result: RunResult, verdict: Verdict | None = None) -> None:
    if result.problems:
        raise StockyardError("\n".join(result.problems))
    if verdict and not verdict.passed:
        raise typer.Exit(REJECTED_EXIT_CODE)


def update(
    store: Store,
    settings: Settings,
    load_seasons: list[int] | None,
    plan: dict[str, Any] | None,
    cluster: str | None = None,
) -> None:
    """The main job."""
    say(f"Data folder: {store.root}{' (SIMULATED)' if store.simulated else ''}")
    say(f"Source: {', '.join(settings.sources) or 'Baseball Savant and the MLB Stats API'}")
    loads = settings.sources != Settings.load(store).sources or not sources_are_gone(store, settings)
    if not loads:
        say("  These are gone, so nothing new is loaded. What is stored stays, and is brought up to date.")
    elif settings.sources:
        announce_files(store, settings, load_seasons)
    if settings.league == MLB:
        say(f"Training seasons: {', '.join(map(str, settings.train_seasons)) or 'every complete season'}")
    else:
        say(f"League: {settings.league}")
    failed_steps: set[str] = set()
    with provisional_settings(store, settings, lambda: failed_steps):
        job = "update" if loads else "challenge"
        result, verdict = run_job(store, job, load_seasons=load_seasons, plan=plan, cluster=cluster)
        failed_steps |= result.failed_steps
    finish(result, verdict if plan else None)
    if not settings.sources and (empty := [s for s in load_seasons or [] if not store.has(RAW_PITCHES, s)]):
        say(f"Savant has no pitches of {', '.join(map(str, empty))} yet.")
