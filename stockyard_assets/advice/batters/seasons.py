"""A stored season's batter model, and the check that it must pass."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from stockyard_assets.advice.batters.fitting import Evidence, fit_prior, fit_tendencies, gather_evidence
from stockyard_assets.advice.batters.tendencies import Tendencies
from stockyard_assets.advice.batters.terms import TERM_INPUTS
from stockyard_assets.check_result import CheckResult
from stockyard_assets.features.stored import read_for, read_regular_season
from stockyard_assets.models.stages import log_loss, margins_of, probabilities
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.advice import BATTER_EVIDENCE, BATTER_TENDENCIES, SEASONS_REMEMBERED
from stockyard_assets.store.tables.grades import PITCH_GRADES, probability_columns

WEIGHT_AFTER_A_YEAR = 0.6
SHARE_HELD_OUT = 0.2
MIN_PITCHES_TO_CHECK, MIN_BATTERS_TO_CHECK = 2000, 20
STANDARD_ERRORS_TO_FAIL = 3


@threadpool_limits.wrap(1, user_api="blas")  # The matrices are small, and the result is then the same on any machine.
def fit_season(store: Store, season: int) -> tuple[dict[Table, pd.DataFrame], CheckResult]:
    """The season's two tables. The check is of the same fit without the season's last days, on those days."""
    pitches = read_regular_season(store, season, [*TERM_INPUTS, "game_date"], ["batter", *LABELS])
    if (pitches := pitches[pitches["batter"] > 0]).empty:
        return {}, CheckResult(True, "no regular-season pitch has a known batter yet")
    margins = margins_of(read_for(pitches, store, PITCH_GRADES, season, probability_columns("pitching")).to_numpy())
    labels, through = pitches[LABELS].to_numpy(), pitches["game_date"].max()
    last = (pitches["game_date"] > pitches["game_date"].quantile(1 - SHARE_HELD_OUT)).to_numpy()
    early, late = (gather_evidence(pitches[rows], margins[rows], labels[rows]) for rows in (~last, last))
    known = early
    for year in range(season - SEASONS_REMEMBERED + 1, season):
        if store.has(BATTER_EVIDENCE, year):
            years_ago = (through - pd.Timestamp(year, 10, 1)).days / 365
            known = known.plus(Evidence.from_rows(store.read(BATTER_EVIDENCE, year)), WEIGHT_AFTER_A_YEAR**years_ago)
    prior = fit_prior(known)
    result = check_tendencies(fit_tendencies(known, prior), pitches[last], margins[last], labels[last])
    tables = {
        BATTER_TENDENCIES: fit_tendencies(known.plus(late), prior).to_rows().assign(season=season, through=through),
        BATTER_EVIDENCE: early.plus(late).to_rows().assign(season=season),
    }
    return {table: rows[list(dict.fromkeys([*table.names, *rows]))] for table, rows in tables.items()}, result


def check_tendencies(
    tendencies: Tendencies, pitches: pd.DataFrame, margins: np.ndarray, labels: np.ndarray
) -> CheckResult:
    """Fails if they predict these pitches clearly worse than Pitching alone. Errors are clustered by batter."""
    if len(pitches) < MIN_PITCHES_TO_CHECK or pitches["batter"].nunique() < MIN_BATTERS_TO_CHECK:
        return CheckResult(True, f"the {len(pitches):,} latest pitches are too few to check on")
    alone, together = (log_loss(probabilities(m), labels) for m in (margins, margins + tendencies.shifts(pitches)))
    harm = (together - alone).astype(float)
    by_batter = pd.Series(harm - harm.mean()).groupby(pitches["batter"].to_numpy()).sum()
    error = np.sqrt((by_batter**2).sum()) / len(harm)
    return CheckResult(
        bool(harm.mean() <= STANDARD_ERRORS_TO_FAIL * error),
        f"on the {len(harm):,} latest pitches, held out, log loss is {together.mean():.4f} with the batters "
        f"and {alone.mean():.4f} without (standard error of the gap {error:.4f})",
    )
