"""Innings, and the WAR that follows from them and from FIP."""

from __future__ import annotations

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy.special import expit

from stockyard_assets.compute.groups import or_else
from stockyard_assets.projection.in_season import INNINGS_A_START
from stockyard_assets.projection.rates import TYPICAL_AGE, unproven
from stockyard_assets.projection.regression import Linear, fit_logistic, fit_ridge, folds_of
from stockyard_assets.store.tables.projections import REST_OF_SEASON, USAGE, WHOLE_SEASON, YEARS_OF_HISTORY

LAGS = range(1, YEARS_OF_HISTORY + 1)
# League averages, from which a line's unknown WAR is estimated as an input.
WAR_AN_INNING, RUNS_A_WIN = 0.01, 9.5
PENALTIES, CHANCE_PENALTY = {WHOLE_SEASON: 100.0, REST_OF_SEASON: 15.0}, 30.0
# Over a whole season.
LEAST_INNINGS, MOST_INNINGS = 2, 220


class InningsModel(BaseModel):
    """Missing the whole of it is an outcome of its own, apart from how much he throws if he does pitch."""

    pitches: Linear
    """Log odds that he pitches at all."""
    pace: Linear
    """His innings if he does, at the pace of a whole season."""

    def predict(self, rows: pd.DataFrame, horizon: str) -> pd.DataFrame:
        x = INPUTS[horizon](rows)
        return _innings(rows, self.pitches.predict(x), self.pace.predict(x))


def fit_innings(rows: pd.DataFrame, horizon: str) -> tuple[InningsModel, pd.DataFrame]:
    """The model, and each row's innings with the pace that a fit without its pitcher gives."""
    x, left = INPUTS[horizon](rows), rows["share_left"].fillna(1)
    pitched = rows["actual_innings"] > 0
    # Misses grow with the workload, and with how little of the season is left to average over.
    weights = (pitched * left / (0.5 + x.get("exposure", 0.5))).to_numpy()
    pace, unseen = fit_ridge(
        x, (rows["actual_innings"] / left).to_numpy()[:, None], weights, folds_of(rows["pitcher"]), PENALTIES[horizon]
    )
    pitches = fit_logistic(x, pitched.to_numpy(), CHANCE_PENALTY)
    return InningsModel(pitches=pitches, pace=pace), _innings(rows, pitches.predict(x), unseen)


def _innings(rows: pd.DataFrame, log_odds: np.ndarray, pace: np.ndarray) -> pd.DataFrame:
    chance = expit(log_odds[:, 0])
    innings = pace[:, 0].clip(LEAST_INNINGS, MOST_INNINGS) * rows["share_left"].fillna(1)
    found = {"chance_to_pitch": chance, "innings": innings, "mean_innings": chance * innings}
    return pd.DataFrame(found).assign(start_share=start_share(rows))


def fit_war_an_inning(rows: pd.DataFrame) -> Linear:
    """Of one inning, in WAR, by his FIP and role."""
    x, weights = _war_inputs(rows).mul(rows["mean_innings"], axis=0), 50 / (50 + rows["mean_innings"].to_numpy())
    return fit_ridge(x, rows[["actual_war"]].to_numpy(), weights, np.zeros(len(x)), penalty=1, intercept=False)[0]


def with_war(rows: pd.DataFrame, worth: Linear) -> pd.DataFrame:
    """WAR is never fitted apart from innings and FIP, so the three cannot disagree."""
    return rows.assign(war=rows["mean_innings"] * worth.predict(_war_inputs(rows))[:, 0])


def start_share(rows: pd.DataFrame) -> pd.Series:
    latest = (0.5 + rows["career_starts"] + rows["career_role_change"]).fillna(0.3).clip(0, 1)
    return (latest + rows["recent_start_share"].fillna(latest)) / 2


def _war_inputs(rows: pd.DataFrame) -> pd.DataFrame:
    starting, saved = start_share(rows), rows["league_fip"] - rows["fip"]
    leverage = (rows["leverage"].fillna(1).clip(0.5, 2) - 1) * (1 - starting)
    inputs = {"inning": 1.0, "starting": starting, "runs_saved": saved, "leverage": leverage * saved.clip(0)}
    return pd.DataFrame(inputs)


def season_inputs(rows: pd.DataFrame) -> pd.DataFrame:
    def history(name: str) -> np.ndarray:
        return rows[[f"{name}_{lag}" for lag in LAGS]].to_numpy(float)

    def workload(name: str, estimate: np.ndarray | float = np.nan) -> np.ndarray:
        # A season that we lack is not a season of nothing: the nearest known one stands in.
        return pd.DataFrame(or_else(history(name), estimate)).ffill(axis=1).bfill(axis=1).fillna(0).to_numpy()

    games, starting = workload("games"), (0.5 + rows["career_starts"] + rows["career_role_change"]).clip(0, 1)
    innings = workload("innings", history("games") + (INNINGS_A_START - 1) * history("starts"))
    wins_an_inning = WAR_AN_INNING - np.nan_to_num(history("fip")).clip(-3, 3) / 9 / RUNS_A_WIN
    war = workload("war", np.where(np.isnan(history("games")), np.nan, innings * wins_an_inning))
    age, saved = rows["age"].fillna(TYPICAL_AGE) - TYPICAL_AGE, rows["league_fip"] - rows["fip"]
    skill = {name: rows[f"career_{name}"] for name in ("strikeouts", "walks", "speed", "speed_change", "runs")}
    skill |= {"runs_saved": saved, "age": age, "old": (age - 3).clip(0)}
    # A rough forecast of his innings, in hundreds. Skill is worth more innings the more he is likely to pitch.
    exposure = (0.5 * innings[:, 0] + 0.1 * innings[:, 1:].sum(axis=1) + 45 * starting) / 100
    return pd.DataFrame(
        {
            **{f"war_{lag}": war[:, lag - 1] for lag in LAGS},
            **{f"innings_{lag}": innings[:, lag - 1] for lag in LAGS},
            **skill,
            **{f"{name}_exposed": values * exposure for name, values in skill.items()},
            "exposure": exposure,
            "starting": starting,
            "runs_saved_starting": saved * starting,
            # Teams give a good pitcher far more, and cannot give a bad one less than nothing.
            "excellence": saved.clip(0) ** 2,
            "weakness": saved.clip(upper=0),
            "weakness_starting": saved.clip(upper=0) * starting,
            "promise": saved * starting * unproven(rows),
            "speed_starting": rows["career_speed"] * starting,
            "role_change": rows["career_role_change"],
            "root_war": np.sqrt(war[:, 0].clip(0)),
            "root_innings_starting": np.sqrt(innings[:, 0]) * starting,
            "innings_starting": innings[:, 0] * starting,
            "root_innings": np.sqrt(innings[:, 0]),
            "most_innings": innings.max(axis=1),
            "missed": innings[:, 0] == 0,
            "innings_a_game": innings[:, 0] / games[:, 0].clip(1),
            "leverage": (rows["leverage"].fillna(1).clip(0, 2.5) - 1) * (1 - starting) * games[:, 0] / 60,
            "mix_entropy": rows["mix_entropy"].fillna(1.8) * starting,
            **_ending(rows, exposure, starting),
        }
    ).astype(float)


def _ending(rows: pd.DataFrame, exposure: pd.Series, starting: pd.Series) -> pd.DataFrame:
    """How last season ended for him, against the league: hurt, called up or in a new role. It needs stored games."""
    pace, recent_pace, recently_starting, absent = (rows[name] for name in USAGE)
    ending = pd.DataFrame(
        {
            "absent": absent.clip(upper=60) / 60,
            "absent_exposed": absent.clip(upper=60) / 60 * exposure,
            "late_pace": (recent_pace - pace).clip(-100, 100),
            "new_role": (recently_starting - starting) * exposure,
            "late_speed": rows["late_speed_change_mph"].clip(-2, 2) * exposure,
        }
    )
    return ending - ending.groupby(rows["as_of"]).transform("mean")


def rest_inputs(rows: pd.DataFrame) -> pd.DataFrame:
    played, starting = 1 - rows["share_left"], start_share(rows)
    pace, recent_pace = (rows[name].fillna(0).clip(upper=MOST_INNINGS) for name in ("pace", "recent_pace"))
    planned, saved = rows["planned_innings"].fillna(0.8 * pace), rows["league_fip"] - rows["fip"]
    active, unseen = (rows["role"] != "fringe").astype(float), rows["days_absent"].isna()
    fresh = np.exp(-(rows["days_absent"].fillna(999) - 5).clip(0) / 10)
    levels = {"planned": planned, "pace": pace, "recent_pace": recent_pace, "active_starter": active * starting}
    levels |= {"fresh": fresh, "planned_fresh": planned * fresh, "planned_unseen": planned * unseen}
    return pd.DataFrame(
        {
            **levels,
            **{f"{name}_late": values * played for name, values in levels.items()},
            "recent_pace_fresh": recent_pace * fresh,
            "unseen": unseen,
            "played": played,
            "runs_saved": saved,
            "runs_saved_active": saved * active,
            "runs_saved_starting": saved * active * starting,
        }
    ).astype(float)


INPUTS = {WHOLE_SEASON: season_inputs, REST_OF_SEASON: rest_inputs}
