"""Where he stands against each side, and the form in which a change to that is proposed."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.reference import Reference
from stockyard_assets.advice.reshaping import sample_units
from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.features.matchups import mix_of_batters
from stockyard_assets.store.tables.advice import MATCHUPS

PITCHES_GRADED = 200
# After this many pitches, how well he has located one says as much of next year as the league's usual does.
LOCATION_PRIOR_PITCHES = 250
# A mix from a few pitches to one side leans on his overall mix.
MIX_PRIOR_PITCHES = 10
# One game shows one lineup. Adding this many pitches at the league's share best predicted whom he faced the next year.
BATTERS_PRIOR_PITCHES = 600
NEARLY_AS_GOOD = 0.9


@dataclass(frozen=True)
class Standing:
    """Frames have a row for each pitch type of his arsenal, and a column for each of `MATCHUPS`."""

    batters: np.ndarray
    """The share of his pitches that each side gets."""
    thrown: pd.DataFrame
    usage: pd.DataFrame
    runs_per_100: pd.DataFrame
    """What to expect of the pitch: its Stuff, and its location shrunk toward the league's for such a pitch."""


@dataclass(frozen=True)
class Proposal:
    change: str
    pitch_type: str
    advice: str
    by_matchup: np.ndarray
    """Runs per 100 pitches to each side."""
    error: float
    """The standard error of the runs per 100 of all his pitches."""
    thrown_by: str
    details: dict[str, float | str] = field(default_factory=dict)


def measure_standing(him: PitcherSeason) -> Standing:
    codes, located = him.arsenal.index, him.located
    sample = sample_units(him.pitches, PITCHES_GRADED)
    stuff = pd.DataFrame(him.grader.by_matchup(sample), columns=list(MATCHUPS), dtype=float)
    stuff = stuff.groupby(sample["pitch_type"].to_numpy()).mean().loc[codes]
    units = located.groupby(["pitch_type", np.where(located["same_hand"] == 1, *MATCHUPS)])["pitching_rv"]
    thrown, totals = (
        part.unstack().reindex_like(stuff).fillna(0).astype(float) for part in (units.size(), units.sum())
    )
    expected = stuff + np.array([usual_location(him.reference, code) for code in codes])
    usage = thrown.add(MIX_PRIOR_PITCHES * him.arsenal["usage"], axis=0)
    batters = thrown.sum().to_numpy() + BATTERS_PRIOR_PITCHES * mix_of_batters(him.stand(same_hand=True))
    value = (totals + LOCATION_PRIOR_PITCHES * expected) / (thrown + LOCATION_PRIOR_PITCHES)
    return Standing(batters / batters.sum(), thrown, usage / usage.sum(), 100 * value)


def usual_location(reference: Reference, pitch_type: str) -> np.ndarray:
    """What location and count add to the Stuff of such a pitch across the league, by matchup."""
    rows = reference.families[pitch_type]
    weights = rows[[f"usage_{matchup}" for matchup in MATCHUPS]].mul(rows["pitches"] / rows["usage"], axis=0).to_numpy()
    values = rows[[f"location_rv_{matchup}" for matchup in MATCHUPS]].to_numpy()
    return np.nansum(weights * values, axis=0) / (np.nansum(weights, axis=0) + LOCATION_PRIOR_PITCHES)


def kind_of(pitch_type: str) -> str:
    return PITCH_TYPES[pitch_type][0].lower()


def batters_called(him: PitcherSeason, matchup: str) -> str:
    return {"L": "lefties", "R": "righties"}[him.stand(matchup == "same")]


def only_against(matchup: str, runs_per_100: float) -> np.ndarray:
    return np.array([runs_per_100 if each == matchup else 0 for each in MATCHUPS], float)


def nearly_the_best(runs_per_100: np.ndarray) -> np.ndarray:
    """The positions of the changes that save nearly the most. The smallest of them is the one to advise."""
    return np.flatnonzero(runs_per_100 <= max(NEARLY_AS_GOOD * runs_per_100.min(), runs_per_100.min()))
