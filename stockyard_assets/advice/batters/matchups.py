"""Pitching's prediction for any pitches, against their batters as the folder knew them beforehand."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stockyard_assets.advice.batters.tendencies import Tendencies
from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.errors import StockyardError
from stockyard_assets.grades.any_file import GradedFile, grade_file
from stockyard_assets.grades.recalibration import recalibrated
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.models.stages import margins_of, probabilities
from stockyard_assets.pitches.table import in_league
from stockyard_assets.sources.savant.adapter import SAVANT
from stockyard_assets.sources.to_grade import GivenPitches
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.advice import BATTER_TENDENCIES
from stockyard_assets.store.tables.columns import PITCH_KEY
from stockyard_assets.store.tables.grades import GAME_GRADES, probability_columns

KEPT = ["pitch_id", *PITCH_KEY, "source_pitch_id", "season", "game_date", "pitcher", "batter", "pitch_type", "stand"]


def predict_matchups(given: GivenPitches, store: Store, bundle: Bundle) -> tuple[pd.DataFrame, GradedFile]:
    """One row for each pitch that has a Pitching grade."""
    # With no call, even a bunt is predicted: whether the batter would bunt was not known beforehand.
    blind = given.pitches.assign(call=pd.Series(dtype="str"), bunt=False)
    file = grade_file(replace(given, pitches=blind), bundle, store if _all_follow_the_folder(blind, store) else None)
    if not (graded := file.grades["pitching_rv"].notna()).any():
        raise StockyardError(" ".join(["A matchup needs a batter, a count and a location.", *file.notes]))
    # A device's ids mean nothing outside its own league.
    league = Settings.load(store).league
    ours = in_league(blind, league) | (blind["source"] == SAVANT).to_numpy()
    ids = blind[["pitch_id"]].assign(batter=blind["batter"].astype("Int64"), ours=ours)
    pitches = file.pitches[graded].merge(ids, "left", "pitch_id")
    chances = file.grades.loc[graded, probability_columns("pitching")].to_numpy()
    margins, seen = margins_of(chances), np.zeros(len(pitches))
    known_through = store.read(BATTER_TENDENCIES, columns=["season", "through"]).groupby("season")["through"].first()
    earlier = np.searchsorted(known_through.to_numpy(), pitches["game_date"].to_numpy()) - 1
    for position, season in enumerate(known_through.index):
        if (rows := (earlier == position) & pitches["ours"].to_numpy()).any():
            those = pitches[rows].fillna({"batter": 0}).astype({"batter": int})
            # Last season's ball and zone say little of MLB's next, but another league keeps its level of play.
            if league != MLB or (those["season"] == season).all():
                margins[rows] = recalibrated(
                    margins[rows], those, "pitching", stored_recalibration(store, bundle, season)
                )
            tendencies = Tendencies.from_rows(store.read(BATTER_TENDENCIES, season))
            margins[rows] += tendencies.shifts(those)
            seen[rows] = tendencies.seen(those["batter"].to_numpy())
    chances = probabilities(margins)
    predictions = pitches[KEPT].assign(
        **dict(zip(probability_columns("matchup"), chances.T, strict=True)),
        matchup_rv=(chances * bundle.run_values.by_count[count_index(pitches)]).sum(axis=1),
        pitching_rv=file.grades.loc[graded, "pitching_rv"].to_numpy(),
        batter_pitches_seen=seen.round().astype(int),
    )
    return predictions, file


def _all_follow_the_folder(pitches: pd.DataFrame, store: Store) -> bool:
    """Whether the stored pitches of their seasons all came before them, and so may inform their features."""
    first = pitches.groupby("season")["game_date"].min()
    last = store.read(GAME_GRADES, first.index.tolist(), ["season", "last_game"]).groupby("season")["last_game"].max()
    return bool((last < first[last.index]).all())
