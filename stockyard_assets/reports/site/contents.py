"""Everything that a season's page shows, as plain data."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from stockyard_assets.baseball.teams import MLB, spellings_of
from stockyard_assets.baseball.vocabulary import GRADE_LABELS, PITCH_TYPES, POSTSEASON, REGULAR_SEASON, SPRING
from stockyard_assets.daily.movers import FALSE_ALARM_RATE
from stockyard_assets.grades.scale import MIN_UNIT_PITCHES
from stockyard_assets.models.bundle import Bundle, is_in_sample
from stockyard_assets.pitches.completeness import describe_holes
from stockyard_assets.reports import glossary
from stockyard_assets.reports.site import league
from stockyard_assets.reports.site.details import earlier_seasons, pitcher_details
from stockyard_assets.reports.site.packing import DIGITS_TO_RANK, as_columns
from stockyard_assets.reports.wording import HEADINGS, data_credit, legend, provenance
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import GAME_GRADES
from stockyard_assets.store.tables.pitches import SEASON_COMPLETENESS

# The command line leaves these unsaid, to keep its footnotes short.
BOX_SCORE_MEANINGS = {
    "innings": "IP is innings as a box score writes them: 77.1 is 77⅓.",
    "era": "ERA is blank where no reported line covers the same games.",
    "strikeout_rate": "K% is strikeouts as a share of batters faced.",
    "walk_rate": "BB% is walks as a share of batters faced.",
    "spin_rpm": "rpm is the spin rate.",
}


@dataclass(frozen=True)
class Contents:
    season: int
    seasons: list[int]
    """This one and those before it, to link to."""
    note: str
    credit: str
    league: dict[str, Any]
    details: dict[str, Any]


def season_contents(store: Store, bundle: Bundle, season: int) -> Contents:
    pitchers, arsenals = league.pitcher_rows(store, season), league.arsenal_rows(store, season)
    games = store.read(GAME_GRADES, season, ["game_date", "game_type"])
    tables = {
        "pitchers": pitchers,
        "arsenals": arsenals,
        "staffs": league.staff_rows(store, season),
        "traded": league.traded_rows(store, season),
        "movers": league.mover_rows(store, season),
    }
    played = games.loc[games["game_type"] != SPRING, "game_date"]
    days = {
        "opening": played.min(),
        "through": games.loc[games["game_type"] == REGULAR_SEASON, "game_date"].max(),
        "latest": played.max(),
    }
    league_name, note = Settings.load(store).league, _note(store, season, days["through"], days["latest"])
    return Contents(
        season=season,
        seasons=[*earlier_seasons(store, season), season],
        note=note,
        credit=f"Stockyard model {bundle.id}.{data_credit(league_name, store.simulated)}",
        league={
            "season": season,
            "note": note,
            "days": {name: f"{day:%Y-%m-%d}" for name, day in days.items() if pd.notna(day)},
            "postseason": POSTSEASON,
            "leastPitches": MIN_UNIT_PITCHES,
            "falseAlarmRate": FALSE_ALARM_RATE,
            "pitchNames": {code: name for code, (name, _) in PITCH_TYPES.items()},
            "spellings": {
                team: spellings_of(team) if league_name == MLB else [team] for team in tables["staffs"]["team"]
            },
            "words": _words(pitchers, arsenals),
            "tables": {name: as_columns(rows, DIGITS_TO_RANK) for name, rows in tables.items()},
        },
        details=pitcher_details(store, bundle, season, pitchers["pitcher"]),
    )


def _note(store: Store, season: int, through: pd.Timestamp, latest: pd.Timestamp) -> str:
    holes = describe_holes(store.read(SEASON_COMPLETENESS, season))
    note = provenance(through, store.simulated, is_in_sample(store, season), holes)
    if latest > through:
        note += f" Postseason games, through {latest:%Y-%m-%d}, are marked, and count in no figure for the season."
    return note


def _words(pitchers: pd.DataFrame, arsenals: pd.DataFrame) -> dict[str, Any]:
    return {
        "grades": GRADE_LABELS,
        "headings": HEADINGS,
        "meanings": BOX_SCORE_MEANINGS | glossary.MEANINGS,
        "moverUnits": glossary.MOVER_UNITS,
        "scale": glossary.SCALE,
        "margins": glossary.MARGINS,
        "unsettled": glossary.UNSETTLED,
        "twoScales": glossary.TWO_SCALES,
        "locationAndCommand": glossary.LOCATION_AND_COMMAND,
        "estimated": glossary.ESTIMATED,
        "pool": glossary.STORED_POOL,
        "marks": " ".join(legend([pitchers, arsenals], said_of_estimates=True)),
    }
