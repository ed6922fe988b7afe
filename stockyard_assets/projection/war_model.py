"""Next-season WAR by conformalized quantile regression, each season from earlier ones alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost as xgb
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from stockyard_assets.projection.predictors import predictors
from stockyard_assets.store.tables.projections import QUANTILE_NAMES, QUANTILES, WAR_MODEL

COVERAGE = 0.9
TAILS = np.array([1 - COVERAGE, 1 + COVERAGE]) / 2
FOLDS = 4
MIN_SEASONS_OF_OUTCOMES, MIN_ROWS, MIN_ROWS_IN_A_ROLE = 2, 150, 60
RIDGE = 100.0
BOOSTING = {"max_depth": 2, "learning_rate": 0.1, "min_child_weight": 60, "nthread": 1}
ROUNDS = 30
# Known only for seasons with pitches. Each group must first prove itself on earlier projections' errors.
EXTRAS = {"grades": ["stuff_plus", "pitching_plus"], "late": ["late_speed_change_mph", "days_absent_at_end"]}
MIN_ROWS_FOR_EXTRAS = 200


@dataclass(frozen=True)
class Fit:
    """A ridge for the mean, another for the spread, and boosted tails that start from both."""

    mean: Pipeline
    spread: np.ndarray
    start: np.ndarray
    tails: xgb.Booster

    @classmethod
    def of(cls, x: pd.DataFrame, war: np.ndarray) -> "Fit":
        mean = make_pipeline(StandardScaler(), Ridge(RIDGE)).fit(x, war, ridge__sample_weight=1 / (0.5 + x["exposure"]))
        centre = mean.predict(x)
        terms = _spread_terms(x, centre)
        spread = np.linalg.lstsq(terms, np.abs(war - centre), rcond=None)[0]
        scaled = (war - centre) / _at_least(terms @ spread)
        start = np.quantile(scaled, TAILS)
        data = xgb.DMatrix(x.assign(centre=centre), scaled, base_margin=np.tile(start, (len(x), 1)), nthread=1)
        objective = {"objective": "reg:quantileerror", "quantile_alpha": TAILS}
        return cls(mean, spread, start, xgb.train(BOOSTING | objective, data, ROUNDS))

    def predict(self, x: pd.DataFrame) -> np.ndarray:
        """Columns: mean, spread, 5th and 95th percentile."""
        centre = self.mean.predict(x)
        spread = _at_least(_spread_terms(x, centre) @ self.spread)
        tails = self.tails.inplace_predict(x.assign(centre=centre), base_margin=np.tile(self.start, (len(x), 1)))
        return np.column_stack([centre, spread, centre[:, None] + spread[:, None] * tails])


def _spread_terms(x: pd.DataFrame, centre: np.ndarray) -> np.ndarray:
    return np.column_stack(
        [np.ones(len(x)), centre.clip(0), np.sqrt(centre.clip(0)), x["exposure"], x["age"].clip(upper=0)]
    )


def _at_least(spread: np.ndarray) -> np.ndarray:
    return np.maximum(spread, 0.08)


def project_every_season(rows: pd.DataFrame) -> pd.DataFrame:
    projections = [
        project_season(known, rows[rows["season"] == season])
        for season in sorted(set(rows["season"]))
        if len(known := rows[(rows["season"] < season) & rows["actual_war"].notna()]) >= MIN_ROWS
        and known["season"].nunique() >= MIN_SEASONS_OF_OUTCOMES
    ]
    return pd.concat(projections, ignore_index=True)[WAR_MODEL.names] if projections else pd.DataFrame()


def project_season(known: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Cross-conformal: every earlier row is predicted by a fit that never saw its pitcher, and calibrates the rest."""
    x_known, x, war = predictors(known), predictors(rows), known["actual_war"].to_numpy()
    fold, unseen, predicted = known["pitcher"].to_numpy() % FOLDS, np.zeros((len(known), 4)), np.zeros((len(rows), 4))
    for number in np.unique(fold):
        fit = Fit.of(x_known[fold != number], war[fold != number])
        unseen[fold == number] = fit.predict(x_known[fold == number])
        predicted += fit.predict(x) / len(np.unique(fold))
    used = {}
    for name, columns in EXTRAS.items():
        shift = _shift_from_extras(known[columns], (war - unseen[:, 0]) / unseen[:, 1], rows[columns])
        predicted[:, [0, 2, 3]] += (shift * predicted[:, 1])[:, None]
        used[name] = shift != 0
    quantiles = np.zeros((len(rows), len(QUANTILES)))
    for role in set(rows["role"]):
        peers, members = (known["role"] == role).to_numpy(), (rows["role"] == role).to_numpy()
        peers = peers | (peers.sum() < MIN_ROWS_IN_A_ROLE)
        quantiles[members] = _calibrated_quantiles(unseen[peers], war[peers], predicted[members])
    mean = predicted[:, 0].clip(quantiles[:, 0], quantiles[:, -1])
    return rows.assign(war=mean, uses_grades=used["grades"], **dict(zip(QUANTILE_NAMES, quantiles.T, strict=True)))


def _calibrated_quantiles(unseen: np.ndarray, war: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Each end moves by its own conformal margin. Inner quantiles are where earlier seasons fell between the ends."""
    level = min((1 + COVERAGE) / 2 * (1 + 1 / len(war)), 1)
    below, above = (
        np.quantile(miss / unseen[:, 1], level, method="higher") for miss in (unseen[:, 2] - war, war - unseen[:, 3])
    )

    def ends(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        low = rows[:, 2] - below * rows[:, 1]
        return low, np.maximum(rows[:, 3] + above * rows[:, 1] - low, 0.01)

    (known_low, known_width), (low, width) = ends(unseen), ends(predicted)
    inner = np.quantile((war - known_low) / known_width, QUANTILES[1:-1]).clip(0, 1)
    return low[:, None] + width[:, None] * np.array([0, *inner, 1])


def _shift_from_extras(known: pd.DataFrame, errors: np.ndarray, rows: pd.DataFrame) -> np.ndarray:
    """In units of spread. Zero unless the extras cut earlier errors out of fold, by two standard errors."""
    usable, shift = known.notna().all(axis=1).to_numpy(), np.zeros(len(rows))
    if usable.sum() < MIN_ROWS_FOR_EXTRAS:
        return shift
    centre, scale = known[usable].mean(), known[usable].std().clip(1e-6)
    x, errors = ((known[usable] - centre) / scale).clip(-3, 3).to_numpy(), errors[usable] - errors[usable].mean()
    hat = np.linalg.solve(x.T @ x + RIDGE * np.eye(x.shape[1]), x.T)
    left_out = (errors - x @ (hat @ errors)) / (1 - np.einsum("ij,ji->i", x, hat))
    gain = errors**2 - left_out**2
    if gain.mean() < 2 * gain.std() / np.sqrt(len(gain)):
        return shift
    return ((rows - centre) / scale).clip(-3, 3).fillna(0).to_numpy() @ (hat @ errors)
