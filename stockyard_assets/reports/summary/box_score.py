"""A box score from any pitches: whole games, or one pitcher's alone."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import HITS, WALKS
from stockyard_assets.compute.groups import starts_of_runs
from stockyard_assets.pitches.game_lines import has_holes, missing_batters
from stockyard_assets.pitches.innings import Flow

COUNTS = ["games", "innings", "batters", "hits", "runs", "walks", "strikeouts", "home_runs"]


def count_box_scores(thrown: pd.DataFrame) -> pd.DataFrame:
    """By pitcher, from rows of `pitches` in the order thrown. One who faced no batter has no row.

    Where some of his batters or pitches are missing, the rest would read as a whole line, so it is left blank.
    """
    thrown = thrown[thrown["event"].notna().groupby([thrown["game_pk"], thrown["pitcher"]]).transform("any")]
    if thrown.empty:
        return pd.DataFrame(columns=[*COUNTS, "has_holes"], dtype=float)
    flow, event = Flow.of(thrown), thrown["event"]
    stint = starts_of_runs(flow.half_inning, thrown["pitcher"].to_numpy())
    unlisted_walk = np.roll(flow.holes.unlisted_walk, 1)
    rows = thrown[["pitcher", "game_pk"]].assign(
        outs=flow.outs,
        batters=(event.notna() & ((event != "other") | (thrown["call"] == "in_play"))).astype(int) + unlisted_walk,
        hits=event.isin(list(HITS)),
        runs=flow.runs,
        walks=event.isin(WALKS).astype(int) + unlisted_walk,
        strikeouts=event == "strikeout",
        home_runs=event == "home_run",
        holes=_holes(thrown, flow, stint) + ((thrown["call"] == "in_play") & event.isna()),
    )
    stints = rows.groupby([np.cumsum(stint), "pitcher", "game_pk"]).sum().reset_index(["pitcher", "game_pk"])
    # If he came out for another inning he finished this one, even where a runner made an out that no pitch shows.
    finished = stints.duplicated(["pitcher", "game_pk"], keep="last")
    stints["outs"] = stints["outs"].mask(finished, 3 - flow.state[stint] // 8)
    totals = stints.groupby("pitcher").sum().astype(float)
    lines = totals.assign(innings=totals["outs"] / 3, games=stints.groupby("pitcher")["game_pk"].nunique())
    lines["runs"] = lines["runs"].mask(thrown["post_bat_score"].isna().groupby(thrown["pitcher"]).any())
    is_short = has_holes(totals["holes"], totals["batters"])
    return lines[COUNTS].mask(is_short, axis=0).assign(has_holes=is_short)


def _holes(thrown: pd.DataFrame, flow: Flow, stint: np.ndarray) -> np.ndarray:
    """In a file of one side's pitchers, the gaps between innings are no holes, so the outs have to show them."""
    his_game, ends = [thrown["game_pk"], thrown["pitcher"]], np.roll(stint, -1)
    inning = thrown["inning"].groupby(his_game)
    outs_after = flow.state // 8 + flow.holes.outs_on_play
    runner_may_be_out = (thrown["bases"] != 0) | (flow.holes.outs_on_play == 0)
    one_side = (
        flow.holes.broken
        | (~ends & (flow.holes.after > 0))
        | (inning.diff() > 1)
        | ((inning.diff() > 0) & (flow.state // 8 > 0))
        | ((inning.diff(-1) < 0) & (outs_after + runner_may_be_out < 3))
    )
    both_sides = thrown["top_of_inning"].groupby(thrown["game_pk"]).transform("nunique") == 2
    return np.where(both_sides, missing_batters(thrown, flow), one_side)
