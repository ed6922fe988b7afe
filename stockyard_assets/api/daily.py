"""Last night's start, who changed, and what if."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from stockyard_assets.api.as_of import as_of
from stockyard_assets.api.folders import (
    DataDir,
    Day,
    choose_graded_pitcher,
    choose_pitcher,
    choose_season,
    noted,
    open_folder,
    open_store,
    parse_day,
    season_note,
)
from stockyard_assets.api.grading import Pitches, graded_file
from stockyard_assets.errors import StockyardError
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, scale_of
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.pitches.search import find_pitch_type
from stockyard_assets.reports.glossary import MOVER_UNITS
from stockyard_assets.store.tables.daily import MOVERS, OUTINGS
from stockyard_assets.store.tables.grades import GAME_GRADES
from stockyard_assets.store.tables.shap import UNIT_FEATURES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stockyard_assets.reports.waterfall import Waterfall

LARGEST_CHANGE = 30


@dataclass(frozen=True)
class Outing:
    """One game against the pitcher's previous twelve."""

    title: str
    grades: pd.DataFrame
    """This outing's four grades, and his normal ones against the same mix of left- and right-handed batters."""
    pitch_types: pd.DataFrame
    shapes: pd.DataFrame
    """One row a pitch type and quantity, with `now`, `normal`, `usual_range`, `z` and `verdict`."""
    innings: pd.DataFrame
    waterfall: Callable[[], Waterfall]
    """What moved his Stuff+. It is worked out when called."""
    note: str

    def figure(self) -> Figure:
        from stockyard_assets.reports.card import draw_waterfall

        return draw_waterfall(self.waterfall())


@dataclass(frozen=True)
class WhatIf:
    """An arsenal before and after a change."""

    title: str
    arsenal: pd.DataFrame
    """One row a pitch type. `unseen` says why a pitch lies outside what the model has seen."""
    modelled_on: list[str]
    """The pitchers whose shape an added pitch borrows."""
    figure: Callable[[], Figure]
    """Stuff+ over the movement plane."""
    note: str


def start(name: str | int, date: Day = None, data_dir: DataDir = None) -> Outing:
    """His outing on that date, by default his latest."""
    from stockyard_assets.daily.start import explain_change, review_start
    from stockyard_assets.explain.labels import describe_groups
    from stockyard_assets.reports.waterfall import change_waterfall

    store, day = open_store(data_dir), parse_day(date)
    chosen = choose_pitcher(
        name, store.read(GAME_GRADES, columns=["season", "pitcher", "name"]), day.year if day else None, store
    )
    review = review_start(store, int(chosen["pitcher"]), day)
    game, baseline = review.game, review.baseline
    title, note = f"{game['name']}, {game['game_date']:%Y-%m-%d}", season_note(store, int(game["season"]))
    grades = [{"outing": "this one"} | game.to_dict()]
    if len(baseline):
        grades.append({"outing": f"previous {len(baseline)}", "pitches": baseline["pitches"].sum(), **review.normal})

    def waterfall() -> Waterfall:
        if baseline.empty:
            raise StockyardError("This is his first stored outing, so there is no change to explain.")
        before, now = explain_change(store, champion_or_shipped(store), review).to_dict("records")
        subtitle = f"Stuff+ against his previous {len(baseline)} outings  ·  beside each bar, his fastball as tracked"
        return change_waterfall({"groups": describe_groups()}, before, now, title, subtitle, note)

    return Outing(title, pd.DataFrame(grades), review.pitch_types, review.shapes, review.innings, waterfall, note)


def movers(date: Day = None, days: int = 1, data_dir: DataDir = None) -> pd.DataFrame:
    """Real changes in the `days` up to `date` (by default that of the last stored game), largest first."""
    store, day = open_store(data_dir), parse_day(date)
    season, store = choose_season(store, OUTINGS, day.year if day else None), as_of(store, day)
    latest = store.read(GAME_GRADES, season, ["game_date"])["game_date"].max()
    last = min(pd.Timestamp(day), latest) if day else latest
    rows = store.read(MOVERS, season)
    rows = rows[rows["game_date"].between(last - pd.Timedelta(days=days - 1), last)]
    rows = rows.drop_duplicates(["pitcher", "change", "pitch_type"]).sort_values("z", key=abs, ascending=False)
    return noted(rows.assign(unit=rows["change"].map(MOVER_UNITS)), season_note(store, season, last))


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
    from stockyard_assets.advice.whatif import (
        COLUMNS,
        Change,
        StoredSeason,
        StuffGrader,
        change_arsenal,
        compare_arsenals,
    )

    if not (pitch_type or add):
        raise StockyardError("Name the pitch type to change, or one to --add.")
    if not all(math.isfinite(amount) and abs(amount) <= LARGEST_CHANGE for amount in (velo, ride, run)):
        raise StockyardError(f"--velo, --ride and --run are changes in mph or inches, of at most {LARGEST_CHANGE}.")
    change = Change(find_pitch_type(pitch_type or add or ""), velo, ride, run, add and find_pitch_type(add))
    if source is None:
        store = open_store(data_dir)
        him = choose_graded_pitcher(store, name, season)
        league = StoredSeason(store, season := int(him["season"]))
        grader = StuffGrader.of_season(store, champion_or_shipped(store), season)
        note, before = season_note(store, season), league.pitches(("pitcher", "==", int(him["pitcher"])))
    else:
        graded, store = graded_file(source, data_dir), open_folder(data_dir)
        pitches = graded.file.pitches[graded.file.grades["stuff_rv"].notna()]
        if pitches.empty:
            raise StockyardError(f"There is no Stuff+ to change. {graded.note}")
        him = choose_pitcher(
            name, pitches[["season", "pitcher"]].assign(name=pitches["pitcher"].map(graded.file.names)), season
        )
        league = StoredSeason(store, max([] if store.simulated else store.seasons(UNIT_FEATURES), default=None))
        grader, note = StuffGrader(graded.bundle, scale_of(graded.constants, PITCH_TYPE_LEVEL, "stuff")), graded.note
        before = pitches.loc[(pitches["pitcher"] == him["pitcher"]) & (pitches["season"] == him["season"]), COLUMNS]
    after, donors = change_arsenal(league, him["name"], before, change)

    def figure() -> Figure:
        from stockyard_assets.reports.whatif_plot import whatif_figure

        return whatif_figure(
            grader, him["name"], before, after, change.of_most_interest, note.partition(" Grades come")[0]
        )

    arsenal = noted(compare_arsenals(grader, before, after), note)
    return WhatIf(f"{him['name']}, {him['season']}", arsenal, donors, figure, note)
