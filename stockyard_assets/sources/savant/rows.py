"""A sheet of Savant's rows, typed and checked, in the shape of `raw_pitches`."""

from collections.abc import Callable, Sequence

import pandas as pd

from stockyard_assets.baseball.names import pitch_code
from stockyard_assets.baseball.pitch_id import LARGEST
from stockyard_assets.compute.groups import Groups, translated
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources import merging
from stockyard_assets.sources.contradictions import refuse_contradictions, sample_of
from stockyard_assets.sources.files.cells import typed
from stockyard_assets.sources.files.sheet import Sheet
from stockyard_assets.sources.savant.adapter import HEADERS, as_pitches
from stockyard_assets.sources.savant.names import pitchers_names
from stockyard_assets.store.table_checks import implausible
from stockyard_assets.store.tables.sources import RAW_PITCHES

# Savant cuts a search here, with no marker.
ROW_CAP = 25_000
TYPES = {column.name: column.type for column in RAW_PITCHES.columns if column.name != "season"}
# The names that sabRmetrics gives the same columns, and the pitch's name where its code is left out.
ALIASES = {
    "game_pk": ["game_id"],
    "pitcher": ["pitcher_id"],
    "batter": ["batter_id"],
    "player_name": ["pitcher_name"],
    "p_throws": ["pitch_hand"],
    "stand": ["bat_side"],
    "outs_when_up": ["outs"],
    "inning_topbot": ["half_inning"],
    "release_extension": ["extension"],
    "sz_top": ["strike_zone_top"],
    "sz_bot": ["strike_zone_bottom"],
    "fielder_2": ["fielder_2_id"],
    "hc_x": ["hit_coord_x"],
    "hc_y": ["hit_coord_y"],
    **{f"on_{base}b": [f"pre_runner_{base}b_id"] for base in (1, 2, 3)},
    "pitch_type": ["pitch_name"],
}
BAT_TRACKING = ["bat_speed", "swing_length", "attack_angle", "attack_direction", "swing_path_tilt"]
# Older downloads lack some of these, and a merge keeps what an earlier file had.
NOT_IN_EVERY_FILE = ["player_name", "spin_axis", "arm_angle", "fielder_2", "hc_x", "hc_y", *BAT_TRACKING]
NEEDED_TO_STORE = [name for name in TYPES if name not in NOT_IN_EVERY_FILE]
NEVER_EMPTY = [column.name for column in RAW_PITCHES.columns if not column.max_null_share]
# People fill gaps with zeros. In the first columns a zero is never real, and in the second not for a whole outing.
NEVER_ZERO = [
    *("on_1b", "on_2b", "on_3b", "fielder_2", "release_speed", "release_pos_z", "release_spin_rate"),
    *("release_extension", "vy0", "sz_top", "sz_bot", "launch_speed", "hc_x", "hc_y", "bat_speed", "swing_length"),
]
NOT_ALWAYS_ZERO = ["arm_angle", "spin_axis", "release_pos_x", "pfx_x", "pfx_z", "plate_x", "plate_z"]
PITCHES_TO_DOUBT_A_ZERO = 4
SPELLINGS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(["p_throws", "stand"], lambda side: {"LEFT": "L", "RIGHT": "R"}.get(side.upper(), side.upper())),
    **dict.fromkeys(["game_type", "home_team", "away_team"], str.upper),
    **dict.fromkeys(["description", "events", "bb_type"], str.lower),
    "inning_topbot": lambda half: half.title().replace("Bottom", "Bot"),
    "pitch_type": pitch_code,
}
CHOICES = {"p_throws": ("L", "R"), "stand": ("L", "R"), "inning_topbot": ("Top", "Bot")}
KEY = list(LARGEST)
MOST_KEYS_SHARED = 0.01


def read_rows(sheet: Sheet, month_first: bool = False) -> pd.DataFrame:
    """Every column of `raw_pitches`, in the file's order. One that the sheet lacks is empty."""
    rows = typed(sheet.select(TYPES, ALIASES), TYPES, sheet.label, month_first)
    for name, respell in SPELLINGS.items():
        if any(value != respell(value) for value in rows[name].dropna().unique()):
            rows[name] = translated(rows[name], respell)
    for name, choices in CHOICES.items():
        if strays := set(rows[name].dropna().unique()) - set(choices):
            raise StockyardError(
                f"{sheet.label}: column {name} has {min(strays)!r}. It must be {' or '.join(choices)}."
            )
    _blank_false_zeros(rows)
    rows["season"] = rows["game_date"].dt.year
    for column in RAW_PITCHES.columns:
        if column.bounds and (problem := implausible(column, rows[column.name].dropna())):
            raise StockyardError(
                f"{sheet.label}: {problem}. Savant's unit is: {column.doc}. Convert it, or export again."
            )
    refuse_contradictions(as_pitches(sample_of(rows).fillna(dict.fromkeys(KEY, 0))), sheet.label, HEADERS)
    rows["player_name"] = pitchers_names(rows)
    return rows[RAW_PITCHES.names]


def read_rows_to_store(sheet: Sheet) -> pd.DataFrame:
    """A stored pitch also needs its place in its game, and what happened."""
    require(sheet, NEEDED_TO_STORE)
    rows = read_rows(sheet)
    for name in NEVER_EMPTY:
        if (gaps := rows[name].isna()).any():
            raise StockyardError(
                f"{sheet.label}: column {name} is empty in {gaps.sum():,} rows, first in data row {gaps.argmax() + 1}. "
                "Fill or remove them."
            )
    if not has_key(rows).all():
        raise StockyardError(
            f"{sheet.label}: {', '.join(KEY)} do not tell its pitches apart. A spreadsheet may have rounded them. "
            "Export the file again."
        )
    return rows


def require(sheet: Sheet, names: Sequence[str]) -> None:
    if reason := why_incomplete(sheet, names):
        raise StockyardError(f"{sheet.label} {reason}.")


def why_incomplete(sheet: Sheet, names: Sequence[str]) -> str | None:
    missing = [name for name in names if not sheet.has(name, *ALIASES.get(name, ()))]
    return f"has no column {', '.join(missing)}. Export it from Savant with every column" if missing else None


def has_key(rows: pd.DataFrame) -> pd.Series:
    """For each row: whether its game, plate appearance and number are there, and belong to it alone."""
    keyed = pd.concat([rows[name].between(0, largest) for name, largest in LARGEST.items()], axis=1).all(axis=1)
    repeated = rows.loc[rows.duplicated(KEY, keep=False) & keyed, [*KEY, "pitcher", "game_date", "batter"]]
    shared = repeated.drop_duplicates().duplicated(KEY).sum()
    return keyed & (shared <= MOST_KEYS_SHARED * len(rows))


def cut_by_savant(label: str, rows: int) -> list[str]:
    cut = f"{label} has exactly {ROW_CAP:,} rows, so Savant probably cut the search short. Download it in parts."
    return [cut] if rows == ROW_CAP else []


def merge_pitches(
    older_first: Sequence[pd.DataFrame], stored: Callable[[str], pd.Series] | None = None
) -> pd.DataFrame:
    return merging.merge_pitches(older_first, NOT_IN_EVERY_FILE, stored)


def _blank_false_zeros(rows: pd.DataFrame) -> None:
    for name in NEVER_ZERO:
        if (zero := rows[name] == 0).any():
            rows[name] = rows[name].mask(zero)
    outings = Groups(rows["pitcher"], rows["game_pk"])
    for name in NOT_ALWAYS_ZERO:
        if (zero := (rows[name] == 0).to_numpy()).any():
            zeros, known = outings.total(zero), outings.total(rows[name].notna().to_numpy())
            never_measured = name in NOT_IN_EVERY_FILE or zeros >= PITCHES_TO_DOUBT_A_ZERO
            rows[name] = rows[name].mask((zeros == known) & never_measured)
