"""The tables that a season's page needs at once: pitchers, their pitches, staffs and movers."""

import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES, ONLY_REGULAR
from stockyard_assets.compute.groups import mean_over_pitches
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.reports.arsenals import SHAPE, arsenals, ranked_pitchers
from stockyard_assets.reports.glossary import how_settled
from stockyard_assets.reports.results import RESULTS, Keep, with_results
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import MOVERS, OUTINGS
from stockyard_assets.store.tables.grades import GAME_GRADES, OUTING_RUN_VALUES, PLUS_NAMES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.projections import FORECASTS
from stockyard_assets.store.tables.shap import PITCHER_ERA

PERCENTILES = [f"{grade}_percentile" for grade in GRADES]
GRADE_COLUMNS = [f"{name}{suffix}" for suffix in ("", "_margin", "_mlb") for name in PLUS_NAMES]


def graded(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """These columns, and each grade with all that is shown beside it."""
    settled = {f"{name}_settled": rows[f"{name}_margin"].map(how_settled) for name in PLUS_NAMES}
    return rows[[*columns, "pitches", *GRADE_COLUMNS, "pitching_runs_per_100", "guess", "estimated"]].assign(**settled)


def season_rows(store: Store, season: int) -> pd.DataFrame:
    """One row a pitcher, with grades and results. `teams` are in the order in which he pitched for them."""
    rows = with_results(ranked_pitchers(store, season), store, season)
    teams = _stints(store, season).groupby("pitcher")["team"].agg(list)
    columns = ["season", "pitcher", "name", "hand", "role", "teams", "trust", *PERCENTILES, *RESULTS]
    return graded(rows.assign(teams=rows["pitcher"].map(teams)), columns)


def pitcher_rows(store: Store, season: int) -> pd.DataFrame:
    eras = store.read(PITCHER_ERA, season, ["pitcher", "stuff_era", "pitching_era"])
    forecasts = store.read(FORECASTS, season, ["pitcher", "forecast_era"])
    return season_rows(store, season).merge(eras, "left").merge(forecasts, "left")


def arsenal_rows(store: Store, season: int) -> pd.DataFrame:
    keys = ["pitcher", "pitch_type"]
    outings = store.read(OUTINGS, season, [*keys, "pitches", "spin_estimated"], ONLY_REGULAR)
    unmeasured = mean_over_pitches(outings.astype({"spin_estimated": float}), keys, ["spin_estimated"]) > 0.5
    rows = arsenals(store, season).join(unmeasured, on=keys)
    return graded(rows, ["season", *keys, "usage", *SHAPE, "spin_estimated", "stuff_percentile", "trust"])


def staff_rows(store: Store, season: int) -> pd.DataFrame:
    """One row a team, on the pitchers' scale."""
    outings = store.read(OUTING_RUN_VALUES, season, where=ONLY_REGULAR)
    rows = roll_up(outings, ["team"], store.read(PLUS_SCALE_CONSTANTS, season))
    return graded(rows.join(outings.groupby("team")["pitcher"].nunique().rename("used"), on="team"), ["team", "used"])


def traded_rows(store: Store, season: int) -> pd.DataFrame:
    """For those who pitched for several teams, one row a pitcher and team."""
    stints = _stints(store, season)
    stints = stints[stints["pitcher"].duplicated(keep=False)]
    if stints.empty:
        return stints
    outings = store.read(OUTING_RUN_VALUES, season, where=ONLY_REGULAR)
    constants, parts = store.read(PLUS_SCALE_CONSTANTS, season), []
    # Everyone's first team is worked out together, then everyone's second.
    for _, together in stints.groupby(stints.groupby("pitcher").cumcount()):
        keep = _thrown_for(together.set_index("pitcher")["team"])
        parts.append(with_results(roll_up(outings[keep(outings)], ["pitcher", "team"], constants), store, season, keep))
    return graded(pd.concat(parts), ["pitcher", "team", "trust", *RESULTS])


def mover_rows(store: Store, season: int) -> pd.DataFrame:
    game_types = store.read(GAME_GRADES, season, ["game_pk", "game_type"]).drop_duplicates("game_pk")
    return store.read(MOVERS, season).merge(game_types, "left").drop(columns=["season", "game_pk"])


def _stints(store: Store, season: int) -> pd.DataFrame:
    games = store.read(GAME_GRADES, season, ["pitcher", "team", "game_date"], ONLY_REGULAR)
    return games.sort_values("game_date", kind="stable")[["pitcher", "team"]].drop_duplicates()


def _thrown_for(team_by_pitcher: pd.Series) -> Keep:
    return lambda rows: rows["team"] == team_by_pitcher.reindex(rows["pitcher"]).to_numpy()
