"""The few rows and columns of a table that the UI shows: what the table is for, and not its ids."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.grades import RUN_VALUE_NAMES

if TYPE_CHECKING:
    import pandas as pd

ROWS, COLUMNS = 5, 10
IDS = {"pitch_id", "game_pk", "at_bat_number", "pitch_number", "season", "batter", "catcher", "game_type"}
_SHAPE = ["speed_mph", "ride_in", "run_in", "spin_rpm"]
# Tables whose first columns are not the ones that matter.
SHOWN = {
    "raw_pitches": ["game_date", "player_name", "pitch_type", "release_speed", "pfx_x", "pfx_z", "description"],
    "pitches": ["game_date", "name", "pitch_type", "speed_mph", "spin_rpm", "call", "status"],
    "pitch_features": ["pitcher", "pitch_type", *_SHAPE, "arm_angle_deg", "speed_gap_mph", "zone_x", "zone_z"],
    "game_lines": ["game_date", "pitcher", "team", "pitches", "outs", "strikeouts", "walks", "home_runs", "runs"],
    "reported_lines": ["name", "games", "starts", "innings", "strikeout_rate", "walk_rate", "fip", "war", "source"],
    "pitching_lines": ["name", "games", "starts", "innings", "strikeout_rate", "walk_rate", "fip", "war", "source"],
    "pitch_grades": ["game_date", "pitcher", "pitch_type", *RUN_VALUE_NAMES, "pitching_p_swinging_strike"],
    "outings": ["game_date", "pitcher", "pitch_type", "pitches", "stuff_plus", *_SHAPE],
    "unit_values": ["pitcher", "pt", "pitches", "stuff_plus", "location_plus", "pitching_plus"],
    "war_model": ["season", "name", "role", "war", "war_low", "war_high", "actual_war"],
    "war_projections": ["season", "name", "role", "war", "war_low", "war_high", "actual_war"],
}


def preview(table: Table, rows: pd.DataFrame) -> list[dict[str, Any]]:
    hidden = IDS - ({"season"} if not table.by_season else set()) | ({"pitcher"} if "name" in table.names else set())
    columns = SHOWN.get(table.name) or [name for name in table.names if name not in hidden][:COLUMNS]
    # The busiest pitchers, or the best of the latest season, say more than the lowest ids.
    order = [name for name in ("season", "pitches", "war") if name in columns]
    shown = (rows.nlargest(ROWS, order) if order else rows.head(ROWS))[columns]
    floats = shown.select_dtypes("floating").astype(float).round(3)
    return shown.assign(**floats).astype(str).fillna("").to_dict("records")
