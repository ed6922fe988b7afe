"""Commands that change the data folder. Each launches the same job that the UI does."""

import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.cli.options import DEFAULT_DATA_DIR, DataDir, parse_seasons
from stockyard_assets.cli.output import print_records, say
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings, default_data_dir
from stockyard_assets.store.tables.grades import GAME_GRADES
from stockyard_assets.store.tables.sources import DEVICE_PITCHES

DEMO_SEASONS, DEMO_LINES = (2022, 2023, 2024), range(2015, 2022)


def run(
    seasons: Annotated[str | None, typer.Option(help="Seasons to load, such as 2023-2026.")] = None,
    sources: Annotated[list[Path] | None, typer.Option("--from", help="Files or folders of pitches or lines.")] = None,
    league: Annotated[str | None, typer.Option(help="A new folder's league: mlb, aaa, or any name.")] = None,
    train_seasons: Annotated[str | None, typer.Option(help="Such as 2023,2024, or `complete`.")] = None,
    download: Annotated[bool, typer.Option("--download", help="Go back from files to the live source.")] = False,
    refresh: Annotated[bool, typer.Option("--refresh", help="Download the stored days again.")] = False,
    recipe: Annotated[Path | None, typer.Option(help="Train this recipe, through the gate.")] = None,
    points_per_sd: Annotated[float | None, typer.Option(min=1, max=100, help="Width of the plus scale.")] = None,
    design_teams: Annotated[
        str | None, typer.Option(help="Such as DET,SEA, or `none`: design advice on the site.")
    ] = None,
    cluster: Annotated[str | None, typer.Option(help="A Dask scheduler to run on, as tcp://host:8786.")] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Bring every asset up to date. Downloads, unless --from names files; --from and --train-seasons are saved."""
    if sources and (download or refresh):
        raise StockyardError("--from uses no network, so it cannot go with --download or --refresh.")
    wanted = parse_seasons(seasons, "--seasons") if seasons else None
    changes: dict = {}
    if train_seasons:
        changes["train_seasons"] = (
            [] if train_seasons == "complete" else parse_seasons(train_seasons, "--train-seasons")
        )
    if points_per_sd:
        changes["points_per_sd"] = points_per_sd
    if design_teams is not None:
        changes["design_teams"] = sorted({team.strip().upper() for team in design_teams.split(",")} - {"", "NONE"})
    plan = {"recipe": _read_recipe(recipe)} if recipe else None
    from stockyard_assets.cli.jobs import building, update
    from stockyard_assets.defs.resources import with_sources
    from stockyard_assets.sources.league import with_league
    from stockyard_assets.sources.savant.download_log import mark_for_refresh
    from stockyard_assets.sources.seasons import default_seasons

    store = Store(data_dir.resolve())
    with building(store):
        settings = replace(Settings.load(store), **changes)
        if sources or download:
            settings = with_sources(store, settings, sources or [])
        settings = with_league(store, settings, league)
        if refresh and settings.sources:
            raise StockyardError("This folder loads from files. Add --download to refresh from Savant.")
        if not settings.sources:
            wanted = wanted or default_seasons(store)
            for season in wanted if refresh else []:
                mark_for_refresh(store, season)
        update(store, settings, wanted, plan, cluster)
    _say_where(store)


def demo(data_dir: DataDir = DEFAULT_DATA_DIR) -> None:
    """Build everything offline from a simulated league, in the data folder's `demo` subfolder."""
    from stockyard_assets.cli.jobs import building, update
    from stockyard_assets.simulation.league import League
    from stockyard_assets.simulation.samples import write_samples

    store, league = Store.demo_of(data_dir), League(breaking_ball_hole=1.2)
    store.create(simulated=True)
    with building(store):
        league.write_files(store.root / "league", DEMO_SEASONS, DEMO_LINES)
        write_samples(league, DEMO_SEASONS[-1], samples := store.root / "samples")
        update(store, Settings(sources=["league"], train_seasons=list(DEMO_SEASONS[:-1])), None, None)
    say(f"Simulated TrackMan and Rapsodo files, to try `stockyard grade` on: {samples}")
    _say_where(store)


def challenge(
    recipe: Annotated[Path, typer.Argument(help="A TOML file of what to change in the default recipe.")],
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Train a challenger and print the gate's verdict. It is promoted only on a pass."""
    _through_the_gate(data_dir, "challenge", {"recipe": _read_recipe(recipe)})


def retrain(data_dir: DataDir = DEFAULT_DATA_DIR) -> None:
    """Refit the champion's recipe on today's pitches, through the gate."""
    _through_the_gate(data_dir, "retrain")


def rollback(data_dir: DataDir = DEFAULT_DATA_DIR) -> None:
    """Go back to the previous champion, and regrade with it. If it is interrupted, run it again."""
    from stockyard_assets.cli.jobs import building, finish, run_job
    from stockyard_assets.registry.champions import roll_back

    store = _existing(data_dir)
    with building(store):
        restored, replaced = roll_back(store)
        typer.echo(f"Rolled back to {restored.describe()}. `stockyard adopt {replaced}` goes forward again.")
        finish(*run_job(store, "regrade"))


def adopt(
    model: Annotated[str | None, typer.Argument(help="A former champion's id; by default the shipped model.")] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Make the model that ships with Stockyard the champion, or a former champion, and regrade with it."""
    from stockyard_assets.cli.jobs import building, finish, run_job
    from stockyard_assets.registry import champions

    store = _existing(data_dir)
    with building(store):
        before, adopted = store.champion_id(), champions.adopt(store, model)
        undo = "It was the champion already." if adopted.id == before else "`stockyard rollback` undoes this."
        typer.echo(f"Adopted {adopted.describe()}. {undo}")
        finish(*run_job(store, "regrade"))


def depth_study(data_dir: DataDir = DEFAULT_DATA_DIR) -> None:
    """Fit the location sub-models at depths 3 to 6, and compare them on held-out pitches."""
    from stockyard_assets.cli.jobs import building, finish, run_job
    from stockyard_assets.reports.wording import marked
    from stockyard_assets.store.tables.evaluation import DEPTH_STUDY

    store = _existing(data_dir)
    with building(store):
        finish(*run_job(store, "study_depths"))
    study = store.read(DEPTH_STUDY)
    measures = study.select_dtypes("floating").map("{:.4f}".format, na_action="ignore")
    print_records(study.assign(**measures).astype(str).fillna("").to_dict("records"))
    say(marked(f"Value surfaces: {store.reports / 'depth_study.png'}", store.simulated))


def _through_the_gate(data_dir: Path, job: str, plan: dict | None = None) -> None:
    from stockyard_assets.cli.jobs import building, finish, run_job
    from stockyard_assets.registry.decision import TrainingDecision

    store = _existing(data_dir)
    with building(store):
        result, verdict = run_job(store, job, plan=plan)
        finish(result, verdict)
        if not verdict:
            typer.echo(TrainingDecision.load(store).reason)


def _existing(data_dir: Path) -> Store:
    if not (store := Store.for_reading(data_dir)).marker.exists():
        raise StockyardError(f"{store.root} has no data. Run `stockyard run` or `stockyard demo` first.")
    return store


def _read_recipe(path: Path) -> str:
    from stockyard_assets.models.recipe import Recipe
    from stockyard_assets.sources.files.text import as_utf8

    if (content := as_utf8(path.read_bytes())) is None:
        raise StockyardError(f"{path.name} is not text. A recipe is a TOML file.")
    text = content.decode("utf-8-sig")
    Recipe.from_toml(text, path.name)
    return text


def _say_where(store: Store) -> None:
    from stockyard_assets.models.bundle import champion_or_shipped
    from stockyard_assets.registry.decision import TrainingDecision

    if not (has_grades := store.has(GAME_GRADES)):
        say("No game of this folder's league is stored yet, so there are no grades.")
        if store.has(DEVICE_PITCHES) and Settings.load(store).league != MLB:
            say("A bullpen has no batters to make a season of. `stockyard grade FILES` gives its Stuff+.")
    else:
        decision = TrainingDecision.load(store)
        say(
            f"{decision.reason} Grades come from {champion_or_shipped(store).describe()}."
            if decision.plan
            else decision.reason
        )
    say(f"Tables: {store.root / 'stockyard.duckdb'}")
    if (report := store.reports / "index.html").exists():
        say(f"Report: {report}")
    if has_grades:
        quoted = f'"{store.root}"' if os.name == "nt" else shlex.quote(str(store.root))
        option = "" if store == Store.for_reading(default_data_dir()) else f" --data-dir {quoted}"
        say(f"Next: `stockyard leaderboard{option}`, or `stockyard ui{option}`.")
