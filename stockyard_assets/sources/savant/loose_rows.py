"""Savant's rows for grading alone, which may lack anything but the pitch itself: a start, a search or a bullpen."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.calendar import today
from stockyard_assets.baseball.vocabulary import REGULAR_SEASON
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.cells import AmbiguousDatesError
from stockyard_assets.sources.files.sheet import Sheet
from stockyard_assets.sources.savant.adapter import as_pitches
from stockyard_assets.sources.savant.rows import ALIASES, KEY, cut_by_savant, has_key, read_rows

DELIVERY = ["release_speed", "release_pos_x", "release_pos_z", "pfx_x", "pfx_z"]
NEEDED_FOR_STUFF = ["pitcher", "p_throws", "pitch_type", *DELIVERY, "release_spin_rate", "release_extension"]
NEEDED_FOR_LOCATION = [
    *("stand", "balls", "strikes", "outs_when_up", "plate_x", "plate_z", "vx0", "vy0", "vz0", "ax", "ay", "az"),
    *KEY,
    "game_date",
]
# Above any real plate appearance's number, so that a pitch with no key is never taken for a stored one.
FIRST_STAND_IN_AT_BAT = 1000


def holds_averages(sheet: Sheet) -> bool:
    """Whether it is a summary that someone made of the other sheets."""
    if sheet.has("pitch_number"):
        return False
    units = sheet.select(["pitcher", "pitch_type"], ALIASES).to_pandas()
    return len(units) > 1 and not units.duplicated().any()


def read_to_grade(sheet: Sheet, rows_before: int) -> tuple[pd.DataFrame, list[str]]:
    """Rows of `pitches`, and notes. One that cannot have a location grade has no count."""
    try:
        rows, notes = read_rows(sheet), []
    except AmbiguousDatesError:
        # No grade depends on which it is, only the date that is printed.
        rows = read_rows(sheet, month_first=True)
        notes = [f"The dates of {sheet.label} could be day first or month first; they are shown month first."]
    if len(rows) and (empty := [name for name in ("pitcher", "p_throws", *DELIVERY) if rows[name].isna().all()]):
        raise StockyardError(f"{sheet.label}: column {', '.join(empty)} holds nothing, or only zeros. Export it again.")
    keyed = has_key(rows)
    lacking = rows[NEEDED_FOR_LOCATION].isna().assign(**dict.fromkeys(KEY, ~keyed))
    if len(rows) and (absent := [name for name in NEEDED_FOR_LOCATION if lacking[name].all()]):
        notes.append(f"{sheet.label} gets Stuff+ alone. The other grades also need {', '.join(absent)}.")
    dates = rows["game_date"].fillna(pd.Timestamp(today()))
    stand_in = FIRST_STAND_IN_AT_BAT + rows_before + np.arange(len(rows))
    rows = rows.assign(
        season=dates.dt.year,
        game_type=rows["game_type"].fillna(REGULAR_SEASON),
        game_pk=rows["game_pk"].where(keyed | rows["game_pk"].between(1, 10**9), (dates - pd.Timestamp(0)).dt.days),
        at_bat_number=rows["at_bat_number"].where(keyed, stand_in),
        pitch_number=rows["pitch_number"].where(keyed, 1),
        balls=rows["balls"].mask(lacking.any(axis=1)),
    )
    return as_pitches(rows.astype(dict.fromkeys(KEY, int))), notes + cut_by_savant(sheet.label, len(rows))
