"""The constant-acceleration flight that carries a pitch from its release to a spot, as Savant would list it."""

import numpy as np

GRAVITY = 32.174
STANDARD_DRAG = 1.76e-3
PLATE_FRONT_Y = 17 / 12


def solve_flight(pitch: dict[str, np.ndarray], air_density: np.ndarray | float = 1.0) -> dict[str, np.ndarray]:
    """`vx0` to `az` for pitches with Savant's release, `pfx_*` and front-of-plate `plate_*` columns."""
    release_y = 60.5 - pitch["release_extension"]
    chord = np.array(
        [
            pitch["plate_x"] - pitch["release_pos_x"],
            PLATE_FRONT_Y - release_y,
            pitch["plate_z"] - pitch["release_pos_z"],
        ]
    )
    movement = np.array([pitch["pfx_x"], np.zeros_like(release_y), pitch["pfx_z"]])
    speed = pitch["release_speed"] * 5280 / 3600
    seconds = 1.05 * -chord[1] / speed
    for _ in range(4):
        mid_flight = chord / seconds
        lift = 2 * movement / seconds**2
        lift[1] = -(lift[0] * mid_flight[0] + lift[2] * mid_flight[2]) / mid_flight[1]
        acceleration = lift - STANDARD_DRAG * air_density * np.linalg.norm(mid_flight, axis=0) * mid_flight
        acceleration[2] -= GRAVITY
        at_release = mid_flight - acceleration * seconds / 2
        seconds = seconds * np.linalg.norm(at_release, axis=0) / speed
    to_fifty = (-at_release[1] - np.sqrt(at_release[1] ** 2 - 2 * acceleration[1] * (release_y - 50))) / acceleration[1]
    at_fifty = at_release + acceleration * to_fifty
    return dict(zip(("vx0", "vy0", "vz0", "ax", "ay", "az"), (*at_fifty, *acceleration), strict=True))
