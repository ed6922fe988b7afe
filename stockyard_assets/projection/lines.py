"""One season's lines: the reported ones, filled out from the pitches if those are whole."""

import pandas as pd

from stockyard_assets.baseball.calendar import is_over, today
from stockyard_assets.baseball.rates import entropy_bits, season_age
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR, PITCH_TYPES
from stockyard_assets.pitches.completeness import describe_holes
from stockyard_assets.pitches.coverage import season_coverage
from stockyard_assets.pitches.pitchers import known_names
from stockyard_assets.projection.derived_war import derive_lines, late_season_trends
from stockyard_assets.sources.fangraphs.ids import with_mlb_ids
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, PITCHING_LINES, PLAYERS, REPORTED_LINES
from stockyard_assets.store.tables.pitches import PITCHES, SEASON_COMPLETENESS

# An export lists every pitcher if someone in it threw very few innings, and plenty never started.
FEW_INNINGS, MIN_SHARE_OF_RELIEVERS = 5, 0.25
# Reported lines this far behind the pitches were exported in mid-season.
MIN_SHARE_OF_INNINGS = 0.9


def season_lines(store: Store, season: int) -> pd.DataFrame:
    """Outside MLB there are none: WAR rests on MLB's replacement level and schedule."""
    if Settings.load(store).league != MLB:
        return pd.DataFrame(columns=PITCHING_LINES.names)
    lines = _reported(store, season)
    final, coverage = is_over(season, today()), season_coverage(store, season, today())
    everyone = lines["innings"].min() < FEW_INNINGS and (lines["starts"] == 0).mean() >= MIN_SHARE_OF_RELIEVERS
    if coverage.whole_league:
        games = store.read(GAME_LINES, season)
        derived = derive_lines(games).assign(name=store.read(PITCHERS, season).set_index("pitcher")["name"])
        is_behind = lines["innings"].sum() < MIN_SHARE_OF_INNINGS * derived["innings"].reindex(lines.index).sum()
        if describe_holes(store.read(SEASON_COMPLETENESS, season)):
            final = final and not is_behind
        else:
            lines = lines[["age"]] if is_behind else lines
            if is_behind or lines.empty or (not everyone and coverage.complete):
                final, everyone = coverage.complete, True
                # A line that no id was found for would stand beside the same man's derived one.
                lines = lines[lines.index > 0]
            else:
                derived = derived[derived.index.isin(lines.index)]
            lines = lines.combine_first(derived.assign(source="pitches")).dropna(subset="games")
        if coverage.complete:
            lines = lines.join(late_season_trends(games))
            lines["mix_entropy"] = _mix_entropy(store, season).reindex(lines.index)
    born = store.read(PLAYERS, season).set_index("player")["birth_date"]
    lines["age"] = lines["age"].fillna(season_age(born, season))
    lines = lines.assign(season=season, final=final, everyone=bool(everyone))
    return lines.rename_axis("pitcher").reset_index().reindex(columns=PITCHING_LINES.names)


def _reported(store: Store, season: int) -> pd.DataFrame:
    """Other seasons' lines, or the pitches, may identify a pitcher whom this season's export did not."""
    lines = store.read(REPORTED_LINES, season)
    if (lines["pitcher"] < 0).any():
        found = with_mlb_ids(lines, pd.concat([store.read(REPORTED_LINES), known_names(store).reset_index()]))
        lines["pitcher"] = found["pitcher"].mask(found["pitcher"].duplicated(keep=False), lines["pitcher"])
    return lines.set_index("pitcher")


def _mix_entropy(store: Store, season: int) -> pd.Series:
    pitches = store.read(PITCHES, season, ["pitcher", "pitch_type"], ONLY_REGULAR)
    counts = pitches[pitches["pitch_type"].isin(PITCH_TYPES)].value_counts().unstack()
    return entropy_bits(counts)
