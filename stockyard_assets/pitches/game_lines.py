"""Box-score lines counted from the pitches, and the rates that follow from them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import FIELD_OUT, SWINGING_STRIKE, WALKS, outcomes_of
from stockyard_assets.baseball.rates import EARNED_SHARE_OF_RUNS
from stockyard_assets.compute.groups import Groups, starts_of_runs
from stockyard_assets.pitches.completeness import MIN_SHARE_STORED
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.pitches.holes import HOLE_COLUMNS
from stockyard_assets.pitches.innings import INNING_OVER, Flow

COUNTED = [
    *("pitches", "batters", "outs", "strikeouts", "walks", "hit_batters", "home_runs"),
    *("whiffs", "fly_balls", "infield_flies", "runs"),
]
# Runs per nine innings for one such event an inning.
FIP_WEIGHTS = {"home_runs": 13, "walks": 3, "hit_batters": 3, "strikeouts": -2}
GAME_LINE_COLUMNS = [
    *HOLE_COLUMNS,
    *("game_date", "game_type", "pitcher", "team", "park", "pitch_type", "speed_mph", "call", "batted_ball"),
]


def build_game_lines(pitches: pd.DataFrame) -> pd.DataFrame:
    """What the stored pitches show. Nothing is counted for a plate appearance that is missing."""
    if (pitches := regular_season(pitches)).empty:
        return pd.DataFrame()
    flow, outcome, event = Flow.of(pitches), outcomes_of(pitches), pitches["event"]
    strikeout, walk, hit_batter = event == "strikeout", event.isin(WALKS), event == "hit_by_pitch"
    unlisted_walk = np.roll(flow.holes.unlisted_walk, 1)
    rows = pitches[["season", "game_pk", "game_date", "pitcher", "team", "park"]].assign(
        started=_throws_first_pitch(pitches, flow),
        leverage=_leverage(pitches, flow.state),
        pitches=1,
        batters=(strikeout | walk | hit_batter | (outcome >= FIELD_OUT)).astype(int) + unlisted_walk,
        outs=flow.outs,
        strikeouts=strikeout,
        walks=walk.astype(int) + unlisted_walk,
        hit_batters=hit_batter,
        home_runs=event == "home_run",
        whiffs=outcome == SWINGING_STRIKE,
        fly_balls=pitches["batted_ball"].isin(["fly_ball", "popup"]),
        infield_flies=pitches["batted_ball"] == "popup",
        runs=flow.runs,
        missing_batters=missing_batters(pitches, flow),
        fastball_mph=pitches["speed_mph"].where(pitches["pitch_type"].isin(["FF", "SI"])),
    )
    games = rows.groupby(["game_pk", "pitcher"])
    on_entering = rows.drop_duplicates(["game_pk", "pitcher"]).set_index(["game_pk", "pitcher"])
    totals = games[[*COUNTED, "missing_batters"]].sum().assign(fastball_mph=games["fastball_mph"].mean())
    return totals.join(on_entering.drop(columns=totals.columns)).reset_index()


def _throws_first_pitch(pitches: pd.DataFrame, flow: Flow) -> np.ndarray:
    """With both teams stored, the first pitcher seen is the starter even if his first batter is missing."""
    first_inning = starts_of_runs(flow.half_inning) & (pitches["inning"] == 1).to_numpy()
    both_teams = Groups(pitches["game_pk"]).total(first_inning) == 2
    return first_inning & (both_teams | ((flow.state == 0) & (pitches["bat_score"] == 0).to_numpy()))


def missing_batters(pitches: pd.DataFrame, flow: Flow) -> np.ndarray:
    """The missing plate appearances, by pitch.

    A gap is charged to the pitcher before it, unless he had ended the inning. It is also charged to one who next
    appears with outs or runners, since he may have faced those batters.
    """
    holes, inning_goes_on = flow.holes, flow.state // 8 + flow.outs < 3
    leading = holes.before + np.roll(holes.after * ~np.roll(starts_of_runs(pitches["game_pk"].to_numpy()), -1), 1)
    resumes = starts_of_runs(flow.half_inning, pitches["pitcher"].to_numpy()) & (flow.state > 0)
    same_inning = flow.next_state != INNING_OVER
    trailing = (
        np.where(same_inning, holes.after, holes.after.clip(max=3 - flow.state // 8 - flow.outs)) * inning_goes_on
    )
    return trailing + leading.clip(max=flow.state // 8 + np.bitwise_count(flow.state % 8)) * resumes + holes.broken


def _leverage(pitches: pd.DataFrame, state: np.ndarray) -> np.ndarray:
    """A smooth stand-in for the leverage index: close and late matters most, and more so with runners on."""
    lead, innings_left = (
        (pitches["fld_score"] - pitches["bat_score"]).to_numpy(),
        (10 - pitches["inning"].to_numpy()).clip(1),
    )
    spread = 1.05 * np.sqrt(innings_left) + 0.45
    runners = np.bitwise_count(state % 8)
    return 3.6 / spread * np.exp(-0.5 * ((lead - 0.7 - 0.3 * runners) / spread) ** 2) * (1 + 0.45 * runners)


def fip(totals: pd.DataFrame) -> pd.Series:
    """FIP of each row, with the constant that gives these rows together the league's ERA."""
    return per_inning_on_scale(fip_runs(totals), totals, EARNED_SHARE_OF_RUNS)


def fip_runs(totals: pd.DataFrame, events: Iterable[str] = FIP_WEIGHTS) -> pd.Series:
    return sum(FIP_WEIGHTS[event] * totals[event] for event in events)


def has_holes(missing_batters: pd.Series, batters: pd.Series) -> pd.Series:
    """Whether so many of a pitcher's batters are missing that his totals, such as innings, are unknown."""
    return missing_batters > (1 - MIN_SHARE_STORED) * batters


def box_score_rates(totals: pd.DataFrame) -> dict[str, pd.Series]:
    """From each pitcher's sums of `COUNTED` and `missing_batters`."""
    batters = totals["batters"].where(totals["batters"] > 0)
    return {
        "innings": (totals["outs"] / 3).mask(has_holes(totals["missing_batters"], totals["batters"])),
        "strikeout_rate": totals["strikeouts"] / batters,
        "walk_rate": totals["walks"] / batters,
        "whiff_rate": totals["whiffs"] / totals["pitches"],
    }


def per_inning_on_scale(runs: pd.Series, totals: pd.DataFrame, share_of_runs: float) -> pd.Series:
    innings = totals["outs"] / 3
    constant = (9 * share_of_runs * totals["runs"].sum() - runs.sum()) / max(innings.sum(), 1)
    return runs / innings.where(innings > 0) + constant
