"""The figures in docs/accuracy.md and docs/daily.md that the scoreboard does not give. Needs the real seasons.

Trains on 2023 and 2024, in data/eval, and measures on 2025 and on part of 2026.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import STOCKYARD, timed
from stockyard_assets import api
from stockyard_assets.advice.reshaping import StuffGrader, changed, stored_pitches
from stockyard_assets.features.inputs import build_features
from stockyard_assets.features.stored import read_regular_season
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.scale import PITCHER_LEVEL, scale_of
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.projection.derived_war import derive_lines
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import MOVERS, OUTINGS
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import (
    GAME_GRADES,
    PITCH_GRADES,
    PITCH_TYPE_GRADES,
    PLUS_SCALE_CONSTANTS,
)
from stockyard_assets.store.tables.lines import GAME_LINES, REPORTED_LINES
from stockyard_assets.store.tables.pitches import PITCHES
from stockyard_assets.store.tables.sources import RAW_PITCHES


def graded(store: Store, season: int, results: list[str]) -> pd.DataFrame:
    pitches = read_regular_season(store, season, None, results)
    return pitches.merge(store.read(PITCH_GRADES, season).drop(columns=["game_date", "game_type", "stand", "team"]))


def stuff_plus(store: Store, pitches: pd.DataFrame) -> pd.Series:
    bundle = champion_or_shipped(store)
    scale = scale_of(store.read(PLUS_SCALE_CONSTANTS, 2025), PITCHER_LEVEL, "stuff")
    return pd.Series(scale.plus(Grader.of(bundle).predict(pitches, "stuff")[1]), pitches.index)


def report_shift(label: str, shifts: pd.Series) -> None:
    print(
        f"{label}: mean {shifts.mean():+.2f}, 90% within {shifts.abs().quantile(0.9):.2f} points (n = {shifts.count()})"
    )


def abs_zone(store: Store) -> None:
    rows = graded(store, 2026, ["y_ball", "y_called_strike"])
    x, z, near = rows["zone_x"], rows["zone_z"], rows["outside_zone"].abs() < 0.25
    edges = {"top": z > x.abs(), "bottom": z < -x.abs(), "inside": x < -z.abs(), "away": x > z.abs()}
    for name, where in {"overall": x.notna(), **{name: near & side for name, side in edges.items()}}.items():
        errors = [(rows[f"pitching_p_{o}"] - rows[f"y_{o}"])[where].mean() for o in ("ball", "called_strike")]
        print(f"2026 {name}: predicted minus observed, balls {errors[0]:+.1%} and called strikes {errors[1]:+.1%}")


def invariances(store: Store) -> None:
    pitches = read_regular_season(store, 2025, None, [])
    plus, pitcher = stuff_plus(store, pitches), pitches["pitcher"]
    parks = (
        plus.groupby([pitcher, pitches["park"] == "COL"]).agg(["mean", "size"]).query("size >= 30")["mean"].unstack()
    )
    report_shift("Stuff+ at Coors Field minus elsewhere", parks[True] - parks[False])
    mirrored = (
        (stuff_plus(store, pitches.assign(lefty=1)) - stuff_plus(store, pitches.assign(lefty=0)))
        .groupby(pitcher)
        .mean()
    )
    report_shift("Stuff+ as a left-hander minus as a right-hander", mirrored)
    raw = store.read(PITCHES, 2025).query("game_type == 'R'").reset_index(drop=True)
    late, outing = raw["game_date"] >= "2025-09-20", [pitches["game_pk"], pitcher]
    blanked = build_features(raw.assign(**raw[["arm_angle_deg", "spin_axis_deg"]].mask(late)))
    shifts = (stuff_plus(store, blanked) - plus)[pitches["game_date"] >= "2025-09-20"].groupby(outing).mean()
    report_shift("An outing's Stuff+ without arm angle and spin axis", shifts)


def lone_starts(store: Store) -> None:
    """With the folder's history, and with its champion alone."""
    bare = store.root.with_name("eval-bare")
    shutil.copytree(store.root / "models", bare / "models", dirs_exist_ok=True)
    starts = store.read(GAME_GRADES, 2025).query("pitches >= 80 and game_type == 'R'").sample(60, random_state=0)
    raw, stored = store.read(RAW_PITCHES, 2025).groupby(["game_pk", "pitcher"]), store.read(OUTINGS, 2025)
    for label, folder, dropped in (
        ("with history", store.root, []),
        ("alone", bare, []),
        ("alone, no arm angle", bare, ["arm_angle"]),
    ):
        shifts = []
        for game, pitcher in zip(starts["game_pk"], starts["pitcher"], strict=True):
            both = (
                api.grade(raw.get_group((game, pitcher)).drop(columns=dropped), folder).query("pitch_type != 'All'"),
                stored[(stored["game_pk"] == game) & (stored["pitcher"] == pitcher)],
            )
            shifts.append(np.subtract(*(np.average(rows["stuff_plus"], weights=rows["pitches"]) for rows in both)))
        report_shift(f"A start's Stuff+ from `grade` minus the pipeline's, {label}", pd.Series(shifts))


def velocity_whatifs(store: Store) -> None:
    grader = StuffGrader.of_season(store, champion_or_shipped(store), 2023)
    before = stored_pitches(store, 2023, ("pitch_type", "==", "FF"))
    grades = store.read(PITCH_TYPE_GRADES, [2023, 2024]).query("pitch_type == 'FF' and pitches >= 150")
    followed = grades.pivot(index="pitcher", columns="season", values="stuff_plus").dropna().diff(axis=1)[2024]
    speeds = store.read(
        PITCH_FEATURES,
        [2023, 2024],
        ["season", "pitcher", "speed_mph"],
        [("pitch_type", "==", "FF"), ("game_type", "==", "R")],
    )
    gained = (
        speeds.pivot_table("speed_mph", "pitcher", "season")
        .diff(axis=1)[2024]
        .reindex(followed.index)
        .loc[lambda mph: mph.abs() >= 1]
    )
    before = before[before["pitcher"].isin(gained.index)]
    after = changed(before, 1, before["primary_fastball"].to_numpy(), before["pitcher"].map(gained).to_numpy(), 0, 0)
    predicted = (grader.plus(after) - grader.plus(before)).groupby(before["pitcher"]).mean()
    rows = pd.DataFrame({"mph": gained, "predicted": predicted, "followed": followed}).dropna()
    print(f"What-if on four-seamers that moved 1+ mph: r = {rows['predicted'].corr(rows['followed']):.2f}")
    print(rows.groupby(np.where(rows["mph"] > 0, "gained", "lost")).agg(["mean", "size"]).round(1).to_string())


def odds_and_ends(store: Store) -> None:
    war = derive_lines(store.read(GAME_LINES, 2024))["war"].corr(
        store.read(REPORTED_LINES, 2024).set_index("pitcher")["war"]
    )
    print(f"Derived WAR against FanGraphs', 2024: r = {war:.3f}")
    days = store.read(GAME_GRADES, 2024).query("game_type == 'R'")["game_date"].unique()
    listed = store.read(MOVERS, 2024).groupby("game_date").size().reindex(days, fill_value=0)
    print(f"Movers a day in 2024, by percentile: {listed.quantile([0.5, 0.9, 1]).to_dict()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    shared, store = parser.parse_args().shared.resolve(), Store(Path("data/eval").resolve())
    folders = [f"--from={shared / 'data' / name}" for name in ("statcast", "statcast_2025", "statcast_abs", "lines")]
    timed(STOCKYARD, "run", *folders, "--train-seasons", "2023,2024", "--data-dir", store.root)
    subprocess.run(
        [sys.executable, shared / "bench/scoreboard.py", store.root / "stockyard.duckdb", "--season", "2025"],
        check=True,
    )
    for measure in (abs_zone, invariances, lone_starts, velocity_whatifs, odds_and_ends):
        measure(store)
