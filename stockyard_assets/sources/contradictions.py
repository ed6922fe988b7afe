"""Wrong units and signs, found by physics. They fit each column's own range, and would give plausible wrong grades."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from stockyard_assets.baseball import physics
from stockyard_assets.errors import StockyardError

ROWS_SAMPLED = 20_000
# Tracking glitches are far rarer than this, and a file joined from two conventions has more.
MOST_CONTRADICTED = 0.1
# Savant's flights arrive within an inch of the listed spot, and a device's within three.
MAX_MISS_FT, CLEAR_BREAK_IN = 0.5, 6.0
# Even a schoolboy's fastball spins 1,500 times a minute, and leaves the hand at 60 mph.
LEAST_FASTBALL = {"spin_rpm": 600, "speed_mph": 50}
# A few pitchers' fastballs usually break less than this, but not all that they throw. Two feet in metres falls short.
LEAST_LARGE_BREAK_IN = 8.0
# Only a submariner lets go this low. His fastball seldom rides, and he lets go about four feet to the side.
SUBMARINE_FT, SUBMARINE_SIDE_FT, RIDING_IN, OVERHAND_FT = 2.6, 3.3, 6.0, 5.0
# A lob falls so steeply that drag, which is no part of break, holds it up as much as spin does.
LOB_MPH = 55
# In 2023-26, no one usually let go over 0.75 ft to his glove side, and one pitcher in 500 cut these pitches 2 inches.
WRONG_SIDE_FT, CUTTING_IN = 1.0, 4.0
ROWS_TO_SHOW_A_UNIT = 10

Problem = tuple[list[str], str]


def refuse_contradictions(pitches: pd.DataFrame, label: str, headers: Mapping[str, str]) -> None:
    """`pitches` has the columns of the `pitches` table, and `headers` the file's own names for them."""
    with np.errstate(invalid="ignore", divide="ignore"):
        for test in (_against_the_flight, _against_fastballs, _against_the_hand):
            for columns, problem in test(pitches):
                named = " or ".join(dict.fromkeys(headers.get(name, name) for name in columns))
                raise StockyardError(f"{label}: column {named} {problem}. Convert it, or export the file again.")


def sample_of(rows: pd.DataFrame) -> pd.DataFrame:
    """Enough rows to test, from all through a file."""
    return rows.iloc[:: len(rows) // ROWS_SAMPLED + 1]


def _many_are_wrong(wrong: pd.Series, known: pd.Series) -> bool:
    return bool((wrong & known).sum() > max(MOST_CONTRADICTED * known.sum(), min(2, known.sum() / 2)))


def _wrong_overall_or_for_one_pitcher(wrong: pd.Series, known: pd.Series, rows: pd.DataFrame) -> bool:
    """A file joined from several can have one pitcher's part in another convention."""
    if (often := _many_are_wrong(wrong, known)) or (wrong := wrong & known).sum() < ROWS_TO_SHOW_A_UNIT:
        return often
    his = pd.DataFrame({"wrong": wrong, "known": known}).groupby(rows["pitcher"]).sum()
    return bool(((his["wrong"] >= ROWS_TO_SHOW_A_UNIT) & (his["wrong"] > his["known"] / 2)).any())


def _against_the_flight(rows: pd.DataFrame) -> Iterator[Problem]:
    release, plate = (
        physics.seconds_to(y, rows["vy0_ft_s"], rows["ay_ft_s2"])
        for y in (physics.RUBBER_Y - rows["extension_ft"].fillna(physics.TYPICAL_EXTENSION_FT), physics.PLATE_FRONT_Y)
    )
    speed = rows["speed_mph"] * physics.FEET_PER_SECOND_PER_MPH / -rows["vy0_ft_s"]
    if _many_are_wrong((speed - 1).abs() > 0.2, speed.notna()):
        yield ["speed_mph"], "does not match the flight, so it is not in mph"
    inches = (12 * (plate - release) ** 2 / 2).where(rows["speed_mph"] > LOB_MPH)
    pulls = {"horizontal_break_in": rows["ax_ft_s2"], "induced_vertical_break_in": rows["az_ft_s2"] + physics.GRAVITY}
    for name, pull in pulls.items():
        share = (rows[name] / (pull * inches)).where((pull * inches).abs() > CLEAR_BREAK_IN)
        if _wrong_overall_or_for_one_pitcher(share < -0.2, share.notna(), rows):
            yield [name], "has the opposite sign to the flight"
        if _wrong_overall_or_for_one_pitcher((share < 0.45) | (share > 2.2), share.notna(), rows):
            yield [name], "does not match the flight, so it is in another unit"
    for axis, start in (("x", "release_x_ft"), ("z", "release_height_ft")):
        end = f"plate_{axis}_ft"
        moved = physics.travel(rows[f"v{axis}0_ft_s"], rows[f"a{axis}_ft_s2"], release, plate)
        miss = rows[end] - rows[start] - moved
        if _wrong_overall_or_for_one_pitcher(wrong := miss.abs() > MAX_MISS_FT, miss.notna(), rows):
            mirrored = {end: miss - 2 * rows[end], start: miss + 2 * rows[start]}
            if culprits := [name for name, then in mirrored.items() if then[wrong].abs().median() < MAX_MISS_FT / 2]:
                yield culprits, "has the opposite sign to the flight"
            yield [end, start], "does not match the flight, so its unit or its sign is wrong"


def _against_fastballs(rows: pd.DataFrame) -> Iterator[Problem]:
    """What a bullpen, which has no flight, can still show."""
    fastballs = rows[rows["pitch_type"].isin(["FF", "SI"])]
    ride, has_flight = fastballs["induced_vertical_break_in"], rows["ax_ft_s2"].notna().any()
    if fastballs["speed_mph"].median() < LEAST_FASTBALL["speed_mph"]:
        yield ["speed_mph"], "is too slow for fastballs in mph, and may be in metres a second"
    breaks = np.hypot(rows["horizontal_break_in"], rows["induced_vertical_break_in"])
    if len(fastballs) and not has_flight and breaks.quantile(0.95) < LEAST_LARGE_BREAK_IN:
        yield ["horizontal_break_in", "induced_vertical_break_in"], "is too small for fastballs, and may be in metres"
    if fastballs["spin_rpm"].median() < LEAST_FASTBALL["spin_rpm"]:
        yield ["spin_rpm"], "is too small for fastballs in rpm"
    low = (fastballs["release_height_ft"] < SUBMARINE_FT) & ~(fastballs["release_x_ft"].abs() > SUBMARINE_SIDE_FT)
    if _many_are_wrong(low & (ride > RIDING_IN), ride.notna()):
        yield ["release_height_ft"], "is too low for fastballs that ride, and may be in metres"
    if ride[(fastballs["pitch_type"] == "FF") & (fastballs["release_height_ft"] > 4.5)].median() < 0:
        yield ["induced_vertical_break_in"], "has four-seamers that sink, so its sign is wrong or it includes gravity"
    overhand = rows["arm_angle_deg"].where(rows["release_height_ft"] > OVERHAND_FT)
    if _many_are_wrong(overhand < -10, overhand.notna()):
        yield ["arm_angle_deg"], "is below horizontal for pitchers who let go overhand, so its sign is wrong"
    for name, largest in (("spin_axis_deg", 2 * np.pi), ("arm_angle_deg", np.pi / 2)):
        if (angles := rows[name].dropna()).nunique() >= ROWS_TO_SHOW_A_UNIT and angles.abs().max() <= largest:
            yield [name], "is in radians, and not in degrees"


def _against_the_hand(rows: pd.DataFrame) -> Iterator[Problem]:
    """A pitcher lets go on his arm side, and his fastballs and changeups run that way."""
    arm_side = rows["hand"].map({"L": 1.0, "R": -1.0}).astype(float)
    side = rows["release_x_ft"] * arm_side
    run = (rows["horizontal_break_in"] * arm_side).where(rows["pitch_type"].isin(["FF", "SI", "CH", "FS"]))
    tilt = (np.sin(np.radians(180 - rows["spin_axis_deg"])) * arm_side).where(run > CLEAR_BREAK_IN)
    usual_run = run.groupby(rows["pitcher"]).transform("median").where(run.notna())
    wrong_side = _many_are_wrong(side < -WRONG_SIDE_FT, side.notna())
    # A break that agrees with the flight is real, however odd.
    wrong_run = _many_are_wrong((usual_run < -CUTTING_IN) & (wrong_side | rows["ax_ft_s2"].isna()), run.notna())
    if wrong_side and wrong_run:
        yield ["hand", "release_x_ft", "horizontal_break_in"], "is mirrored: release and break contradict the hand"
    if wrong_side or wrong_run:
        yield (
            ["release_x_ft" if wrong_side else "horizontal_break_in"],
            "has a sign that contradicts the pitcher's hand",
        )
    if tilt.median() < -0.2:
        yield ["spin_axis_deg"], "is mirrored: it tilts against the break"
