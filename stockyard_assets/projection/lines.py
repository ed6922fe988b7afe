"""One season's lines: the reported ones, filled out from the pitches."""

import pandas as pd

from stockyard_assets.baseball.calendar import is_over, today
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR, PITCH_TYPES
from stockyard_assets.pitches.coverage import season_coverage
from stockyard_assets.projection.derived_war import derive_lines, late_season_trends
from stockyard_assets.sources.fangraphs import entropy_bits
from stockyard_assets.sources.stats_api.client import season_age
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, PITCHING_LINES, PLAYERS, REPORTED_LINES
from stockyard_assets.store.tables.pitches import PITCHES

# An export with no minimum has cameos, and plenty of pitchers who never started.
CAMEO_INNINGS, MIN_SHARE_OF_RELIEVERS = 5, 0.25
# Reported lines this far behind the pitches were exported in mid-season.
MIN_SHARE_OF_INNINGS = 0.9


def season_lines(store: Store, season: int) -> pd.DataFrame:
    lines = store.read(REPORTED_LINES, season).set_index("pitcher")
    final, coverage = is_over(season, today()), season_coverage(store, season, today())
    everyone = lines["innings"].min() < CAMEO_INNINGS and (lines["starts"] == 0).mean() >= MIN_SHARE_OF_RELIEVERS
    if coverage.whole_league:
        games = store.read(GAME_LINES, season)
        derived = derive_lines(games).assign(name=store.read(PITCHERS, season).set_index("pitcher")["name"])
        if lines["innings"].sum() < MIN_SHARE_OF_INNINGS * derived["innings"].reindex(lines.index).sum():
            lines = lines[["age"]]
        if "war" not in lines or lines.empty or (not everyone and coverage.complete):
            final, everyone = coverage.complete, True
        else:
            derived = derived[derived.index.isin(lines.index)]
        lines = lines.combine_first(derived.assign(source="pitches")).dropna(subset="war")
        if coverage.complete:
            lines = lines.join(late_season_trends(games)).assign(mix_entropy=_mix_entropy(store, season))
    born = store.read(PLAYERS, season).set_index("player")["birth_date"]
    lines["age"] = lines["age"].fillna(season_age(born, season))
    lines = lines.assign(season=season, final=final, everyone=bool(everyone))
    return lines.rename_axis("pitcher").reset_index().reindex(columns=PITCHING_LINES.names)


def _mix_entropy(store: Store, season: int) -> pd.Series:
    pitches = store.read(PITCHES, season, ["pitcher", "pitch_type"], ONLY_REGULAR)
    counts = pitches[pitches["pitch_type"].isin(PITCH_TYPES)].value_counts().unstack()
    return entropy_bits(counts.div(counts.sum(axis=1), axis=0))
