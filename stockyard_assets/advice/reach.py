"""Whether a change is within reach: pitchers with his slot and spin throw the shape, and pitchers change that much."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stockyard_assets.advice.reference import Reference
from stockyard_assets.baseball.vocabulary import PITCH_TYPES

SHAPE = ["speed_gap_mph", "ride_in", "run_in"]
CHANGE = ["speed_mph", "ride_in", "run_in"]
# Two shapes this close, in inches and mph together, differ less than one pitch does from throw to throw.
SAME_SHAPE = 2.5
SAME_SLOT_DEG, SAME_SPIN_SHARE = 8, 0.08
MIN_PEERS, NAMES_LISTED = 3, 3
MIN_CHANGES = 25
# Advice stays within changes that one pitch in five makes in a year. A what-if is warned of beyond one in fifty.
USUAL_SHARE, RARE_SHARE = 0.2, 0.02


@dataclass(frozen=True)
class Reach:
    """For one pitch. Shapes and changes are arrays with a row each, in the order of `SHAPE` and `CHANGE`."""

    reference: Reference
    pitch: pd.Series
    """Its profile."""

    @cached_property
    def family(self) -> pd.DataFrame:
        """Everyone's pitches of this kind."""
        return self.reference.families[self.pitch["pitch_type"]]

    @cached_property
    def peers(self) -> pd.DataFrame:
        """Those of other pitchers with his slot and spin."""
        rows, pitch = self.family, self.pitch
        same_slot = (rows["arm_angle_deg"] - pitch["arm_angle_deg"]).abs() <= SAME_SLOT_DEG
        same_spin = (rows["spin_per_mph"] / pitch["spin_per_mph"] - 1).abs() <= SAME_SPIN_SHARE
        return rows[same_slot & same_spin & (rows["pitcher"] != pitch["pitcher"])]

    def shapes_after(self, changes: np.ndarray) -> np.ndarray:
        """A primary fastball has no gap to itself, however hard he throws it."""
        return self.pitch[SHAPE].to_numpy(float) + changes * [not self.pitch["primary_fastball"], 1, 1]

    def is_thrown(self, shapes: np.ndarray) -> np.ndarray:
        return distances(self.family, shapes).min(axis=1, initial=np.inf) <= SAME_SHAPE

    def is_thrown_by_peers(self, shapes: np.ndarray, as_far: bool = False) -> np.ndarray:
        """With `as_far`, a peer counts only if he has gone at least as far that way from this pitch's shape."""
        return has_enough_pitchers(self.peers, np.isfinite(self._distances_to_peers(shapes, as_far)))

    def thrown_by(self, shape: np.ndarray, as_far: bool = False) -> str:
        """Of the peers who throw it, those nearest in shape and in how hard they throw."""
        slower = self.peers["fastball_speed_mph"] - self.pitch["fastball_speed_mph"]
        distance = np.hypot(slower, self._distances_to_peers(shape[None], as_far)[0])
        return listed(self.peers.loc[distance[np.isfinite(distance)].sort_values().index])

    def _distances_to_peers(self, shapes: np.ndarray, as_far: bool) -> np.ndarray:
        """Infinite for a peer who does not count as throwing the shape."""
        apart, steps = distances(self.peers, shapes), shapes - self.pitch[SHAPE].to_numpy(float)
        beyond = ((self.peers[SHAPE].to_numpy(float) - shapes[:, None]) * steps[:, None]).sum(axis=2) >= 0
        return np.where((apart <= SAME_SHAPE) & (beyond | (not as_far)), apart, np.inf)

    def share_changing(self, changes: np.ndarray) -> np.ndarray:
        """The share of such pitches that change as much in a year, by Mahalanobis distance."""
        seen = self.reference.season_changes
        alike = seen[seen["family"] == self.pitch["family"]]
        made = (alike if len(alike) >= MIN_CHANGES else seen)[CHANGE].to_numpy(float)
        precision = np.linalg.inv(made.T @ made / len(made))
        usual, asked = (np.einsum("ij,jk,ik->i", each, precision, each) for each in (made, changes))
        return 1 - np.searchsorted(np.sort(usual), asked) / len(usual)

    def objections(self, change: np.ndarray, is_new: bool) -> tuple[str, str]:
        """Why the changed pitch is one that nobody throws, and why it is beyond his reach. Either may be empty."""
        shape, kind = self.shapes_after(change[None]), PITCH_TYPES[self.pitch["pitch_type"]][0].lower()
        # However odd his own pitch is, he throws it.
        is_his = not is_new and np.linalg.norm(shape - self.pitch[SHAPE].to_numpy(float)) <= SAME_SHAPE / 2
        described = f"a {kind} with {shape[0, 1]:.0f} in of ride and {shape[0, 2]:.0f} in of run"
        described += f", {-shape[0, 0]:.0f} mph below the fastball" if shape[0, 0] < -0.5 else ""
        reasons = []
        if not (is_his or self.is_thrown_by_peers(shape)[0]):
            reasons.append(f"fewer than {MIN_PEERS} pitchers with his slot and spin throw that shape")
        if not is_new and (share := self.share_changing(change[None])[0]) < RARE_SHARE:
            reasons.append(f"{f'only {share:.1%} of' if share else 'no'} such pitches have changed that much in a year")
        return "" if is_his or self.is_thrown(shape)[0] else f"no pitcher throws {described}", "; ".join(reasons)


def distances(profiles: pd.DataFrame, shapes: np.ndarray) -> np.ndarray:
    """Shapes by profiles."""
    return np.linalg.norm(shapes[:, None] - profiles[SHAPE].to_numpy(float), axis=2)


def has_enough_pitchers(profiles: pd.DataFrame, chosen: np.ndarray) -> np.ndarray:
    """For each row of `chosen`, which marks some of the profiles. A pitcher's several seasons count once."""
    row, profile = np.nonzero(chosen)
    pairs = np.unique(np.column_stack([row, profiles["pitcher"].to_numpy()[profile]]), axis=0)
    return np.bincount(pairs[:, 0], minlength=len(chosen)) >= MIN_PEERS


def listed(profiles: pd.DataFrame) -> str:
    """The first few pitchers, by name."""
    return ", ".join(profiles.drop_duplicates("pitcher")["name"][:NAMES_LISTED])
