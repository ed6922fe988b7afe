"""The pitch that he would throw if he added one of some type, judging by those who throw it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.profiles import describe_shapes
from stockyard_assets.advice.reference import with_gaps
from stockyard_assets.advice.reshaping import rebuilt
from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.arsenal import GROUP_OF
from stockyard_assets.features.matchups import mix_of_batters
from stockyard_assets.store.tables.advice import MATCHUPS

PREDICTED = ["speed_gap_mph", "ride_in", "run_in", "spin_per_mph", "seam_shift_in", "shape_spread_in"]
# What makes two pitchers alike, and how large a difference counts as one step.
LIKENESS = {
    "arm_angle_deg": 5,
    "release_height_ft": 0.4,
    "fastball_speed_mph": 2,
    "fastball_ride_in": 3,
    "fastball_run_in": 3,
}
# The same for his other pitches, which show how well he spins the ball and how he likes to.
OTHER_PITCHES = {"speed_gap_mph": 2, "ride_in": 4, "run_in": 4, "spin_per_mph": 2.5}
# The next three are the values that best predicted the Stuff+ of 2024's new pitches.
RIDGE = 200
# Other pitchers kept only the pitches that turned out well, so their whole spread would flatter a new one.
SHARE_OF_SPREAD = 0.7
# If he has already thrown this many of the type, their mean shape gets half of the weight.
STRAYS_TO_TRUST = 20
NEIGHBOURS, DONORS_NAMED, NEW_PITCHES = 40, 5, 200
# The median of the pitches that were new in 2024.
FIRST_YEAR_USAGE = 0.1


@dataclass(frozen=True)
class NewPitch:
    pitches: pd.DataFrame
    """Ways that it could turn out, from his own release, against the batters whom such a pitch is thrown to."""
    usage: np.ndarray
    """Its likely share of his pitches in its first year, by matchup."""
    modelled_on: list[str]

    @property
    def profile(self) -> pd.Series:
        return with_gaps(describe_shapes(self.pitches).reset_index()).iloc[0]


def model_new_pitch(him: PitcherSeason, pitch_type: str) -> NewPitch:
    """A ridge regression on his release and other pitches gives the shape. Its misses on similar pitchers are added."""
    profiles, own = him.reference.profiles, him.arsenal[him.arsenal.index != pitch_type]
    others = profiles[profiles["pitcher"] != own["pitcher"].iloc[0]]
    if (theirs := others[others["pitch_type"] == pitch_type]).empty:
        raise StockyardError(f"No one else throws a {PITCH_TYPES[pitch_type][0].lower()} to model it on.")
    # His fastball stays his primary one.
    theirs = theirs if theirs["primary_fastball"].all() else theirs[~theirs["primary_fastball"]]
    keys = pd.MultiIndex.from_frame(theirs[["season", "pitcher"]])
    traits = _traits(pd.concat([others[others["pitch_type"] != pitch_type], own], ignore_index=True))
    known, his = traits.reindex(keys), traits.loc[(him.season, own["pitcher"].iloc[0])]
    inputs, at = (known - known.mean()).fillna(0).to_numpy(), (his - known.mean()).fillna(0).to_numpy()
    shapes = (theirs[PREDICTED] - theirs[PREDICTED].mean()).to_numpy(float)
    slopes = np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(len(at)), inputs.T @ shapes)
    unlike = ((known[list(LIKENESS)] - his[list(LIKENESS)]) ** 2).sum(axis=1, skipna=False).to_numpy()
    nearest = np.argsort(unlike, kind="stable")[:NEIGHBOURS]
    near = theirs.iloc[nearest]
    outcomes = near[PREDICTED].astype(float) + (at - inputs[nearest]) @ slopes
    strays = him.profiles[him.profiles.index == pitch_type]
    thrown, expected = strays["pitches"].sum(), outcomes.mean()
    centre = expected + (strays[PREDICTED].sum() - expected) * thrown / (thrown + STRAYS_TO_TRUST)
    # Most who lead with a cutter have a harder fastball in hand, but one who already throws as hard as anyone does not.
    room = theirs["speed_mph"].quantile(0.995) - own["fastball_speed_mph"].mean()
    if GROUP_OF[pitch_type] == 0:
        centre["speed_gap_mph"] = min(centre["speed_gap_mph"], max(room, 0))
    outcomes = centre + SHARE_OF_SPREAD * (outcomes - expected)
    usage = near[[f"usage_{matchup}" for matchup in MATCHUPS]].fillna(0).mean().to_numpy(float)
    batters = mix_of_batters(him.stand(same_hand=True))
    usage = usage * FIRST_YEAR_USAGE / (usage @ batters)
    same_hand = usage[0] * batters[0] / FIRST_YEAR_USAGE
    donors = near.drop_duplicates("pitcher")["name"][:DONORS_NAMED].tolist()
    return NewPitch(_thrown(him, pitch_type, outcomes, same_hand), usage, donors)


def _traits(profiles: pd.DataFrame) -> pd.DataFrame:
    """One row a pitcher and season, in steps."""
    keys = ["season", "pitcher"]
    fastballs = profiles.sort_values(["primary_fastball", "pitches"]).groupby(keys).last()
    steps = LIKENESS | {"extension_ft": 0.5, "spin_per_mph": 1.5}
    kinds = profiles.groupby([*keys, "family"])[list(OTHER_PITCHES)].mean()
    kinds = (kinds / pd.Series(OTHER_PITCHES)).unstack()
    kinds.columns = [" ".join(names) for names in kinds.columns]
    return (fastballs[list(steps)] / pd.Series(steps)).join(kinds).astype(float)


def _thrown(him: PitcherSeason, pitch_type: str, outcomes: pd.DataFrame, same_hand: float) -> pd.DataFrame:
    random, shapes = np.random.default_rng(0), outcomes.iloc[np.arange(NEW_PITCHES) % len(outcomes)]
    new = him.pitches.sample(NEW_PITCHES, replace=True, random_state=0, ignore_index=True)
    for name in ("ride_in", "run_in", "seam_shift_in", "shape_spread_in"):
        new[name] = shapes[name].to_numpy()
    for name in ("ride_in", "run_in"):
        wobble = random.standard_normal(NEW_PITCHES) * new["shape_spread_in"] / np.sqrt(2)
        new[name] += wobble - wobble.mean()
    new["speed_mph"] = new["fastball_speed_mph"] + shapes["speed_gap_mph"].to_numpy()
    new["spin_rpm"] = new["speed_mph"] * shapes["spin_per_mph"].to_numpy()
    is_same = np.arange(NEW_PITCHES) < same_hand * NEW_PITCHES
    return rebuilt(
        new.assign(
            pitch_type=pitch_type,
            group=GROUP_OF[pitch_type],
            primary_fastball=False,
            seam_shift_estimated=False,
            same_hand=is_same.astype(np.float32),
            stand=np.where(is_same, him.stand(True), him.stand(False)),
        )
    )
