"""What to do about a grade: what if, design, plan, comparables and matchups."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stockyard_assets.api.folders import (
    DataDir,
    choose_graded_pitcher,
    choose_pitcher,
    choose_season,
    noted,
    open_folder,
    open_store,
    season_note,
)
from stockyard_assets.api.grading import Pitches, graded_file
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.errors import StockyardError
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.pitches.search import find_pitch_type
from stockyard_assets.reports.wording import marked
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.advice import BATTER_TENDENCIES, BATTERS
from stockyard_assets.store.tables.features import MODEL_INPUTS, PITCH_FEATURES, UNFAMILIAR
from stockyard_assets.store.tables.grades import PLUS_SCALE_CONSTANTS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stockyard_assets.advice.pitcher_season import PitcherSeason

LARGEST_CHANGE = 30


@dataclass(frozen=True)
class WhatIf:
    """An arsenal before and after a change."""

    title: str
    arsenal: pd.DataFrame
    """One row a pitch type. `unseen` says why its grade is a guess, and `out_of_reach` why he could not throw it."""
    total: pd.DataFrame
    """One such row for all of his pitches, on the pitcher's scale. An added pitch is a tenth of them."""
    modelled_on: list[str]
    """The pitchers most like him among those who throw an added pitch."""
    figure: Callable[[], Figure]
    """Stuff+ over the movement plane."""
    note: str


def whatif(
    name: str | int,
    pitch_type: str | None = None,
    *,
    velo: float = 0,
    ride: float = 0,
    run: float = 0,
    add: str | None = None,
    season: int | None = None,
    source: Pitches = None,
    data_dir: DataDir = None,
) -> WhatIf:
    """His arsenal's Stuff+ after `pitch_type` gains mph or inches of ride or arm-side run, or with a new pitch.

    `source` is a file or table of his pitches; by default those of the folder.
    """
    from stockyard_assets.advice.whatif import Change, compare_arsenals

    if not (pitch_type or add):
        raise StockyardError("Name the pitch type to change, or one to --add.")
    if not all(math.isfinite(amount) and abs(amount) <= LARGEST_CHANGE for amount in (velo, ride, run)):
        raise StockyardError(f"--velo, --ride and --run are changes in mph or inches, of at most {LARGEST_CHANGE}.")
    code, added = find_pitch_type(pitch_type or add or ""), find_pitch_type(add) if add else None
    him, note = load_pitcher_season(name, season, source, data_dir, with_locations=False)
    change = Change(him, code, np.array([velo, ride, run], float), added)

    def figure() -> Figure:
        from stockyard_assets.reports.whatif_plot import whatif_figure

        return whatif_figure(change, arsenal, note.partition(" Grades come")[0])

    arsenal, total = (noted(rows, note) for rows in compare_arsenals(change))
    return WhatIf(him.title, arsenal, total, change.new.modelled_on if change.new else [], figure, note)


def design(
    name: str | int,
    season: int | None = None,
    *,
    source: Pitches = None,
    everything: bool = False,
    data_dir: DataDir = None,
) -> pd.DataFrame:
    """Reachable changes, the largest saving first, in runs per 100 of his pitches. Negative is good.

    With `everything`, the changes that would save nothing are listed too.
    """
    from stockyard_assets.advice.design.ranking import rank_changes

    him, note = load_pitcher_season(name, season, source, data_dir)
    notes = [*him.caveats(), note, him.reference.describe()]
    if him.located.empty:
        notes.append("No pitch had a batter, so usage and targets get no advice, and this mix stands for his own.")
    return noted(rank_changes(him, everything), " ".join(notes), title=him.title)


def plan(
    name: str | int,
    vs: str | int | Iterable[str | int],
    season: int | None = None,
    *,
    source: Pitches = None,
    data_dir: DataDir = None,
) -> pd.DataFrame:
    """One row a batter, count and pitch, the best pitch first. `vs` is a team, a batter, or a list of either.

    `runs_per_100` is against his usual mix and aims in that count. Negative is good.
    """
    from stockyard_assets.advice.batters.lineups import choose_batters
    from stockyard_assets.advice.batters.tendencies import Tendencies
    from stockyard_assets.advice.plan import plan_game

    if not (asked := list(vs) if isinstance(vs, Iterable) and not isinstance(vs, str) else [vs]):
        raise StockyardError("Name a team or some batters with --vs.")
    store = open_store(data_dir)
    _require_batters(store)
    known_in = choose_season(store, BATTER_TENDENCIES, season if source is None else None)
    seasons = [year for year in store.seasons(BATTERS) if year <= (season or math.inf) or source is not None]
    batters, rows = choose_batters(asked, store.read(BATTERS, seasons)), store.read(BATTER_TENDENCIES, known_in)
    him, note = load_pitcher_season(name, season, source, data_dir)
    note += f" The batters are as known through {rows['through'].iloc[0]:%Y-%m-%d}."
    note = " ".join([*him.caveats(), note])
    opponent = batters["team"][0] if len(batters) > len(asked) == 1 else ", ".join(batters["name"])
    title = f"{him.title}, against {opponent}"
    planned = plan_game(him, batters, Tendencies.from_rows(rows))
    if len(left_out := batters.loc[~batters["batter"].isin(planned["batter"]), "name"]):
        note += f" He has thrown too few pitches to their side to plan for {', '.join(left_out)}."
    return noted(planned, note, title=title)


def save_plan(rows: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """A plan as one page to print, which needs no network."""
    from stockyard_assets.reports.plan.page import plan_page

    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise StockyardError(f"{path} must end in .html. A browser prints the page, or saves it as a PDF.")
    write_bytes(Path(path), plan_page(rows))


def comps(
    name: str | int,
    pitch_type: str | None = None,
    season: int | None = None,
    *,
    limit: int = 10,
    source: Pitches = None,
    data_dir: DataDir = None,
) -> pd.DataFrame:
    """The MLB pitches nearest to this one or, with no `pitch_type`, the nearest arsenals, with grades and results."""
    from stockyard_assets.advice.comps import describe_mix, nearest_arsenals, nearest_pitches

    if limit < 1:
        raise StockyardError("--limit must be at least 1.")
    code = find_pitch_type(pitch_type) if pitch_type else None
    him, note = load_pitcher_season(name, season, source, data_dir, with_locations=False)
    rows = nearest_pitches(him, code, limit) if code else nearest_arsenals(him, limit)
    pitch = him.profiles.loc[code or him.profiles["primary_fastball"].idxmax()]
    subject = f"{code} at" if code else f"{describe_mix(him.arsenal)}; fastball at"
    title = (
        f"{him.title}: {subject} {pitch['speed_mph']:.1f} mph, "
        f"ride {pitch['ride_in']:z.1f}, run {pitch['run_in']:z.1f}, {pitch['spin_rpm']:.0f} rpm, "
        f"arm angle {pitch['arm_angle_deg']:z.0f}"
    )
    return noted(rows, " ".join([*him.caveats(code), note, him.reference.describe()]), title=title)


def matchups(pitches: Pitches, data_dir: DataDir = None) -> pd.DataFrame:
    """Pitching's prediction for each pitch against its batter, as the folder knew him before that day.

    It reads no outcome in `pitches`. A batter whom the folder did not yet know is the league's average.
    """
    from stockyard_assets.advice.batters.matchups import predict_matchups
    from stockyard_assets.sources.to_grade import read_pitches

    store = open_store(data_dir)
    _require_batters(store)
    given, bundle = (
        read_pitches(pitches if isinstance(pitches, list | tuple) else [pitches]),
        champion_or_shipped(store),
    )
    rows, file = predict_matchups(given, store, bundle)
    known = f"The folder already knew the batter for {(rows['batter_pitches_seen'] > 0).mean():.0%} of the pitches."
    note = " ".join([f"Predictions come from {bundle.describe()}.", known, *file.notes])
    return noted(rows, marked(note, store.simulated), left_out=file.left_out)


def _require_batters(store: Store) -> None:
    if not store.has(BATTER_TENDENCIES):
        raise StockyardError(
            f"{store.root} has no batter_tendencies yet. `stockyard run` fits them to its regular-season games."
        )


def load_pitcher_season(
    name: str | int, season: int | None, source: Pitches, data_dir: DataDir, with_locations: bool = True
) -> tuple[PitcherSeason, str]:
    """From the folder, or from `source`; and the note that goes with him."""
    from stockyard_assets.advice.pitcher_season import PitcherSeason
    from stockyard_assets.advice.reference import Reference
    from stockyard_assets.advice.reshaping import COLUMNS
    from stockyard_assets.grades.seasons import stored_recalibration

    if source is None:
        store = open_store(data_dir)
        who, bundle = choose_graded_pitcher(store, name, season), champion_or_shipped(store)
        season, his = int(who["season"]), [*ONLY_REGULAR, ("pitcher", "==", int(who["pitcher"]))]
        inputs = [column.name for column in (UNFAMILIAR, *(MODEL_INPUTS if with_locations else ()))]
        pitches = store.read(PITCH_FEATURES, season, list(dict.fromkeys([*COLUMNS, *inputs])), his)
        constants, recalibration = store.read(PLUS_SCALE_CONSTANTS, season), stored_recalibration(store, bundle, season)
        him = PitcherSeason(who["name"], pitches, bundle, constants, recalibration, Reference.load(store, season))
        return him, season_note(store, season)
    graded, store = graded_file(source, data_dir), open_folder(data_dir)
    if (pitches := graded.file.pitches_with_stuff).empty:
        raise StockyardError(f"No pitch here has a Stuff+. {graded.note}")
    people = pitches[["season", "pitcher"]].assign(name=pitches["pitcher"].map(graded.file.names))
    who = choose_pitcher(name, people, season)
    pitches = pitches[(pitches["pitcher"] == who["pitcher"]) & (pitches["season"] == who["season"])]
    reference = Reference.load(None if store.simulated else store, int(who["season"]))
    return PitcherSeason(who["name"], pitches, graded.bundle, graded.constants, None, reference), graded.note
