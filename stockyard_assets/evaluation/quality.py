"""The champion's record. Seasons outside training are reported here, and the gate does not rank by them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR, OUTCOMES
from stockyard_assets.evaluation.bootstrap import Resampler
from stockyard_assets.evaluation.correlations import across_seasons, record, records
from stockyard_assets.evaluation.held_out import evaluation_folder
from stockyard_assets.evaluation.measures import measure_season
from stockyard_assets.evaluation.scoring import (
    FEATURES_TO_SCORE,
    GRADES_TO_SCORE,
    PROBABILITIES_AT_COUNT,
    RESULTS,
    mean_by,
    score_pitches,
    score_units,
)
from stockyard_assets.features.stored import read_for, read_regular_season
from stockyard_assets.grades.checks import calibration_error
from stockyard_assets.grades.recalibration import EDGE_INPUTS, Recalibration, probabilities_before
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.bundle import Bundle, is_in_sample
from stockyard_assets.models.stages import log_loss
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.folder import Store, read_parquet
from stockyard_assets.store.schema import Table
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.evaluation import SCORED_UNITS, SEASON_ACCURACY
from stockyard_assets.store.tables.grades import PITCH_GRADES, probability_columns
from stockyard_assets.store.tables.lines import GAME_LINES

MIN_PITCHES_TO_JUDGE = 20_000


def measure_new_season(store: Store, champion: Bundle, season: int) -> dict[Table, pd.DataFrame]:
    if is_in_sample(store, season):
        return {}
    pitches = read_regular_season(store, season, [*FEATURES_TO_SCORE, *EDGE_INPUTS], RESULTS)
    if len(pitches) < MIN_PITCHES_TO_JUDGE:
        return {}
    grades = read_for(pitches, store, PITCH_GRADES, season, GRADES_TO_SCORE, ONLY_REGULAR)
    unaided = pd.DataFrame(_before_recalibration(pitches, grades, stored_recalibration(store, champion, season)))
    scored = score_pitches(pitches, grades)
    units = score_units(scored, store.read(GAME_LINES, season))
    measures = pd.concat([measure_season(scored, units), unaided.assign(season=season)], ignore_index=True)
    return {SEASON_ACCURACY: measures, SCORED_UNITS: units}


def _before_recalibration(
    pitches: pd.DataFrame, grades: pd.DataFrame, terms: Recalibration | None
) -> Iterator[dict[str, Any]]:
    """The recalibration is fitted on the season's own outcomes, so only these figures are wholly out of sample."""
    labels, resampler = pitches[LABELS].to_numpy(), Resampler(pitches["pitcher"])
    for model, columns in PROBABILITIES_AT_COUNT.items():
        chances = probabilities_before(grades[probability_columns(columns)].to_numpy(), pitches, model, terms)
        losses = mean_by(pitches[["pitcher"]].assign(loss=log_loss(chances, labels)), ["pitcher"], ["loss"])
        yield record("log_loss_before_recalibration", model, "", resampler.mean(losses, "loss"))
        if model == "pitching":
            for outcome, error in zip(OUTCOMES, calibration_error(chances, labels), strict=True):
                yield record("calibration_error_before_recalibration", model, outcome, error, len(pitches))


def gather_quality(store: Store, champion: Bundle) -> pd.DataFrame:
    units = {season: store.read(SCORED_UNITS, season) for season in store.seasons(SCORED_UNITS)}
    is_mlb, own = Settings.load(store).league == MLB, store.read(SEASON_ACCURACY)
    if is_mlb and (held_out := evaluation_folder(store, champion.id) / "units.parquet").exists():
        units[champion.seasons[-1]] = read_parquet(held_out).to_pandas()
    across = [
        pd.DataFrame(records(across_seasons(units[season], units[later]))).assign(season=season)
        for season, later in pairwise(sorted(units))
        if later == season + 1
    ]
    # Another league shows the model's record in MLB only until it has one of its own.
    of_model = [pd.DataFrame(champion.card["evaluation"])] if is_mlb or own.empty else []
    measures = pd.concat([*of_model, own, *across])
    is_held_out = measures["season"].isin(champion.seasons if of_model else [])
    sample = is_held_out.map({True: "held out" if is_mlb else "held out in MLB", False: "new season"})
    return measures.assign(sample=sample).dropna(subset="value").reset_index(drop=True)
