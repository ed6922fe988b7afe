"""Files for the speed benchmark."""

import shutil
from pathlib import Path

from stockyard_assets.store.settings import today

TEAMS, GAMES_PER_TEAM = 30, 170
NEW_DAY, NEXT_MORNING = "2024-09-29", "2024-09-30"


def write_inputs(shared: Path, work: Path) -> int:
    """2023 and 2024 up to its last full day; that day, and one start from it, apart. Returns the starter's id."""
    import pandas as pd

    from stockyard_assets.simulation.league import League, csv_bytes

    league, real = League(TEAMS, GAMES_PER_TEAM), shared / "data"
    (work / "files").mkdir(parents=True)
    league.write_files(work / "files", [], [] if real.exists() else range(2015, 2023))
    if real.exists():
        for path in [*(real / "lines").glob("*.csv"), real / "statcast" / "2023.parquet"]:
            shutil.copyfile(path, work / "files" / path.name)
    else:
        league.pitches(2023).to_parquet(work / "files" / "2023.parquet")
    season = pd.read_parquet(real / "statcast" / "2024.parquet") if real.exists() else league.pitches(2024)
    is_new = pd.to_datetime(season["game_date"]) == NEW_DAY
    day = season[is_new]
    # A rookie would have no projection to print.
    veterans = pd.read_parquet(work / "files" / "2023.parquet", columns=["pitcher"])["pitcher"]
    starter = int(day.loc[(day["pitch_type"] == "FF") & day["pitcher"].isin(veterans), "pitcher"].mode()[0])
    season[pd.to_datetime(season["game_date"]) < NEW_DAY].to_parquet(work / "files" / "2024.parquet")
    (work / "season.csv").write_bytes(csv_bytes(season))
    for name, rows in (("day", day), ("start", day[day["pitcher"] == starter])):
        rows.to_parquet(work / f"{name}.parquet")
        (work / f"{name}.csv").write_bytes(csv_bytes(rows))
    return starter


def write_seasons(count: int, folder: Path) -> int:
    """Full-size simulated seasons, up to the present one. Returns the number of pitches."""
    from stockyard_assets.simulation.league import League

    folder.mkdir(parents=True)
    pitches = 0
    for season in range(today().year + 1 - count, today().year + 1):
        rows = League(TEAMS, GAMES_PER_TEAM).pitches(season)
        rows.to_parquet(folder / f"{season}.parquet")
        pitches += len(rows)
    return pitches
