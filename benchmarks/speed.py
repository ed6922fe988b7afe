"""Time every feature through the CLI, Python and a Dagster job, and print the table in docs/speed.md.

Uses the real seasons and the baseline under --shared if they are there, else a simulated league of full size.
--seasons N times the jobs on N simulated seasons instead, and --games N on a college folder of N game files.
"""

import argparse
import compileall
import json
import multiprocessing
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import stockyard_assets
from benchmarks.inputs import Inputs, write_college, write_device_files, write_inputs, write_seasons
from benchmarks.timing import STOCKYARD, Timed, timed

NIGHTLY = """
import sys; from pathlib import Path
from stockyard_assets.cli.jobs import building, finish, run_job
from stockyard_assets.store.folder import Store
with building(store := Store(Path(sys.argv[1]))): finish(*run_job(store, "nightly"))
"""
IN_PYTHON = """
import sys, time; from stockyard_assets import api
name, team, pitches, folder = *sys.argv[1:4], {{"data_dir": sys.argv[4]}}
{call}; began = time.perf_counter(); {call}; print(time.perf_counter() - began)
"""
CALLS_ON_THE_FOLDER = [
    "leaderboard()",
    "pitcher(name)",
    "start(name)",
    "design(name)",
    "plan(name, team)",
    "comps(name)",
]
RUN_GB, MANY_SEASONS_GB, GRADE_GB, SEASON_GB = 1.6, 2.5, 0.5, 1.5


@dataclass(frozen=True)
class Baseline:
    """The plain recipe's timings. Without them there are no targets."""

    b: float = 0
    explain: float = 0

    @classmethod
    def measure(cls, shared: Path, work: Path) -> "Baseline":
        if not (script := shared / "bench" / "baseline.py").exists():
            return cls()
        timed(sys.executable, script, work / "baseline", "--train", 2023, "--season", 2024)
        found = json.loads((work / "baseline" / "timings.json").read_text())
        b = found["prepare"] + found["train"] + found["score"]
        row("The baseline, B", b, peak_gb=found["peak_memory_gb"])
        row("Its TreeSHAP, scaled to a season", found["explain_one_season_scaled"])
        return cls(b, found["explain_one_season_scaled"])


def row(work: str, seconds: float, target: float = 0, peak_gb: float = 0, target_gb: float = 0) -> None:
    def against(value: float, limit: float) -> str:
        return f"{limit:.2f}{'' if value <= limit else ' **missed**'}" if limit else ""

    memory = f"{peak_gb:.2f} | {against(peak_gb, target_gb)}" if peak_gb else "|"
    print(f"| {work} | {seconds:.2f} | {against(seconds, target)} | {memory} |", flush=True)


def whole(work: str, run: Timed, seconds: float = 0, gb: float = 0) -> None:
    row(work, run.seconds, seconds, run.peak_gb, gb)


def time_the_jobs(work: Path, about: str, baseline: Baseline, gb: float, *options: object) -> Timed:
    """Of the folder `files`, and then with the files of `tomorrow` added to it."""
    folder = ["--data-dir", work / "data"]
    cold = timed(STOCKYARD, "run", "--from", work / "files", *options, *folder)
    (work / "cold.log").write_text(cold.output, encoding="utf-8")
    whole(f"Cold run of {about}", cold, 6 * baseline.b, gb)
    shutil.copytree(work / "tomorrow", work / "files", dirs_exist_ok=True)
    night = timed(sys.executable, "-c", NIGHTLY, work / "data")
    (work / "night.log").write_text(night.output, encoding="utf-8")
    whole("Its `nightly` job, with one new day", night, 0.7 * baseline.b, gb)
    timed(STOCKYARD, "run", *folder)
    whole("Its run with nothing changed", timed(STOCKYARD, "run", *folder, repeats=3), 0.15 * baseline.b, gb)
    return cold


def time_the_commands(work: Path, inputs: Inputs, b: float) -> None:
    name, figure, page = inputs.starter, ["--out", work / "figure.png"], ["--out", work / "report.html"]
    commands = {
        "`leaderboard`": (["leaderboard"], 0.05),
        "`pitcher`": (["pitcher", name], 0.05),
        "`project`": (["project", name], 0.05),
        "`compare`": (["compare", name, inputs.rival], 0.05),
        "`movers`": (["movers"], 0.05),
        "`start`": (["start", name], 0.05),
        "`whatif`": (["whatif", name, "FF", "--velo", 2], 0.05),
        "`comps`": (["comps", name], 0.05),
        "`design`": (["design", name], 0.1),
        "`plan` against a lineup": (["plan", name, "--vs", inputs.team], 0.1),
        "`summary` of an outing": (["summary", name, *figure], 0.1),
        "`summary` of a season": (["summary", name, "--season", 2024, *figure], 0.1),
        "`card`": (["card", name, "FF", *figure], 0),
        "`report` of a TrackMan game": (["report", work / "game.csv", *page], 0.25),
    }
    folder = ["--data-dir", work / "data"]
    for label, (arguments, times_b) in commands.items():
        whole(label, timed(STOCKYARD, *arguments, *folder, repeats=3), times_b * b)
    whole("`report` of 400 TrackMan games", timed(STOCKYARD, "report", work / "games", *page, *folder), 2 * b)
    files = {
        "a TrackMan game": "game",
        "a Yakkertech game": "yakkertech",
        "a Rapsodo bullpen": "bullpen",
        "a start, with its stored season": "start",
        "a day, with its stored season": "day",
    }
    for label, file in files.items():
        run = timed(STOCKYARD, "grade", work / f"{file}.csv", *folder, repeats=3)
        whole(f"`grade` of {label}", run, 0.06 * b, GRADE_GB)
    whole("`grade` of a season as CSV", timed(STOCKYARD, "grade", work / "season.csv", "--data-dir", work / "none"))


def time_python(work: Path, inputs: Inputs) -> None:
    def measure(call: str, pitches: Path = Path(), about: str = "", gb: float = 0) -> None:
        script = IN_PYTHON.format(call=f"api.{call[:-1]}{'' if call.endswith('()') else ', '}**folder)")
        run = timed(sys.executable, "-c", script, inputs.starter, inputs.team, pitches, work / "data")
        row(f"`api.{call}`{about}", float(run.output), peak_gb=run.peak_gb, target_gb=gb)

    for call in ("grade(pitches)", "explain(pitches)", "matchups(pitches)"):
        measure(call, work / "day.parquet", " of a day")
    measure("grade(pitches)", inputs.latest_season, " of a season", SEASON_GB)
    for call in CALLS_ON_THE_FOLDER:
        measure(call)


def apart(write: Callable[..., Any], *arguments: object) -> Any:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(write, arguments)


def main(shared: Path, seasons: int | None, games: int | None, work: Path) -> None:
    shutil.rmtree(work, ignore_errors=True)
    compileall.compile_dir(Path(stockyard_assets.__file__).parent, quiet=1)
    print("| work | seconds | target | peak GB | target |\n|---|--:|--:|--:|--:|")
    if games:
        pitches = apart(write_college, games, work)
        time_the_jobs(work, f"a college folder of {games:,} files, {pitches:,} pitches", Baseline(), 0)
        return
    inputs = apart(write_seasons, seasons, work) if seasons else apart(write_inputs, shared, work)
    os.environ["STOCKYARD_TODAY"] = inputs.next_morning
    if seasons:
        time_the_jobs(work, f"{seasons} seasons, {inputs.pitches:,} pitches", Baseline(), MANY_SEASONS_GB)
        whole("Its `leaderboard`", timed(STOCKYARD, "leaderboard", "--data-dir", work / "data", repeats=3))
        return
    apart(write_device_files, shared, work)
    baseline = Baseline.measure(shared, work)
    cold = time_the_jobs(work, f"2023-24, {inputs.pitches:,} pitches", baseline, RUN_GB, "--train-seasons", 2023)
    row(
        "In the cold run: train and judge the models",
        cold.of_assets(r"location_|stuff_model|pitching_model|evaluation|promotion"),
    )
    row("Grade one season", cold.of_assets("pitch_grades 2023"), 0.15 * baseline.b)
    row("Explain one season", cold.of_assets("shap_units 2023"), baseline.explain / 5000)
    time_the_commands(work, inputs, baseline.b)
    time_python(work, inputs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--seasons", type=int, choices=range(4, 31), metavar="4..30")
    parser.add_argument("--games", type=int)
    options = parser.parse_args()
    main(options.shared, options.seasons, options.games, Path("data/bench-speed").resolve())
