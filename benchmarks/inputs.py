"""Files for the speed benchmark. Libraries are imported late: a timed child's peak memory starts from its parent's."""

import shutil
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from stockyard_assets.baseball.calendar import FIRST_SEASON

TEAMS, GAMES_PER_TEAM = 30, 170
FULL_DAY_PITCHES = 3000
# A night in the course of a season. The night after its last day also refits the projections.
LAST_DAY = (9, 22)


class Inputs(NamedTuple):
    pitches: int
    latest_season: Path
    starter: int
    rival: int
    team: str
    next_morning: str


def write_inputs(shared: Path, work: Path) -> Inputs:
    """2023 and 2024: the real seasons if they are there, else simulated ones of full size."""
    import pandas as pd

    from stockyard_assets.simulation.league import League, csv_bytes

    league, real, files = League(TEAMS, GAMES_PER_TEAM), shared / "data", work / "files"
    files.mkdir(parents=True)
    if real.exists():
        for path in [*real.glob("lines/*_201?.csv"), *real.glob("lines/*_202[0-4].csv"), *real.glob("statcast/*")]:
            shutil.copyfile(path, files / path.name)
    else:
        league.write_files(files, [], range(2015, 2023))
        for season in (2023, 2024):
            league.pitches(season).to_parquet(files / f"{season}.parquet")
    inputs = _hold_back_a_day(work, 2024)
    (work / "season.csv").write_bytes(csv_bytes(pd.read_parquet(inputs.latest_season)))
    return inputs


def write_seasons(count: int, work: Path) -> Inputs:
    """Full-size simulated seasons, from the first that can be stored."""
    from stockyard_assets.simulation.league import League

    (work / "files").mkdir(parents=True)
    for season in range(FIRST_SEASON, FIRST_SEASON + count):
        League(TEAMS, GAMES_PER_TEAM).pitches(season).to_parquet(work / "files" / f"{season}.parquet")
    return _hold_back_a_day(work, FIRST_SEASON + count - 1)


def _hold_back_a_day(work: Path, season: int) -> Inputs:
    """Cuts the season short of a full day near its end, which is saved apart with one start from it."""
    import pandas as pd
    import pyarrow.parquet as pq

    from stockyard_assets.simulation.league import csv_bytes

    path = work / "files" / f"{season}.parquet"
    pitches = sum(pq.read_metadata(file).num_rows for file in path.parent.glob("*.parquet"))
    rows = pd.read_parquet(path)
    dates = pd.to_datetime(rows["game_date"])
    sizes = dates[(rows["game_type"] == "R") & (dates <= pd.Timestamp(season, *LAST_DAY))].value_counts()
    last = sizes[sizes >= FULL_DAY_PITCHES].index.max()
    day = rows[dates == last]
    # A rookie would have no projection to print.
    veterans = pd.read_parquet(path.with_stem(str(season - 1)), columns=["pitcher"])["pitcher"]
    busiest = day.loc[(day["pitch_type"] == "FF") & day["pitcher"].isin(veterans), "pitcher"].value_counts()
    starter, rival = map(int, busiest.index[:2])
    rows[dates < last].to_parquet(path)
    for name, part in (("day", day), ("start", day[day["pitcher"] == starter])):
        part.to_parquet(work / f"{name}.parquet")
        (work / f"{name}.csv").write_bytes(csv_bytes(part))
    (work / "tomorrow").mkdir()
    shutil.copy(work / "day.parquet", work / "tomorrow")
    return Inputs(
        pitches, path, starter, rival, day["home_team"].iloc[0], next_morning=f"{last + pd.Timedelta(days=1):%Y-%m-%d}"
    )


def write_device_files(shared: Path, work: Path) -> None:
    """A game from TrackMan and from Yakkertech, a bullpen, and 400 `games`. TrackMan's are real if any are there."""
    import pandas as pd

    from stockyard_assets.simulation.device_formats import as_rapsodo, as_trackman, as_yakkertech
    from stockyard_assets.simulation.league import League

    season, real = League(teams=16).pitches(2024), shared / "data" / "devices" / "trackman_college_2024.parquet"
    _write_games(pd.read_parquet(real) if real.exists() else as_trackman(season), 400, work / "games")
    shutil.copy(min((work / "games").iterdir()), work / "game.csv")
    as_yakkertech(season[season["game_pk"] == season["game_pk"].min()]).to_csv(work / "yakkertech.csv", index=False)
    as_rapsodo(season[season["pitcher"] == season["pitcher"].mode()[0]][:40]).to_csv(work / "bullpen.csv", index=False)


def write_college(games: int, work: Path) -> int:
    """TrackMan files of simulated teams that play 50 games each. The last day's are saved apart."""
    from stockyard_assets.simulation.device_formats import as_trackman
    from stockyard_assets.simulation.league import League

    teams = 2 * max(games // 50, 8)
    rows = as_trackman(League(teams, -(-2 * games // teams)).pitches(2024))
    is_last = rows["Date"] == rows["Date"].max()
    _write_games(rows[~is_last], games, work / "files")
    _write_games(rows[is_last], games, work / "tomorrow")
    return len(rows)


def _write_games(rows: Any, most: int, folder: Path) -> None:
    folder.mkdir(parents=True)
    for game, pitches in islice(rows.groupby("GameID"), most):
        pitches.to_csv(folder / f"{game}.csv", index=False)
