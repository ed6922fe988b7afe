"""What happened to each graded pitch: the models' labels, and actual and expected run value."""

import numpy as np
import pandas as pd

from stockyard_assets.pitches.eligibility import GRADED, pitch_status
from stockyard_assets.pitches.innings import Flow
from stockyard_assets.pitches.outcomes import FIELD_OUT, UNKNOWN, count_index, outcomes_of
from stockyard_assets.pitches.run_values import RunValues, contact_cells, endings_of, next_count
from stockyard_assets.store.tables.pitches import PITCH_KEY
from stockyard_assets.store.vocabulary import IN_PLAY, OUTCOMES

LABELS = [f"y_{outcome}" for outcome in OUTCOMES]
LAUNCH = ["launch_speed", "launch_angle"]


def build_targets(raw: pd.DataFrame, values: RunValues) -> pd.DataFrame:
    """One row for each row of the features. A pitch with no description has outcome -1 and no label."""
    outcome, count, cell = outcomes_of(raw), count_index(raw), contact_cells(raw)
    labels = (outcome[:, None] == np.arange(len(OUTCOMES))).astype(np.float32)
    tracked = (outcome >= FIELD_OUT) & (cell >= 0)
    usual = values.contact[cell[tracked]]
    labels[tracked, IN_PLAY] = usual / usual.sum(axis=1, keepdims=True)
    targets = raw[[*PITCH_KEY, "season", "batter"]].assign(
        catcher=raw["fielder_2"].fillna(0),
        outcome=outcome,
        rv=_actual_run_value(raw, outcome, count, values),
        xrv=np.einsum("ij,ij->i", labels, values.by_count.astype(np.float32)[count]),
        **dict(zip(LABELS, labels.T, strict=True)),
        **{name: raw[name].where(tracked).astype(np.float32) for name in LAUNCH},
    )
    return targets[pitch_status(raw) == GRADED].reset_index(drop=True)


def _actual_run_value(raw: pd.DataFrame, outcome: np.ndarray, count: np.ndarray, values: RunValues) -> np.ndarray:
    """The change in run expectancy over the situation's leverage, as Statcast has it.

    Steals and pickoffs during a plate appearance are not the pitch's doing, and are left out.
    """
    flow, ending = Flow.of(raw), endings_of(raw, outcome)
    played = flow.runs + values.expectancy[flow.next_state, 0]
    finished = np.where(flow.next_is_known & flow.ends_appearance, played, values.endings[flow.state, ending])
    after = np.where(ending >= 0, finished, values.expectancy[flow.state, next_count(count, outcome)])
    change = (after - values.expectancy[flow.state, count]) / values.leverage[flow.state]
    return np.where(outcome == UNKNOWN, 0, change).astype(np.float32)
