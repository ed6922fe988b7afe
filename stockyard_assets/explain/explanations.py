"""SHAP units as a reader sees them: from a `shap/` folder alone, or straight from memory."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from stockyard_assets.errors import StockyardError
from stockyard_assets.store.files import read_json
from stockyard_assets.store.folder import champion_of, read_parquet
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.shap import UNIT_FEATURES, UNITS, UNITS_LOCATION

UNIT_TABLES = {**UNITS, "location": UNITS_LOCATION}


@dataclass(frozen=True)
class Explanations:
    meta: dict[str, Any]
    read: Callable[[Table, int], pd.DataFrame]

    @property
    def seasons(self) -> list[int]:
        return sorted(map(int, self.meta["through"]))

    def units(self, model: str = "stuff", season: int | None = None) -> pd.DataFrame:
        """One row a pitcher, pitch type and target, as in `units_<model>_<season>.parquet`. By default the latest."""
        return self.read(UNIT_TABLES[model], season or self.seasons[-1])

    def features(self) -> pd.DataFrame:
        """Names, pitch counts and mean inputs of every unit."""
        return pd.concat([self.read(UNIT_FEATURES, season) for season in self.seasons], ignore_index=True)

    @classmethod
    def in_memory(cls, meta: dict[str, Any], seasons: Mapping[int, Mapping[Table, pd.DataFrame]]) -> "Explanations":
        return cls(meta, lambda table, season: seasons[season][table])

    @classmethod
    def in_folder(cls, folder: Path, champion: str | None = None) -> "Explanations":
        """Refuses files of different models, or of another than `champion` where that is known."""
        if not (folder / "meta.json").exists():
            raise StockyardError(f"{folder} has no explanations. Run `stockyard run` or `stockyard demo` first.")
        meta = read_json(folder / "meta.json")

        def read(table: Table, season: int) -> pd.DataFrame:
            path = folder / Path(table.relative_path(season)).name
            if not path.exists():
                raise StockyardError(f"{path} is missing. Copy the whole shap folder, or run `stockyard run`.")
            rows = read_parquet(path)
            if {champion_of(rows.schema), champion or meta["champion"]} != {meta["champion"]}:
                raise StockyardError(f"{folder} holds files of more than one model. `stockyard run` repairs it.")
            return rows.to_pandas()

        return cls(meta, read)
