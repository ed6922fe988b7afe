"""The champion's record. Seasons outside training are reported here, and never gate."""

from itertools import pairwise

import pandas as pd

from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.evaluation.correlations import across_seasons, records
from stockyard_assets.evaluation.held_out import evaluation_folder
from stockyard_assets.evaluation.measures import measure_season
from stockyard_assets.evaluation.scoring import FEATURES_TO_SCORE, GRADES_TO_SCORE, RESULTS, score_pitches, score_units
from stockyard_assets.features.stored import read_for, read_regular_season
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.evaluation import SCORED_UNITS, SEASON_ACCURACY
from stockyard_assets.store.tables.grades import PITCH_GRADES
from stockyard_assets.store.tables.lines import GAME_LINES

MIN_PITCHES_TO_JUDGE = 20_000


def measure_new_season(store: Store, champion: Bundle, season: int) -> dict[Table, pd.DataFrame]:
    if season in champion.seasons:
        return {}
    pitches = read_regular_season(store, season, FEATURES_TO_SCORE, RESULTS)
    if len(pitches) < MIN_PITCHES_TO_JUDGE:
        return {}
    scored = score_pitches(pitches, read_for(pitches, store, PITCH_GRADES, season, GRADES_TO_SCORE, ONLY_REGULAR))
    units = score_units(scored, store.read(GAME_LINES, season))
    return {SEASON_ACCURACY: measure_season(scored, units), SCORED_UNITS: units}


def gather_quality(store: Store, champion: Bundle) -> pd.DataFrame:
    units = {season: store.read(SCORED_UNITS, season) for season in store.seasons(SCORED_UNITS)}
    if (held_out := evaluation_folder(store, champion.id) / "units.parquet").exists():
        units[champion.seasons[-1]] = pd.read_parquet(held_out)
    across = [
        pd.DataFrame(records(across_seasons(units[season], units[later]))).assign(season=season)
        for season, later in pairwise(sorted(units))
        if later == season + 1
    ]
    measures = pd.concat([pd.DataFrame(champion.card["evaluation"]), store.read(SEASON_ACCURACY), *across])
    sample = measures["season"].isin(champion.seasons).map({True: "held out", False: "new season"})
    return measures.assign(sample=sample).dropna(subset="value").reset_index(drop=True)
