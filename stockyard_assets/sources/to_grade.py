"""Any files, folders or tables as rows of `pitches`, for grading without a data folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.sheet import Unusable
from stockyard_assets.sources.merging import merge_pitches
from stockyard_assets.sources.reader import open_input
from stockyard_assets.sources.savant.loose_rows import read_to_grade

KEPT_IF_BLANK = ("name", "spin_axis_deg", "arm_angle_deg", "catcher")
NO_PITCHES = "has a header and no pitches. Check the search that it came from"


@dataclass(frozen=True)
class GivenPitches:
    pitches: pd.DataFrame
    left_out: dict[str, int]
    """Rows that are not among `pitches`, by reason."""
    notes: list[str]


def read_pitches(inputs: Sequence[Any]) -> GivenPitches:
    parts: list[pd.DataFrame] = []
    notes: list[str] = []
    for given in inputs:
        contents, before = open_input(given), len(parts)
        skipped = [
            *(
                Unusable(s.label, "holds season lines, and not pitches. Load it with `stockyard run --from`")
                for s in contents.lines
            ),
            *contents.unusable,
        ]
        for sheet in contents.savant:
            pitches, said = read_to_grade(sheet, sum(map(len, parts)))
            parts += [pitches] if len(pitches) else []
            skipped = skipped if len(pitches) else [Unusable(sheet.label, NO_PITCHES), *skipped]
            notes += said
        if len(parts) == before:
            raise StockyardError(" ".join(map(str, skipped[:3])))
        notes += [f"Skipped: {unusable}" for unusable in skipped]
    if not parts:
        raise StockyardError("No pitches were given.")
    pitches = merge_pitches(parts, KEPT_IF_BLANK)
    unknown = pitches["pitcher"].isna() | pitches["hand"].isna()
    left_out = {"repeated": sum(map(len, parts)) - len(pitches), "no pitcher or hand": int(unknown.sum())}
    pitches = pitches[~unknown].reset_index(drop=True) if unknown.any() else pitches
    return GivenPitches(pitches.astype({"pitcher": int}), left_out, notes)
