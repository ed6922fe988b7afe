"""Each pitch's probabilities and expected run values under the four grades."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.grades.recalibration import Recalibration, edge_terms, fit_recalibration, recalibrated
from stockyard_assets.models.plan import LOCATION_PARTS, PITCHING, STUFF
from stockyard_assets.models.stages import STAGES, probabilities
from stockyard_assets.models.sub_model import SubModel
from stockyard_assets.models.training import rows_of
from stockyard_assets.pitches.features import is_regular
from stockyard_assets.pitches.outcomes import count_index
from stockyard_assets.pitches.run_values import RunValues
from stockyard_assets.store.tables.grades import probability_columns
from stockyard_assets.store.tables.pitches import PITCH_IDENTITY

BLIND_TO_LOCATION = "stuff"
PITCHES_TO_RECALIBRATE_ON = 250_000
ROWS_IN_CACHE = 16_384


@dataclass(frozen=True)
class Grader:
    sub_models: Mapping[str, SubModel]
    run_values: RunValues

    def margins(self, pitches: pd.DataFrame) -> dict[str, np.ndarray]:
        """By model, at each pitch's own count."""
        return self._physical_margins(pitches) | {"command": command_margins(self.sub_models, pitches)}

    def explained(
        self, pitches: pd.DataFrame, model: str, recalibration: Recalibration | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities and run values of `pitching`, or of `stuff`, which needs no location."""
        margins = (
            self.sub_models[STUFF.name].margins(pitches) if model == "stuff" else self._physical_margins(pitches)[model]
        )
        if recalibration:
            edges = None if model == BLIND_TO_LOCATION else edge_terms(pitches)
            margins = recalibrated(margins, recalibration[model], edges)
        if model == "stuff":
            chances = self._over_counts(pitches, margins)
            return chances, chances @ self.run_values.neutral
        chances = probabilities(margins)
        return chances, np.einsum("ij,ij->i", chances, self.run_values.by_count[count_index(pitches)])

    def grade(self, pitches: pd.DataFrame, recalibration: Recalibration | None = None) -> pd.DataFrame:
        return self._price(pitches, self.margins(pitches), recalibration)

    def grade_season(self, pitches: pd.DataFrame, labels: np.ndarray) -> tuple[pd.DataFrame, Recalibration]:
        """Grades under a recalibration to these pitches' own regular season."""
        margins, regular = self.margins(pitches), np.flatnonzero(is_regular(pitches))
        sample = regular[:: len(regular) // PITCHES_TO_RECALIBRATE_ON + 1]
        edges = edge_terms(pitches)[:, sample]
        recalibration = {
            model: fit_recalibration(values[sample], labels[sample], None if model == BLIND_TO_LOCATION else edges)
            for model, values in margins.items()
        }
        return self._price(pitches, margins, recalibration), recalibration

    def _physical_margins(self, pitches: pd.DataFrame) -> dict[str, np.ndarray]:
        stuff, pitching = self.sub_models[STUFF.name], self.sub_models[PITCHING.name]
        learned = stuff.learned_margins(pitches)
        return {
            "stuff": learned + stuff.margins_of_count(pitches),
            "pitching": pitching.margins(pitches) + pitching.inherits * learned,
        }

    def _price(
        self, pitches: pd.DataFrame, margins: dict[str, np.ndarray], recalibration: Recalibration | None
    ) -> pd.DataFrame:
        if recalibration:
            edges = edge_terms(pitches)
            for model, table in recalibration.items():
                margins[model] = recalibrated(margins[model], table, None if model == BLIND_TO_LOCATION else edges)
        chances = {
            "stuff": self._over_counts(pitches, margins["stuff"]),
            "stuff_at_count": probabilities(margins["stuff"]),
            "command": probabilities(margins["command"]),
            "pitching": probabilities(margins["pitching"]),
        }
        prices = self.run_values.by_count[count_index(pitches)]
        priced = {model: np.einsum("ij,ij->i", chances[model], prices) for model in list(chances)[1:]}
        columns = {column.name: pitches[column.name] for column in PITCH_IDENTITY} | {
            "stuff_rv": chances["stuff"] @ self.run_values.neutral,
            "location_rv": priced["pitching"] - priced["stuff_at_count"],
            "command_rv": priced["command"],
            "pitching_rv": priced["pitching"],
        }
        for model, values in chances.items():
            columns |= dict(zip(probability_columns(model), values.T, strict=True))
        return pd.DataFrame(columns, copy=False)

    def _over_counts(self, pitches: pd.DataFrame, stuff_margins: np.ndarray) -> np.ndarray:
        table, group = self.sub_models[STUFF.name].count_margins, pitches["group"].to_numpy()
        free = stuff_margins - table[group, count_index(pitches)]
        mix = self.run_values.count_mix.astype(np.float32)
        averaged = np.zeros((len(pitches), len(STAGES) + 1), np.float32, order="F")
        for number, by_count in enumerate(table):
            rows = np.flatnonzero(group == number)
            for block in np.array_split(rows, len(rows) // ROWS_IN_CACHE + 1):
                margins = np.asfortranarray(free[block])
                averaged[block] = sum(w * probabilities(margins + m) for w, m in zip(mix, by_count, strict=True))
        return averaged


def command_margins(sub_models: Mapping[str, SubModel], pitches: pd.DataFrame) -> np.ndarray:
    margins = np.zeros((len(pitches), len(STAGES)), np.float32)
    for part in LOCATION_PARTS:
        model, rows = sub_models[part.name], rows_of(part, pitches)
        margins[rows] = model.margins(pitches.loc[rows, list({*model.features, "group", "balls", "strikes"})])
    return margins
