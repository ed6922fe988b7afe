"""Last night's start, and who changed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from stockyard_assets.api.as_of import as_of
from stockyard_assets.api.folders import (
    DataDir,
    Day,
    choose_pitcher,
    choose_season,
    noted,
    open_store,
    parse_day,
    season_note,
)
from stockyard_assets.errors import StockyardError
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.reports.glossary import MOVER_UNITS
from stockyard_assets.store.tables.daily import MOVERS, OUTINGS
from stockyard_assets.store.tables.grades import GAME_GRADES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from stockyard_assets.reports.waterfall import Waterfall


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
