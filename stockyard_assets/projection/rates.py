"""ERA, FIP, strikeout rate and walk rate: from the career's lines, and then from what the grades add to them."""

from __future__ import annotations

import numpy as np
import pandas as pd
from pydantic import BaseModel

from stockyard_assets.projection.career import DECAY
from stockyard_assets.projection.regression import Linear, fit_ridge, folds_of
from stockyard_assets.store.tables.projections import CAREER, DRIVERS, RATES, SIGNALS

TYPICAL_AGE, NEWCOMERS_AGE = 29, 26
# At this many innings, a career says half of what it can, and a season's result counts half in a fit.
HALF_KNOWN_INNINGS = 60
# Pitches after which half of a signal is trusted. Stuff is known at once; location takes weeks.
PRIOR_PITCHES = {"stuff": 40, "stuff_whiffs": 40, "location": 400, "in_play": 200}
PRIOR_PITCHES |= {"pitching_whiffs": 200, "home_run_chance": 300, "balls": 300}
# LINES_PENALTY was chosen by leaving out each of 2016-21 in turn.
LINES_PENALTY, GRADES_PENALTY = 15.0, 150.0
# With shipped weights to start from, the penalty pulls toward them, and they count for about one season.
SHIPPED_PENALTY = 250.0
MIN_ROWS = 150
DRIVER_OF = {
    "walks": "walks",
    **dict.fromkeys(["strikeouts", "whiffs", "whiff_change", "strikeouts_unproven"], "strikeouts"),
    **dict.fromkeys(["home_runs", "fly_balls", "runs", "home_run_chance"], "contact"),
    **dict.fromkeys(["speed", "speed_change", "stuff", "stuff_whiffs", "pitching_whiffs"], "stuff"),
    **dict.fromkeys(["location", "balls", "in_play"], "location"),
    **dict.fromkeys(["starts", "role_change", "strikeouts_starting", "starts_unproven"], "role"),
    **dict.fromkeys(["age", "young", "age_unproven"], "age"),
    "unproven": "experience",
}
LEAGUE, ACTUAL = ([f"{prefix}_{rate}" for rate in RATES] for prefix in ("league", "actual"))
# In the order of `RATES`.
RATE_FLOORS = np.array([1.0, 1.0, 0.02, 0.01])


class RateModel(BaseModel):
    lines: Linear
    usual_grades: Linear
    """The grades that go with such lines. Only a grade's distance from them adds to the lines."""
    grades: Linear

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each rate, and the parts of the ERA. `rows` must hold the whole league of each date."""
        x = line_inputs(rows)
        news = _grade_residuals(rows, self.usual_grades.predict(x))
        rates = rows[LEAGUE].to_numpy() + self.lines.predict(x) + self.grades.predict(news)
        parts = pd.concat([self.lines.parts(x, 0), self.grades.parts(news, 0)], axis=1)
        drivers = parts.T.groupby(DRIVER_OF).sum().T[list(DRIVERS)].add_prefix("era_from_")
        return pd.DataFrame(np.maximum(rates, RATE_FLOORS), rows.index, list(RATES)).join(drivers)


def unproven(rows: pd.DataFrame) -> pd.Series:
    """1 for a pitcher with no innings, and near 0 for one with many."""
    return HALF_KNOWN_INNINGS / (rows["career_innings"].fillna(0) + HALF_KNOWN_INNINGS)


def line_inputs(rows: pd.DataFrame) -> pd.DataFrame:
    """Against the average inning of the date's league, so that the projections average to the league's."""
    x = rows[[f"career_{name}" for name in CAREER]].set_axis(list(CAREER), axis=1).fillna(0)
    age = rows["age"].fillna(NEWCOMERS_AGE) - TYPICAL_AGE
    x = x.assign(age=age, young=(age + 2).clip(upper=0), unproven=unproven(rows))
    x = x.assign(**{f"{name}_unproven": x[name] * x["unproven"] for name in ("age", "starts", "strikeouts")})
    return _centred(x.assign(strikeouts_starting=x["strikeouts"] * x["starts"]), rows["latest_innings"], rows["as_of"])


def fit_rates(rows: pd.DataFrame, shipped: RateModel | None, is_later: bool) -> tuple[RateModel, pd.DataFrame]:
    """The model, and each row's rates as a fit without its pitcher gives them.

    The shipped weights of the lines are a starting point only for a season that `is_later` than those behind them.
    """
    x, folds, replayed = line_inputs(rows), folds_of(rows["pitcher"]), rows["share_left"].notna().to_numpy()
    actual = rows[ACTUAL].assign(actual_era=rows["actual_era"].fillna(rows["actual_fip"]))
    innings = rows["outcome_innings"].where(actual.notna().all(axis=1)).fillna(0)
    # The replays of one season overlap, and together hold about as much as two seasons do.
    weights = (innings / (innings + HALF_KNOWN_INNINGS) * np.where(replayed, 0.5, 1)).to_numpy()
    y = (actual - rows[LEAGUE].to_numpy()).clip(-8, 8).fillna(0)

    def fit(
        inputs: pd.DataFrame, target: pd.DataFrame, used: np.ndarray, penalty: float, prior: Linear | None
    ) -> tuple[Linear, np.ndarray]:
        if prior and (weights * used > 0).sum() < MIN_ROWS:
            return prior, prior.predict(inputs)
        # How the league itself moved is nobody's skill, so each date's mean is taken out.
        counted, penalty = pd.Series(weights * used, rows.index), SHIPPED_PENALTY if prior else penalty
        within, target = (_centred(part, counted, rows["as_of"]) for part in (inputs, target))
        model, unseen = fit_ridge(within, target.to_numpy(), counted.to_numpy(), folds, penalty, prior, intercept=False)
        return model, unseen + model.predict(inputs - within)

    too_few = (weights * ~replayed > 0).sum() < MIN_ROWS
    lines, from_lines = fit(
        x, y, ~replayed, LINES_PENALTY, shipped.lines if shipped and (is_later or too_few) else None
    )
    usual = _fit_usual_grades(rows, x, shipped)
    errors = y - from_lines
    # ERA is mostly luck over one season, and FIP's error steadies it.
    errors["actual_era"] = (errors["actual_era"] + errors["actual_fip"]) / 2
    grades, from_grades = fit(
        _grade_residuals(rows, usual.predict(x)),
        errors,
        rows["graded_pitches"].notna().to_numpy(),
        GRADES_PENALTY,
        shipped.grades if shipped else None,
    )
    unseen = np.maximum(rows[LEAGUE].to_numpy() + from_lines + from_grades, RATE_FLOORS)
    return RateModel(lines=lines, usual_grades=usual, grades=grades), pd.DataFrame(unseen, rows.index, list(RATES))


def _fit_usual_grades(rows: pd.DataFrame, x: pd.DataFrame, shipped: RateModel | None) -> Linear:
    graded = rows["graded_pitches"].notna()
    if shipped and graded.sum() < MIN_ROWS:
        return shipped.usual_grades
    pitches, grades = rows["graded_pitches"][graded], rows.loc[graded, [f"graded_{name}" for name in SIGNALS]]
    weights = (pitches / (pitches + PRIOR_PITCHES["location"])).to_numpy()
    return fit_ridge(x[graded], grades.to_numpy(), weights, np.zeros(graded.sum()), penalty=10)[0]


def _grade_residuals(rows: pd.DataFrame, usual: np.ndarray) -> pd.DataFrame:
    """Each grade minus what his lines predict, shrunk by its pitch count, and weighted up if he has few innings."""
    beyond = rows[[f"graded_{name}" for name in SIGNALS]].set_axis(list(SIGNALS), axis=1) - usual
    pitches = rows["graded_pitches"].to_numpy(float)[:, None]
    trusted = pitches / (pitches + np.array([PRIOR_PITCHES[name] for name in SIGNALS]))
    # Most rows that teach the weights are from within a season. Over a winter, grades age as lines do.
    kept = np.where(rows["share_left"].isna(), DECAY, 1)
    news = (beyond * trusted).mul(kept * (0.75 + 0.75 * unproven(rows)), axis=0)
    return _centred(news, rows["latest_innings"] * news["stuff"].notna(), rows["as_of"]).fillna(0)


def _centred(values: pd.DataFrame, weights: pd.Series, dates: pd.Series) -> pd.DataFrame:
    numbers, date = values.to_numpy(float), pd.factorize(dates)[0]
    by_date = (date == np.arange(date.max() + 1)[:, None]) * weights.to_numpy(float)
    means = by_date @ np.nan_to_num(numbers) / by_date.sum(axis=1, keepdims=True).clip(1e-9)
    return pd.DataFrame(numbers - means[date], values.index, values.columns)
