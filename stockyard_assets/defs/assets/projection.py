"""Season lines and next-season WAR."""

from typing import Any

from stockyard_assets.baseball.calendar import is_over, today
from stockyard_assets.defs.assets.grades import pitcher_grades
from stockyard_assets.defs.assets.pitches import game_lines, pitchers, pitches
from stockyard_assets.defs.assets.sources import reported_lines
from stockyard_assets.defs.declaring import Built, Check, season_asset, spanning_asset
from stockyard_assets.defs.metadata import link, plot
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import PITCHER_GRADES
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHING_LINES, REPORTED_LINES
from stockyard_assets.store.tables.projections import (
    INTERVAL_WIDTH_DRIVERS,
    PITCHER_SEASONS,
    TOO_LITTLE_HISTORY,
    WAR_MODEL,
    WAR_PROJECTIONS,
)

COVERS = Check(
    "coverage", "Played seasons fell inside their 90% intervals, within the 99% binomial band.", stops_downstream=False
)
GROUPS_COVER = Check("subgroup_coverage", "The same by role, age and third of projected WAR.", blocking=False)


@season_asset(
    PITCHING_LINES,
    group_name="projection",
    deps=[reported_lines, pitches, game_lines, pitchers],
    needs=[REPORTED_LINES, GAME_LINES],
    other_inputs=lambda _, season: is_over(season, today()),
)
def pitching_lines(season: int, store: Store) -> Any:
    from stockyard_assets.projection.lines import season_lines

    return season_lines(store, season)


@spanning_asset(
    PITCHER_SEASONS, group_name="projection", deps=[pitching_lines, pitcher_grades], other_inputs=Store.champion_id
)
def pitcher_seasons(store: Store) -> Any:
    from stockyard_assets.projection.history import build_pitcher_seasons

    trained_through = max(champion_or_shipped(store).seasons)
    return build_pitcher_seasons(store.read(PITCHING_LINES), store.read(PITCHER_GRADES), trained_through)


@spanning_asset(WAR_MODEL, group_name="projection", deps=[pitcher_seasons])
def war_model(store: Store) -> Built:
    """A rolling backtest: each season's model is fitted and calibrated on the seasons before it."""
    from stockyard_assets.projection.war_model import project_every_season

    projections = project_every_season(store.read(PITCHER_SEASONS))
    return Built({WAR_MODEL: projections}, metadata={} if len(projections) else {"skipped": TOO_LITTLE_HISTORY})


@spanning_asset(WAR_PROJECTIONS, group_name="projection", deps=[war_model], checks=[COVERS, GROUPS_COVER])
def war_projections(store: Store) -> Built:
    if not store.has(WAR_MODEL):
        return Built(metadata={"skipped": TOO_LITTLE_HISTORY})
    from stockyard_assets.projection.backtest import check_coverage, coverage_by_group

    projections = store.read(WAR_MODEL)
    groups = coverage_by_group(projections)
    check_results = {COVERS: check_coverage(groups[:1]), GROUPS_COVER: check_coverage(groups[1:])}
    return Built(
        {WAR_PROJECTIONS: projections},
        check_results=check_results,
        metadata={"backtest": groups.round(3).to_dict("records")},
    )


@spanning_asset(INTERVAL_WIDTH_DRIVERS, group_name="projection", deps=[war_projections, pitcher_seasons])
def interval_width_drivers(store: Store) -> Built:
    projections = store.read(WAR_PROJECTIONS)
    if not (projections["role"] == "starter").any():
        return Built(metadata={"skipped": TOO_LITTLE_HISTORY})
    from stockyard_assets.projection.width_drivers import explain_widths, summarise_drivers
    from stockyard_assets.reports.projection_plots import width_beeswarm

    inputs, shap_values = explain_widths(projections, store.read(PITCHER_SEASONS))
    path, png = store.reports / "interval_width_drivers.png", width_beeswarm(inputs, shap_values)
    metadata = {"beeswarm": plot(png), "file": link(store, path)}
    return Built({INTERVAL_WIDTH_DRIVERS: summarise_drivers(inputs, shap_values)}, {path: png}, metadata=metadata)
