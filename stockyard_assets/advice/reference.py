"""MLB's pitch profiles: the folder's own seasons where it has them, else the summary that ships in the package.

`python -m` this module, with a folder, makes that folder's profiles the ones that ship.
"""

import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.folder import Store, read_parquet
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.advice import PITCH_PROFILES

UNIT = list(PITCH_PROFILES.key)
SHIPPED_PROFILES = Path(__file__).with_name("mlb_profiles.parquet")
# One pitcher's slider is another's sweeper.
FAMILY = {code: code for code in PITCH_TYPES} | {"ST": "SL", "SV": "SL", "KC": "CU", "CS": "CU", "FO": "FS"}
SEASONS_USED, MIN_PITCHES = 3, 50
# A whole season has about 2,400. With fewer than this, a folder's season is a few weeks or a few teams.
MIN_PROFILES_A_SEASON = 1200


@dataclass(frozen=True)
class Reference:
    profiles: pd.DataFrame
    """Rows of `pitch_profiles`. Those that ship have no `stuff_plus`, which is left to the model in use."""
    simulated: bool = False

    @classmethod
    def load(cls, store: Store | None, season: int) -> "Reference":
        """The last three seasons up to this one. Pitches from before any that is known get the earliest."""
        own = _own_profiles(store, range(season - SEASONS_USED + 1, season + 1)) if store else pd.DataFrame()
        if simulated := bool(store and store.simulated and len(own)):
            rows = own
        else:
            shipped = shipped_profiles()
            rows = pd.concat([own, shipped[~shipped["season"].isin(own["season"])]]) if len(own) else shipped
        seasons = sorted(set(rows["season"]))
        used = [year for year in seasons if year <= season][-SEASONS_USED:] or seasons[:1]
        return cls.of(rows[rows["season"].isin(used)], simulated)

    @classmethod
    def of(cls, profiles: pd.DataFrame, simulated: bool) -> "Reference":
        rows = profiles[profiles["pitches"] >= MIN_PITCHES].reindex(columns=PITCH_PROFILES.names)
        return cls(with_gaps(rows.sort_values(UNIT, ignore_index=True)).copy(), simulated)

    @cached_property
    def season_changes(self) -> pd.DataFrame:
        """How each pitch changed from one season to the next. With one season, the shipped summary's first two do."""
        rows = self.profiles
        if rows["season"].nunique() < 2:
            rows = (shipped := shipped_profiles())[shipped["season"] <= shipped["season"].min() + 1]
        # In fewer pitches, chance would pass for change.
        rows = rows[rows["pitches"] >= 2 * MIN_PITCHES].select_dtypes("float").join(rows[UNIT])
        later, earlier = rows.set_index(UNIT), rows.assign(season=rows["season"] + 1).set_index(UNIT)
        changes = (later - earlier).dropna(subset="speed_mph").reset_index()
        return changes.assign(family=changes["pitch_type"].map(FAMILY))

    @cached_property
    def families(self) -> dict[str, pd.DataFrame]:
        """The profiles of each family, under any of its pitch types."""
        found = dict(list(self.profiles.groupby("family")))
        return {code: found.get(family, self.profiles[:0]) for code, family in FAMILY.items()}

    def describe(self) -> str:
        first, last = self.profiles["season"].agg(["min", "max"])
        league = "the simulated league" if self.simulated else "MLB"
        return f"Other pitchers are those of {league} in {first if first == last else f'{first}-{last}'}."


def with_gaps(profiles: pd.DataFrame) -> pd.DataFrame:
    """Adds what lets pitches be compared across labels, and across pitchers of unlike speeds."""
    return profiles.assign(
        family=profiles["pitch_type"].map(FAMILY),
        speed_gap_mph=profiles["speed_mph"] - profiles["fastball_speed_mph"],
        spin_per_mph=profiles["spin_rpm"] / profiles["speed_mph"],
    )


def shipped_profiles() -> pd.DataFrame:
    return read_parquet(SHIPPED_PROFILES).to_pandas()


def _own_profiles(store: Store, seasons: range | None = None) -> pd.DataFrame:
    if Settings.load(store).league != MLB:
        return pd.DataFrame()
    rows = store.read(PITCH_PROFILES, seasons)
    rows = rows[rows["pitches"] >= MIN_PITCHES]
    return rows[store.simulated | (rows.groupby("season")["season"].transform("size") >= MIN_PROFILES_A_SEASON)]


def ship(store: Store) -> None:
    if store.simulated or (rows := _own_profiles(store)).empty:
        raise StockyardError(f"{store.root} has no pitch_profiles of a whole MLB season.")
    rows = rows[rows["season"] > rows["season"].max() - SEASONS_USED].drop(columns="stuff_plus")
    places = {name: 5 if "_rv_" in name else 3 if "usage" in name or "misses" in name else 2 for name in rows}
    rows.round(places).to_parquet(SHIPPED_PROFILES, compression="zstd", index=False)


if __name__ == "__main__":
    ship(Store(Path(sys.argv[1])))
