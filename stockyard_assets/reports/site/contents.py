"""Everything that a season's page shows, as plain data."""

import json
from collections import defaultdict
from typing import Any

import pandas as pd

from stockyard_assets.baseball.vocabulary import PITCH_GROUPS, PITCH_TYPES, SPRING
from stockyard_assets.daily.movers import FALSE_ALARM_RATE
from stockyard_assets.daily.start import against_normal
from stockyard_assets.explain.labels import describe_groups
from stockyard_assets.grades.surface import REACH, value_surface
from stockyard_assets.models.bundle import Bundle, is_in_sample
from stockyard_assets.models.plan import LOCATION_PARTS
from stockyard_assets.pitches.completeness import describe_holes
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.projection.reading import made_after
from stockyard_assets.reports.arsenals import arsenals, ranked_pitchers
from stockyard_assets.reports.projection_tables import LEGEND, describe_drivers, period, projection_cells
from stockyard_assets.reports.results import with_results
from stockyard_assets.reports.waterfall import Subject, feature_bars, fold
from stockyard_assets.reports.wording import legend, provenance
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import MOVERS, OUTINGS, STUFF_SENSITIVITY
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import GAME_GRADES, PITCHER_SPLIT_GRADES, PLUS_NAMES
from stockyard_assets.store.tables.pitches import SEASON_COMPLETENESS
from stockyard_assets.store.tables.projections import FORECASTS, QUANTILE_NAMES
from stockyard_assets.store.tables.shap import PITCHER_ERA, UNIT_FEATURES, UNITS

POINTS_A_PITCH_TYPE = 50
SURFACE_CELLS = 24
MOVER_DAYS = 7
BARS = 7


def season_contents(store: Store, bundle: Bundle, season: int) -> dict[str, Any]:
    pitchers = with_results(ranked_pitchers(store, season), store, season)
    # The page keeps two decimals, so rates go as percentages.
    pitchers = pitchers.assign(**100 * pitchers[["strikeout_rate", "walk_rate", "whiff_rate"]])
    for table in (PITCHER_ERA, FORECASTS):
        pitchers = pitchers.merge(store.read(table, season).drop(columns=["name", "pitches"], errors="ignore"), "left")
    games, movers = store.read(GAME_GRADES, season).sort_values("game_date"), store.read(MOVERS, season)
    through = pitchers["last_game"].max()
    units = arsenals(store, season).merge(store.read(STUFF_SENSITIVITY, season), "left")
    projections = made_after(store, season)
    projections = projections[projections["pitcher"].isin(pitchers["pitcher"])]
    on_mlb_scale = [f"{name}_mlb" for name in PLUS_NAMES]
    tables = {
        "pitchers": pitchers,
        "arsenals": units.drop(columns=["season", "name", "role", "in_sample", "last_game"]),
        "splits": store.read(
            PITCHER_SPLIT_GRADES, season, ["pitcher", "stand", "pitches", "guess", *PLUS_NAMES, *on_mlb_scale]
        ),
        "games": regular_season(games)[
            ["pitcher", "game_date", "pitches", "stuff_plus", "command_plus", "pitching_plus"]
        ],
        "lastOutings": _last_outings(store, season, games),
        "movers": movers.assign(recent=movers["game_date"] > through - pd.Timedelta(days=MOVER_DAYS)),
        "war": projections.dropna(subset="war").drop_duplicates("pitcher")[
            ["pitcher", "season", "horizon", "war", *QUANTILE_NAMES]
        ],
    }
    return {
        "season": season,
        "note": provenance(
            through,
            store.simulated,
            is_in_sample(store, season),
            describe_holes(store.read(SEASON_COMPLETENESS, season)),
        ),
        "legend": " ".join(legend([pitchers, units], said_of_estimates=False)),
        "model": bundle.id,
        "simulated": store.simulated,
        "falseAlarmRate": FALSE_ALARM_RATE,
        "pitchNames": {code: name for code, (name, _) in PITCH_TYPES.items()},
        "tables": {name: _columns(rows) for name, rows in tables.items()},
        "projections": _projections(projections),
        "units": _units(store, season),
        "reach": REACH,
        "surfaces": _surfaces(bundle),
    }


def _columns(rows: pd.DataFrame) -> dict[str, Any]:
    rows = rows.assign(**{name: rows[name].dt.strftime("%Y-%m-%d") for name in rows.select_dtypes("datetime")})
    return json.loads(rows.to_json(orient="split", index=False, double_precision=2))


def _projections(rows: pd.DataFrame) -> dict[str, Any]:
    """The labels once, and by pitcher each projection's period, drivers and figures, worded as the CLI has them."""
    labels, by_pitcher = [], defaultdict(list)
    for row in rows.to_dict("records"):
        cells = projection_cells(row)
        labels = [label for _, label in cells]
        by_pitcher[row["pitcher"]].append([period(row), describe_drivers(row), *cells.values()])
    return {"labels": labels, "legend": LEGEND, "byPitcher": by_pitcher}


def _last_outings(store: Store, season: int, games: pd.DataFrame) -> pd.DataFrame:
    outings = store.read(OUTINGS, [season - 1, season], where=[("game_type", "!=", SPRING)])
    last = games[games["game_type"] != SPRING].groupby("pitcher")[["game_pk", "game_date"]].last()
    compared = against_normal(outings, outings["game_pk"] == outings["pitcher"].map(last["game_pk"]))
    compared = compared[["pitcher", "pitch_type", "pitches", "quantity", "now", "normal", "verdict"]]
    return compared.assign(game_date=compared["pitcher"].map(last["game_date"]))


def _units(store: Store, season: int) -> dict[str, Any]:
    """By "<pitcher> <pitch type>": its group, a sample of its pitches in tenths, and its two waterfalls."""
    meta = {"groups": describe_groups()}
    units: dict[str, dict[str, Any]] = defaultdict(dict)
    facts = {(row["pitcher"], row["pt"]): row for row in store.read(UNIT_FEATURES, season).to_dict("records")}
    for model, table in UNITS.items():
        for row in store.read(table, season, where=[("target", "==", "plus")]).to_dict("records"):
            subject = Subject(facts[row["pitcher"], row["pt"]], {"plus": row})
            bars = [
                [bar.label, bar.detail, round(bar.value, 1)] for bar in fold(feature_bars(meta, subject, "plus"), BARS)
            ]
            units[f"{row['pitcher']} {row['pt']}"] |= {"group": subject.facts["group"], model: bars}
    drawn = ["run_in", "ride_in", "zone_x", "zone_z"]
    pitches = regular_season(
        store.read(PITCH_FEATURES, season, ["game_type", "pitcher", "pitch_type", "stand", *drawn])
    )
    sample = pitches.sample(frac=1, random_state=0).groupby(["pitcher", "pitch_type"]).head(POINTS_A_PITCH_TYPE)
    points = (10 * sample[drawn]).round().assign(right=sample["stand"] == "R").to_numpy(int)
    for (pitcher, pitch_type), rows in sample.groupby(["pitcher", "pitch_type"]).indices.items():
        units[f"{pitcher} {pitch_type}"]["points"] = points[rows].tolist()
    return units


def _surfaces(bundle: Bundle) -> dict[str, Any]:
    """By "<group> <batter's side> <pitcher's hand>"."""
    return {
        f"{PITCH_GROUPS[part.group or 0]} {part.stand} {hand}": value_surface(
            bundle.sub_models[part.name], part, bundle.run_values, hand == part.stand, SURFACE_CELLS
        )
        .round(1)
        .tolist()
        for part in LOCATION_PARTS
        for hand in "RL"
    }
