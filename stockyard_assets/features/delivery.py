"""How each pitch left the hand: mirrored, in standard air, with gaps in the tracking filled."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball import physics
from stockyard_assets.baseball.flight import ACCELERATION, VELOCITY
from stockyard_assets.baseball.physics import TYPICAL_EXTENSION_FT
from stockyard_assets.compute.groups import Groups, lookup, or_else
from stockyard_assets.pitches.eligibility import BOUNDS, arm_side

Columns = dict[str, np.ndarray]

# League medians, 2023-24: drag coefficient x 1000, spin in rpm, seam shift in inches.
TYPICAL = {
    "FF": (1.798, 2294, -2.6),
    "SI": (1.774, 2149, 5.6),
    "FC": (1.647, 2391, -3.6),
    "SL": (1.669, 2417, -0.3),
    "ST": (1.763, 2569, 7.2),
    "SV": (1.781, 2455, 7.0),
    "CU": (1.758, 2547, 0.2),
    "KC": (1.724, 2464, -1.0),
    "CS": (1.797, 2377, 2.4),
    "CH": (1.756, 1774, 2.7),
    "FS": (1.714, 1346, 3.6),
    "FO": (1.767, 1072, 1.5),
    "SC": (1.685, 2110, 0.6),
    "KN": (1.998, 237, 0.0),
}

# Log of a game's drag over the typical, against log of its air density. Small departures are about half wind
# and park calibration, which move drag more than break; large ones are altitude.
LOG_DRAG = (-0.40, -0.18, -0.08, 0.0, 0.20)
LOG_DENSITY = (-0.35, -0.22, -0.05, 0.0, 0.11)
DRAG_PRIOR_PITCHES = 3
DAYS_OF_MEMORY = 20


def measure_delivery(pitches: pd.DataFrame, regular: np.ndarray) -> Columns:
    to_arm = arm_side(pitches)
    lefty = to_arm > 0
    typical_drag, typical_spin, typical_shift = lookup(pitches["pitch_type"], TYPICAL, (np.nan,) * 3).T
    density = _air_density(pitches, typical_drag)
    run = pitches["horizontal_break_in"].to_numpy() * to_arm / density
    ride = pitches["induced_vertical_break_in"].to_numpy() / density
    same_pitch = Groups(pitches["pitcher"], pitches["pitch_type"], lefty)
    day = (pitches["game_date"] - pitches["game_date"].min()).dt.days.to_numpy(float)

    def filled(values: np.ndarray, league: np.ndarray | float) -> np.ndarray:
        if not np.isnan(values).any():
            return values
        # Deliveries drift, so the games nearest to the gap count most.
        known = ~np.isnan(values)
        gap_day = same_pitch.mean(day, same_pitch.preferring(regular & ~known) & ~known)
        weight = (known & same_pitch.preferring(regular & known)) * np.exp(-np.abs(day - gap_day) / DAYS_OF_MEMORY)
        with np.errstate(invalid="ignore"):
            own = same_pitch.total(weight * np.nan_to_num(values)) / same_pitch.total(weight)
        return or_else(values, or_else(own, league))

    own_extension = filled(_measured(pitches, "extension_ft"), np.nan)
    extension = or_else(own_extension, TYPICAL_EXTENSION_FT)
    height, side = pitches["release_height_ft"].to_numpy(), pitches["release_x_ft"].to_numpy() * to_arm
    # How arm angle moves with the release within one pitcher, by least squares on 2023-24. His own offset is added.
    from_release = 11.7 * height - 3.36 * side + 2.05 * extension
    own_angle = from_release + filled(_measured(pitches, "arm_angle_deg") - from_release, np.nan)
    tilt = np.radians(180 - _measured(pitches, "spin_axis_deg")) * to_arm
    tilt = np.arctan2(filled(np.sin(tilt), np.nan), filled(np.cos(tilt), np.nan))
    return {
        "lefty": lefty,
        "arm_angle_estimated": np.isnan(own_angle),
        "seam_shift_estimated": np.isnan(tilt),
        "extension_estimated": np.isnan(own_extension),
        "air_density": density,
        "speed_mph": pitches["speed_mph"].to_numpy(),
        "ride_in": ride,
        "run_in": run,
        "spin_rpm": filled(_measured(pitches, "spin_rpm"), typical_spin),
        "seam_shift_in": or_else(physics.seam_shift(run, ride, tilt), typical_shift),
        "extension_ft": extension,
        "release_height_ft": height,
        "release_side_ft": side,
        "arm_angle_deg": or_else(own_angle, usual_arm_angle(height, side, extension)),
    }


def usual_arm_angle(height: np.ndarray, side: np.ndarray, extension: np.ndarray) -> np.ndarray:
    """Of pitchers with this release. A least-squares fit on 2023-24."""
    return -69.75 + 17.1 * height - 4.36 * side + 2.77 * extension


def _measured(pitches: pd.DataFrame, name: str) -> np.ndarray:
    values, (low, high) = pitches[name].to_numpy(float), BOUNDS[name]
    return np.where((values >= low) & (values <= high), values, np.nan)


def _air_density(pitches: pd.DataFrame, typical_drag: np.ndarray) -> np.ndarray:
    vx, vy, vz, ax, ay, az = (pitches[name].to_numpy() for name in (*VELOCITY, *ACCELERATION))
    with np.errstate(invalid="ignore", divide="ignore"):
        excess = np.log(1000 * physics.drag_coefficient((vx, vy, vz), (ax, ay, az)) / typical_drag).clip(-0.6, 0.6)
    games, known = Groups(pitches["game_pk"]), ~np.isnan(excess)
    game_excess = games.total(np.where(known, excess, 0)) / (games.total(known) + DRAG_PRIOR_PITCHES)
    return np.exp(np.interp(game_excess, LOG_DRAG, LOG_DENSITY))
