"""Season lines and projections."""

from typing import Any

from stockyard_assets.baseball.calendar import is_over, last_season_that_may_be_over, today
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.defs.assets.grades import pitch_grades, pitcher_grades
from stockyard_assets.defs.assets.pitches import game_lines, pitch_features, pitchers, pitches
from stockyard_assets.defs.assets.sources import reported_lines
from stockyard_assets.defs.declaring import Built, Check, season_asset, spanning_asset
from stockyard_assets.defs.metadata import link, plot
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import PITCH_GRADES, PITCHER_GRADES
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHING_LINES, REPORTED_LINES
from stockyard_assets.store.tables.projections import (
    FORECASTS,
    HELD_OUT_GRADES,
    IN_SEASON_PROJECTIONS,
    INTERVAL_WIDTH_DRIVERS,
    ONLY_MLB,
    PITCHER_SEASONS,
    PRESEASON_PROJECTIONS,
    PROJECTIONS,
    TOO_LITTLE_HISTORY,
    WAR_MODEL,
    WAR_PROJECTIONS,
)

COVERS = Check(
    "coverage", "Played seasons fell inside their 90% intervals, within the 99% binomial band.", stops_downstream=False
)
GROUPS_COVER = Check("subgroup_coverage", "The same by role, age and third of projected WAR.", blocking=False)
QUANTILES_HOLD = Check("quantiles_hold", "Each of WAR's percentiles held its share, in each role.", blocking=False)
RATES_COVER = Check("rate_coverage", "The intervals of the four rates and of innings covered too.", blocking=False)


@season_asset(
    PITCHING_LINES,
    group_name="projection",
    deps=[reported_lines, pitches, game_lines, pitchers],
    needs=[REPORTED_LINES, GAME_LINES],
    other_inputs=lambda store, season: (is_over(season, today()), Settings.load(store).league),
)
def pitching_lines(season: int, store: Store) -> Any:
    from stockyard_assets.projection.lines import season_lines

    return season_lines(store, season)


@season_asset(HELD_OUT_GRADES, group_name="projection", deps=[pitch_features, pitch_grades], needs=[PITCH_GRADES])
def held_out_grades(season: int, store: Store) -> Any:
    from stockyard_assets.projection.held_out_grades import build_held_out_grades

    return build_held_out_grades(store, season)


PAST = [pitching_lines, game_lines, held_out_grades, pitchers]


def why_skipped(store: Store) -> str:
    return TOO_LITTLE_HISTORY if Settings.load(store).league == MLB else ONLY_MLB


def fitting_state(store: Store) -> Any:
    return store.champion_id(), Settings.load(store).league, last_season_that_may_be_over(today())


@spanning_asset(PITCHER_SEASONS, group_name="projection", deps=[*PAST, pitcher_grades], other_inputs=fitting_state)
def pitcher_seasons(store: Store) -> Any:
    from stockyard_assets.projection.stored import stored_pitcher_seasons

    return stored_pitcher_seasons(store, max(champion_or_shipped(store).seasons))


@spanning_asset(WAR_MODEL, group_name="projection", deps=[*PAST, pitcher_seasons], other_inputs=fitting_state)
def war_model(store: Store) -> Built:
    """A rolling backtest: each season's model is fitted and calibrated on the seasons before it."""
    from stockyard_assets.projection.stored import fit_stored_seasons, projectors_file

    preseason, projectors = fit_stored_seasons(store)
    return Built({WAR_MODEL: preseason}, {projectors_file(store): projectors})


@spanning_asset(
    WAR_PROJECTIONS,
    PRESEASON_PROJECTIONS,
    group_name="projection",
    deps=[war_model, pitcher_seasons],
    checks=[COVERS, GROUPS_COVER, QUANTILES_HOLD, RATES_COVER],
)
def war_projections(store: Store) -> Built:
    from stockyard_assets.projection import backtest

    preseason = store.read(WAR_MODEL)
    tables = {WAR_PROJECTIONS: (own := preseason[preseason["own_fit"]]), PRESEASON_PROJECTIONS: preseason}
    if own.empty:
        return Built(tables, metadata={"skipped": why_skipped(store)})
    groups, rates = backtest.coverage_by_group(own), backtest.coverage_by_rate(own, store.read(PITCHER_SEASONS))
    check_results = {
        COVERS: backtest.check_coverage(groups[:1]),
        GROUPS_COVER: backtest.check_coverage(groups[1:]),
        QUANTILES_HOLD: backtest.check_quantiles(own),
        RATES_COVER: backtest.check_coverage(rates),
    }
    metadata = {"backtest": groups.round(3).to_dict("records"), "rates": rates.round(3).to_dict("records")}
    return Built(tables, check_results=check_results, metadata=metadata)


@season_asset(
    FORECASTS,
    IN_SEASON_PROJECTIONS,
    group_name="daily",
    deps=[*PAST, war_model, war_projections],
    needs=[PITCHER_GRADES],
    looks_back=dict.fromkeys(PAST, 3),
)
def forecasts(season: int, store: Store) -> Built:
    """It applies the season's fitted model to the games so far, and fits nothing."""
    from stockyard_assets.projection.stored import build_forecasts, project_stored_games

    rows = project_stored_games(store, season)
    return Built({FORECASTS: build_forecasts(store, season, rows), IN_SEASON_PROJECTIONS: rows})


@spanning_asset(PROJECTIONS, group_name="projection", deps=[war_projections, forecasts])
def projections(store: Store) -> Any:
    from stockyard_assets.projection.reading import every_projection

    return every_projection(store)


@spanning_asset(INTERVAL_WIDTH_DRIVERS, group_name="projection", deps=[war_projections, pitcher_seasons])
def interval_width_drivers(store: Store) -> Built:
    war = store.read(WAR_PROJECTIONS)
    if not (war["role"] == "starter").any():
        return Built(metadata={"skipped": why_skipped(store)})
    from stockyard_assets.projection.width_drivers import explain_widths, summarise_drivers
    from stockyard_assets.reports.projection_plots import width_beeswarm

    inputs, shap_values = explain_widths(war, store.read(PITCHER_SEASONS))
    path, png = store.reports / "interval_width_drivers.png", width_beeswarm(inputs, shap_values)
    metadata = {"beeswarm": plot(png), "file": link(store, path)}
    return Built({INTERVAL_WIDTH_DRIVERS: summarise_drivers(inputs, shap_values)}, {path: png}, metadata=metadata)
