"""Files for the speed benchmark. Libraries are imported late: a timed child's peak memory starts from its parent's."""

import shutil
from pathlib import Path
from typing import NamedTuple

from stockyard_assets.baseball.calendar import FIRST_SEASON

TEAMS, GAMES_PER_TEAM = 30, 170
FULL_DAY_PITCHES = 3000


class Inputs(NamedTuple):
    pitches: int
    latest_season: Path
    starter: int
    team: str
    next_morning: str


def write_inputs(shared: Path, work: Path) -> Inputs:
    """2023 and 2024: the real seasons if they are there, else simulated ones of full size."""
    import pandas as pd

    from stockyard_assets.simulation.league import League, csv_bytes

    league, real, files = League(TEAMS, GAMES_PER_TEAM), shared / "data", work / "files"
    files.mkdir(parents=True)
    if real.exists():
        for path in [*(real / "lines").glob("*.csv"), *(real / "statcast").glob("202[34].parquet")]:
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
    """Cuts the season short of its last full day, which is saved apart with one start from it."""
    import pandas as pd
    import pyarrow.parquet as pq

    from stockyard_assets.simulation.league import csv_bytes

    path = work / "files" / f"{season}.parquet"
    pitches = sum(pq.read_metadata(file).num_rows for file in path.parent.glob("*.parquet"))
    rows = pd.read_parquet(path)
    dates = pd.to_datetime(rows["game_date"])
    sizes = dates[rows["game_type"] == "R"].value_counts()
    last = sizes[sizes >= FULL_DAY_PITCHES].index.max()
    day = rows[dates == last]
    # A rookie would have no projection to print.
    veterans = pd.read_parquet(path.with_stem(str(season - 1)), columns=["pitcher"])["pitcher"]
    starter = int(day.loc[(day["pitch_type"] == "FF") & day["pitcher"].isin(veterans), "pitcher"].mode()[0])
    rows[dates < last].to_parquet(path)
    for name, part in (("day", day), ("start", day[day["pitcher"] == starter])):
        part.to_parquet(work / f"{name}.parquet")
        (work / f"{name}.csv").write_bytes(csv_bytes(part))
    return Inputs(
        pitches, path, starter, day["home_team"].iloc[0], next_morning=f"{last + pd.Timedelta(days=1):%Y-%m-%d}"
    )
