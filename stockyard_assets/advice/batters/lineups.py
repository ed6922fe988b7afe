"""The batters whom a user means by a team or by names."""

from collections.abc import Sequence

import pandas as pd

from stockyard_assets.baseball.teams import spellings_of
from stockyard_assets.errors import StockyardError, UnknownNameError
from stockyard_assets.pitches.search import find_pitcher

TEAMS_LISTED = 30
# One who has batted this little is hardly the one meant, if a namesake has batted more.
FEW_PLATE_APPEARANCES = 50


def choose_batters(asked: Sequence[str | int], batters: pd.DataFrame) -> pd.DataFrame:
    """Each one's latest row of `batters`, in the order asked. A team stands for its recent lineup."""
    latest, chosen = batters.drop_duplicates("batter", keep="last").set_index("batter", drop=False), []
    last_season = batters[batters["season"] == batters["season"].max()]
    likely = set(last_season.loc[last_season["plate_appearances"] >= FEW_PLATE_APPEARANCES, "batter"])
    lineups = batters.dropna(subset="lineup_spot")
    for query in asked:
        team = lineups[lineups["team"].str.upper().isin(spellings_of(str(query)))]
        if len(team):
            chosen += team[team["season"] == team["season"].max()].sort_values("lineup_spot")["batter"].tolist()
            continue
        try:
            chosen.append(find_pitcher(query, batters.rename(columns={"batter": "pitcher"}), likely, "batter or team"))
        except UnknownNameError as error:
            teams = sorted(set(last_season["team"]))
            listed = ", ".join(teams[:TEAMS_LISTED]) + (" and others" if len(teams) > TEAMS_LISTED else "")
            raise StockyardError(f"{error} The teams: {listed}.") from None
    return latest.loc[list(dict.fromkeys(chosen))].reset_index(drop=True)
