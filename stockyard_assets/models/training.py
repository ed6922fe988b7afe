"""Fit a plan's sub-models on its splits, and keep the fits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from stockyard_assets.compute.memory import release_memory
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.stored import read_regular_season
from stockyard_assets.models.bundle import load_sub_model
from stockyard_assets.models.controls import CONTROL_FEATURES, CONTROL_TARGETS
from stockyard_assets.models.estimates import fit_estimators
from stockyard_assets.models.labels import labels_file
from stockyard_assets.models.plan import STUFF, Part, Plan, Split
from stockyard_assets.models.sub_model import SubModel
from stockyard_assets.pitches.eligibility import is_regular
from stockyard_assets.pitches.targets import LABELS, LAUNCH
from stockyard_assets.store.damage import cached
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.features import PATTERN_INPUTS

# Beyond this, more pitches add memory and time faster than accuracy. Each season is then thinned alike.
MAX_TRAINING_PITCHES = 2_200_000
# With fewer, splits on the pitch before are mostly noise, and crowd out those on location.
MIN_PITCHES_FOR_PATTERNS = 30_000


def fold_of(pitchers: pd.Series) -> np.ndarray:
    """0 or 1, by a multiplicative hash: ids alone follow age and origin."""
    return (pitchers.to_numpy() * 2654435761 >> 16) % 2


def fitted(store: Store, plan: Plan, part: Part, split: Split) -> SubModel:
    folder = plan.fit_folder(store, part, split)

    def fit() -> None:
        from stockyard_assets.models.fitting import TrainingData, fit_sub_model

        settings = plan.recipe.settings(part.model)
        controls = CONTROL_FEATURES if settings.controls else []
        share = plan.recipe.stuff_in_pitching if part.model == "pitching" else 0
        stuff = fitted(store, plan, STUFF, split) if share else None
        features = [*settings.features, *controls, *(stuff.features if stuff else ())]
        pitches = training_pitches(store, plan, part, split, features)
        if pitches.empty:
            raise StockyardError(f"{part.name} has no pitches to train on. Load whole seasons.")
        if part.model == "location" and len(pitches) < MIN_PITCHES_FOR_PATTERNS:
            spots = tuple(name for name in settings.features if name not in PATTERN_INPUTS)
            settings = settings.model_copy(update={"features": spots or settings.features})
        release_memory()
        # Only a bundle grades devices' pitches, so the fits that are held out need no estimators.
        estimators = fit_estimators(pitches, settings.features) if (part, split) == (STUFF, plan.final_split) else {}
        data = TrainingData.of(pitches, settings, stuff, share)
        del pitches
        release_memory()
        model = replace(fit_sub_model(data, settings, plan.seed(part.model)), estimators=estimators)
        for name, content in model.files().items():
            write_bytes(folder / name, content)

    return cached(lambda: load_sub_model(folder), fit)


def fit_every_split(store: Store, plan: Plan, part: Part) -> None:
    for split in [*plan.held_out_splits, plan.final_split]:
        fitted(store, plan, part, split)


def training_pitches(store: Store, plan: Plan, part: Part, split: Split, features: Sequence[str]) -> pd.DataFrame:
    def of_season(season: int) -> pd.DataFrame:
        def keep(pitches: pd.DataFrame) -> np.ndarray:
            share = MAX_TRAINING_PITCHES / len(split.seasons) / max(is_regular(pitches).sum(), 1)
            drawn = np.random.default_rng(season).random(len(pitches)) < share
            return drawn & part.sees(pitches) & (fold_of(pitches["pitcher"]) != split.held_out_fold)

        targets = [*LABELS, *LAUNCH, *CONTROL_TARGETS]
        return read_regular_season(store, season, features, targets, keep, labels_file(store, plan, season))

    # A column at a time, so that the seasons' own frames shrink as the joined one grows.
    parts = [dict(of_season(season).items()) for season in split.seasons]
    release_memory()
    joined = {name: pd.concat([part.pop(name) for part in parts], ignore_index=True) for name in list(parts[0])}
    return pd.DataFrame(joined, copy=False)
