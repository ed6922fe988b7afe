"""How often the gate passes a challenger that is no better, and one that is, on the demo's simulated league.

Each recipe is fitted under many seeds, once; the fits stay in the folder, so a second study takes seconds. Every trial
then draws seeds at random for the two sides. The gate itself rejects a recipe that differs only in its seed, so the
false passes here are of the worst case: a change that does nothing but shuffle the luck of the fits.
"""

import argparse
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.timing import STOCKYARD, timed
from stockyard_assets.evaluation.correlations import gate_measures
from stockyard_assets.evaluation.held_out import evaluate
from stockyard_assets.models.plan import Plan
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.registry import gate
from stockyard_assets.registry.planning import training_seasons
from stockyard_assets.store.folder import Store

DEFAULT, TREES_ALONE = "", "[stuff.network]\nmembers = 0\n[pitching.network]\nmembers = 0"
LOCATION, PHYSICAL = ("location",), ("pitching", "stuff")
# label: (the champion's recipe, the challenger's, the models that are fitted again)
STUDIES = {
    "False pass: the default, Stuff and Pitching reseeded": (DEFAULT, DEFAULT, PHYSICAL),
    "False pass: the default, the location models reseeded": (DEFAULT, DEFAULT, LOCATION),
    "False pass: trees alone, Stuff and Pitching reseeded": (TREES_ALONE, TREES_ALONE, PHYSICAL),
    "False pass: trees alone against the default": (DEFAULT, TREES_ALONE, PHYSICAL),
    "Power: the default against trees alone": (TREES_ALONE, DEFAULT, PHYSICAL),
}


def main(data_dir: Path, seeds: int, trials: int) -> None:
    if not (store := Store.demo_of(data_dir)).champion_id():
        timed(STOCKYARD, "demo", "--data-dir", data_dir)
    measures = {}

    @cache
    def units(recipe: str, models: tuple[str, ...], replicate: int) -> pd.DataFrame:
        plan = Plan.of(store, Recipe.from_toml(recipe), training_seasons(store))
        found = evaluate(store, plan.replicated(replicate, models)).units
        measures[id(found)] = gate_measures(found)
        return found

    random = np.random.default_rng(0)
    print(f"| {trials} trials among {seeds} seeds | passed |\n|---|--:|")
    for label, (champion, challenger, models) in STUDIES.items():
        passes = 0
        for _ in range(trials):
            ours, theirs = random.choice(seeds, (2, gate.SEEDS), replace=False).tolist()
            before = [units(champion, models, replicate) for replicate in ours]
            after = [units(challenger, models, replicate) for replicate in theirs]
            # Resampling the same fit in every trial would take most of the time.
            with patch.object(gate, "gate_measures", lambda found: measures[id(found)]):
                passes += gate.rule_on_challenge(before, after).passed
        print(f"| {label} | {passes / trials:.1%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=Path("data/bench-gate"))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--trials", type=int, default=2000)
    options = parser.parse_args()
    main(options.data_dir, options.seeds, options.trials)
