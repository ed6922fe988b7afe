"""Projections and comparisons as a person reads them: a column for each, and a line for each figure."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from stockyard_assets.reports.results import RESULTS
from stockyard_assets.reports.wording import HEADINGS, cell
from stockyard_assets.store.tables.grades import PLUS_NAMES
from stockyard_assets.store.tables.projections import DRIVERS, RATES, REST_OF_SEASON, STATS

Row = Mapping[str, Any]
FORMATS = {"era": ".2f", "fip": ".2f", "strikeout_rate": ".1%", "walk_rate": ".1%", "innings": ".0f", "war": "z.1f"}
LABELS = {name: HEADINGS[name] for name in STATS} | {"innings": "IP, if he pitches"}
PROJECTED = "projected_"
DRIVERS_NAMED, SMALLEST_DRIVER = 4, 0.03
LEGEND = "In brackets is the 90% interval for what he will do, luck included. His true level leaves the luck out."


def period(row: Row) -> str:
    return f"Rest of {row['season']}" if row["horizon"] == REST_OF_SEASON else f"{row['season']} pre-season"


def describe_drivers(row: Row) -> str:
    """The parts of his ERA, largest first, such as "league 4.10, strikeouts -0.45, stuff -0.20, the rest +0.02"."""
    if pd.isna(row["era"]):
        return ""
    parts = sorted(((row[f"era_from_{name}"], name) for name in DRIVERS), key=lambda part: -abs(part[0]))
    named = [(value, name) for value, name in parts[:DRIVERS_NAMED] if abs(value) >= SMALLEST_DRIVER]
    # Taken from the rounded figures, so that what is printed adds up.
    rest = round(row["era"], 2) - round(row["league_era"], 2) - sum(round(value, 2) for value, _ in named)
    named += [(rest, "the rest")] if abs(rest) > 0.005 else []
    return ", ".join([f"league {row['league_era']:.2f}", *(f"{name} {value:+.2f}" for value, name in named)])


def projection_cells(row: Row) -> dict[tuple[str, str], str]:
    """By figure and label. A figure that is unknown is empty."""

    def span(stat: str, low: str, high: str) -> str:
        return "" if pd.isna(row[low]) else f"{row[low]:{FORMATS[stat]}} to {row[high]:{FORMATS[stat]}}"

    cells = {("as_of", "Made on"): "" if pd.isna(row["era"]) else f"{row['as_of']:%Y-%m-%d}"}
    for stat in STATS:
        interval = span(stat, f"{stat}_low", f"{stat}_high")
        cells[stat, LABELS[stat]] = interval and f"{row[stat]:{FORMATS[stat]}} ({interval})"
        if stat in RATES:
            cells[stat, "  true level"] = span(stat, f"true_{stat}_low", f"true_{stat}_high")
        elif stat == "innings":
            chance = row["chance_to_pitch"]
            cells[stat, "  chance that he does"] = "" if pd.isna(chance) else f"{min(chance, 0.99):.0%}"
    cells["war", "  middle half"] = span("war", "war_p25", "war_p75")
    cells["war", "  actual"] = cell("actual_war", row)
    return cells


def projection_records(rows: pd.DataFrame) -> list[dict[str, str]]:
    """One pitcher's projections."""
    return side_by_side({period(row): projection_cells(row) for row in rows.to_dict("records")})


def comparison_records(rows: pd.DataFrame) -> dict[str, list[dict[str, str]]]:
    """By section, from the two rows of `compare`."""
    sides = dict(zip(side_names(rows), rows.to_dict("records"), strict=True))

    def section(columns: list[str]) -> list[dict[str, str]]:
        labels = {name: HEADINGS.get(name, name.capitalize()) for name in columns}
        return side_by_side(
            {side: {(n, label): cell(n, row) for n, label in labels.items()} for side, row in sides.items()}
        )

    projections = {side: projected_part(row) for side, row in sides.items()}
    return {
        "Grades": section(["team", "role", "pitches", *PLUS_NAMES, "pitching_runs_per_100"]),
        "Results": section(RESULTS),
        "Projection": side_by_side(
            {
                side: {("season", "For"): period(row), **projection_cells(row)} if pd.notna(row["season"]) else {}
                for side, row in projections.items()
            }
        ),
    }


def side_names(rows: pd.DataFrame) -> list[str]:
    """Namesakes in one season are told apart by id."""
    names = rows["name"] + " " + rows["season"].astype(str)
    return list(names + " (" + rows["pitcher"].astype(str) + ")" if names.duplicated().any() else names)


def projected_part(row: Row) -> dict[str, Any]:
    return {name.removeprefix(PROJECTED): value for name, value in row.items() if name.startswith(PROJECTED)}


def side_by_side(columns: Mapping[str, Mapping[tuple[str, str], str]]) -> list[dict[str, str]]:
    """A line that is empty in every column is left out."""
    keys = dict.fromkeys(key for cells in columns.values() for key, text in cells.items())
    lines = {key: {heading: cells.get(key, "") for heading, cells in columns.items()} for key in keys}
    return [{"": label} | line for (_, label), line in lines.items() if any(line.values())]
