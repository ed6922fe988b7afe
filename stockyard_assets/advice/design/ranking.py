"""Every proposal in one table."""

import pandas as pd

from stockyard_assets.advice.design.habits import target_moves, usage_shifts
from stockyard_assets.advice.design.shapes import additions, reshapes
from stockyard_assets.advice.design.standing import measure_standing
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.grades.rollups import Z_90

# A third of a run in a starter's season.
SMALLEST_GAIN = 0.01
TEXTS = ["change", "pitch_type", "stand", "advice", "thrown_by", "in_place_of"]
COLUMNS = [
    *("change", "pitch_type", "stand", "advice", "runs_per_100", "runs_per_100_low", "runs_per_100_high"),
    *("runs_per_100_vs_left", "runs_per_100_vs_right", "thrown_by", "stuff_plus", "stuff_plus_after"),
    *("speed_mph", "ride_in", "run_in", "velo", "ride", "run", "usage_change", "in_place_of", "away_in", "up_in"),
]


def rank_changes(him: PitcherSeason, everything: bool = False, new_pitches: bool = True) -> pd.DataFrame:
    """The largest saving first. Unless `everything` is asked for, a change that saves next to nothing is left out."""
    standing, stands, records = measure_standing(him), [him.stand(True), him.stand(False)], []
    for propose in (reshapes, *[additions] * new_pitches, usage_shifts, target_moves):
        for proposal in propose(him, standing):
            runs, margin = proposal.by_matchup @ standing.batters, Z_90 * proposal.error
            by_side = dict(zip(stands, proposal.by_matchup + 0.0, strict=True))
            touched = [stand for stand, value in by_side.items() if value]
            records.append(
                vars(proposal)
                | proposal.details
                | {"stand": touched[0] if len(touched) == 1 else "both", "runs_per_100": runs}
                | {"runs_per_100_low": runs - margin, "runs_per_100_high": runs + margin}
                | {"runs_per_100_vs_left": by_side["L"], "runs_per_100_vs_right": by_side["R"]}
            )
    rows = pd.DataFrame(records, columns=COLUMNS).astype({name: "str" if name in TEXTS else float for name in COLUMNS})
    rows = rows[everything | (rows["runs_per_100"] <= -SMALLEST_GAIN)]
    return rows.sort_values("runs_per_100", kind="stable", ignore_index=True)
