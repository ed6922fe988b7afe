"""Stuff inputs that follow from the delivery alone. None depends on where the pitch was aimed."""

import numpy as np

from stockyard_assets.baseball import physics
from stockyard_assets.features.delivery import Columns

SHAPE_UNITS = {"speed": "mph", "ride": "in", "run": "in"}
# A fastball with no seam effects breaks about this far, roughly along the arm.
FASTBALL_BREAK_IN = 17.5
BREAK_ABOVE_ARM_DEG = 14


def describe_shape(delivery: Columns) -> Columns:
    speed, extension = delivery["speed_mph"], delivery["extension_ft"]
    ride, run = delivery["ride_in"], delivery["run_in"]
    distance = physics.flight_feet(extension)
    drop = physics.gravity_drop(physics.flight_seconds(speed, extension))
    return {
        "spin_efficiency": physics.spin_efficiency(
            np.sqrt(run**2 + ride**2) / 12, delivery["spin_rpm"], speed, extension
        ),
        **break_for_slot(ride, run, delivery["arm_angle_deg"]),
        "neutral_descent_deg": physics.approach_angle_deg(
            physics.ZONE_MIDDLE_HEIGHT - delivery["release_height_ft"], ride / 12 - drop, distance
        ),
        "neutral_crossfire_deg": physics.approach_angle_deg(delivery["release_side_ft"], -run / 12, distance),
    }


def break_for_slot(ride: np.ndarray, run: np.ndarray, arm_angle: np.ndarray) -> Columns:
    expected = np.radians(arm_angle + BREAK_ABOVE_ARM_DEG)
    return {
        "ride_for_slot_in": ride - FASTBALL_BREAK_IN * np.sin(expected),
        "run_for_slot_in": run - FASTBALL_BREAK_IN * np.cos(expected),
    }
