"""How well each pitch hides among its pitcher's others, as the ball leaves the hand."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball import physics
from stockyard_assets.baseball.flight import ACCELERATION, VELOCITY
from stockyard_assets.compute.groups import Groups, or_else
from stockyard_assets.features.delivery import Columns
from stockyard_assets.features.shape import SHAPE_UNITS

# One pitch type leaves the hand at angles that vary by about this much, up and across.
ANGLE_SPREAD_DEG = 1.0
# Usage is capped: pitchers throw more of what has been working, so uncapped usage would leak results into a grade.
LARGEST_SHARE = 0.15


def describe_disguise(pitches: pd.DataFrame, delivery: Columns, regular: np.ndarray) -> Columns:
    """A batter who reads only the ball's first direction guesses among the pitches that his side of the plate sees."""
    pitchers = Groups(pitches["pitcher"], delivery["lefty"])
    sides, pitch_type = Groups(pitchers.codes, pitches["stand"]), pd.factorize(pitches["pitch_type"])[0]
    types, repertoire = Groups(pitchers.codes, pitch_type), Groups(sides.codes, pitch_type)
    shape = np.array([delivery[f"{name}_{unit}"] for name, unit in SHAPE_UNITS.items()], np.float32)
    usual_shape = np.array([types.mean(values, types.preferring(regular)) for values in shape], np.float32)
    angles, counted = _release_angles(pitches, delivery["extension_ft"]), sides.preferring(regular)
    share = np.minimum(repertoire.total(counted) / sides.total(counted), LARGEST_SHARE)
    usual = np.vstack([share, *(repertoire.mean(values, counted) for values in angles), usual_shape])
    # For each pitch type: its share, angles and shape, with a column for each pitcher and side.
    table = np.zeros((pitch_type.max() + 1, len(usual), sides.codes.max() + 1), np.float32)
    table[pitch_type, :, sides.codes] = np.nan_to_num(usual.T)

    # A pitch that looks like none of his, or has no flight, is taken for what it is.
    own = np.full(len(pitches), 1e-9, np.float32)
    total, expected = own.copy(), own * usual_shape
    for number, of_type in enumerate(table):
        rows = np.flatnonzero(of_type[0, sides.codes])
        his = of_type[:, sides.codes[rows]]
        apart = ((angles[:, rows] - his[1:3]) ** 2).sum(axis=0) / ANGLE_SPREAD_DEG**2
        weight = or_else(his[0] * np.exp(-0.5 * apart), 0)
        total[rows] += weight
        own[rows] += weight * (pitch_type[rows] == number)
        expected[:, rows] += weight * his[3:]
    columns = {"recognisable": own / total}
    for (name, unit), values, guess, mean in zip(
        SHAPE_UNITS.items(), shape, expected / total, usual_shape, strict=True
    ):
        columns |= {f"{name}_surprise_{unit}": values - guess, f"{name}_over_usual_{unit}": values - mean}
    return columns


def _release_angles(pitches: pd.DataFrame, extension: np.ndarray) -> np.ndarray:
    vx, vy, vz, ax, ay, az = (pitches[name].to_numpy(np.float32) for name in (*VELOCITY, *ACCELERATION))
    with np.errstate(invalid="ignore", divide="ignore"):
        seconds = physics.seconds_to(physics.RUBBER_Y - extension, vy, ay).astype(np.float32)
        return np.degrees(np.arctan(np.array([vz + az * seconds, vx + ax * seconds]) / -(vy + ay * seconds)))
