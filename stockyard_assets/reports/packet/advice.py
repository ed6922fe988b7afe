"""What each pitcher of a packet should work on: the first rows of `design`."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from stockyard_assets.advice.design.ranking import rank_changes
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.reference import Reference
from stockyard_assets.grades.any_file import GradedFile
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.reports.packet.contents import Advice
from stockyard_assets.reports.summary.contents import Summary
from stockyard_assets.store.folder import Store

CHANGES_SHOWN = 3
# Advice takes most of a second a pitcher. A packet of more than a staff has it only for those who threw most.
LARGEST_STAFF, ADVISED_AMONG_MORE = 40, 15
MIN_PITCHES = 10
# In a shorter outing, a pitch that he seems to lack may be one that he did not need.
PITCHES_TO_SHOW_AN_ARSENAL = 50


def advise(
    summaries: Sequence[Summary],
    file: GradedFile,
    wanted: pd.Series,
    bundle: Bundle,
    constants: pd.DataFrame,
    store: Store | None,
) -> dict[int, Advice]:
    """By pitcher, from his latest season among the `wanted` rows of `file.thrown`."""
    pitches = file.pitches_with_stuff
    pitches = pitches[pitches["pitch_id"].isin(file.thrown.loc[wanted, "pitch_id"])]
    pitches = pitches[pitches["season"] == pitches.groupby("pitcher")["season"].transform("max")]
    counts, reference = pitches["pitcher"].value_counts(), cache(lambda season: Reference.load(store, season))
    advised = counts.index if len(counts) <= LARGEST_STAFF else counts.index[:ADVISED_AMONG_MORE]

    def of(summary: Summary) -> Advice:
        pitcher = summary.overall["pitcher"]
        if counts.get(pitcher, 0) < MIN_PITCHES:
            return Advice([], f"Advice needs {MIN_PITCHES} pitches with a Stuff+.")
        if pitcher not in advised:
            return Advice(
                [], f"Only the {len(advised)} who threw most have advice. For his, use --team, or `stockyard design`."
            )
        his = pitches[pitches["pitcher"] == pitcher]
        him = PitcherSeason(summary.name, his, bundle, constants, None, reference(int(his["season"].iloc[0])))
        changes = rank_changes(him, new_pitches=len(his) >= PITCHES_TO_SHOW_AN_ARSENAL)[:CHANGES_SHOWN].to_dict(
            "records"
        )
        remarks = {
            "No change within his reach would be expected to save runs.": not changes,
            **dict.fromkeys(him.caveats(), True),
            "That is too few to tell whether he needs another pitch.": len(his) < PITCHES_TO_SHOW_AN_ARSENAL,
        }
        return Advice(changes, " ".join(remark for remark, applies in remarks.items() if applies))

    return {summary.overall["pitcher"]: of(summary) for summary in summaries}
