"""The pitcher who is being advised."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from stockyard_assets.advice.profiles import describe_shapes
from stockyard_assets.advice.reference import Reference, with_gaps
from stockyard_assets.advice.reshaping import StuffGrader
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, scale_of
from stockyard_assets.models.bundle import Bundle

# Under this share, a pitch type is more likely a slip of the classifier than a pitch of his.
STRAY_SHARE = 0.02
FEW_PITCHES, FEW_OF_A_TYPE = 300, 30


def without_strays(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[((rows["usage"] >= STRAY_SHARE) & (rows["pitches"] > 1)) | rows["primary_fastball"]]


@dataclass(frozen=True)
class PitcherSeason:
    name: str
    features: pd.DataFrame
    """His pitches. One that had no batter, count or location has no `zone_x`."""
    bundle: Bundle
    constants: pd.DataFrame
    recalibration: Recalibration | None
    reference: Reference

    @property
    def season(self) -> int:
        return int(self.features["season"].iloc[0])

    @property
    def title(self) -> str:
        return f"{self.name}, {self.season}"

    @cached_property
    def grader(self) -> StuffGrader:
        return StuffGrader(self.bundle, scale_of(self.constants, PITCH_TYPE_LEVEL, "stuff"), self.recalibration)

    @cached_property
    def pitches(self) -> pd.DataFrame:
        """With an estimated slot fixed, since the model would estimate another for a pitch that had been changed."""
        pitches = self.features.reset_index(drop=True).copy()  # Which joins its columns, so that it slices faster.
        if not (pitches["arm_angle_estimated"] == 1).any():
            return pitches
        estimated = Grader.of(self.bundle).with_estimates(pitches)
        fixed = ["arm_angle_deg", "ride_for_slot_in", "run_for_slot_in", "seam_shift_in"]
        return pitches.assign(**estimated.filter(fixed), arm_angle_estimated=False)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        """Of every pitch type, under its code, the most used first."""
        rows = with_gaps(describe_shapes(self.pitches).reset_index()).set_index("pitch_type", drop=False)
        return rows.rename_axis(None).sort_values("pitches", ascending=False, kind="stable")

    @cached_property
    def arsenal(self) -> pd.DataFrame:
        """The same without strays."""
        return without_strays(self.profiles)

    @cached_property
    def located(self) -> pd.DataFrame:
        """The arsenal's pitches that were thrown to a batter, with their `pitching_rv`."""
        rows = self.pitches[self.pitches["zone_x"].notna() & self.pitches["pitch_type"].isin(self.arsenal.index)]
        predicted = Grader.of(self.bundle).predict(rows, "pitching", self.recalibration)[1] if len(rows) else 0.0
        return rows.assign(pitching_rv=predicted)

    def caveats(self, pitch_type: str | None = None) -> list[str]:
        """What a reader of any advice for him, or for this pitch of his, should know first."""
        pitches = self.pitches[self.pitches["pitch_type"] == pitch_type] if pitch_type else self.pitches
        few = FEW_OF_A_TYPE if pitch_type else FEW_PITCHES
        sentences = {
            "His pitches are far outside MLB's, so these values are guesses.": pitches["unfamiliar"].mean() > 0.5,
            f"This rests on only {len(pitches)} pitch{'es' * (len(pitches) > 1)}.": len(pitches) < few,
        }
        return [sentence for sentence, applies in sentences.items() if applies]

    def stand(self, same_hand: bool) -> str:
        return "L" if (self.arsenal["hand"].iloc[0] == "L") == same_hand else "R"
