"""Columns and numbers as a person reads them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from stockyard_assets.baseball.teams import ON_SAVANT
from stockyard_assets.baseball.vocabulary import GRADE_LABELS
from stockyard_assets.grades.scale import ALL_PITCHES
from stockyard_assets.reports import glossary
from stockyard_assets.store.tables.grades import PLUS_NAMES

HEADINGS = {
    **{f"{grade}_plus": label for grade, label in GRADE_LABELS.items()},
    **{f"{grade}_percentile": f"{label} pct" for grade, label in GRADE_LABELS.items()},
    "pitcher": "Id",
    "pitch_type": "Pitch",
    "stand": "Batter",
    "speed_mph": "mph",
    "ride_in": "Ride",
    "run_in": "Run",
    "spin_rpm": "rpm",
    "fastball_mph": "Fastball mph",
    "stuff_plus_after": "After",
    "pitching_runs_per_100": "Runs/100",
    "stuff_era": "Stuff ERA",
    "pitching_era": "Pitching ERA",
    "forecast_era": "Forecast ERA",
    "war": "WAR",
    "game_date": "Date",
    "extension_ft": "Extension",
    "release_height_ft": "Height",
    "arm_angle_deg": "Arm angle",
    "z": "z",
    **{"called_strike_rate": "Called%", "chase_rate": "Chase%", "whiffs_per_swing": "Whiff%"},
    **{"strikeouts": "K", "walks": "BB"},
    **{"innings": "IP", "era": "ERA", "fip": "FIP", "strikeout_rate": "K%", "walk_rate": "BB%", "whiff_rate": "SwStr%"},
    **{"actual_runs_per_100": "Actual/100", "gap_per_100": "Gap"},
    **{"stuff_plus_change": "Stuff+ change", "pitching_plus_change": "Change"},
}
ON_MLB_SCALE = ", on MLB's scale."
BESIDE = ("_margin", "_mlb", "guess")
WHOLE_NUMBERS = ("_plus", "_percentile", "_rpm", "age", "_plus_change", "strikeouts", "walks")
TWO_DECIMALS = ("era", "fip", "_era_low", "_era_high", "_per_100", "_ft")


def decimals(column: str) -> int:
    return 0 if column.endswith(WHOLE_NUMBERS) else 2 if column.endswith(TWO_DECIMALS) else 1


def cell(column: str, row: Mapping[str, Any]) -> str:
    value = row[column]
    if pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    if not isinstance(value, float):
        return str(value)
    if column == "usage":
        return f"{value:.0%}"
    if column.endswith(("_rate", "_per_swing")):
        return f"{100 * value:.1f}"
    if column == "innings":
        # As a box score writes it: 77.1 is 77⅓.
        return "{}.{}".format(*divmod(round(3 * value), 3))
    # A before-and-after table needs the tenths.
    places = 1 if "stuff_plus_after" in row else decimals(column)
    margin = row.get(f"{column}_margin")
    is_signed = column.endswith(("change", "gap_per_100")) or column == "z"
    text = f"{value:+z.{places}f}" if is_signed else f"{value:z.{places}f}"
    if column in PLUS_NAMES:
        text += "?" if row.get("guess") is True else ""
    text += f" ±{margin:.0f}" if pd.notna(margin) else ""
    text += f" [{on_mlb_scale:.0f}]" if pd.notna(on_mlb_scale := row.get(f"{column}_mlb")) else ""
    return f"{text} {glossary.how_settled(margin)}" if margin is not None and pd.notna(margin) else text


def legend(tables: Sequence[pd.DataFrame], said_of_estimates: bool) -> list[str]:
    """What the marks that `cell` puts in these tables mean."""

    def values(column: str) -> set[Any]:
        return {value for rows in tables if column in rows for value in rows[column].dropna().unique()}

    estimates = ", ".join(sorted({name for names in values("estimated") for name in names.split(", ")}))
    sentences = {
        "Grades are centred on this league; [in brackets] is the same grade on MLB's scale.": any(
            rows["stuff_plus_mlb"].notna().any() for rows in tables if "stuff_plus_mlb" in rows
        ),
        glossary.GUESS: True in values("guess"),
        f"Estimated for some rows, whose intervals are wider for it: {estimates}.": estimates and not said_of_estimates,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def explanation(tables: Sequence[tuple[pd.DataFrame, Sequence[str]]], note: str) -> list[str]:
    """What the printed columns of these tables mean. Their note tells a file's grades from a folder's."""
    shown = [name for rows, columns in tables for name in columns if name in rows and rows[name].notna().any()]
    graded = [rows for rows, columns in tables if "stuff_plus" in columns and len(rows)]
    types = {code for rows in graded for code in rows.get("pitch_type", [ALL_PITCHES])}
    from_file = ON_MLB_SCALE in note
    sentences = glossary.meanings(shown, "MLB" if from_file else "the league") + [glossary.TWO_SCALES] * (
        ALL_PITCHES in types and len(types) > 1
    )
    if any(name.endswith("_percentile") for name in shown):
        sentences.append(glossary.MODEL_POOL if from_file else glossary.STORED_POOL)
    return sentences


def readable(rows: pd.DataFrame) -> list[dict[str, str]]:
    """A grade's margin and its value on MLB's scale, if their columns are there, are printed beside the grade."""
    shown = {n: HEADINGS.get(n, n.replace("_", " ").capitalize()) for n in rows.columns if not n.endswith(BESIDE)}
    return [{heading: cell(name, row) for name, heading in shown.items()} for row in rows.to_dict("records")]


def provenance(through: Any, simulated: bool, in_sample: bool = False, holes: str | None = None) -> str:
    """The line that goes with every table, card and page."""
    note = marked(
        f"Data through {pd.Timestamp(through):%Y-%m-%d}." if through else "The pitches have no date.", simulated
    )
    note += f" In this season, {holes}." if holes else ""
    return f"{note} The model trained on this season." if in_sample else note


def marked(note: str, simulated: bool) -> str:
    return f"SIMULATED league. {note}" if simulated else note


def data_credit(league: str | None, simulated: bool) -> str:
    return " Pitch data: MLB." if league in ON_SAVANT and not simulated else ""
