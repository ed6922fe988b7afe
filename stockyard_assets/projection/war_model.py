"""WAR's quantiles, by conformalized quantile regression."""

from __future__ import annotations

import numpy as np
import pandas as pd
import xgboost as xgb
from pydantic import BaseModel

from stockyard_assets.projection.conformal import NEIGHBOURS_FOR_MIDDLE, TAILS, LocalQuantiles, groups_of
from stockyard_assets.projection.regression import folds_of
from stockyard_assets.store.tables.projections import QUANTILE_NAMES, QUANTILES

BOOSTING = {
    **{"objective": "reg:quantileerror", "quantile_alpha": np.array(TAILS)},
    **{"max_depth": 2, "learning_rate": 0.1, "min_child_weight": 150, "max_bin": 32, "nthread": 1},
}
# On 2018-21, more boosting only made the intervals worse.
ROUNDS = 6
INPUTS = ["war", "innings", "chance_to_pitch", "start_share", "age", "career_speed", "career_walks", "latest_innings"]
LEAST_SPREAD = 0.02


class WarQuantiles(BaseModel):
    """Boosted trees fit the 5th and 95th percentiles, and each end then moves by a conformal margin."""

    spread: list[float]
    start: list[float]
    trees: str
    below: LocalQuantiles
    above: LocalQuantiles
    inner: LocalQuantiles
    """As shares of the upper end. A pitcher who does not pitch earns exactly 0, which a share keeps at 0."""

    @classmethod
    def of(cls, rows: pd.DataFrame) -> WarQuantiles:
        """Cross-conformal: each row calibrates the ends that trees without its pitcher gave it."""
        actual, centre, roles = (rows[name].to_numpy() for name in ("actual_war", "war", "role"))
        x, folds = rows[INPUTS].to_numpy(float), folds_of(rows["pitcher"])
        weights = np.linalg.lstsq(_spread_terms(rows), np.abs(actual - centre), rcond=None)[0].tolist()
        spread = _spread(rows, weights)
        errors = (actual - centre) / spread
        start = np.tile(np.quantile(errors, TAILS), (len(rows), 1))

        def boosted(used: np.ndarray) -> xgb.Booster:
            return xgb.train(BOOSTING, xgb.DMatrix(x[used], errors[used], base_margin=start[used], nthread=1), ROUNDS)

        tails = start.copy()
        for held_out in (folds % 2 == half for half in np.unique(folds % 2)):
            tails[held_out] = boosted(~held_out).inplace_predict(x[held_out], base_margin=start[held_out])
        below, above = (
            LocalQuantiles.of(errors - tails[:, end], centre, roles, [level]) for end, level in enumerate(TAILS)
        )
        high = _ends(rows, spread, tails, below, above)[1]
        groups = groups_of(rows).to_numpy()
        return cls(
            spread=weights,
            start=start[0].tolist(),
            trees=boosted(np.ones(len(rows), bool)).save_raw("json").decode(),
            below=below,
            above=above,
            inner=LocalQuantiles.of(actual / high, centre, groups, QUANTILES[1:-1], NEIGHBOURS_FOR_MIDDLE),
        )

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        trees = xgb.Booster({"nthread": 1}, model_file=bytearray(self.trees, "utf-8"))
        tails = trees.inplace_predict(rows[INPUTS].to_numpy(float), base_margin=np.tile(self.start, (len(rows), 1)))
        low, high = _ends(rows, _spread(rows, self.spread), tails, self.below, self.above)
        inner = high[:, None] * self.inner.at(rows["war"].to_numpy(), groups_of(rows).to_numpy())
        quantiles = np.column_stack([low, inner.clip(low[:, None], high[:, None]), high])
        return pd.DataFrame(quantiles, rows.index, QUANTILE_NAMES)


def _ends(
    rows: pd.DataFrame, spread: np.ndarray, tails: np.ndarray, below: LocalQuantiles, above: LocalQuantiles
) -> tuple[np.ndarray, np.ndarray]:
    centre, roles = rows["war"].to_numpy(), rows["role"].to_numpy()
    low, high = (
        centre + spread * (tails[:, end] + margin.at(centre, roles)[:, 0]) for end, margin in enumerate((below, above))
    )
    return np.minimum(low, centre), np.maximum(high, centre.clip(LEAST_SPREAD))


def _spread(rows: pd.DataFrame, weights: list[float]) -> np.ndarray:
    return np.maximum(_spread_terms(rows) @ weights, LEAST_SPREAD * np.sqrt(rows["mean_innings"].to_numpy()))


def _spread_terms(rows: pd.DataFrame) -> np.ndarray:
    """Luck grows with the root of his innings, and what an injury would cost with his WAR. Speed adds to both."""
    innings, speed = rows["mean_innings"].to_numpy(), rows["career_speed"].fillna(0).to_numpy()
    return np.column_stack([np.sqrt(innings), innings, rows["war"].clip(0), speed * innings])
