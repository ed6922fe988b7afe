"""What happened to each graded pitch: the models' labels, and actual and expected run value."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import FIELD_OUT, UNKNOWN, count_index, outcomes_of
from stockyard_assets.baseball.vocabulary import IN_PLAY, OUTCOMES
from stockyard_assets.pitches.contact import contact_cells, usual_outcomes
from stockyard_assets.pitches.eligibility import GRADED
from stockyard_assets.pitches.innings import Flow
from stockyard_assets.pitches.run_values import RUN_VALUE_COLUMNS, RunValues, endings_of, next_count
from stockyard_assets.store.tables.columns import PITCH_KEY

LABELS = [f"y_{outcome}" for outcome in OUTCOMES]
LAUNCH = ["launch_speed", "launch_angle"]
TARGET_SOURCE_COLUMNS = [*RUN_VALUE_COLUMNS, "pitch_id", "batter", "catcher", "status"]


def build_targets(pitches: pd.DataFrame, values: RunValues) -> pd.DataFrame:
    """One row for each graded pitch. One with no call has outcome -1 and no label."""
    outcome, count, cell = outcomes_of(pitches), count_index(pitches), contact_cells(pitches)
    labels = (outcome[:, None] == np.arange(len(OUTCOMES))).astype(np.float32)
    tracked = (outcome >= FIELD_OUT) & (cell >= 0)
    labels[tracked, IN_PLAY] = usual_outcomes(values.contact, cell[tracked])
    targets = pitches[["pitch_id", *PITCH_KEY, "season", "batter"]].assign(
        catcher=pitches["catcher"].fillna(0),
        outcome=outcome,
        rv=_actual_run_value(pitches, outcome, count, values),
        xrv=np.einsum("ij,ij->i", labels, values.by_count.astype(np.float32)[count]),
        **dict(zip(LABELS, labels.T, strict=True)),
        **{name: pitches[name].where(tracked).astype(np.float32) for name in LAUNCH},
    )
    return targets[pitches["status"] == GRADED].reset_index(drop=True)


def _actual_run_value(pitches: pd.DataFrame, outcome: np.ndarray, count: np.ndarray, values: RunValues) -> np.ndarray:
    """The change in run expectancy over the situation's leverage, as Statcast has it.

    Steals and pickoffs during a plate appearance are not the pitch's doing, and are left out. Where the runners
    are unknown, as with a device, the outcome's usual price at that count stands in.
    """
    flow, ending = Flow.of(pitches), endings_of(pitches, outcome)
    played = flow.runs + values.expectancy[flow.next_state, 0]
    finished = np.where(flow.next_is_known & flow.ends_appearance, played, values.endings[flow.state, ending])
    after = np.where(ending >= 0, finished, values.expectancy[flow.state, next_count(count, outcome)])
    change = (after - values.expectancy[flow.state, count]) / values.leverage[flow.state]
    change = np.where(pitches["bases"].isna(), values.by_count[count, outcome], change)
    return np.where(outcome == UNKNOWN, 0, change).astype(np.float32)
