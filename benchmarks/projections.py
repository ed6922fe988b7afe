"""The table in docs/projections.md, from a folder built on the real seasons.

Pre-season rows are scored by the scoreboard. Rest-of-season rows are made as `project --as-of` makes them, and are
scored on the later games of the same folder.
"""

import argparse
import json
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from stockyard_assets import api
from stockyard_assets.api.as_of import as_of
from stockyard_assets.projection.backtest import shares_below_quantiles
from stockyard_assets.projection.in_season import is_whole_season, results_of
from stockyard_assets.projection.reading import preseason_projections
from stockyard_assets.projection.stored import read_record
from stockyard_assets.store.catalogue import catalogue_path
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.projections import (
    IN_SEASON_PROJECTIONS,
    MIN_INNINGS,
    RATES,
    REST_OF_SEASON,
    STATS,
    WAR_PROJECTIONS,
)

MONTHS, MIN_PITCHES = (5, 7, 8), 200
NAMES = {"era": "ERA", "fip": "FIP", "strikeout_rate": "Strikeout rate", "walk_rate": "Walk rate", "innings": "Innings"}
HEADER = (
    "| projection | of | n | Stockyard | first rival | second rival | 90% coverage |\n|---|---|--:|--:|--:|--:|--:|"
)


def short(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


def print_row(made: str, measure: str, n: int, ours: float, rivals: dict[str, float], coverage: float) -> None:
    cells = [made, measure, f"{n:,}", short(ours), *(f"{name} {short(value)}" for name, value in rivals.items())]
    print(f"| {' | '.join([*cells, short(coverage)])} |")


def before_the_season(store: Store, shared: Path, last: int) -> dict:
    command = [sys.executable, shared / "bench/scoreboard.py", catalogue_path(store), "--season", str(last), "--json"]
    report, made = (
        json.loads(subprocess.run(command, capture_output=True, check=True).stdout),
        f"Before 2022-{last % 100}",
    )
    for stat, row in report[f"rates_2022-{last}"].items():
        rivals = {"ZiPS": row["r_zips"], "Steamer": row["r_steamer"]}
        print_row(made, f"{NAMES[stat]}, r", row["n"], row["r"], rivals, row["coverage"])
    war = {"Starters": report["war_90"][f"2022-{last}"], "Relievers": report["war_90_relievers"][f"2022-{last}"]}
    for role, row in war.items():
        rivals = {"ZiPS": row["rmse_zips"], "Steamer": row["rmse_steamer"]}
        print_row(made, f"{role}' WAR, RMSE", row["n"], row["rmse_war"], rivals, row["coverage"])
    return war


def rest_of_season(store: Store, morning: date) -> pd.Series:
    """Prints r with later FIP and run value, and returns the coverage of each figure."""
    year, eve = morning.year, morning - timedelta(days=1)
    rows = as_of(store, eve).read(IN_SEASON_PROJECTIONS, year).query("horizon == @REST_OF_SEASON")
    rows, record = rows.set_index("pitcher").drop(columns="actual_war"), read_record(store, [year])
    later = record.games[record.games["game_date"] >= pd.Timestamp(morning)]
    rows = rows.join(results_of(later, rows.index, is_whole_season(record, year)))
    coverage = {}
    for stat in STATS:
        known = rows[rows["outcome_innings"] >= MIN_INNINGS[REST_OF_SEASON]] if stat in RATES else rows
        known = known.dropna(subset=f"actual_{stat}")
        coverage[stat] = known[f"actual_{stat}"].between(known[f"{stat}_low"], known[f"{stat}_high"]).mean()
    so_far, rest = (
        api.leaderboard(**dates, min_pitches=MIN_PITCHES, data_dir=store.root).set_index("pitcher")
        for dates in ({"until": eve}, {"since": morning})
    )
    before = preseason_projections(store, year).set_index("pitcher")
    for label, stat, outcome in (("FIP", "fip", "fip"), ("Run value", "era", "actual_runs_per_100")):
        guesses = {"ours": rows[stat], "pre-season": before[stat], "Pitching+": -so_far["pitching_plus"]}
        scored = pd.DataFrame(guesses | {"outcome": rest[outcome]}).dropna()
        r = scored.corr()["outcome"].drop("outcome").to_dict()
        print_row(f"{morning.day} {morning:%B %Y}", f"{label}, r", len(scored), r.pop("ours"), r, coverage[stat])
    return pd.Series(coverage, name=morning)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--seasons", type=int, nargs="+", default=[2024, 2025], help="Those to project from within.")
    arguments = parser.parse_args()
    store = Store(arguments.data_dir.resolve())
    print(HEADER)
    war = before_the_season(store, arguments.shared, max(arguments.seasons))
    covered = [rest_of_season(store, date(year, month, 1)) for year in arguments.seasons for month in MONTHS]
    print("\nWAR's interval score:", {role: round(row["interval_score"], 3) for role, row in war.items()})
    print(f"\nCoverage of the rest of the season\n{pd.DataFrame(covered).round(3)}")
    shares = shares_below_quantiles(store.read(WAR_PROJECTIONS).query("season >= 2022"))
    shares = shares.pivot(index="quantile", columns=["group", "n"], values=["below", "up_to"])
    print(f"\nShares under each percentile of WAR, since 2022\n{shares.round(3).T.to_string()}")
