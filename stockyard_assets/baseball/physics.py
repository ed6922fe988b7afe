"""The flight of a pitch, as short pure functions. Feet and seconds unless a name says otherwise."""

import numpy as np

GRAVITY = 32.174
FEET_PER_SECOND_PER_MPH = 5280 / 3600
RUBBER_Y = 60.5
PLATE_FRONT_Y = 17 / 12
PLATE_MIDDLE_Y = 8.5 / 12
FIT_ORIGIN_Y = 50.0
ZONE_MIDDLE_HEIGHT = 2.5
TYPICAL_EXTENSION_FT = 6.45
BALL_RADIUS = 0.121
# Drag makes the trip this much longer than it would be at release speed.
DRAG_DELAY = 1.0475
# The batter commits about this long before the ball arrives.
DECISION_SECONDS = 0.167

Array = np.ndarray


def seconds_to(y: float, vy0: Array, ay: Array) -> Array:
    """From the 50 ft mark, where Savant's nine-parameter fit starts, to `y`."""
    return (-vy0 - np.sqrt(vy0**2 - 2 * ay * (FIT_ORIGIN_Y - y))) / ay


def travel(velocity: Array, acceleration: Array, start: Array, end: Array) -> Array:
    return velocity * (end - start) + acceleration * (end**2 - start**2) / 2


def flight_feet(extension: Array) -> Array:
    return RUBBER_Y - PLATE_FRONT_Y - extension


def flight_seconds(speed_mph: Array, extension: Array) -> Array:
    return DRAG_DELAY * flight_feet(extension) / (speed_mph * FEET_PER_SECOND_PER_MPH)


def gravity_drop(seconds: Array) -> Array:
    return GRAVITY * seconds**2 / 2


def approach_angle_deg(displacement: Array, bend: Array, distance: Array) -> Array:
    """A parabola arrives along its chord plus its total bend."""
    return np.degrees(np.arctan((displacement + bend) / distance))


def drag_coefficient(velocity: tuple[Array, Array, Array], acceleration: tuple[Array, Array, Array]) -> Array:
    """Deceleration along the path over speed squared, in mid-flight. It scales with air density."""
    halfway = seconds_to(28.0, velocity[1], acceleration[1])
    vx, vy, vz = (v + a * halfway for v, a in zip(velocity, acceleration, strict=True))
    along = acceleration[0] * vx + acceleration[1] * vy + (acceleration[2] + GRAVITY) * vz
    speed_squared = vx**2 + vy**2 + vz**2
    return -along / (speed_squared * np.sqrt(speed_squared))


def spin_efficiency(break_ft: Array, spin_rpm: Array, speed_mph: Array, extension: Array) -> Array:
    """Movement as a share of the most that this spin could make.

    Lift grows with the spin factor (surface speed over air speed) and levels off. The constants put the
    purest four-seamers at 1; seam effects can push a pitch past it.
    """
    spin_factor = spin_rpm * (2 * np.pi / 60) * BALL_RADIUS / (speed_mph * FEET_PER_SECOND_PER_MPH / DRAG_DELAY)
    most = 8.7e-4 * (1 - np.exp(-5.8 * spin_factor)) * flight_feet(extension) ** 2
    return np.minimum(break_ft / np.maximum(most, 0.01), 1.5)


def seam_shift(run: Array, ride: Array, tilt: Array) -> Array:
    """Break that the spin axis cannot explain. The tilt is in radians from backspin, toward the arm side."""
    return run * np.cos(tilt) - ride * np.sin(tilt)
