"""Plus grades of any grouping of outings, each with its interval and how far to trust it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, PITCHER_LEVEL, scale_of
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.features import ESTIMATE_MARKS
from stockyard_assets.store.tables.grades import CAVEATS, MLB_RUN_VALUE_NAMES, RUN_VALUE_NAMES

Z_90 = 1.645
MODERATE_PITCHES, HIGH_PITCHES = 50, 100
# How far each of `ESTIMATE_MARKS` moves a unit's grade, in standard deviations, from `benchmarks.devices`.
ESTIMATE_ERRORS = {
    "stuff": np.array([0.18, 0.14, 0.10]),
    "location": np.array([0.10, 0.05, 0.07]),
    "command": np.zeros(3),
    "pitching": np.array([0.16, 0.11, 0.10]),
}


def roll_up(
    outings: pd.DataFrame, keys: Sequence[str], constants: pd.DataFrame, level: str | None = None
) -> pd.DataFrame:
    """One row for each value of `keys`, from one season's outing run values and scale."""
    keys, level = list(keys), level or (PITCH_TYPE_LEVEL if "pitch_type" in keys else PITCHER_LEVEL)
    by_game = list(dict.fromkeys([*keys, "game_pk"]))
    means = outings.reindex(columns=[*RUN_VALUE_NAMES, *CAVEATS, *MLB_RUN_VALUE_NAMES]).astype(float)
    totals = outings.assign(**means.mul(outings["pitches"], axis=0), last_game=outings["game_date"])
    sums = dict.fromkeys(["pitches", *means.columns], "sum") | {"last_game": "max"}
    games = totals.groupby(by_game, as_index=False).agg(sums)
    units = games.assign(squares=games["pitches"] ** 2).groupby(keys, as_index=False).agg(sums | {"squares": "sum"})
    pitches, columns = units["pitches"], {}
    shares = units[CAVEATS].div(pitches, axis=0)
    for grade in GRADES:
        scale, run_value = scale_of(constants, level, grade), units[f"{grade}_rv"] / pitches
        # Pitches of one game share its form and its air, so they are not independent draws.
        variance = scale.pitch_sd**2 / pitches + scale.game_sd**2 * units["squares"] / pitches**2
        # An estimate errs alike on all of his pitches, so more of them do not shrink its error.
        variance += ((shares[ESTIMATE_MARKS] * ESTIMATE_ERRORS[grade] * scale.sd) ** 2).sum(axis=1)
        columns[f"{grade}_plus"] = scale.plus(run_value)
        columns[f"{grade}_plus_margin"] = Z_90 * abs(scale.points_per_run) * np.sqrt(variance)
        columns[f"{grade}_runs_per_100"] = 100 * (run_value - scale.mean)
    for grade in GRADES:
        scale = scale_of(constants, level, grade)
        columns[f"{grade}_plus_mlb"] = replace(scale, mean=scale.mlb_mean).plus(units[f"mlb_{grade}_rv"] / pitches)
    one_game = units["squares"] == pitches**2
    return units[[*keys, "pitches", "last_game"]].assign(
        **columns,
        trust=trust(pitches, one_game, "month" in keys),
        estimated=estimated_inputs(shares),
        guess=shares["unfamiliar"] > 0.5,
    )


def estimate_name(mark: str) -> str:
    return mark.removesuffix("_estimated").replace("_", " ")


def estimated_inputs(shares: pd.DataFrame) -> pd.Series:
    """In words, such as "arm angle, seam shift". `shares` has each row's share of pitches with each estimate."""
    words = list(map(estimate_name, ESTIMATE_MARKS))
    phrases = [
        ", ".join(compress(words, (pattern >> np.arange(len(words))) & 1)) or None for pattern in range(2 ** len(words))
    ]
    patterns = (shares[ESTIMATE_MARKS].to_numpy() > 0.5) @ 2 ** np.arange(len(words))
    return pd.Series(pd.array(phrases, dtype="str").take(patterns), shares.index)


def trust(pitches: pd.Series, one_game: pd.Series | bool = False, one_month: bool = False) -> np.ndarray:
    rules = [pitches < MODERATE_PITCHES, one_game & (pitches > 0), one_month | (pitches < HIGH_PITCHES)]
    return np.select(rules, ["insufficient", "low", "moderate"], "high")


def grade_table(
    table: Table, outings: pd.DataFrame, constants: pd.DataFrame, pitchers: pd.DataFrame, in_sample: bool
) -> pd.DataFrame:
    """Any of the published grade tables. Only game grades take in spring and the postseason."""
    outings = outings.assign(month=outings["game_date"].dt.month)
    keys = table.names[: table.names.index("pitches")]
    keys.remove("name")
    units = roll_up(outings if "game_pk" in keys else regular_season(outings), keys, constants)
    return units.assign(name=units["pitcher"].map(pitchers.set_index("pitcher")["name"]), in_sample=in_sample)
