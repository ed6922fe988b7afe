"""A game plan: for each batter and count, what to throw and where to aim it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stockyard_assets.advice.batters.tendencies import Tendencies
from stockyard_assets.advice.batters.weaknesses import describe_batter
from stockyard_assets.advice.design.habits import usage_reach
from stockyard_assets.advice.mix import best_mix, mix_value
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.surfaces import (
    BALLS,
    FEET_A_UNIT,
    STRIKES,
    ZONE_MIDDLE_FT,
    Surface,
    build_surfaces,
    square,
)
from stockyard_assets.errors import StockyardError

AIMS = square(np.arange(-8, 9) / 6)
# In zone units, about eleven inches. The model knows little of his pitch where he never throws it.
FARTHEST_FROM_USUAL = 1.0
# A pitch that he hardly throws in a count is not called for in it.
MIN_USAGE, PRIOR_PITCHES = 0.05, 15
NEXT_COUNT_WEIGHT = 0.3
# 3-0 is like no other count: nine pitches in ten are fastballs, against six in ten in those next to it.
THREE_AND_OH, FASTBALL_ODDS_AT_THREE_AND_OH = 9, 6
LEVEL_PRIOR_PITCHES = 250
# Of the gains that the model sees from the choice of pitch and of aim, these shares are claimed. Pitchers already
# choose with much that the model cannot see, and about this much came true in 2025 (benchmarks/advice.py).
CHOICE_SHARE, AIM_SHARE = 0.4, 0.2
EDGE = 0.3


@dataclass(frozen=True)
class Side:
    """His pitches against batters on one side. Arrays are by count and pitch type."""

    surfaces: list[Surface]
    reach: float
    """How far a pitch's share may move."""

    @cached_property
    def usual_usage(self) -> np.ndarray:
        """A count's own mix leans on that of the counts next to it, and those on his whole mix."""
        thrown = np.column_stack([surface.counts for surface in self.surfaces]).astype(float)
        apart = np.abs(BALLS - BALLS[:, None]) + 2 * np.abs(STRIKES - STRIKES[:, None])
        nearby = NEXT_COUNT_WEIGHT**apart @ thrown
        is_fastball = np.array([surface.spots["group"].iloc[0] == 0 for surface in self.surfaces])
        nearby[THREE_AND_OH] *= np.where(is_fastball, FASTBALL_ODDS_AT_THREE_AND_OH, 1)
        usage = _shares(thrown + PRIOR_PITCHES * _shares(nearby))
        return _shares(np.where(usage >= MIN_USAGE, usage, 0))

    @cached_property
    def landings(self) -> list[np.ndarray]:
        return [surface.landing(AIMS) for surface in self.surfaces]

    @cached_property
    def too_far(self) -> list[np.ndarray]:
        """For each pitch type, by count and aim."""
        usual = [surface.usual_aims.clip(AIMS.min(), AIMS.max()) for surface in self.surfaces]
        return [np.linalg.norm(AIMS - aims[:, None], axis=2) > FARTHEST_FROM_USUAL for aims in usual]

    @cached_property
    def offsets(self) -> np.ndarray:
        """By pitch type: his real pitches' runs per 100 minus the surface's at his usual aims, shrunk toward 0."""
        offsets = []
        for surface in self.surfaces:
            modelled = surface.counts @ (surface.usual_landing * surface.runs_per_100()).sum(axis=1)
            graded = 100 * surface.thrown["pitching_rv"].sum()
            offsets.append((graded - modelled) / (len(surface.thrown) + LEVEL_PRIOR_PITCHES))
        return np.array(offsets)

    def against(self, tendencies: np.ndarray) -> dict[str, np.ndarray]:
        """The plan for one batter, with runs per 100 against his usual mix and aims in that count."""
        as_usual, at_best, aims = [], [], []
        for surface, landing, too_far in zip(self.surfaces, self.landings, self.too_far, strict=True):
            runs = surface.runs_per_100(surface.chances(tendencies))
            aimed = np.where(too_far, np.inf, runs @ landing.T)
            as_usual.append((surface.usual_landing * runs).sum(axis=1))
            at_best.append(aimed.min(axis=1))
            aims.append(AIMS[aimed.argmin(axis=1)])
        usual, values = self.usual_usage, np.column_stack(as_usual) + self.offsets
        choice = CHOICE_SHARE * (values - (usual * values).sum(axis=1, keepdims=True))
        aim = AIM_SHARE * (np.column_stack(at_best) - np.column_stack(as_usual)).clip(max=0)
        usage, (x, z) = best_mix(choice + aim, usual, self.reach), np.array(aims).T
        return {
            "usage": usage,
            "usual_usage": usual,
            "runs_per_100": choice + aim,
            "choice_runs_per_100": choice,
            "aim_runs_per_100": aim,
            "mix_runs_per_100": np.broadcast_to(mix_value(usage, choice + aim, usual)[:, None], usage.shape),
            "zone_x": x,
            "zone_z": z,
        }


def build_side(him: PitcherSeason, stand: str) -> Side:
    return Side(build_surfaces(him, him.stand(True) == stand), usage_reach(him.reference))


def plan_game(him: PitcherSeason, batters: pd.DataFrame, tendencies: Tendencies) -> pd.DataFrame:
    """One row a batter, count and pitch that he throws in it, the best first. `batters` are rows of that table.

    A batter has no rows if the pitcher has thrown too few pitches to that side.
    """
    stands = batters["bats"].replace("S", him.stand(False))
    sides, count_mix = {stand: build_side(him, stand) for stand in stands.unique()}, him.bundle.run_values.count_mix
    plans = []
    for batter, stand, seen in zip(batters.itertuples(), stands, tendencies.seen(batters["batter"]), strict=True):
        side, his = sides[stand], tendencies.of(batter.batter)
        if not side.surfaces:
            continue
        plan, types = side.against(his), len(side.surfaces)
        rows = pd.DataFrame({name: values.ravel() for name, values in plan.items()}).assign(
            batter=batter.batter,
            batter_name=batter.name,
            stand=stand,
            balls=BALLS.repeat(types),
            strikes=STRIKES.repeat(types),
            pitch_type=[surface.pitch_type for surface in side.surfaces] * len(BALLS),
            scatter_in=[12 * np.sqrt(np.diag(s.scatter) @ FEET_A_UNIT**2 / 2) for s in side.surfaces] * len(BALLS),
            batter_runs_per_100=count_mix @ plan["mix_runs_per_100"][:, 0],
            batter_pitches_seen=round(seen),
            **describe_batter(side.surfaces, his, seen, him.bundle.run_values.neutral),
        )
        plans.append(rows[rows["usual_usage"] > 0].sort_values(["balls", "strikes", "runs_per_100"]))
    if not plans:
        raise StockyardError(
            f"{him.name} has thrown too few pitches to such batters in {him.season} to plan from. "
            "A plan needs pitches with a batter, a count and a location."
        )
    rows = pd.concat(plans, ignore_index=True)
    rows = rows.assign(
        count=rows["balls"].astype(str) + "-" + rows["strikes"].astype(str),
        rank=rows.groupby(["batter", "balls", "strikes"]).cumcount() + 1,
        aim=list(map(aim_in_words, rows["zone_x"], rows["zone_z"])),
        plate_x_ft=rows["zone_x"] * FEET_A_UNIT[0] * np.where(rows["stand"] == "R", 1, -1),
        plate_z_ft=rows["zone_z"] * FEET_A_UNIT[1] + ZONE_MIDDLE_FT,
    )
    first = ["batter", "batter_name", "stand", "count", "balls", "strikes", "rank", "pitch_type", "aim", "runs_per_100"]
    return rows[list(dict.fromkeys([*first, *rows]))]


def aim_in_words(zone_x: float, zone_z: float) -> str:
    height = "up" if zone_z > EDGE else "down" if zone_z < -EDGE else ""
    side = "away" if zone_x > EDGE else "in" if zone_x < -EDGE else ""
    where = " and ".join(filter(None, [height, side])) or "middle"
    return f"{where}, off the zone" if max(abs(zone_x), abs(zone_z)) > 1.05 else where


def _shares(amounts: np.ndarray) -> np.ndarray:
    return amounts / amounts.sum(axis=1, keepdims=True)
