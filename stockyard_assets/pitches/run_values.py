"""Run expectancy, the price of each outcome, and what contact usually yields.

Every run value follows Statcast: negative is good for the pitcher.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import (
    BALL,
    CALLED_STRIKE,
    FIELD_OUT,
    FOUL,
    SWINGING_STRIKE,
    WALKS,
    count_index,
    outcomes_of,
)
from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.compute.groups import lookup
from stockyard_assets.pitches.contact import CONTACT_COLUMNS, contact_cells, fit_contact
from stockyard_assets.pitches.eligibility import is_regular
from stockyard_assets.pitches.holes import HOLE_COLUMNS
from stockyard_assets.pitches.innings import INNING_OVER, Flow

COUNTS = 12
# Endings reuse the outcomes' positions: a walk or a hit batter is kept at BALL, and a strikeout at SWINGING_STRIKE.
FREE_PASS, STRIKEOUT = BALL, SWINGING_STRIKE
ENDINGS = dict.fromkeys((*WALKS, "hit_by_pitch"), FREE_PASS) | {"strikeout": STRIKEOUT}
# A home team that leads stops batting, which cuts later innings short.
LAST_FULL_INNING = 8
PRIOR_PLAYS = 3
RUN_VALUE_COLUMNS = [*HOLE_COLUMNS, "game_type", "balls", "strikes", "call", *CONTACT_COLUMNS]


@dataclass(frozen=True)
class RunValues:
    expectancy: np.ndarray
    """Runs to come, by base-out state (and a last row for a finished inning) and count."""
    endings: np.ndarray
    """Runs on the play plus runs to come, by base-out state and ending."""
    leverage: np.ndarray
    """How far a plate appearance moves run expectancy, by base-out state; 1 on average."""
    by_count: np.ndarray
    """Run value by count and outcome."""
    neutral: np.ndarray
    """Run value by outcome, averaged over the counts in which it happens."""
    count_mix: np.ndarray
    contact: np.ndarray
    """Shares of the outcomes in play, by cell of `contact.py`'s grid."""

    def to_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name).tolist() for field in fields(self)}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "RunValues":
        return cls(**{field.name: np.array(saved[field.name]) for field in fields(cls)})


def fit_run_values(seasons: Iterable[pd.DataFrame]) -> RunValues:
    """Price each ending in each base-out state, then weight the endings by how often each count leads to them.

    That smooths across counts: 288 separate cells would be too thin to keep a ball worse than a strike.
    """
    rows = pd.concat([_plays(pitches[is_regular(pitches)]) for pitches in seasons], ignore_index=True)
    first = rows[rows["starts_appearance"] & rows["full_inning"]]
    to_come = np.append(_mean_by(first["state"], first["runs_to_come"], INNING_OVER), 0.0)
    plays = rows[rows["ends_appearance"] & rows["full_inning"] & rows["next_is_known"] & (rows["ending"] >= 0)]
    gain = plays["runs"] + to_come[plays["next_state"]] - to_come[plays["state"]]
    usual_gain = _mean_by(plays["ending"], gain, len(OUTCOMES))
    shape = (INNING_OVER, len(OUTCOMES))
    gains = (_tally(shape, plays["state"], plays["ending"], weights=gain) + PRIOR_PLAYS * usual_gain) / (
        _tally(shape, plays["state"], plays["ending"]) + PRIOR_PLAYS
    )
    endings = to_come[:INNING_OVER, None] + gains
    swing = _mean_by(plays["state"], gain.abs() / gain.abs().mean(), INNING_OVER)
    leverage = np.where(swing > 0, swing, 1.0)
    # Priced as actual run value is measured, over leverage. Raw runs would undervalue home runs, and so ground balls.
    worth = gain / leverage[plays["state"]]
    weights = _mean_by(plays["ending"], worth, len(OUTCOMES))

    ended = rows[rows["ending"] >= 0]
    leads_to = _tally((COUNTS, len(OUTCOMES)), ended["count"], ended["ending"])
    leads_to /= leads_to.sum(axis=1, keepdims=True)
    pitched = rows[rows["outcome"] >= 0]
    happened = _tally((COUNTS, len(OUTCOMES)), pitched["count"], pitched["outcome"])
    balls = pitched[pitched["outcome"] == BALL]
    by_count = _price_outcomes(leads_to @ weights, weights, _mean_by(balls["count"], balls["hit_batter"], COUNTS))
    contact = rows[(rows["outcome"] >= FIELD_OUT) & (rows["contact_cell"] >= 0)]
    beyond_price = (worth - weights[plays["ending"]]).reindex(contact.index)
    return RunValues(
        expectancy=np.vstack([endings @ leads_to.T, np.zeros(COUNTS)]),
        endings=endings,
        leverage=leverage,
        by_count=by_count,
        neutral=(happened * by_count).sum(axis=0) / happened.sum(axis=0).clip(1),
        count_mix=happened.sum(axis=1) / happened.sum(),
        contact=fit_contact(
            contact["contact_cell"].to_numpy(), contact["outcome"].to_numpy(), beyond_price.to_numpy(), weights
        ),
    )


def next_count(count: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """The count after a pitch that does not end the plate appearance."""
    return np.where(outcome == BALL, np.where(count < 9, count + 3, count), count + (count % 3 < 2))


def endings_of(pitches: pd.DataFrame, outcome: np.ndarray) -> np.ndarray:
    """How each row ended its plate appearance, or -1."""
    return np.where(outcome >= FIELD_OUT, outcome, lookup(pitches["event"], ENDINGS, -1))


def _plays(pitches: pd.DataFrame) -> pd.DataFrame:
    flow, outcome = Flow.of(pitches), outcomes_of(pitches)
    plays = pd.DataFrame(
        {
            "state": flow.state,
            "next_state": flow.next_state,
            "count": count_index(pitches),
            "outcome": outcome,
            "ending": endings_of(pitches, outcome)[flow.ends_appearance][flow.appearance],
            "runs": flow.runs,
            "runs_to_come": flow.runs_to_come,
            "starts_appearance": np.roll(flow.ends_appearance, 1),
            "ends_appearance": flow.ends_appearance,
            "full_inning": pitches["inning"].to_numpy() <= LAST_FULL_INNING,
            "next_is_known": flow.next_is_known,
            "hit_batter": (pitches["call"] == "hit_by_pitch").to_numpy(),
            "contact_cell": contact_cells(pitches),
        }
    )
    # Twenty seasons of them are held at once.
    return plays.astype(dict.fromkeys(plays.select_dtypes("integer"), np.int32))


def _price_outcomes(count_values: np.ndarray, weights: np.ndarray, hit_batter_share: np.ndarray) -> np.ndarray:
    count = np.arange(COUNTS)
    after = np.tile(weights, (COUNTS, 1))
    after_ball = np.where(count >= 9, weights[FREE_PASS], count_values[next_count(count, np.array(BALL))])
    after[:, BALL] = after_ball + hit_batter_share * (weights[FREE_PASS] - after_ball)
    after[:, FOUL] = count_values[next_count(count, np.array(FOUL))]
    after[:, CALLED_STRIKE] = after[:, SWINGING_STRIKE] = np.where(count % 3 == 2, weights[STRIKEOUT], after[:, FOUL])
    return after - count_values[:, None]


def _tally(shape: tuple[int, int], row: pd.Series, column: pd.Series, weights: pd.Series | None = None) -> np.ndarray:
    return np.bincount(row * shape[1] + column, weights, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


def _mean_by(index: pd.Series, values: pd.Series, size: int) -> np.ndarray:
    return np.bincount(index, values, minlength=size) / np.bincount(index, minlength=size).clip(1)
