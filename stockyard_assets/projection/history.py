"""What was known of each pitcher before each season, and what he then earned."""

from collections.abc import Mapping

import pandas as pd

from stockyard_assets.baseball.calendar import SHORT_SEASON, SHORT_SEASON_SHARE
from stockyard_assets.baseball.names import name_key
from stockyard_assets.store.tables.projections import HISTORY, LAST_SEASON_ONLY, PITCHER_SEASONS, YEARS_OF_HISTORY

WORKLOAD = ["war", "innings", "games", "starts"]
RATES = [name for name in HISTORY if name not in (*WORKLOAD, "sample_innings")]
STARTER_STARTS, RELIEVER_GAMES, FULL_SEASON_STARTS = 10, 30, 30
# Against earlier seasons: fewer starts mean lines taken in mid-season, and fewer pitchers mean part of the league.
MIN_SHARE_OF_STARTS, MIN_SHARE_OF_PITCHERS = 0.85, 0.7


def build_pitcher_seasons(lines: pd.DataFrame, grades: pd.DataFrame, trained_through: int) -> pd.DataFrame:
    """A season is projected when the one before it is finished. Nothing later than that is read."""
    finished: dict[int, pd.DataFrame] = {}
    exhaustive: set[int] = set()
    for season, rows in lines[lines["final"]].groupby("season"):
        rows, earlier = _comparable(rows, season), list(finished.values())[-YEARS_OF_HISTORY:]
        if earlier and rows["starts"].max() < MIN_SHARE_OF_STARTS * min(e["starts"].max() for e in earlier):
            continue
        if rows["everyone"].all() and len(rows) >= MIN_SHARE_OF_PITCHERS * min(map(len, earlier), default=0):
            exhaustive.add(season)
        usable = grades[(grades["season"] == season) & (trained_through <= season)].set_index("pitcher")
        finished[season] = rows.join(usable[["stuff_plus", "pitching_plus"]])
    parts = [_before(season + 1, finished, exhaustive) for season in finished]
    return pd.concat(parts, ignore_index=True)[PITCHER_SEASONS.names] if parts else pd.DataFrame()


def _comparable(lines: pd.DataFrame, season: int) -> pd.DataFrame:
    """Workload over 162 games, and rates against that season's league."""
    lines = lines.set_index("pitcher").assign(sample_innings=lambda rows: rows["innings"])
    weights = lines[RATES].notna().mul(lines["innings"], axis=0)
    lines[RATES] -= (lines[RATES] * weights).sum() / weights.sum()
    if season == SHORT_SEASON:
        lines[WORKLOAD] /= SHORT_SEASON_SHARE
    return lines


def _before(season: int, finished: Mapping[int, pd.DataFrame], exhaustive: set[int]) -> pd.DataFrame:
    past = {lag: finished[season - lag] for lag in range(1, YEARS_OF_HISTORY + 1) if season - lag in finished}
    # A pitcher who missed all of last season may be back.
    recent = [past[1], *([past[2]] if 2 in past and season - 1 in exhaustive else [])]
    rows = pd.concat(recent)["name"].groupby("pitcher").first().to_frame().assign(season=season)
    ages = [lines["age"] + season - year for year, lines in finished.items() if year < season]
    rows["age"] = pd.concat(ages).groupby("pitcher").last()
    for lag in range(1, YEARS_OF_HISTORY + 1):
        lines = past.get(lag, pd.DataFrame()).reindex(index=rows.index, columns=list(HISTORY)).astype(float)
        if season - lag in exhaustive:
            lines.loc[_did_not_pitch(rows, past[lag]), [*WORKLOAD, "sample_innings"]] = 0
        rows = rows.join(lines.add_suffix(f"_{lag}"))
    rows = rows.join(past[1][list(LAST_SEASON_ONLY)])
    # The simulated league plays a shorter schedule.
    schedule = min(past[1]["starts"].max() / FULL_SEASON_STARTS, 1)
    rows["role"] = "fringe"
    rows.loc[rows["games_1"] >= RELIEVER_GAMES * schedule, "role"] = "reliever"
    rows.loc[rows["starts_1"] >= max(STARTER_STARTS * schedule, 1), "role"] = "starter"
    is_outcome = season in exhaustive and season != SHORT_SEASON
    rows["actual_war"] = float("nan")
    if is_outcome:
        rows["actual_war"] = finished[season]["war"].reindex(rows.index).mask(_did_not_pitch(rows, finished[season]), 0)
    return rows.reset_index()


def _did_not_pitch(pitchers: pd.DataFrame, lines: pd.DataFrame) -> pd.Series:
    """Absent from a list of everyone. Where an id is a stand-in, a line under his name may still be his."""
    absent = pd.Series(~pitchers.index.isin(lines.index), pitchers.index)
    if (lines.index < 0).any() or (pitchers.index < 0).any():
        names, listed = pitchers["name"].map(name_key), lines["name"].map(name_key)
        absent &= ~names.isin(listed[lines.index < 0]) & ~(names.isin(listed) & (pitchers.index < 0))
    return absent
