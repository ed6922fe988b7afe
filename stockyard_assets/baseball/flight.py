"""The constant-acceleration flight that carries a pitch from its release to a spot."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stockyard_assets.baseball.physics import FEET_PER_SECOND_PER_MPH, FIT_ORIGIN_Y, GRAVITY, PLATE_FRONT_Y, RUBBER_Y

VELOCITY, ACCELERATION = ("vx0_ft_s", "vy0_ft_s", "vz0_ft_s"), ("ax_ft_s2", "ay_ft_s2", "az_ft_s2")
# Deceleration over speed squared in standard air, per foot.
STANDARD_DRAG = 1.76e-3


def solve_flight(pitch: Mapping[str, Any], air_density: np.ndarray | float = 1.0) -> dict[str, np.ndarray]:
    """`VELOCITY` and `ACCELERATION`, from the `pitches` table's speed, release, break and place at the plate."""
    speed_mph, extension, x, z, plate_x, plate_z, across, upward = (
        np.asarray(pitch[name], float)
        for name in (
            *("speed_mph", "extension_ft", "release_x_ft", "release_height_ft", "plate_x_ft", "plate_z_ft"),
            *("horizontal_break_in", "induced_vertical_break_in"),
        )
    )
    release_y, speed = RUBBER_Y - extension, speed_mph * FEET_PER_SECOND_PER_MPH
    chord = np.array([plate_x - x, PLATE_FRONT_Y - release_y, plate_z - z])
    movement = np.array([across, np.zeros_like(release_y), upward]) / 12
    seconds = 1.05 * -chord[1] / speed
    for _ in range(4):
        mid_flight = chord / seconds
        lift = 2 * movement / seconds**2
        lift[1] = -(lift[0] * mid_flight[0] + lift[2] * mid_flight[2]) / mid_flight[1]
        acceleration = lift - STANDARD_DRAG * air_density * np.linalg.norm(mid_flight, axis=0) * mid_flight
        acceleration[2] -= GRAVITY
        at_release = mid_flight - acceleration * seconds / 2
        seconds = seconds * np.linalg.norm(at_release, axis=0) / speed
    to_origin = (
        -at_release[1] - np.sqrt(at_release[1] ** 2 - 2 * acceleration[1] * (release_y - FIT_ORIGIN_Y))
    ) / acceleration[1]
    return dict(zip((*VELOCITY, *ACCELERATION), (*(at_release + acceleration * to_origin), *acceleration), strict=True))
