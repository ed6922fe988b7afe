"""Rapsodo's export of a bullpen. It has no hand, batter or count."""

import pandas as pd

from stockyard_assets.sources.devices.device import Device, device_dates
from stockyard_assets.sources.devices.words import TAGS, match_vocabulary
from stockyard_assets.store.schema import FLOAT, TEXT

TEXTS = {
    "pitcher_name": "Player Name",
    "pitcher_id": "Player ID",
    "source_pitch_id": "Unique ID",
    "tagged_type": "Pitch Type",
}
NUMBERS = {
    **{
        "order": "Pitch ID",
        "speed_mph": "Velocity",
        "spin_rpm": "Total Spin",
        "extension_ft": "Release Extension (ft)",
    },
    **{"release_x_ft": "Release Side", "release_height_ft": "Release Height"},
    **{"horizontal_break_in": "HB (trajectory)", "induced_vertical_break_in": "VB (trajectory)"},
    **{"horizontal_by_spin": "HB (spin)", "vertical_by_spin": "VB (spin)"},
}
HEADERS = TEXTS | NUMBERS
TYPES = dict.fromkeys(TEXTS.values(), TEXT) | dict.fromkeys(NUMBERS.values(), FLOAT)
MARKS = ("Total Spin", "True Spin (release)", "VB (spin)", "HB (spin)", "VB (trajectory)", "Strike Zone Side")


def _translate(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(
        tagged_type=match_vocabulary(rows["tagged_type"], TAGS),
        release_x_ft=-rows["release_x_ft"],
        # The break that was seen, and failing that the one that the spin implies.
        horizontal_break_in=-rows["horizontal_break_in"].fillna(rows["horizontal_by_spin"]),
        induced_vertical_break_in=rows["induced_vertical_break_in"].fillna(rows["vertical_by_spin"]),
    )


RAPSODO = Device(
    "rapsodo",
    recognises=lambda sheet: sheet.has(*MARKS) >= 2,
    headers=HEADERS,
    types=TYPES,
    aliases={},
    dates=lambda sheet: device_dates(sheet.select(["Date", "Velocity"]), "Velocity", sheet.label).ffill().bfill(),
    translate=_translate,
    # One player's export names him there.
    in_titles=("Player Name", "Player ID"),
    measures_spin_axis=False,
    measures_drag=False,
)
