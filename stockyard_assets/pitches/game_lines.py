"""Box-score lines counted from raw pitches, and the rates that follow from them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from stockyard_assets.pitches.eligibility import is_regular
from stockyard_assets.pitches.features import pitching_team
from stockyard_assets.pitches.innings import Flow, starts_of_runs
from stockyard_assets.pitches.outcomes import FIELD_OUT, STRIKEOUTS, SWINGING_STRIKE, WALKS, outcomes_of

COUNTED = [
    *("pitches", "batters", "outs", "strikeouts", "walks", "hit_batters", "home_runs"),
    *("whiffs", "fly_balls", "infield_flies", "runs"),
]
EARNED_SHARE_OF_RUNS = 0.92
TYPICAL_ERA, MIN_LEAGUE_OUTS = 4.15, 9_000
# Runs per nine innings for one such event an inning.
FIP_WEIGHTS = {"home_runs": 13, "walks": 3, "hit_batters": 3, "strikeouts": -2}
GAME_LINE_COLUMNS = [
    *("season", "game_pk", "at_bat_number", "game_date", "game_type", "pitcher", "home_team", "away_team"),
    *("inning", "inning_topbot", "outs_when_up", "on_1b", "on_2b", "on_3b", "bat_score", "fld_score"),
    *("post_bat_score", "pitch_type", "release_speed", "description", "events", "bb_type"),
]


def build_game_lines(raw: pd.DataFrame) -> pd.DataFrame:
    raw = raw[is_regular(raw)]
    flow, outcome, events = Flow.of(raw), outcomes_of(raw), raw["events"]
    strikeout, walk, hit_batter = events.isin(STRIKEOUTS), events.isin(WALKS), events == "hit_by_pitch"
    new_half = starts_of_runs(flow.half_inning)
    # Older downloads leave out intentional walks, and so skip a plate appearance.
    unlisted_walk = ~new_half & (np.diff(raw["at_bat_number"].to_numpy(), prepend=0) == 2)
    rows = raw[["season", "game_pk", "game_date", "pitcher"]].assign(
        team=pitching_team(raw),
        park=raw["home_team"],
        started=new_half & (raw["inning"] == 1) & (flow.state == 0) & (raw["bat_score"] == 0),
        leverage=_leverage(raw, flow.state),
        pitches=1,
        batters=(strikeout | walk | hit_batter | (outcome >= FIELD_OUT)).astype(int) + unlisted_walk,
        outs=flow.outs,
        strikeouts=strikeout,
        walks=walk.astype(int) + unlisted_walk,
        hit_batters=hit_batter,
        home_runs=events == "home_run",
        whiffs=outcome == SWINGING_STRIKE,
        fly_balls=raw["bb_type"].isin(["fly_ball", "popup"]),
        infield_flies=raw["bb_type"] == "popup",
        runs=flow.runs,
        fastball_mph=raw["release_speed"].where(raw["pitch_type"].isin(["FF", "SI", "FT"])),
    )
    games = rows.groupby(["game_pk", "pitcher"])
    on_entering = rows.drop_duplicates(["game_pk", "pitcher"]).set_index(["game_pk", "pitcher"])
    totals = games[COUNTED].sum().assign(fastball_mph=games["fastball_mph"].mean())
    return totals.join(on_entering.drop(columns=totals.columns)).reset_index()


def _leverage(raw: pd.DataFrame, state: np.ndarray) -> np.ndarray:
    """A smooth stand-in for the leverage index: close and late matters most, and more so with runners on."""
    lead, innings_left = (raw["fld_score"] - raw["bat_score"]).to_numpy(), (10 - raw["inning"].to_numpy()).clip(1)
    spread = 1.05 * np.sqrt(innings_left) + 0.45
    runners = np.bitwise_count(state % 8)
    return 3.6 / spread * np.exp(-0.5 * ((lead - 0.7 - 0.3 * runners) / spread) ** 2) * (1 + 0.45 * runners)


def fip(totals: pd.DataFrame) -> pd.Series:
    """FIP of each row, with the constant that gives these rows together the league's ERA."""
    return per_inning_on_scale(fip_runs(totals), totals, EARNED_SHARE_OF_RUNS)


def fip_runs(totals: pd.DataFrame, events: Iterable[str] = FIP_WEIGHTS) -> pd.Series:
    return sum(FIP_WEIGHTS[event] * totals[event] for event in events)


def league_era(game_lines: pd.DataFrame) -> float:
    outs = game_lines["outs"].sum()
    return 27 * EARNED_SHARE_OF_RUNS * game_lines["runs"].sum() / outs if outs >= MIN_LEAGUE_OUTS else TYPICAL_ERA


def per_inning_on_scale(runs: pd.Series, totals: pd.DataFrame, share_of_runs: float) -> pd.Series:
    innings = totals["outs"] / 3
    constant = (9 * share_of_runs * totals["runs"].sum() - runs.sum()) / max(innings.sum(), 1)
    return runs / innings.where(innings > 0) + constant
