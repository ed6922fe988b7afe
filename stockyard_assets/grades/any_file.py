"""Grade any Savant file, with no pipeline run: one start, one batter, or a bullpen with no batter at all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from stockyard_assets.baseball.calendar import today
from stockyard_assets.baseball.vocabulary import REGULAR_SEASON
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.inputs import build_features
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import bundle_constants, outing_run_values
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.pitches.eligibility import GRADED, pitch_status
from stockyard_assets.pitches.loading import read_pitches
from stockyard_assets.pitches.pitchers import known_names, name_pitchers
from stockyard_assets.sources.files.cells import AmbiguousDatesError, typed
from stockyard_assets.sources.savant.adapter import as_pitches
from stockyard_assets.sources.savant.rows import KEY, TYPES, merge_pitches
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import RUN_VALUE_NAMES, probability_columns
from stockyard_assets.store.tables.sources import RAW_PITCHES

TRACKING = ("release_speed", "release_pos_x", "release_pos_z", "pfx_x", "pfx_z")
FLIGHT = ("plate_x", "plate_z", "vx0", "vy0", "vz0", "ax", "ay", "az")
NEEDED_FOR_STUFF = ["pitcher", "p_throws", "pitch_type", *TRACKING, "release_spin_rate", "release_extension"]
NEEDED_WITH_A_BATTER = [
    *KEY,
    "game_date",
    "batter",
    "stand",
    "balls",
    "strikes",
    "outs_when_up",
    *FLIGHT,
    "sz_top",
    "sz_bot",
]
SAME_HAND_SHARE = 0.46


@dataclass(frozen=True)
class GradedFile:
    pitches: pd.DataFrame
    grades: pd.DataFrame
    """The same rows. A pitch with no batter has only Stuff's columns."""
    names: pd.Series
    through: pd.Timestamp
    notes: list[str]


def grade_file(sheet: pa.Table, label: str, bundle: Bundle, history: Store | None) -> GradedFile:
    rows, notes = _read(sheet, label)
    built = [_features(season_rows, history) for _, season_rows in rows.groupby("season")]
    pitches = pd.concat([features for features, _, _ in built], ignore_index=True)
    statuses = pd.concat([status for _, status, _ in built]).value_counts()
    left_out = ", ".join(f"{count:,} {reason}" for reason, count in statuses.items() if count and reason != GRADED)
    if pitches.empty:
        raise StockyardError(f"{label} has no pitch that can be graded ({left_out}).")
    basis = "stored history and the file" if any(used for _, _, used in built) else "the file alone"
    notes.append(
        f"Graded {len(pitches):,} of {len(rows):,} pitches" + (f" (left out: {left_out})." if left_out else ".")
    )
    notes.append(f"Fastballs, zones and habits are measured from {basis}.")
    if len(pitches[["season", "game_type"]].drop_duplicates()) > 1:
        notes.append("The file has more than one season or type of game, and they are pooled.")
    names = name_pitchers(as_pitches(rows), known_names(history) if history else pd.Series(dtype="str"))
    return GradedFile(pitches, _grade(Grader.of(bundle), pitches), names, rows["game_date"].max(), notes)


def by_pitch_type(graded: GradedFile, bundle: Bundle, points_per_sd: float) -> pd.DataFrame:
    constants = bundle_constants(bundle.card["scale"], graded.through.year, points_per_sd)
    keys = ["pitcher", "pitch_type"]
    units = roll_up(outing_run_values(graded.grades), keys, constants)
    if (unlocated := graded.grades["pitching_rv"].isna()).any():
        located = roll_up(outing_run_values(graded.grades[~unlocated]), keys, constants)
        names = [name for name in units.columns if name.startswith(("location", "command", "pitching"))]
        units[names] = units[keys].merge(located, "left")[names]
    units.insert(1, "name", units["pitcher"].map(graded.names))
    return units.sort_values(["name", "pitcher", "pitches"], ascending=[True, True, False])


def _read(sheet: pa.Table, label: str) -> tuple[pd.DataFrame, list[str]]:
    if not len(sheet):
        raise StockyardError(f"{label} has a header and no pitches. Check the search that it came from.")
    has_batters = len(typed(sheet, {name: TYPES[name] for name in ("batter", "stand")}, label)) > 0
    needed = NEEDED_FOR_STUFF + NEEDED_WITH_A_BATTER if has_batters else NEEDED_FOR_STUFF
    filled, notes = ["pitcher", "p_throws"], []
    try:
        rows = read_pitches(sheet, label, needed, filled=filled)
    except AmbiguousDatesError:
        # No grade depends on which it is, only the date that is printed.
        rows = read_pitches(sheet, label, needed, filled=filled, month_first=True)
        notes.append("The file's dates could be day first or month first; they are shown month first.")
    dates = rows["game_date"].fillna(pd.Timestamp(today()))
    situation = ["balls", "strikes", "outs_when_up"]
    stand_ins = {
        "game_pk": (dates - pd.Timestamp(0)).dt.days,
        "at_bat_number": pd.Series(1000 + np.arange(len(rows))),
        "pitch_number": 1,
        "game_type": REGULAR_SEASON,
    }
    rows = rows.assign(
        game_date=dates, season=dates.dt.year, stand=rows["stand"].where(rows[situation].notna().all(axis=1))
    )
    rows = rows.fillna(stand_ins | dict.fromkeys(situation, 0)).astype(dict.fromkeys([*KEY, *situation], int))
    return merge_pitches([rows]), notes


def _features(rows: pd.DataFrame, history: Store | None) -> tuple[pd.DataFrame, pd.Series, bool]:
    """One season's features and statuses, and whether stored pitches informed them."""
    together = rows
    if history:
        related = [
            [(name, "in", rows[name].dropna().astype(int).unique().tolist() or [0])] for name in ("pitcher", "batter")
        ]
        stored = history.read(RAW_PITCHES, int(rows["season"].iloc[0]), where=related)
        together = merge_pitches([stored, rows])
    together = as_pitches(together)
    together["status"] = pitch_status(together.assign(balls=together["balls"].where(together["stand"].notna())))
    own = together["status"][together[KEY].merge(rows[KEY], "left", indicator=True)["_merge"] == "both"]
    return build_features(together).merge(rows[KEY]), own, len(together) > len(rows)


def _grade(grader: Grader, pitches: pd.DataFrame) -> pd.DataFrame:
    grades, no_batter = grader.grade(pitches), pitches["stand"].isna()
    if no_batter.any():
        same, opposite = (grader.predict(pitches[no_batter].assign(same_hand=hand), "stuff")[0] for hand in (1, 0))
        chances = SAME_HAND_SHARE * same + (1 - SAME_HAND_SHARE) * opposite
        grades = grades.copy()
        grades.loc[no_batter, RUN_VALUE_NAMES[0] :] = np.nan
        grades.loc[no_batter, probability_columns("stuff")] = chances
        grades.loc[no_batter, "stuff_rv"] = chances @ grader.run_values.neutral
    return grades
