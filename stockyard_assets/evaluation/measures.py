"""Everything that is reported of one out-of-sample season."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES, OUTCOMES, PITCH_TYPES
from stockyard_assets.evaluation.bootstrap import Resampler
from stockyard_assets.evaluation.correlations import gate_measures, record, records
from stockyard_assets.evaluation.noise import noise_curve, reliability
from stockyard_assets.evaluation.scoring import mean_by
from stockyard_assets.grades.checks import MIN_PITCHES_OF_A_TYPE, calibration_error
from stockyard_assets.grades.scale import MIN_UNIT_PITCHES
from stockyard_assets.models.plan import LOCATION_PARTS
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.tables.grades import probability_columns

SIDEARM_BELOW_DEG = 20


def measure_season(scored: pd.DataFrame, units: pd.DataFrame) -> pd.DataFrame:
    resampler = Resampler(units["pitcher"])
    errors = calibration_error(scored[probability_columns("pitching")].to_numpy(), scored[LABELS].to_numpy())
    rows = [
        *records(gate_measures(units)),
        *(record("pitch_r2", g, "", scored[f"{g}_rv"].corr(scored["rv"]) ** 2, len(scored)) for g in GRADES),
        *(record("calibration_error", "pitching", o, e, len(scored)) for o, e in zip(OUTCOMES, errors, strict=True)),
        *_bias_by_group(scored, resampler),
        *_command_by_cell(scored, units, resampler),
        *noise_curve(scored),
        *reliability(scored),
    ]
    return pd.DataFrame(rows).assign(season=scored["season"].iloc[0])


def _bias_by_group(scored: pd.DataFrame, resampler: Resampler) -> Iterator[dict[str, Any]]:
    """Predicted minus actual runs per 100 pitches, by pitch type and for other groups that public models misjudge."""
    thrown = scored["pitch_type"].value_counts()
    groups = {
        **{
            f"{PITCH_TYPES[code][0].lower()}s": scored["pitch_type"] == code
            for code in thrown.index[thrown >= MIN_PITCHES_OF_A_TYPE]
        },
        "sidearmers": scored["arm_angle_deg"] < SIDEARM_BELOW_DEG,
        "left-handers": scored["lefty"] == 1,
    }
    # Stuff is taken at the pitch's own count here, since that is where the results happened.
    predicted = scored[["pitching_rv"]].assign(stuff_rv=scored["pitching_rv"] - scored["location_rv"])
    misses = 100 * predicted.sub(scored["rv"], axis=0)
    misses = (misses - misses.mean()).assign(pitcher=scored["pitcher"])
    for group, rows in groups.items():
        if rows.any():
            pitchers = mean_by(misses[rows], ["pitcher"], ["stuff_rv", "pitching_rv"])
            for grade in ("stuff", "pitching"):
                yield record("bias_per_100", grade, group, resampler.mean(pitchers, f"{grade}_rv"))


def _command_by_cell(scored: pd.DataFrame, units: pd.DataFrame, resampler: Resampler) -> Iterator[dict[str, Any]]:
    cells = mean_by(scored, ["group", "stand", "pitcher"], ["command_rv", "rv"], MIN_UNIT_PITCHES)
    for part in LOCATION_PARTS:
        rows = cells[(cells["group"] == part.group) & (cells["stand"] == part.stand)]
        yield record("r_by_sub_model", "command", part.name, resampler.correlation(rows, "command_rv", "rv"))
    for pitch_type, rows in units[units["pitches"] >= MIN_UNIT_PITCHES].groupby("pitch_type"):
        yield record("r_within_pitch_type", "command", pitch_type, resampler.correlation(rows, "command_rv", "rv"))
