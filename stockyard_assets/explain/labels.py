"""Inputs and targets in baseball words. Related inputs share one bar on a card."""

from typing import Any

from stockyard_assets.baseball.vocabulary import OUTCOMES

# label: (inputs, how to print the pitcher's own means beside it)
DISPLAY_GROUPS = {
    "Velocity": (["speed_mph", "speed_over_usual_mph"], "{speed_mph:.1f} mph"),
    "Ride": (["ride_in", "ride_for_slot_in", "ride_over_usual_in"], "{ride_in:.1f} in of ride"),
    "Horizontal break": (
        ["run_in", "run_for_slot_in", "run_over_usual_in", "break_away_in"],
        "{run_in:.1f} in of arm-side run",
    ),
    "Spin": (["spin_rpm", "spin_efficiency"], "{spin_rpm:,.0f} rpm, about {spin_efficiency:.0%} active"),
    "Seam-shifted wake": (["seam_shift_in"], "{seam_shift_in:+.1f} in off the spin's line"),
    "Extension": (["extension_ft"], "{extension_ft:.1f} ft"),
    "Arm slot": (
        ["arm_angle_deg", "release_height_ft", "release_side_ft"],
        "{arm_angle_deg:.0f}° arm, {release_height_ft:.1f} ft high",
    ),
    "Approach angle": (
        ["neutral_descent_deg", "neutral_crossfire_deg", "descent_deg", "crossfire_deg"],
        "{neutral_descent_deg:.1f}° vertical, {neutral_crossfire_deg:.1f}° across",
    ),
    "His fastball's velocity": (["fastball_speed_mph"], "{fastball_speed_mph:.1f} mph"),
    "His fastball's shape": (
        ["fastball_ride_in", "fastball_run_in"],
        "{fastball_ride_in:.0f} in of ride, {fastball_run_in:.0f} of run",
    ),
    "Speed off the fastball": (["speed_gap_mph"], "{speed_gap_mph:+.1f} mph"),
    "Break off the fastball": (
        ["ride_gap_in", "run_gap_in"],
        "{ride_gap_in:+.0f} in of ride, {run_gap_in:+.0f} of run",
    ),
    "Repeatable shape": (["shape_spread_in"], "strays {shape_spread_in:.1f} in"),
    "Throwing hand": (["lefty"], "{hand}HP"),
    "Location": (
        ["zone_x", "zone_z", "height_ft", "outside_zone", "off_centre", "low_away", "high_away"],
        "{height_ft:.1f} ft high on average",
    ),
    "Count and outs": (["balls", "strikes", "outs", "pitches_seen"], "{balls:.1f} balls, {strikes:.1f} strikes"),
    "Tunnelling": (["apparent_x", "apparent_z", "tunnel_in"], ""),
    "Disguise at release": (
        ["recognisable", "speed_surprise_mph", "ride_surprise_in", "run_surprise_in"],
        "{recognisable:.0%} can be named out of the hand",
    ),
    "Sequencing": (["repeat", "speed_change_mph", "zone_x_change", "zone_z_change"], "{repeat:.0%} are repeats"),
    "Reputation for strikes": (
        ["zone_rate", "mean_off_centre", "scatter", "type_scatter"],
        "{zone_rate:.0%} of all pitches in the zone",
    ),
    "Usual spots": (["usual_zone_x", "usual_zone_z", "fastball_zone_z"], ""),
    "Season": (["season_env"], ""),
}
# On the primary fastball itself, "his fastball" is this pitch, so its inputs join the pitch's own.
ON_THE_FASTBALL = {
    "Velocity": ["fastball_speed_mph", "speed_gap_mph"],
    "Ride": ["fastball_ride_in", "ride_gap_in"],
    "Horizontal break": ["fastball_run_in", "run_gap_in"],
}
OUTCOME_LABELS = dict(
    zip(
        OUTCOMES,
        ("Balls", "Called strikes", "Whiffs", "Fouls", "Outs in play", "Singles", "Doubles", "Triples", "Home runs"),
        strict=True,
    )
)
# Whether more of the outcome is good for the pitcher.
HELPS_PITCHER = {outcome: outcome in ("called_strike", "swinging_strike", "foul", "field_out") for outcome in OUTCOMES}


def describe_groups() -> dict[str, dict[str, Any]]:
    moved = {name for names in ON_THE_FASTBALL.values() for name in names}
    return {
        label: {
            "features": inputs,
            "features_on_the_fastball": [name for name in inputs if name not in moved] + ON_THE_FASTBALL.get(label, []),
            "value": value,
        }
        for label, (inputs, value) in DISPLAY_GROUPS.items()
    }


def describe_targets() -> dict[str, dict[str, Any]]:
    def target(label: str, unit: str, higher_is_better: bool, decimals: int = 1) -> dict[str, Any]:
        return {"label": label, "unit": unit, "higher_is_better": higher_is_better, "decimals": decimals}

    targets = {
        "plus": target("{model}+", "plus points", True),
        "wobacon": target("{model} wOBA on contact", "wOBA", False, 3),
        "era": target("{model} ERA", "runs per nine", False, 2),
    }
    for outcome, label in OUTCOME_LABELS.items():
        targets[f"p_{outcome}"] = target(f"{label} by {{model}}", "% of pitches", HELPS_PITCHER[outcome], 2)
        targets[f"rv_{outcome}"] = target(f"{{model}}+ from {label.lower()}", "plus points", True)
        targets[f"dp_{outcome}"] = target(f"{label} added by location", "percentage points", HELPS_PITCHER[outcome], 2)
    return targets
