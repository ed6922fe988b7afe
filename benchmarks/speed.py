"""Time every feature through the CLI, Python and a Dagster job, and print the table in docs/speed.md.

Uses the real seasons and the baseline under --shared if they are there, else a simulated league of full size.
With --seasons N it uses N simulated seasons, to show how time and memory grow.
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

import stockyard_assets
from benchmarks.inputs import Inputs, write_inputs, write_seasons
from benchmarks.timing import STOCKYARD, Timed, timed

NIGHTLY = """
import sys; from pathlib import Path
from stockyard_assets.cli.jobs import building, finish, run_job
from stockyard_assets.store.folder import Store
with building(store := Store(Path(sys.argv[1]))): finish(*run_job(store, "nightly"))
"""
IN_PYTHON = """
import sys, time, pandas as pd; from stockyard_assets import api
name, folder, pitches = sys.argv[1], {{"data_dir": sys.argv[2]}}, pd.read_parquet(sys.argv[3])
{call}; began = time.perf_counter(); {call}; print(time.perf_counter() - began)
"""
CALLS_ON_PITCHES = ["grade(pitches)", "explain(pitches)"]
CALLS_ON_THE_FOLDER = [
    *("leaderboard()", "pitcher(name)", "project(name)", "movers()", "start(name)"),
    *("card(name, 'FF')", "whatif(name, 'FF', velo=2)"),
]


@dataclass(frozen=True)
class Baseline:
    """The plain recipe's timings. Without them there are no targets."""

    b: float = 0
    explain: float = 0
    peak_gb: float = 0

    @classmethod
    def measure(cls, shared: Path, work: Path) -> "Baseline":
        if not (script := shared / "bench" / "baseline.py").exists():
            return cls()
        timed(sys.executable, script, work / "baseline", "--train", 2023, "--season", 2024)
        found = json.loads((work / "baseline" / "timings.json").read_text())
        b = found["prepare"] + found["train"] + found["score"]
        row("The baseline, B", b, peak_gb=found["peak_memory_gb"])
        row("Its TreeSHAP, scaled to a season", found["explain_one_season_scaled"])
        return cls(b, found["explain_one_season_scaled"], found["peak_memory_gb"])


def row(work: str, seconds: float, target: float = 0, peak_gb: float = 0, target_gb: float = 0) -> None:
    def against(value: float, limit: float) -> str:
        return f"{limit:.2f}{'' if value <= limit else ' **missed**'}" if limit else ""

    memory = f"{peak_gb:.2f} | {against(peak_gb, target_gb)}" if peak_gb else "|"
    print(f"| {work} | {seconds:.2f} | {against(seconds, target)} | {memory} |", flush=True)


def whole(work: str, run: Timed, times_b: float, baseline: Baseline) -> None:
    row(work, run.seconds, times_b * baseline.b, run.peak_gb, 0.4 * baseline.peak_gb)


def time_the_jobs(work: Path, inputs: Inputs, baseline: Baseline, *training: object) -> None:
    folder, seasons = ["--data-dir", work / "data"], len(list((work / "files").glob("*.parquet")))
    cold = timed(STOCKYARD, "run", "--from", work / "files", *training, *folder)
    (work / "cold.log").write_text(cold.output)
    row("Read, validate, store and build features", cold.of_assets("raw_pitches|pitches |pitch_features"))
    row("Grade one season", cold.of_assets("pitch_grades") / seasons, 0.15 * baseline.b)
    row("Fit the surrogates", cold.of_assets("surrogates"))
    row("Explain one season", cold.of_assets("shap_units") / seasons, baseline.explain / 5000)
    whole(f"Cold run of everything, {inputs.pitches:,} pitches", cold, 6, baseline)
    shutil.copy(work / "day.parquet", work / "files")
    whole(
        "Dagster's `nightly` job with one new day", timed(sys.executable, "-c", NIGHTLY, work / "data"), 0.7, baseline
    )
    timed(STOCKYARD, "run", *folder)
    whole("Run with nothing changed", timed(STOCKYARD, "run", *folder, repeats=3), 0.15, baseline)


def time_the_commands(work: Path, name: int, team: str, baseline: Baseline) -> None:
    figure = ["--out", work / "figure.png"]
    commands = {
        "`leaderboard`": (["leaderboard"], 0.05),
        "`pitcher`": (["pitcher", name], 0.05),
        "`project`": (["project", name], 0.05),
        "`movers`": (["movers"], 0.05),
        "`start`": (["start", name], 0.05),
        "`whatif`": (["whatif", name, "FF", "--velo", 2], 0.05),
        "`comps`": (["comps", name], 0.05),
        "`design`": (["design", name], 0.1),
        "`plan` against a lineup": (["plan", name, "--vs", team], 0.1),
        "`card`": (["card", name, "FF", *figure], 0.2),
        "`start --out`": (["start", name, *figure], 0.2),
        "`whatif --out`": (["whatif", name, "FF", "--velo", 2, *figure], 0.2),
        "`summary` of an outing": (["summary", name, *figure], 0.1),
        "`report` of a start": (["report", work / "start.csv", "--out", work / "report.html"], 0.25),
        "`grade` of a start": (["grade", work / "start.csv"], 0.06),
        "`grade` of a day": (["grade", work / "day.csv"], 0.06),
    }
    for label, (arguments, times_b) in commands.items():
        whole(label, timed(STOCKYARD, *arguments, "--data-dir", work / "data", repeats=3), times_b, baseline)
    if (season := work / "season.csv").exists():
        run = timed(STOCKYARD, "grade", season, "--data-dir", work / "none")
        row("`grade` of a season as CSV", run.seconds, peak_gb=run.peak_gb)


def time_python(work: Path, inputs: Inputs) -> None:
    def measure(call: str, pitches: Path, about: str = "") -> None:
        script = IN_PYTHON.format(call=f"api.{call[:-1]}{'' if call.endswith('()') else ', '}**folder)")
        run = timed(sys.executable, "-c", script, inputs.starter, work / "data", pitches)
        row(f"`api.{call}`{about}", float(run.output), peak_gb=run.peak_gb)

    sizes = {"start": work / "start.parquet", "day": work / "day.parquet", "season": inputs.latest_season}
    for call in CALLS_ON_PITCHES:
        for size, path in sizes.items():
            measure(call, path, f" of a {size}")
    for call in CALLS_ON_THE_FOLDER:
        measure(call, sizes["start"])


def apart(write: Callable[..., Inputs], *arguments: object) -> Inputs:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(write, arguments)


def main(shared: Path, seasons: int | None, work: Path) -> None:
    shutil.rmtree(work, ignore_errors=True)
    compileall.compile_dir(Path(stockyard_assets.__file__).parent, quiet=1)
    inputs = apart(write_seasons, seasons, work) if seasons else apart(write_inputs, shared, work)
    os.environ["STOCKYARD_TODAY"] = inputs.next_morning
    print("| work | seconds | target | peak GB | target |\n|---|--:|--:|--:|--:|")
    baseline = Baseline() if seasons else Baseline.measure(shared, work)
    time_the_jobs(work, inputs, baseline, *([] if seasons else ["--train-seasons", 2023]))
    time_the_commands(work, inputs.starter, inputs.team, baseline)
    time_python(work, inputs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--seasons", type=int, choices=range(4, 31), metavar="4..30")
    options = parser.parse_args()
    main(options.shared, options.seasons, Path("data/bench-speed").resolve())
