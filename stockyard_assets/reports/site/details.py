"""What only a pitcher's own page needs. The browser unpacks it when the first one is opened."""

from collections import defaultdict
from typing import Any

import pandas as pd

from stockyard_assets.advice.reference import Reference
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR, PITCH_GROUPS, SPRING
from stockyard_assets.daily.start import against_normal
from stockyard_assets.explain.labels import describe_groups
from stockyard_assets.grades.surface import REACH, value_surface
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.models.plan import LOCATION_PARTS
from stockyard_assets.projection.reading import made_after
from stockyard_assets.reports.advice_tables import DESIGN_LEGEND, DISTANCE
from stockyard_assets.reports.projection_tables import LEGEND, describe_drivers, period, projection_cells
from stockyard_assets.reports.site import EARLIER_SEASONS
from stockyard_assets.reports.site.comparables import comparables
from stockyard_assets.reports.site.designs import staff_designs
from stockyard_assets.reports.site.league import GRADE_COLUMNS, arsenal_rows, graded, season_rows
from stockyard_assets.reports.site.packing import as_columns, rounded
from stockyard_assets.reports.waterfall import Subject, feature_bars, fold
from stockyard_assets.reports.wording import decimals
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import OUTINGS, STUFF_SENSITIVITY
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import (
    GAME_GRADES,
    PITCH_TYPE_SPLIT_GRADES,
    PITCHER_GRADES,
    PITCHER_SPLIT_GRADES,
)
from stockyard_assets.store.tables.projections import QUANTILE_NAMES
from stockyard_assets.store.tables.shap import UNIT_FEATURES, UNITS

POINTS_A_PITCH_TYPE = 50
SURFACE_CELLS = 24
BARS = 7


def pitcher_details(store: Store, bundle: Bundle, season: int, pitchers: pd.Series) -> dict[str, Any]:
    games = store.read(GAME_GRADES, season).sort_values(["game_date", "game_pk"])
    projections = made_after(store, season)
    projections = projections[projections["pitcher"].isin(pitchers)]
    war = projections.dropna(subset="war").drop_duplicates("pitcher")
    sides = ["pitcher", "pitch_type", "stand", "pitches", "guess", *(n for n in GRADE_COLUMNS if "pitching" in n)]
    reference = Reference.load(store, season)
    profiles, nearest = comparables(store, reference, season)
    tables = {
        "profiles": profiles,
        "splits": graded(store.read(PITCHER_SPLIT_GRADES, season), ["pitcher", "stand"]),
        "sides": store.read(PITCH_TYPE_SPLIT_GRADES, season, sides),
        "sensitivities": store.read(STUFF_SENSITIVITY, season).drop(columns=["season", "pitches_sampled"]),
        "games": store.read(
            GAME_GRADES,
            season,
            ["pitcher", "game_date", "pitches", "stuff_plus", "command_plus", "pitching_plus"],
            ONLY_REGULAR,
        ).sort_values(["pitcher", "game_date"]),
        "lastOutings": _last_outings(store, season, games),
        "war": war[["pitcher", "season", "horizon", "as_of", "war", *QUANTILE_NAMES]],
        **_history(store, season, pitchers),
    }
    return {
        "tables": {name: as_columns(rows) for name, rows in tables.items()},
        "projections": _projections(projections),
        "comparables": {"byPitcher": nearest, "legend": f"{reference.describe()} {DISTANCE}"},
        "designs": {"byPitcher": staff_designs(store, bundle, reference, season), "legend": DESIGN_LEGEND},
        **_units(store, season),
        "reach": REACH,
        "surfaces": _surfaces(bundle),
    }


def earlier_seasons(store: Store, season: int) -> list[int]:
    """A page holds nothing later than its own season, so that a new day never changes an old page."""
    return [year for year in range(season - EARLIER_SEASONS, season) if store.has(PITCHER_GRADES, year)]


def _history(store: Store, season: int, pitchers: pd.Series) -> dict[str, pd.DataFrame]:
    seasons, tables = earlier_seasons(store, season), {}
    for name, read in (("earlierSeasons", season_rows), ("earlierArsenals", arsenal_rows)):
        rows = pd.concat([read(store, year) for year in seasons] or [pd.DataFrame(columns=["pitcher"])])
        tables[name] = rows[rows["pitcher"].isin(pitchers)]
    return tables


def _projections(rows: pd.DataFrame) -> dict[str, Any]:
    """The labels once, and by pitcher each projection's period, drivers and figures, worded as the CLI has them."""
    labels, by_pitcher = [], defaultdict(list)
    for row in rows.to_dict("records"):
        cells = projection_cells(row)
        labels = [label for _, label in cells]
        by_pitcher[row["pitcher"]].append([period(row), describe_drivers(row), *cells.values()])
    return {"labels": labels, "legend": LEGEND, "byPitcher": by_pitcher}


def _last_outings(store: Store, season: int, games: pd.DataFrame) -> pd.DataFrame:
    """One row a pitcher and pitch type. Each quantity is its value, its change from his normal, and the verdict."""
    outings = store.read(OUTINGS, [season - 1, season], where=[("game_type", "!=", SPRING)])
    last = games[games["game_type"] != SPRING].groupby("pitcher")[["game_pk", "game_date", "game_type"]].last()
    rows = against_normal(outings, outings["game_pk"] == outings["pitcher"].map(last["game_pk"]))
    cells = [
        [rounded(now, decimals(quantity)), rounded(now - normal, decimals(quantity)), verdict]
        for quantity, now, normal, verdict in rows[["quantity", "now", "normal", "verdict"]].itertuples(index=False)
    ]
    keys = ["pitcher", "pitch_type", "pitches"]
    wide = rows.assign(cell=cells).pivot(index=keys, columns="quantity", values="cell").reset_index()
    wide = wide.sort_values(["pitcher", "pitches"], ascending=[True, False])
    return wide.join(last[["game_date", "game_type"]], on="pitcher")


def _units(store: Store, season: int) -> dict[str, Any]:
    """By "<pitcher> <pitch type>": its group, a sample of its pitches in tenths, and its two waterfalls.

    A waterfall is how many bars stand alone, the sum of the rest, and every bar's label and points, largest first.
    Labels are positions in `barLabels`, and what is written under them is in the unit's `values`.
    """
    meta = {"groups": describe_groups()}
    units: dict[str, dict[str, Any]] = defaultdict(dict)
    labels: dict[str, int] = defaultdict(lambda: len(labels))
    facts = {(row["pitcher"], row["pt"]): row for row in store.read(UNIT_FEATURES, season).to_dict("records")}
    for model, table in UNITS.items():
        for row in store.read(table, season, where=[("target", "==", "plus")]).to_dict("records"):
            subject, unit = Subject(facts[row["pitcher"], row["pt"]], {"plus": row}), f"{row['pitcher']} {row['pt']}"
            bars = feature_bars(meta, subject, "plus")
            *alone, rest = fold(bars, BARS)
            ranked = sorted(bars, key=lambda bar: -abs(bar.value))
            units[unit]["group"] = subject.facts["group"]
            units[unit].setdefault("values", {}).update({labels[bar.label]: bar.detail for bar in bars})
            units[unit][model] = [
                len(alone),
                round(rest.value, 1),
                [labels[bar.label] for bar in ranked],
                [round(bar.value, 1) for bar in ranked],
            ]
    drawn = ["run_in", "ride_in", "zone_x", "zone_z"]
    pitches = store.read(PITCH_FEATURES, season, ["pitcher", "pitch_type", "stand", *drawn], ONLY_REGULAR)
    sample = pitches.sample(frac=1, random_state=0).groupby(["pitcher", "pitch_type"]).head(POINTS_A_PITCH_TYPE)
    sample = sample.sort_values(["stand", "run_in"])
    points = (10 * sample[drawn]).round().assign(right=sample["stand"] == "R").to_numpy(int)
    for (pitcher, pitch_type), rows in sample.groupby(["pitcher", "pitch_type"]).indices.items():
        units[f"{pitcher} {pitch_type}"]["points"] = points[rows].T.tolist()
    return {"units": units, "barLabels": list(labels)}


def _surfaces(bundle: Bundle) -> dict[str, Any]:
    """By "<group> <batter's side> <pitcher's hand>", in whole runs per 100 pitches."""
    return {
        f"{PITCH_GROUPS[part.group or 0]} {part.stand} {hand}": value_surface(
            bundle.sub_models[part.name], part, bundle.run_values, hand == part.stand, SURFACE_CELLS
        )
        .round()
        .astype(int)
        .tolist()
        for part in LOCATION_PARTS
        for hand in "RL"
    }
