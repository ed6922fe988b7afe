"""`constants/plus_scale_constants.json`: every season's scale, for programs that do not read Parquet."""

from typing import Any

from stockyard_assets.store.files import write_json
from stockyard_assets.store.folder import Store, champion_of, read_parquet
from stockyard_assets.store.tables.grades import PLUS_SCALE_CONSTANTS

FORMULA = "plus = 100 - points_per_sd * (rv - mean) / sd"


def write_constants_file(store: Store) -> None:
    seasons: dict[str, Any] = {}
    for path in store.paths(PLUS_SCALE_CONSTANTS):
        constants = read_parquet(path)
        for row in constants.to_pylist() if champion_of(constants.schema) == store.champion_id() else []:
            level = seasons.setdefault(str(row["season"]), {}).setdefault(row["level"], {})
            level[row["grade"]] = {name: row[name] for name in ("mean", "sd", "points_per_sd", "mean_from")}
    document = {"formula": FORMULA, "champion": store.champion_id(), "simulated": store.simulated, "seasons": seasons}
    write_json(store.root / "constants" / "plus_scale_constants.json", document)
