"""A stored season's features, with its targets beside them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.pitches.eligibility import is_regular
from stockyard_assets.store.errors import StockyardError
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.pitches import PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_assets.store.threads import take_rows

ALWAYS_READ = ["game_type", "pitcher", "group", "stand", "balls", "strikes"]


def read_targets(store: Store, season: int, columns: Sequence[str], expected_rows: int) -> pd.DataFrame:
    targets = store.read(RUN_VALUE_TARGETS, season, ["season", *columns])[list(columns)]
    if len(targets) != expected_rows:
        raise StockyardError(f"run_value_targets for {season} is behind pitch_features. `stockyard run` repairs it.")
    return targets


def read_regular_season(
    store: Store,
    season: int,
    features: Sequence[str] | None,
    targets: Sequence[str],
    keep: Callable[[pd.DataFrame], Any] = lambda _: True,
) -> pd.DataFrame:
    """`keep` marks the rows wanted, which spares copying the rest."""
    pitches = store.read(PITCH_FEATURES, season, features and list(dict.fromkeys([*ALWAYS_READ, *features])))
    results = read_targets(store, season, targets, len(pitches))
    return take_rows(pd.concat([pitches, results], axis=1), np.flatnonzero(is_regular(pitches) & keep(pitches)))
