"""Each pitch's probabilities and expected run values under the four grades."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.features.matchups import same_hand_share
from stockyard_assets.grades.recalibration import (
    EDGE_INPUTS,
    Recalibration,
    fit_recalibration,
    recalibrated,
    without_recalibration,
)
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.models.estimates import with_estimates
from stockyard_assets.models.plan import LOCATION_PARTS, PITCHING, STUFF
from stockyard_assets.models.stages import STAGES, margins_of, probabilities
from stockyard_assets.models.sub_model import SubModel
from stockyard_assets.pitches.eligibility import is_regular
from stockyard_assets.pitches.run_values import RunValues
from stockyard_assets.store.tables.features import PITCH_IDENTITY
from stockyard_assets.store.tables.grades import (
    CAVEATS,
    MLB_RUN_VALUE_NAMES,
    PITCH_GRADES,
    PROBABILITY_SETS,
    RUN_VALUE_NAMES,
    probability_columns,
)

PITCHES_TO_RECALIBRATE_ON = 250_000
ROWS_IN_CACHE = 16_384

Prediction = tuple[np.ndarray, np.ndarray]
"""Probabilities by pitch and outcome, and each pitch's run value."""


@dataclass(frozen=True)
class Grader:
    sub_models: Mapping[str, SubModel]
    run_values: RunValues

    @classmethod
    def of(cls, bundle: Bundle) -> "Grader":
        return cls(bundle.sub_models, bundle.run_values)

    def with_estimates(self, pitches: pd.DataFrame) -> pd.DataFrame:
        """The features as the models see them."""
        stuff = self.sub_models[STUFF.name]
        return with_estimates(pitches, stuff.estimators, stuff.features)

    def margins(self, pitches: pd.DataFrame) -> dict[str, np.ndarray]:
        """By model, at each pitch's own count."""
        return self._physical_margins(self.with_estimates(pitches)) | {
            "command": command_margins(self.sub_models, pitches)
        }

    def predict(self, pitches: pd.DataFrame, model: str, recalibration: Recalibration | None = None) -> Prediction:
        """By `pitching` alone, or by `stuff`, which needs no location."""
        stuff, pitches = self.sub_models[STUFF.name], self.with_estimates(pitches)
        margins = stuff.margins(pitches) if model == "stuff" else self._physical_margins(pitches)[model]
        return self._price(pitches, model, recalibrated(margins, pitches, model, recalibration))

    def stuff(self, pitches: pd.DataFrame, recalibration: Recalibration | None = None) -> Prediction:
        """The same for Stuff, where a pitch that had no batter faces the mix of them that such pitches do."""
        chances, run_value = self.predict(pitches, "stuff", recalibration)
        if (no_batter := pitches["stand"].isna().to_numpy()).any():
            same, opposite = (
                self.predict(pitches[no_batter].assign(same_hand=hand), "stuff", recalibration)[0] for hand in (1, 0)
            )
            share = same_hand_share(pitches[no_batter])[:, None]
            chances[no_batter] = share * same + (1 - share) * opposite
            run_value[no_batter] = chances[no_batter] @ self.run_values.neutral
        return chances, run_value

    def before_recalibration(
        self, pitches: pd.DataFrame, grades: pd.DataFrame, model: str, recalibration: Recalibration | None
    ) -> Prediction:
        """What `predict` gives with no recalibration, worked back from `grades`, which is far quicker."""
        at_count = grades[probability_columns("stuff_at_count" if model == "stuff" else model)].to_numpy(np.float32)
        return self._price(pitches, model, without_recalibration(margins_of(at_count), pitches, model, recalibration))

    def grade(self, pitches: pd.DataFrame, recalibration: Recalibration | None = None) -> pd.DataFrame:
        return self._tabulate(pitches, self.margins(pitches), recalibration)

    def grade_season(
        self, pitches: pd.DataFrame, labels: np.ndarray | None, beside_mlb: bool = False
    ) -> tuple[pd.DataFrame, Recalibration | None]:
        """Given their `labels`, the grades are recalibrated to these pitches' own regular season.

        `beside_mlb` is for another league, and also gives each run value as it was before that.
        """
        margins, regular = self.margins(pitches), np.flatnonzero(is_regular(pitches))
        plain = self._tabulate(pitches, dict(margins), None)[RUN_VALUE_NAMES] if beside_mlb else pd.DataFrame()
        sample, recalibration = regular[:: len(regular) // PITCHES_TO_RECALIBRATE_ON + 1], None
        if labels is not None:
            sampled = {model: values[sample] for model, values in margins.items()}
            recalibration = fit_recalibration(sampled, pitches[EDGE_INPUTS].take(sample), labels[sample])
        return self._tabulate(pitches, margins, recalibration).assign(**plain.add_prefix("mlb_")), recalibration

    def _physical_margins(self, pitches: pd.DataFrame) -> dict[str, np.ndarray]:
        stuff, pitching = self.sub_models[STUFF.name], self.sub_models[PITCHING.name]
        learned = stuff.learned_margins(pitches)
        return {
            "stuff": learned + stuff.margins_of_count(pitches),
            "pitching": pitching.margins(pitches) + pitching.inherits * learned,
        }

    def _tabulate(
        self, pitches: pd.DataFrame, margins: dict[str, np.ndarray], recalibration: Recalibration | None
    ) -> pd.DataFrame:
        for model in margins:
            margins[model] = recalibrated(margins[model], pitches, model, recalibration)
        margins["stuff_at_count"] = margins["stuff"]
        columns = {column.name: pitches[column.name] for column in PITCH_IDENTITY}
        run_values = {}
        for name in PROBABILITY_SETS:
            chances, run_values[name] = self._price(pitches, name, margins.pop(name))
            columns |= dict(zip(probability_columns(name), chances.T, strict=True))
        run_values["location"] = run_values["pitching"] - run_values["stuff_at_count"]
        columns |= {f"{grade}_rv": run_values[grade] for grade in GRADES}
        columns |= {name: pitches[name].to_numpy() == 1 for name in CAVEATS} | dict.fromkeys(
            MLB_RUN_VALUE_NAMES, np.nan
        )
        return pd.DataFrame(columns, pitches.index, copy=False)[PITCH_GRADES.names]

    def _price(self, pitches: pd.DataFrame, model: str, margins: np.ndarray) -> Prediction:
        if model == "stuff":
            chances = self._over_counts(pitches, margins)
            return chances, np.einsum("ij,j->i", chances, self.run_values.neutral)
        chances = probabilities(margins)
        return chances, np.einsum("ij,ij->i", chances, self.run_values.by_count[count_index(pitches)])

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
        model, rows = sub_models[part.name], part.sees(pitches)
        margins[rows] = model.margins(pitches.loc[rows, list({*model.features, "group", "balls", "strikes"})])
    return margins
