"""The files that a coach would have of one simulated team. docs/coach.md works through them."""

from pathlib import Path

from stockyard_assets.simulation.device_formats import as_rapsodo, as_trackman
from stockyard_assets.simulation.league import League
from stockyard_assets.store.files import write_bytes

# The first team plays a mile high, and a Rapsodo export says nothing of the air.
TEAM = "S02"
# Well past the pitches that a league needs for an average of its own, and two turns of the rotation.
GAMES = 10
BULLPEN_PITCHES = 40


def write_samples(league: League, season: int, folder: Path) -> None:
    """The team's first games as TrackMan exports them, the opener alone, and its starter's pitches as a bullpen."""
    pitches = league.pitches(season)
    its_own = pitches[(pitches["home_team"] == TEAM) | (pitches["away_team"] == TEAM)]
    games = [rows for _, rows in its_own.groupby("game_pk")][:GAMES]
    exports = [as_trackman(rows) for rows in games]
    opener = exports[0]
    starter = opener.loc[opener["PitcherTeam"] == TEAM, "PitcherId"].iloc[0]
    bullpen = as_rapsodo(games[0][games[0]["pitcher"] == starter])[:BULLPEN_PITCHES]
    files = {f"trackman/{rows['GameID'].iloc[0]}.csv": rows for rows in exports}
    for name, rows in (files | {"game.csv": opener, "bullpen.csv": bullpen}).items():
        write_bytes(folder / name, rows.round(3).to_csv(index=False, lineterminator="\n").encode())
