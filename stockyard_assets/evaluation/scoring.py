"""Grades set beside what happened, by pitch and by unit."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.compute.groups import mean_over_pitches
from stockyard_assets.models.stages import log_loss
from stockyard_assets.pitches.game_lines import COUNTED, fip
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.tables.evaluation import LOSS_NAMES
from stockyard_assets.store.tables.grades import RUN_VALUE_NAMES, probability_columns

FEATURES_TO_SCORE = ["season", "game_pk", "pitch_type", "arm_angle_deg", "lefty"]
RESULTS = ["rv", "xrv", *LABELS]
PROBABILITIES_AT_COUNT = {"command": "command", "stuff": "stuff_at_count", "pitching": "pitching"}
GRADES_TO_SCORE = [
    *RUN_VALUE_NAMES,
    *(name for m in PROBABILITIES_AT_COUNT.values() for name in probability_columns(m)),
]


def score_pitches(pitches: pd.DataFrame, grades: pd.DataFrame) -> pd.DataFrame:
    """`pitches` holds features and results, and `grades` the same rows."""
    labels = pitches[LABELS].to_numpy()
    losses = {
        f"{model}_loss": log_loss(grades[probability_columns(columns)].to_numpy(), labels)
        for model, columns in PROBABILITIES_AT_COUNT.items()
    }
    by_count = pitches[LABELS].groupby(count_index(pitches)).transform("mean").to_numpy()
    kept = pitches[["pitcher", "group", "stand", *FEATURES_TO_SCORE, *RESULTS]]
    scored = pd.concat([kept, grades[[*RUN_VALUE_NAMES, *probability_columns("pitching")]]], axis=1)
    return scored.assign(**losses, count_only_loss=log_loss(by_count, labels))


def mean_by(pitches: pd.DataFrame, keys: Sequence[str], columns: Sequence[str], at_least: int = 1) -> pd.DataFrame:
    groups = pitches.groupby(list(keys))
    units = groups[list(columns)].mean().assign(pitches=groups.size()).reset_index()
    return units[units["pitches"] >= at_least]


def score_units(scored: pd.DataFrame, game_lines: pd.DataFrame) -> pd.DataFrame:
    units = mean_by(scored, ["season", "pitcher", "pitch_type"], [*RUN_VALUE_NAMES, "rv", *LOSS_NAMES])
    totals = game_lines.groupby("pitcher")[COUNTED].sum()
    results = pd.DataFrame({"fip": fip(totals), "k_bb": (totals["strikeouts"] - totals["walks"]) / totals["batters"]})
    return units.join(results.replace([np.inf, -np.inf], np.nan), on="pitcher")


def by_pitcher(units: pd.DataFrame) -> pd.DataFrame:
    pitchers = units.groupby("pitcher").agg({"pitches": "sum", "fip": "first", "k_bb": "first"})
    return pitchers.join(mean_over_pitches(units, ["pitcher"], [*RUN_VALUE_NAMES, "rv"])).reset_index()
