"""One fitted sub-model: a table by count, plus XGBoost's trees, averaged with small networks if the recipe has any."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.compute.trees import Trees
from stockyard_assets.models.estimates import Estimators
from stockyard_assets.models.network import Network, mean_margins
from stockyard_assets.models.stages import STAGES
from stockyard_assets.store.files import json_bytes, read_json

ROWS_A_THREAD = 16_384


@dataclass(frozen=True)
class SubModel:
    features: tuple[str, ...]
    count_margins: np.ndarray
    """By pitch group, count and stage. The count enters here as a term apart, so it is cheap to average over."""
    inherits: np.ndarray
    """The share of the stuff model's learned margins to add to each stage."""
    trees: Trees
    """With an output for each stage."""
    networks: list[Network]
    network_share: float
    estimators: Estimators
    """Of the inputs that a device may lack. Only the stuff model has any, and they serve every model."""

    def margins(self, pitches: pd.DataFrame) -> np.ndarray:
        return self.learned_margins(pitches) + self.margins_of_count(pitches)

    def margins_of_count(self, pitches: pd.DataFrame) -> np.ndarray:
        return self.count_margins[pitches["group"].to_numpy(), count_index(pitches)]

    def learned_margins(self, pitches: pd.DataFrame) -> np.ndarray:
        columns = [pitches[name].to_numpy() for name in self.features]
        margins = np.zeros((len(pitches), len(STAGES)), np.float32)

        def fill(start: int) -> None:
            block = slice(start, start + ROWS_A_THREAD)
            inputs = np.array([column[block] for column in columns], np.float32).T
            margins[block] = self.trees.predict(inputs)
            if self.networks:
                margins[block] += self.network_share * (mean_margins(self.networks, inputs) - margins[block])

        in_parallel(fill, range(0, len(pitches), ROWS_A_THREAD))
        return margins

    def files(self) -> dict[str, bytes]:
        """`model.json` comes last, so its presence marks a whole sub-model."""
        description = {
            "features": self.features,
            "count_margins": self.count_margins.tolist(),
            "inherits": self.inherits.tolist(),
            "network_share": self.network_share,
            "networks": [network.to_json() for network in self.networks],
            "estimators": list(self.estimators),
        }
        trees = {f"{name}.npz": trees.to_bytes() for name, trees in {"trees": self.trees, **self.estimators}.items()}
        return trees | {"model.json": json_bytes(description, indent=None)}

    @classmethod
    def load(cls, folder: Path) -> "SubModel":
        saved = read_json(folder / "model.json")
        names = saved.get("estimators", [])
        trees, *estimators = (
            _from_boosters(folder, saved)
            if "trees" in saved
            else (Trees.load(folder / f"{n}.npz") for n in ("trees", *names))
        )
        return cls(
            features=tuple(saved["features"]),
            count_margins=np.array(saved["count_margins"], np.float32),
            inherits=np.array(saved["inherits"], np.float32),
            trees=trees,
            networks=[Network.from_json(network) for network in saved["networks"]],
            network_share=saved["network_share"],
            estimators=dict(zip(names, estimators, strict=True)),
        )


def _from_boosters(folder: Path, saved: dict[str, Any]) -> list[Trees]:
    """A bundle never changes, and those of format version 1 hold XGBoost's own file for each stage."""
    import xgboost as xgb

    estimators = saved.get("estimators", [])
    boosters = {name: xgb.Booster(model_file=folder / f"{name}.ubj") for name in (*saved["trees"], *estimators)}
    return [Trees.from_boosters([boosters.get(name) for name in names]) for names in (STAGES, *zip(estimators))]


def input_matrix(pitches: pd.DataFrame, features: tuple[str, ...]) -> np.ndarray:
    """A row a pitch. It is filled a block at a time, since a column of the whole would not stay in the cache."""
    columns = [pitches[name].to_numpy() for name in features]
    inputs = np.empty((len(pitches), len(features)), np.float32)
    for start in range(0, len(pitches), ROWS_A_THREAD // 8):
        block = slice(start, start + ROWS_A_THREAD // 8)
        inputs[block] = np.array([column[block] for column in columns]).T
    return inputs
