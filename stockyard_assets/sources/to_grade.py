"""Any files, folders or tables as rows of `pitches`, for grading without a data folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from stockyard_assets.baseball.calendar import today
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.devices.adapter import as_pitches
from stockyard_assets.sources.devices.rows import NEEDED_FOR_A_GAME, in_a_bullpen, lacks_for_a_game, read_device_rows
from stockyard_assets.sources.devices.versions import latest_versions
from stockyard_assets.sources.files.sheet import Unusable
from stockyard_assets.sources.merging import merge_pitches
from stockyard_assets.sources.reader import open_input
from stockyard_assets.sources.savant.loose_rows import read_to_grade

KEPT_IF_BLANK = ("name", "spin_axis_deg", "arm_angle_deg", "catcher")
REASONS_LISTED, NOTES_LISTED = 3, 12
HOLDS_LINES = "holds season lines, and not pitches. Load it with `stockyard run --from`"
NO_PITCHES = "has a header and no pitches. Check the search or the session that it came from"


@dataclass(frozen=True)
class GivenPitches:
    pitches: pd.DataFrame
    left_out: dict[str, int]
    """Rows that are not among `pitches`, by reason."""
    through: pd.Timestamp | None
    """The last date that any of them has. A pitch with none is given today's."""
    notes: list[str]
    undated: pd.Series
    """The ids of those with none."""


def read_pitches(inputs: Sequence[Any]) -> GivenPitches:
    savant: list[pd.DataFrame] = []
    devices: list[pd.DataFrame] = []
    notes: list[str] = []
    for given in inputs:
        contents, before = open_input(given), len(savant) + len(devices)
        skipped = [*(Unusable(sheet.label, HOLDS_LINES) for sheet in contents.lines), *contents.unusable]
        for sheet in contents.savant:
            rows, said = read_to_grade(sheet, sum(map(len, savant)))
            notes += said
            savant += [rows] if len(rows) else []
            skipped = skipped if len(rows) else [Unusable(sheet.label, NO_PITCHES), *skipped]
        parts, said = read_device_rows(contents.devices)
        devices += parts
        notes += said
        if len(savant) + len(devices) == before:
            empty = [Unusable(sheet.label, NO_PITCHES) for sheet in contents.devices]
            raise StockyardError(" ".join(map(str, [*empty, *skipped][:REASONS_LISTED])))
        notes += [f"Skipped: {unusable}" for unusable in skipped]
    for lacking, count in Counter(filter(None, map(lacks_for_a_game, devices))).items():
        which = "The file gets" if len(savant) + len(devices) == 1 else f"{count:,} of the files get"
        notes.append(f"{which} Stuff+ alone. The other grades also need {lacking}.")
    if not (savant or devices):
        raise StockyardError("No pitches were given.")
    pitches = merge_pitches([*savant, *([_device_pitches(devices)] if devices else [])], KEPT_IF_BLANK)
    unknown = pitches["pitcher"].isna() | pitches["hand"].isna()
    left_out = {"repeated": sum(map(len, [*savant, *devices])) - len(pitches), "no pitcher or hand": int(unknown.sum())}
    pitches = pitches[~unknown].reset_index(drop=True) if unknown.any() else pitches
    if len(notes) > NOTES_LISTED:
        notes = [
            *notes[:NOTES_LISTED],
            f"There are {len(notes) - NOTES_LISTED:,} more such notes: grade fewer files to see them.",
        ]
    through, undated = pitches["game_date"].max(), pitches.loc[pitches["game_date"].isna(), "pitch_id"]
    pitches = pitches.astype({"pitcher": int}).fillna({"game_date": pd.Timestamp(today())})
    return GivenPitches(pitches, left_out, None if pd.isna(through) else through, notes, undated)


def _device_pitches(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """As with Savant's rows, one that cannot have a location grade has no count."""
    rows = latest_versions(parts)
    located = rows[[name for name in NEEDED_FOR_A_GAME if name not in ("call", "inning")]].notna().all(
        axis=1
    ) & ~in_a_bullpen(rows)
    return as_pitches(
        rows.assign(balls=rows["balls"].where(located), season=rows["season"].fillna(today().year).astype(int))
    )
