"""What people read: the model's record, and a site for each season."""

from pathlib import Path

from stockyard_assets.defs.assets import advice, daily, explain, grades, pitches, projection, sources
from stockyard_assets.defs.assets.gate import champion
from stockyard_assets.defs.declaring import Built, Check, season_asset, spanning_asset
from stockyard_assets.defs.metadata import link, plot
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.reports.site import EARLIER_SEASONS
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.evaluation import MODEL_QUALITY
from stockyard_assets.store.tables.grades import PITCHER_GRADES

# A season's page follows each pitcher back through these.
ACROSS_SEASONS = (
    grades.pitcher_grades,
    grades.pitch_type_grades,
    grades.game_grades,
    pitches.game_lines,
    sources.reported_lines,
    daily.outings,
    advice.pitch_profiles,
)
TEAMS_FOUND = Check("design_teams_found", "Each team that is to get design advice pitched this season.", blocking=False)


def page(store: Store, name: str | int) -> Path:
    return store.reports / f"{name}.html"


@spanning_asset(MODEL_QUALITY, group_name="reports", deps=[champion, grades.season_accuracy, grades.game_grades])
def model_quality(store: Store) -> Built:
    from stockyard_assets.evaluation.quality import gather_quality
    from stockyard_assets.reports.quality_plots import noise_and_reliability_plot
    from stockyard_assets.reports.quality_tables import headline_rows
    from stockyard_assets.reports.site.pages import quality_page

    bundle, path = champion_or_shipped(store), page(store, "quality")
    quality = gather_quality(store, bundle)
    png = noise_and_reliability_plot(quality)
    metadata = {"measures": headline_rows(quality), "noise and reliability": plot(png), "page": link(store, path)}
    return Built({MODEL_QUALITY: quality}, {path: quality_page(store, bundle, quality)}, metadata=metadata)


def publish_index(store: Store) -> None:
    from stockyard_assets.reports.site.index import index_page

    seasons = [season for season in store.seasons(PITCHER_GRADES) if page(store, season).exists()]
    write_bytes(page(store, "index"), index_page(seasons, store.simulated))


@season_asset(
    group_name="reports",
    deps=[
        *ACROSS_SEASONS,
        *(explain.shap_units, daily.movers, daily.stuff_sensitivity, projection.forecasts, projection.war_projections),
    ],
    needs=[PITCHER_GRADES],
    looks_back=dict.fromkeys(ACROSS_SEASONS, EARLIER_SEASONS),
    other_inputs=lambda store, _: (store.champion_id(), Settings.load(store).design_teams),
    checks=[TEAMS_FOUND],
    afterwards=publish_index,
)
def season_report(season: int, store: Store) -> Built:
    """One page that opens from disk with no network: the leaderboard, every pitcher and staff, and the movers."""
    from stockyard_assets.reports.site.contents import season_contents
    from stockyard_assets.reports.site.designs import check_teams
    from stockyard_assets.reports.site.pages import season_page

    contents = season_contents(store, champion_or_shipped(store), season)
    metadata = {"report": link(store, page(store, season)), "about": contents.note}
    checks = {TEAMS_FOUND: check_teams(store, season)}
    return Built(files={page(store, season): season_page(contents)}, check_results=checks, metadata=metadata)
