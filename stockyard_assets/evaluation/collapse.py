"""Whether a location sub-model can still rank pitchers.

A bare threshold on r would cry wolf: in a small cell, r is near 0 by luck, or because pitchers hardly differ.
So the sub-model is compared, pitcher for pitcher, with a plain grid of average run values from the same training rows.
"""

from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.evaluation.bootstrap import Resampler
from stockyard_assets.evaluation.held_out import held_out_pitches
from stockyard_assets.evaluation.scoring import mean_by
from stockyard_assets.grades.scale import MIN_UNIT_PITCHES
from stockyard_assets.models.labels import run_values_of
from stockyard_assets.models.plan import Part, Plan, Split
from stockyard_assets.models.stages import log_loss, probabilities
from stockyard_assets.models.training import fitted, training_pitches
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.damage import cached
from stockyard_assets.store.files import read_json, write_json
from stockyard_assets.store.fingerprints import code_version
from stockyard_assets.store.folder import Store

GRID_INPUTS = ["zone_x", "zone_z", "same_hand"]
GRID_PRIOR_PITCHES = 20
MIN_CELL_PITCHES = 50
CONFIDENCE = 0.99
# Falling this far below the grid's r, beyond doubt, is a collapse.
SHARE_OF_GRID_R = 0.75


def judge_location_model(store: Store, plan: Plan, part: Part) -> dict[str, Any]:
    path = plan.fit_folder(store, part, plan.final_split) / f"judgement-{code_version(__name__)}.json"

    def judge() -> None:
        write_json(path, _judge(pd.concat([_score(store, plan, part, split) for split in plan.held_out_splits])))

    return cached(lambda: read_json(path), judge)


def _score(store: Store, plan: Plan, part: Part, split: Split) -> pd.DataFrame:
    model, prices = fitted(store, plan, part, split), run_values_of(store, plan).by_count
    pitches = held_out_pitches(store, plan, split, [*model.features, *GRID_INPUTS, "pitch_type"], part)
    chances = probabilities(model.margins(pitches))
    training = training_pitches(store, plan, part, split, GRID_INPUTS)
    cells = pd.Series((training[LABELS].to_numpy() * prices[count_index(training)]).sum(axis=1)).groupby(
        _cell(training)
    )
    grid = cells.sum() / (cells.size() + GRID_PRIOR_PITCHES)
    return pitches[["pitcher", "pitch_type", "rv", "xrv"]].assign(
        model=(chances * prices[count_index(pitches)]).sum(axis=1),
        grid=grid.reindex(_cell(pitches), fill_value=0).to_numpy(),
        loss=log_loss(chances, pitches[LABELS].to_numpy()),
    )


def _cell(pitches: pd.DataFrame) -> np.ndarray:
    x, z = (np.rint(1.5 * pitches[name].to_numpy().clip(-2, 2)) + 3 for name in ("zone_x", "zone_z"))
    return ((x * 7 + z) * 2 + pitches["same_hand"].to_numpy()).astype(int)


def _judge(scored: pd.DataFrame) -> dict[str, Any]:
    resampler, values = Resampler(scored["pitcher"]), ["model", "grid", "rv", "xrv"]
    pitchers = mean_by(scored, ["pitcher"], values, MIN_CELL_PITCHES)
    model, grid = (resampler.correlation(pitchers, name, "xrv") for name in ("model", "grid"))
    actual = resampler.correlation(pitchers[pitchers["pitches"] >= MIN_UNIT_PITCHES], "model", "rv")
    by_type = {
        pitch_type: resampler.correlation(rows, "model", "xrv").value
        for pitch_type, rows in mean_by(scored, ["pitch_type", "pitcher"], values, MIN_CELL_PITCHES).groupby(
            "pitch_type"
        )
    }
    collapsed = bool((model - grid).interval(CONFIDENCE)[1] < 0 and model.value < SHARE_OF_GRID_R * grid.value)
    detail = f"r = {model.value:.2f} against a plain grid's {grid.value:.2f}, over {model.n} held-out pitchers"
    if listed := ", ".join(f"{pitch_type} {r:.2f}" for pitch_type, r in by_type.items() if not np.isnan(r)):
        detail += f"; by pitch type {listed}"
    return {
        "collapsed": collapsed,
        "detail": f"only {model.n} pitchers have {MIN_CELL_PITCHES} pitches here" if np.isnan(model.value) else detail,
        "r": actual.value,
        "r_expected": model.value,
        "log_loss": float(scored["loss"].mean()),
        "pitchers": actual.n,
    }
