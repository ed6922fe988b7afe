"""What happened, to set beside the grades: the box score, actual run value, and the change since last season."""

from collections.abc import Callable

import pandas as pd

from stockyard_assets.baseball.calendar import LAST_WEEK
from stockyard_assets.baseball.outcomes import SWINGING_STRIKE, outcomes_of
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.compute.groups import mean_over_pitches
from stockyard_assets.grades.rollups import HIGH_PITCHES, MODERATE_PITCHES
from stockyard_assets.grades.scale import has_own_mean
from stockyard_assets.pitches.coverage import is_cross_section
from stockyard_assets.pitches.eligibility import GRADED
from stockyard_assets.pitches.game_lines import COUNTED, box_score_rates, fip, fip_runs
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import OUTINGS
from stockyard_assets.store.tables.grades import PITCH_TYPE_GRADES, PITCHER_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.lines import GAME_LINES, REPORTED_LINES
from stockyard_assets.store.tables.pitches import PITCHES

LINE = ["innings", "era", "fip", "strikeout_rate", "walk_rate"]
BOX_SCORE = [*LINE, "whiff_rate"]
CHANGES = ["stuff_plus_change", "pitching_plus_change"]
RESULTS = [*BOX_SCORE, "actual_runs_per_100", "gap_per_100", *CHANGES]
# MLB's, for a folder with too few pitchers to give a league's own.
TYPICAL_FIP_CONSTANT = 3.15

Keep = Callable[[pd.DataFrame], pd.Series]
"""Marks the wanted rows of a table that has `game_date` and `team`."""


def with_results(
    grades: pd.DataFrame, store: Store, season: int, keep: Keep | None = None, pitch_type: str | None = None
) -> pd.DataFrame:
    """`grades` has a row a pitcher, for the same pitches. One pitch type has no box score, but for its whiffs."""
    outings = store.read(OUTINGS, season, ["pitcher", "game_date", "team", "pitch_type", "pitches", "rv"], ONLY_REGULAR)
    league = (outings["rv"] * outings["pitches"]).sum() / max(outings["pitches"].sum(), 1)
    league = league if has_own_mean(store.read(PLUS_SCALE_CONSTANTS, season)) else 0
    outings = _kept(outings[outings["pitch_type"] == pitch_type] if pitch_type else outings, keep)
    actual = 100 * (mean_over_pitches(outings, ["pitcher"], ["rv"])["rv"] - league)
    results = _whiffs(store, season, keep, pitch_type) if pitch_type else box_scores(store, season, keep)
    before = _last_season(store, season, pitch_type).reindex(grades["pitcher"]).set_axis(grades.index)
    rows = grades.join(results.reindex(columns=BOX_SCORE), on="pitcher")
    rows = rows.assign(actual_runs_per_100=rows["pitcher"].map(actual).astype(float))
    rows = rows.assign(gap_per_100=rows["actual_runs_per_100"] - rows["pitching_runs_per_100"])
    return rows.join((grades[list(before)] - before).add_suffix("_change"))


def box_scores(store: Store, season: int, keep: Keep | None = None) -> pd.DataFrame:
    """By pitcher: his reported line where that covers the same games, and otherwise what the pitches show.

    Pitches do not say which runs were earned, so only a reported line has an ERA. Holes leave innings unknown.
    """
    games = store.read(GAME_LINES, season)
    by_pitcher = _kept(games, keep).groupby("pitcher")
    totals = by_pitcher[[*COUNTED, "missing_batters"]].sum()
    innings = totals["outs"].where(totals["outs"] > 0) / 3
    counted = pd.DataFrame(box_score_rates(totals)).assign(fip=fip_runs(totals) / innings + _fip_constant(games))
    if keep:
        return counted
    reported = store.read(REPORTED_LINES, season).set_index("pitcher")
    stored = by_pitcher.size().reindex(reported.index, fill_value=0)
    # With the season stored to its end, a line that has more games is the truth, and the pitches have holes.
    to_the_end = games.empty or games["game_date"].max() >= pd.Timestamp(season, *LAST_WEEK)
    reported = reported[(reported["games"] == stored) | (to_the_end & (reported["games"] > stored))]
    # FanGraphs leaves foul tips out of its swinging strikes, so its rate must not stand beside ours.
    return reported[LINE].combine_first(counted)


def _fip_constant(games: pd.DataFrame) -> float:
    if games.empty or not is_cross_section(games, games["pitches"].sum()):
        return TYPICAL_FIP_CONSTANT
    league = games[COUNTED].sum().to_frame().T
    return float((fip(league) - 3 * fip_runs(league) / league["outs"]).iloc[0])


def _whiffs(store: Store, season: int, keep: Keep | None, pitch_type: str) -> pd.DataFrame:
    where = [*ONLY_REGULAR, ("pitch_type", "==", pitch_type), ("status", "==", GRADED)]
    pitches = _kept(store.read(PITCHES, season, ["pitcher", "game_date", "team", "call", "event"], where), keep)
    whiffs = pd.Series(outcomes_of(pitches) == SWINGING_STRIKE, pitches.index)
    return whiffs.groupby(pitches["pitcher"]).mean().to_frame("whiff_rate")


def _last_season(store: Store, season: int, pitch_type: str | None) -> pd.DataFrame:
    rows = store.read(PITCH_TYPE_GRADES if pitch_type else PITCHER_GRADES, season - 1)
    rows = rows[rows["pitch_type"] == pitch_type] if pitch_type else rows
    enough = rows["pitches"] >= (MODERATE_PITCHES if pitch_type else HIGH_PITCHES)
    return rows[enough].set_index("pitcher")[["stuff_plus", "pitching_plus"]]


def _kept(rows: pd.DataFrame, keep: Keep | None) -> pd.DataFrame:
    return rows[keep(rows)] if keep else rows
