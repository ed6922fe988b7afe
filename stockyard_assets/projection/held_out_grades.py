"""The grades that projections use. A model knows how its training seasons turned out, so it must not grade them."""

import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import IN_PLAY, ONLY_REGULAR
from stockyard_assets.evaluation.held_out import held_out_fits
from stockyard_assets.features.stored import read_regular_season
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.models.bundle import Bundle, champion_or_shipped, load_sub_model
from stockyard_assets.models.plan import Split
from stockyard_assets.models.training import fold_of
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import PITCH_GRADES, probability_columns

KEY = ["season", "game_pk", "pitcher"]
CHANCES_IN_PLAY = probability_columns("pitching")[IN_PLAY]
GRADES = [
    "stuff_rv",
    "pitching_rv",
    "stuff_p_swinging_strike",
    "pitching_p_swinging_strike",
    "pitching_p_ball",
    *CHANCES_IN_PLAY,
]


def build_held_out_grades(store: Store, season: int) -> pd.DataFrame:
    """The champion's own grades, unless it trained on this season and the fits that it was judged by are kept.

    A champion of 2022-24, say, was judged by fits on 2022-23. Those fits grade 2023 and 2024 here, so that a
    projection of 2024 uses no model that saw 2024.
    """
    if Settings.load(store).league != MLB:
        return pd.DataFrame()
    bundle = champion_or_shipped(store)
    last = max(bundle.seasons)
    if last - 1 <= season <= last and (graders := _held_out_graders(store, bundle)):
        everyone, parts = read_regular_season(store, season, None, []), []
        for split, grader in graders.items():
            by_fold = split.held_out_fold is not None
            pitches = everyone[fold_of(everyone["pitcher"]) == split.held_out_fold] if by_fold else everyone
            if len(pitches := pitches.reset_index(drop=True)):
                parts.append(sum_by_game(grader.grade(pitches), 0 if by_fold else max(split.seasons)))
        return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    grades = store.read(PITCH_GRADES, season, [*KEY, *GRADES], ONLY_REGULAR)
    # The shipped model has seen none of the simulated league's games.
    return sum_by_game(grades, 0 if bundle.is_shipped and store.simulated else last)


def sum_by_game(grades: pd.DataFrame, model_through: int) -> pd.DataFrame:
    signals = {
        "stuff": grades["stuff_rv"],
        "stuff_whiffs": grades["stuff_p_swinging_strike"],
        "location": grades["pitching_rv"] - grades["stuff_rv"],
        "pitching_whiffs": grades["pitching_p_swinging_strike"],
        "home_run_chance": grades["pitching_p_home_run"],
        "balls": grades["pitching_p_ball"],
        "in_play": grades[CHANCES_IN_PLAY].sum(axis=1),
    }
    # Two folds' models differ by a constant, which must not pass for a difference between their pitchers.
    values = pd.DataFrame(signals, dtype=float)
    games = (values - values.mean()).groupby([grades[name] for name in KEY])
    return games.sum().assign(graded_pitches=games.size(), model_through=model_through).reset_index()


def _held_out_graders(store: Store, bundle: Bundle) -> dict[Split, Grader]:
    """Empty unless every fit is there: nothing is ever trained for a projection."""
    if bundle.is_shipped:
        return {}
    fits = held_out_fits(store, bundle.plan)
    if not all((folder / "model.json").exists() for folders in fits.values() for folder in folders.values()):
        return {}
    return {
        split: Grader({name: load_sub_model(folder) for name, folder in folders.items()}, bundle.run_values)
        for split, folders in fits.items()
    }
