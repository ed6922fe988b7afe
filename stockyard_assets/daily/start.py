"""One outing against the pitcher's own normal."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import SPRING
from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.daily.changes import BASELINE_OUTINGS, NOISE, Baselines
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.stored import read_for
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import PITCHER_LEVEL, scale_of
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import OUTINGS
from stockyard_assets.store.tables.features import ESTIMATE_MARKS, PITCH_FEATURES
from stockyard_assets.store.tables.grades import (
    GAME_GRADES,
    OUTING_RUN_VALUES,
    PITCH_GRADES,
    PLUS_NAMES,
    PLUS_SCALE_CONSTANTS,
    RUN_VALUE_NAMES,
)

UNUSUAL_Z = 2.5


@dataclass(frozen=True)
class Start:
    game: pd.Series
    """His row of `game_grades`."""
    baseline: pd.DataFrame
    """His rows of `game_grades` for the outings before it."""
    shapes: pd.DataFrame
    """One row a pitch type and quantity: `now`, `normal`, `usual_range`, `z` and a `verdict`."""
    pitch_types: pd.DataFrame
    innings: pd.DataFrame


def review_start(store: Store, pitcher: int, day: date | None) -> Start:
    games = store.read(GAME_GRADES, where=[("pitcher", "==", pitcher)]).sort_values(["game_date", "game_pk"])
    on_day = games if day is None else games[games["game_date"] == pd.Timestamp(day)]
    if on_day.empty:
        nearest = games["game_date"].iloc[np.argsort((games["game_date"] - pd.Timestamp(day)).abs())[:3]].sort_values()
        raise StockyardError(f"He has no graded outing on {day}. The nearest: {', '.join(nearest.dt.strftime('%F'))}.")
    game = on_day.iloc[-1]
    season, counts = int(game["season"]), (games["game_type"] != SPRING) & (games["game_date"] < game["game_date"])
    outings = store.read(OUTINGS, [season - 1, season])
    outings = outings[(outings["game_type"] != SPRING) | (outings["game_pk"] == game["game_pk"])]
    this_game = [("pitcher", "==", pitcher), ("game_pk", "==", int(game["game_pk"]))]
    constants = store.read(PLUS_SCALE_CONSTANTS, season)
    pitches = store.read(
        PITCH_FEATURES,
        season,
        ["pitch_id", "game_pk", "game_date", "inning", "primary_fastball", "speed_mph"],
        this_game,
    )
    pitches = pitches.join(read_for(pitches, store, PITCH_GRADES, season, RUN_VALUE_NAMES, this_game)).assign(pitches=1)
    speeds = pitches[pitches["primary_fastball"]].groupby("inning")["speed_mph"].mean().rename("fastball_mph")
    by_type = roll_up(store.read(OUTING_RUN_VALUES, season, where=this_game), ["pitch_type"], constants)
    return Start(
        game=game,
        baseline=games[counts & (games["season"] >= season - 1)].tail(BASELINE_OUTINGS),
        shapes=against_normal(outings, (outings["game_pk"] == game["game_pk"]) & (outings["pitcher"] == pitcher)),
        pitch_types=by_type.sort_values("pitches", ascending=False)[["pitch_type", "pitches", *PLUS_NAMES]],
        innings=roll_up(pitches, ["inning"], constants).join(speeds, on="inning")[
            ["inning", "pitches", "fastball_mph", *PLUS_NAMES]
        ],
    )


def against_normal(outings: pd.DataFrame, wanted: pd.Series) -> pd.DataFrame:
    """The wanted rows' quantities. `normal` is his baseline as it would have read in that game's park and weather."""
    baselines = Baselines(outings, recent=1)

    def of_quantity(quantity: str) -> pd.DataFrame:
        compared, now = baselines.compare(quantity)[wanted], outings.loc[wanted, quantity]
        return outings.loc[wanted, ["pitcher", "pitch_type", "pitches"]].assign(
            quantity=quantity,
            now=now,
            normal=now - (compared["now"] - compared["before"]),
            usual_range=UNUSUAL_Z * compared["error"],
            z=compared["z"],
        )

    rows = pd.concat(in_parallel(of_quantity, NOISE)).sort_values(
        ["pitcher", "pitches", "pitch_type"], ascending=False, kind="stable", ignore_index=True
    )
    rules = [rows["z"].isna(), rows["z"] >= UNUSUAL_Z, rows["z"] <= -UNUSUAL_Z]
    return rows.assign(verdict=np.select(rules, ["no baseline", "up", "down"], "normal"))


def explain_change(store: Store, bundle: Bundle, start: Start) -> pd.DataFrame:
    """Rows `before` and `now`: Stuff+, each input's part of it in points (`shap_<input>`), and the mean inputs."""
    from stockyard_assets.explain.cells import surrogate_inputs
    from stockyard_assets.explain.splits import split_by_surrogates
    from stockyard_assets.grades.pitch_grades import Grader

    games = [*start.baseline["game_pk"], int(start.game["game_pk"])]
    where = [("pitcher", "==", int(start.game["pitcher"])), ("game_pk", "in", games)]
    season, names = int(start.game["season"]), surrogate_inputs(bundle, "stuff")
    pitches = Grader.of(bundle).with_estimates(store.read(PITCH_FEATURES, [season - 1, season], where=where))
    unit = (pitches["game_pk"] == games[-1]).to_numpy(int)
    # His baseline is weighted to this game's mix of pitches and batters, so the bars show only changes of shape.
    kinds = pd.DataFrame({"kind": pitches["pitch_type"] + pitches["stand"], "now": unit, "before": 1 - unit})
    thrown = kinds.groupby("kind")[["now", "before"]].transform("sum")
    weights = np.where(unit == 1, 1, (thrown["now"] / thrown["before"].clip(1)).clip(1e-3))
    _, shap, _ = split_by_surrogates(bundle, "stuff", "plus", pitches, unit, weights)
    points = scale_of(store.read(PLUS_SCALE_CONSTANTS, season), PITCHER_LEVEL, "stuff").points_per_run
    fastballs = pitches[pitches["primary_fastball"]]
    means = fastballs[[*names, *ESTIMATE_MARKS]].groupby(unit[fastballs.index]).mean().reindex([0, 1])
    usual = np.average(start.baseline["stuff_plus"], weights=start.baseline["pitches"])
    parts = pd.DataFrame(points * shap[:, :, 0], columns=names).add_prefix("shap_")
    return parts.join(means).assign(stuff_plus=[usual, start.game["stuff_plus"]]).set_axis(["before", "now"])
