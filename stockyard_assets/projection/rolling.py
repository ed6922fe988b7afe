"""Each season's projections, by a model fitted on the seasons before it alone."""

import pandas as pd

from stockyard_assets.projection.in_season import for_next_season, for_rest_of_season, replay_season, share_played
from stockyard_assets.projection.projector import COLUMNS, Projector, fit_projector, shipped_projector
from stockyard_assets.projection.record import Record
from stockyard_assets.store.tables.projections import PROJECTIONS, REST_OF_SEASON, WHOLE_SEASON

# Older replays add time and no accuracy.
SEASONS_REPLAYED = 4


def project_every_season(record: Record, pitcher_seasons: pd.DataFrame) -> tuple[pd.DataFrame, dict[int, Projector]]:
    """The pre-season projections, and the model of each season that may have games."""
    known: list[pd.DataFrame] = []
    projectors, projected = {}, []
    first_needed = min([*record.games["season"].unique(), max(record.seasons, default=0) + 1])
    for year in sorted({*record.seasons, *(year + 1 for year in record.seasons)}):
        projector = fit_projector(training_rows(known, year), year, shipped_projector())
        rows, planned = pitcher_seasons[pitcher_seasons["season"] == year], pd.Series(dtype=float)
        if len(rows) and (projector.own_fit or year >= first_needed):
            projected.append(projector.project(rows, WHOLE_SEASON)[PROJECTIONS.names])
            planned = planned_innings(projected[-1])
        if year >= first_needed:
            projectors[int(year)] = projector
        known += with_outcomes(record, year, rows, planned)
    return pd.concat(projected, ignore_index=True) if projected else pd.DataFrame(), projectors


def planned_innings(preseason: pd.DataFrame) -> pd.Series:
    """By pitcher, counting the chance that he throws none."""
    return (preseason["innings"] * preseason["chance_to_pitch"]).set_axis(preseason["pitcher"])


def with_outcomes(record: Record, year: int, rows: pd.DataFrame, planned: pd.Series) -> list[pd.DataFrame]:
    """A played season's rows with their outcomes: those from before it, and those from replaying it."""
    played = [rows.assign(outcome_innings=rows["actual_innings"])] if rows["actual_innings"].notna().any() else []
    replays = [replay_season(record, year, planned)] if len(record.games_of(year)) else []
    return [part.reindex(columns=COLUMNS).copy() for part in played + replays if len(part)]


def training_rows(known: list[pd.DataFrame], year: int) -> pd.DataFrame:
    if not known:
        return pd.DataFrame()
    rows = pd.concat(known, ignore_index=True).copy()
    return rows[rows["share_left"].isna() | (rows["season"] >= year - SEASONS_REPLAYED)]


def project_in_season(projector: Projector, record: Record, planned: pd.Series) -> pd.DataFrame:
    """The rest of the season that `record` ends in, if any is left, and the next one."""
    rest = for_rest_of_season(record, planned)
    # A season can run a few days past its usual end.
    rest = projector.project(rest.assign(share_left=rest["share_left"].clip(1e-3)), REST_OF_SEASON)
    parts = [rest] if share_played(record) < 1 else []
    parts.append(projector.project(for_next_season(record, rest), WHOLE_SEASON))
    return pd.concat([part.reindex(columns=PROJECTIONS.names) for part in parts], ignore_index=True)
