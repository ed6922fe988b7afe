"""SHAP units of a graded file."""

import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.errors import StockyardError
from stockyard_assets.explain.documents import build_meta
from stockyard_assets.explain.era import Innings
from stockyard_assets.explain.explanations import UNIT_TABLES, Explanations
from stockyard_assets.explain.units import GradedSeason, explain_bullpen, explain_season
from stockyard_assets.grades.any_file import GradedFile
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.tables.shap import UNIT_FEATURES


def explain_file(graded: GradedFile, bundle: Bundle, constants: pd.DataFrame) -> Explanations:
    """A pitch type with any game pitches is explained by those. One from a bullpen has Stuff alone."""
    if (pitches := graded.pitches[graded.grades["stuff_rv"].notna()]).empty:
        raise StockyardError(f"There is no Stuff+ or Pitching+ to explain. {' '.join(graded.notes)}")
    seasons, through = {}, {}
    for season, rows in pitches.groupby("season"):
        in_games = rows[rows["located"]]
        in_bullpens = rows[~rows.groupby(["pitcher", "pitch_type"])["located"].transform("any")]
        parts = [{table: table.schema.empty_table().to_pandas() for table in (*UNIT_TABLES.values(), UNIT_FEATURES)}]
        if len(in_games):
            parts = [
                explain_season(
                    bundle,
                    GradedSeason(
                        in_games,
                        graded.grades.loc[in_games.index],
                        constants,
                        Innings(),
                        graded.names,
                        bool((in_games["league"] == MLB).any()),
                    ),
                )
            ]
        if len(in_bullpens):
            parts.append(explain_bullpen(bundle, in_bullpens, constants, graded.names))
        seasons[season] = {
            table: pd.concat([part[table] for part in parts if table in part], ignore_index=True) for table in parts[0]
        }
        through[season] = f"{min(rows['game_date'].max(), graded.through):%Y-%m-%d}" if graded.through else ""
    meta = build_meta(bundle, through, constants["points_per_sd"].iloc[0], simulated=False)
    from_devices = pitches["source_pitch_id"].notna().all()
    return Explanations.in_memory(meta | {"league": None if from_devices else MLB, "on_mlb_scale": True}, seasons)
