"""One pitch in each game under way: what is thrown, and what the batter does with it."""

import numpy as np

from stockyard_assets.simulation.roster import PITCH_TYPES

Arrays = dict[str, np.ndarray]
FOUR_SEAM, SINKER, SLIDER, CURVE, CHANGE = range(5)
BALL, CALLED, WHIFF, FOUL, OUT, SINGLE, DOUBLE, TRIPLE, HOME_RUN = range(9)

# By pitch type.
SPEED_MPH = np.array([94.3, 93.4, 85.0, 79.5, 85.8])
RIDE_IN = np.array([15.8, 8.0, 1.5, -10.0, 5.5])
RUN_IN = np.array([7.5, 15.0, -6.0, -9.0, 14.5])
SPIN_RPM = np.array([2290, 2150, 2450, 2550, 1780])
SEAM_TILT_DEG = np.array([-8, 19, 5, 0, 10])
TARGET_HEIGHT = np.array([0.4, -0.25, 0.0, -0.6, -0.65])
WHIFF_ODDS = np.array([-1.45, -2.0, -1.05, -1.1, -1.1])
# In zone units, arm side and up positive. A slider is good at this spot and at its opposite, the back door.
SLIDER_CHASE = np.array([-0.7, -0.6])


def throw(pitcher: Arrays, balls: np.ndarray, strikes: np.ndarray, random: np.random.Generator) -> Arrays:
    def noise(sd: float | np.ndarray) -> np.ndarray:
        return sd * random.standard_normal(len(balls))

    usage = np.array([pitcher[f"uses_{code}"] for code in PITCH_TYPES]).T
    usage[:, :2] *= np.exp(0.25 * (balls - strikes))[:, None]
    kind = (usage.cumsum(axis=1) < (random.random(len(balls)) * usage.sum(axis=1))[:, None]).sum(axis=1)
    breaking, slot = np.isin(kind, (SLIDER, CURVE)), pitcher["arm_angle"] - 39
    extra_mph = 2.2 * pitcher["power"] + pitcher["form_mph"] + noise(0.8)
    extra_ride = np.select([kind == FOUR_SEAM, kind == CHANGE], [1.8 * pitcher["ride"], -3 * pitcher["fade"]])
    extra_ride += 0.1 * slot * ~breaking + pitcher["form_ride_in"] + noise(1.4)
    extra_run = -3.5 * pitcher["sweep"] * breaking - 0.1 * slot * ~breaking + noise(1.6)
    shape = np.select([kind == FOUR_SEAM, breaking], [0.1 * extra_ride, -0.06 * extra_run], -0.06 * extra_ride)

    # Poor slider aim goes to the two corners that are no good.
    corner = np.where(random.random(len(balls)) < 0.55, 1, -1)
    aims_well = np.where(noise(1) < 0.2 + 1.8 * pitcher["slider_aim"], 1, -1)
    reach = 1 + 0.25 * strikes - 0.22 * balls
    aim_x = reach * np.where(kind == SLIDER, SLIDER_CHASE[0] * corner * aims_well, 0.4 * corner * (1 - 2 * breaking))
    aim_z = reach * np.where(kind == SLIDER, SLIDER_CHASE[1] * corner, TARGET_HEIGHT[kind])
    scatter = np.where(kind == SLIDER, 0.5, 0.78) * np.exp(-0.12 * pitcher["command"])
    return {
        "kind": kind,
        "speed_mph": SPEED_MPH[kind] + extra_mph,
        "ride_in": RIDE_IN[kind] + extra_ride,
        "run_in": RUN_IN[kind] + extra_run,
        "spin_rpm": SPIN_RPM[kind] + 20 * extra_mph + 60 * pitcher["sweep"] + noise(70),
        "arm_angle": pitcher["arm_angle"] + noise(2.2),
        "arm_x": aim_x + noise(scatter),
        "zone_z": aim_z + noise(scatter),
        "quality": 0.11 * extra_mph + shape,
    }


def slider_surface(arm_x: np.ndarray, zone_z: np.ndarray) -> np.ndarray:
    """Positive is good for the pitcher: two good zones, with the hanger between them and bad corners beside."""

    def bump(x: float, z: float) -> np.ndarray:
        return np.exp(-((arm_x - x) ** 2 + (zone_z - z) ** 2) / 0.9)

    x, z = SLIDER_CHASE
    return bump(x, z) + bump(-x, -z) - bump(-x, z) - bump(x, -z) - 0.3 * bump(0, 0)


def respond(
    pitch: Arrays, batter: Arrays, balls: np.ndarray, strikes: np.ndarray, random: np.random.Generator
) -> Arrays:
    def happens(log_odds: np.ndarray) -> np.ndarray:
        return random.logistic(size=len(balls)) < log_odds

    outside = np.maximum(np.abs(pitch["arm_x"]), np.abs(pitch["zone_z"])) - 1
    edge = pitch["quality"] + 3.5 * (pitch["kind"] == SLIDER) * slider_surface(pitch["arm_x"], pitch["zone_z"])
    first_or_three_oh = (strikes == 0) * (0.5 + 2.0 * (balls == 3))
    swing = happens(-0.3 - 2.5 * outside + 0.65 * strikes - first_or_three_oh + batter["eagerness"] + edge * outside)
    hole = batter["breaking_ball_whiffs"] * np.isin(pitch["kind"], (SLIDER, CURVE))
    whiff = happens(WHIFF_ODDS[pitch["kind"]] + 0.4 + 1.6 * outside + edge + batter["whiffs"] + hole)
    exit_speed = random.normal(86 + batter["strength_mph"] - 9 * outside - 4 * edge, 11).clip(25, 118)
    launch_angle = random.normal(13 + 8 * pitch["zone_z"], 25).clip(-85, 85)
    outcome = np.select(
        [~swing & happens(-11 * outside), ~swing, whiff, happens(0.15 + 0.3 * outside)],
        [CALLED, BALL, WHIFF, FOUL],
        _batted_ball(exit_speed, launch_angle, random),
    )
    return {"outcome": outcome, "exit_speed": exit_speed, "launch_angle": launch_angle}


def _batted_ball(exit_speed: np.ndarray, launch_angle: np.ndarray, random: np.random.Generator) -> np.ndarray:
    carry = exit_speed - 0.045 * (launch_angle - 28) ** 2 + random.normal(0, 3, len(exit_speed))
    hit_chance = (0.6 * np.exp(-(((launch_angle - 13) / 11) ** 2)) + 0.2 * (launch_angle < 10)) * (exit_speed / 90)
    luck = random.random((2, len(exit_speed)))
    hit = (luck[0] < hit_chance) | (carry > 97.5)
    return np.select([carry > 100, ~hit, carry < 88, luck[1] < 0.08], [HOME_RUN, OUT, SINGLE, TRIPLE], DOUBLE)
