"""A stored season's features, with other tables' columns joined to them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.compute.threads import take_rows
from stockyard_assets.errors import StockyardError
from stockyard_assets.pitches.eligibility import is_regular
from stockyard_assets.store.folder import Store, read_parquet
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS

ALWAYS_READ = ["pitch_id", "game_type", "pitcher", "group", "stand", "balls", "strikes"]


def read_for(
    pitches: pd.DataFrame,
    store: Store,
    table: Table,
    season: int,
    columns: Sequence[str],
    where: list[Any] | None = None,
) -> pd.DataFrame:
    """The table's columns for these pitches, joined on `pitch_id`, under the index of `pitches`."""
    return _aligned(store.read(table, season, ["pitch_id", *columns], where), pitches, f"{table.name} for {season}")


def read_targets(
    pitches: pd.DataFrame, store: Store, season: int, columns: Sequence[str], labels: Path | None = None
) -> pd.DataFrame:
    """From the champion's `run_value_targets`, or from a candidate's own file of `labels`."""
    if labels is None:
        return read_for(pitches, store, RUN_VALUE_TARGETS, season, columns)
    return _aligned(read_parquet(labels, ["pitch_id", *columns]).to_pandas(), pitches, f"The labelling of {season}")


def _aligned(rows: pd.DataFrame, pitches: pd.DataFrame, name: str) -> pd.DataFrame:
    wanted, stored = pitches["pitch_id"].to_numpy(), rows.pop("pitch_id").to_numpy()
    if not np.array_equal(wanted, stored):
        if ((positions := pd.Index(stored).get_indexer(wanted)) < 0).any():
            raise StockyardError(f"{name} is behind pitch_features. `stockyard run` updates it.")
        rows = take_rows(rows, positions)
    return rows.set_axis(pitches.index)


def read_regular_season(
    store: Store,
    season: int,
    features: Sequence[str] | None,
    targets: Sequence[str],
    keep: Callable[[pd.DataFrame], Any] = lambda _: True,
    labels: Path | None = None,
) -> pd.DataFrame:
    """`keep` marks the rows wanted, which spares copying the rest."""
    pitches = store.read(PITCH_FEATURES, season, features and list(dict.fromkeys([*ALWAYS_READ, *features])))
    results = [read_targets(pitches, store, season, targets, labels)] if targets else []
    return take_rows(pd.concat([pitches, *results], axis=1), np.flatnonzero(is_regular(pitches) & keep(pitches)))
