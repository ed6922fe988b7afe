"""The figures in docs/devices.md, each on pitches that its model never saw. Run `benchmarks.accuracy` first."""

import argparse
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import STOCKYARD, timed
from stockyard_assets import api
from stockyard_assets.api.grading import graded_file
from stockyard_assets.baseball.vocabulary import GRADES, PITCH_TYPES
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, bundle_constants, scale_of
from stockyard_assets.models.bundle import shipped_bundle
from stockyard_assets.simulation.device_formats import FORMATS, as_trackman
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.columns import PITCH_KEY
from stockyard_assets.store.tables.features import ESTIMATE_MARKS, PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_assets.store.tables.grades import PITCH_GRADES

NO_FOLDER = Path("data/none")
MIN_PITCHES, MIN_UNIT_PITCHES, MIN_PITCHES_OF_A_TYPE = 100, 30, 2_000


def college(shared: Path, store: Store) -> None:
    timed(STOCKYARD, "run", "--from", shared / "data/devices/trackman_college_2024.parquet", "--data-dir", store.root)
    rows = store.read(PITCH_GRADES).merge(store.read(RUN_VALUE_TARGETS), on="pitch_id")
    rows = rows.merge(store.read(PITCH_FEATURES, columns=["pitch_id", "fastball_speed_mph"]))
    pitchers = rows.groupby("pitcher").mean(numeric_only=True)[rows.groupby("pitcher").size() >= MIN_PITCHES]
    print(f"College, {len(pitchers)} pitchers: r of the league's grade, of MLB's, and of fastball speed")
    for grade, result, sign in (("stuff", "y_swinging_strike", -1), ("pitching", "rv", 1)):
        known = pitchers[[f"{grade}_rv", f"mlb_{grade}_rv"]].assign(speed=-pitchers["fastball_speed_mph"])
        print(f"  {grade} with {result}: {(sign * known.corrwith(pitchers[result])).round(3).tolist()}")
    for outcome in ("swinging_strike", "ball", "called_strike"):
        print(
            f"  {outcome}: predicted {rows[f'pitching_p_{outcome}'].mean():.2%}, seen {rows[f'y_{outcome}'].mean():.2%}"
        )


def rewritten(savant: pd.DataFrame, trained: Store) -> None:
    """Graded by that folder's champion, with none of its pitches as history."""
    bare = trained.root.with_name("eval-bare")
    shutil.copytree(trained.models, bare / "models", dirs_exist_ok=True)
    # Savant's name is often the batter's, and Yakkertech knows a pitcher by his name alone.
    savant = savant.assign(player_name=savant["pitcher"].astype("str") + ", Pitcher")
    trackman = as_trackman(savant)
    ids = savant.sort_values(list(PITCH_KEY))[list(PITCH_KEY)].assign(source_pitch_id=trackman["PitchUID"].to_numpy())
    known = api.grade_pitches(savant, bare)[[*PITCH_KEY, "pitcher", "pitch_type", "stuff_plus"]].merge(ids)

    def beside(exported: pd.DataFrame) -> pd.DataFrame:
        graded = api.grade_pitches(exported, bare)[["source_pitch_id", "pitch_type", "stuff_plus"]]
        return known.merge(graded, on="source_pitch_id", suffixes=("", "_device"))

    for name, export in FORMATS.items():
        both = beside(export(savant)).eval("shift = stuff_plus_device - stuff_plus")
        units, types = both.groupby(["pitcher", "pitch_type"]), both.groupby("pitch_type")["shift"]
        means = units[["stuff_plus", "stuff_plus_device"]].mean()[units.size() >= MIN_PITCHES]
        shifts = types.mean()[types.size() >= MIN_PITCHES_OF_A_TYPE]
        print(f"As {name}: r = {means.corr().iloc[0, 1]:.3f} over {len(means)} units; {shifts.round(1).to_dict()}")
    untagged = beside(trackman.assign(TaggedPitchType="Undefined"))
    groups = untagged[["pitch_type", "pitch_type_device"]].map(lambda code: PITCH_TYPES[code][1])
    print(f"With no tags, {(groups['pitch_type'] == groups['pitch_type_device']).mean():.1%} get the right group")


def errors_of_estimates(savant: pd.DataFrame) -> None:
    """The constants `ESTIMATE_ERRORS`: the root mean square shift of a unit's grade, in standard deviations."""
    bundle, pitches = shipped_bundle(), graded_file(savant, NO_FOLDER).file.pitches
    grader, constants = Grader.of(bundle), bundle_constants(bundle.card["scale"], 2026, 10)
    measured, units = grader.grade(pitches), [pitches["pitcher"], pitches["pitch_type"]]
    for mark in ESTIMATE_MARKS:
        estimated, errors = grader.grade(pitches.assign(**{mark: True})), {}
        for grade in GRADES:
            shifts = (estimated[f"{grade}_rv"] - measured[f"{grade}_rv"]).groupby(units)
            shifts = shifts.mean()[shifts.size() >= MIN_UNIT_PITCHES]
            errors[grade] = round(
                float(np.sqrt((shifts**2).mean())) / scale_of(constants, PITCH_TYPE_LEVEL, grade).sd, 2
            )
        print(f"{mark}: {errors}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    shared = parser.parse_args().shared.resolve()
    of_2025, of_2026 = (
        pd.read_parquet(shared / "data" / name).query("game_type == 'R'")
        for name in ("statcast_2025/2025.parquet", "statcast_abs/2026_part.parquet")
    )
    rewritten(of_2025, Store(Path("data/eval").resolve()))
    errors_of_estimates(of_2026)
    college(shared, Store(Path("data/college").resolve()))
