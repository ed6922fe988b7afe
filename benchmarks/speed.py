"""Time every feature through the CLI, Python and a Dagster job, and print the table in docs/speed.md.

Uses the real seasons and the baseline under --shared if they are there, else a simulated league of full size.
With --seasons N it instead runs N simulated seasons, to show how time and memory grow.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import sys
from pathlib import Path

from benchmarks.inputs import NEXT_MORNING, write_inputs, write_seasons
from benchmarks.timing import STOCKYARD, Timed, timed

AFTER_THE_GATE = (
    "surrogates|shap_units|fidelity|season_report|war_|interval|outings|movers|stuff_sens|forecasts|pitcher_seasons"
)
NIGHTLY = """
import sys; from pathlib import Path
from stockyard_assets.cli.jobs import building, finish, run_job
from stockyard_assets.store.folder import Store
with building(store := Store(Path(sys.argv[1]))): finish(*run_job(store, "nightly", loads=True))
"""
IN_PYTHON = """
import sys, time, pandas as pd; from stockyard_assets import api
name, start, day, season = sys.argv[2], *map(pd.read_parquet, sys.argv[3:]); folder = {{"data_dir": sys.argv[1]}}
{call}; began = time.perf_counter(); {call}; print(time.perf_counter() - began)
"""
PYTHON_CALLS = [
    *(f"api.grade({size}, **folder)" for size in ("start", "day", "season")),
    "api.explain(start, **folder)",
    "api.leaderboard(**folder)",
    "api.pitcher(name, **folder)",
    "api.card(name, 'FF', **folder)",
    "api.start(name, **folder)",
    "api.whatif(name, 'FF', velo=2, **folder)",
]


def row(work: str, seconds: float, target: float | None = None, peak_gb: float | None = None) -> None:
    verdict = "" if target is None else f"{target:.1f}{'' if seconds <= target else ' **missed**'}"
    print(f"| {work} | {seconds:.2f} | {verdict} | {f'{peak_gb:.1f}' if peak_gb else ''} |", flush=True)


def features(shared: Path, work: Path) -> None:
    name = apart(write_inputs, shared, work)
    os.environ["STOCKYARD_TODAY"] = NEXT_MORNING
    baseline = {"prepare": 0.0, "explain_one_season_scaled": 0.0}
    print("| work | seconds | target | peak GB |\n|---|--:|--:|--:|")
    b = 0.0
    if (script := shared / "bench" / "baseline.py").exists():
        timed(sys.executable, script, work / "baseline", "--train", 2023, "--season", 2024)
        baseline = json.loads((work / "baseline" / "timings.json").read_text())
        b = baseline["prepare"] + baseline["train"] + baseline["score"]
        row("The baseline, B", b, peak_gb=baseline["peak_memory_gb"])

    def whole(label: str, run: Timed, times_b: float | None = None) -> None:
        row(label, run.seconds, (times_b and b and times_b * b) or None, run.peak_gb)

    folder = ["--data-dir", work / "data"]
    cold = timed(STOCKYARD, "run", "--from", work / "files", "--train-seasons", 2023, *folder)
    row(
        "Read, validate and build features, two seasons",
        cold.of_assets("raw_pitches|pitch_features"),
        baseline["prepare"] / 2 or None,
    )
    row("Grade one season", cold.of_assets("pitch_grades 2023"), 0.35 * b or None)
    row("Cold run through grades and gate", cold.seconds - cold.of_assets(AFTER_THE_GATE), 5 * b or None)
    row("Explain one season", cold.of_assets("shap_units 2023"), baseline["explain_one_season_scaled"] / 1000 or None)
    whole("Cold run of everything", cold, 10)
    shutil.copy(work / "day.parquet", work / "files")
    whole("Dagster's `nightly` job with one new day", timed(sys.executable, "-c", NIGHTLY, work / "data"), 3)
    timed(STOCKYARD, "run", *folder)
    whole("Run with nothing changed", timed(STOCKYARD, "run", *folder, repeats=3), 0.2)
    figure = ["--out", work / "figure.png"]
    commands = {
        "leaderboard": (["leaderboard"], 0.05),
        "pitcher": (["pitcher", name], 0.05),
        "project": (["project", name], 0.05),
        "movers": (["movers"], 0.05),
        "start": (["start", name], 0.05),
        "card": (["card", name, "FF", *figure], 0.2),
        "start --out": (["start", name, *figure], 0.2),
        "whatif --out": (["whatif", name, "FF", "--velo", 2, *figure], 0.2),
        "grade`, a start`": (["grade", work / "start.csv"], 0.2),
        "grade`, a day`": (["grade", work / "day.csv"], 0.2),
    }
    for label, (arguments, times_b) in commands.items():
        whole(f"`stockyard {label}`".replace("``", ""), timed(STOCKYARD, *arguments, *folder, repeats=3), times_b)
    whole(
        "`stockyard grade`, a season as CSV",
        timed(STOCKYARD, "grade", work / "season.csv", "--data-dir", work / "none"),
    )
    frames = [work / "start.parquet", work / "day.parquet", work / "files" / "2024.parquet"]
    for call in PYTHON_CALLS:
        seconds = float(timed(sys.executable, "-c", IN_PYTHON.format(call=call), work / "data", name, *frames).output)
        row(f"`{call.replace(', **folder', '').replace('**folder', '')}`, after imports", seconds)


def growth(seasons: int, work: Path) -> None:
    print(
        "| seasons | pitches | cold run, seconds | of which by season, seconds each | peak GB |\n|--:|--:|--:|--:|--:|"
    )
    pitches = apart(write_seasons, seasons, work / "files")
    cold = timed(STOCKYARD, "run", "--from", work / "files", "--data-dir", work / "data")
    each = cold.of_assets("[a-z_]+ 20") / seasons
    print(f"| {seasons} | {pitches:,} | {cold.seconds:.0f} | {each:.1f} | {cold.peak_gb:.1f} |")


def apart(function: object, *arguments: object) -> object:
    """In a process of its own: a child's peak memory starts from its parent's."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--seasons", type=int)
    options, work = parser.parse_args(), Path("data/bench-speed").resolve()
    shutil.rmtree(work, ignore_errors=True)
    growth(options.seasons, work) if options.seasons else features(options.shared, work)
