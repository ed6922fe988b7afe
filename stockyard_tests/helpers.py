import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from unittest.mock import patch

import dagster as dg
import numpy as np
import pandas as pd
from scipy.stats import binom

from stockyard_assets.advice.reference import Reference
from stockyard_assets.api.advice import load_pitcher_season
from stockyard_assets.cli.main import main
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.features.inputs import build_features
from stockyard_assets.models.bundle import CARD, Bundle
from stockyard_assets.pitches.table import with_status
from stockyard_assets.simulation.league import League
from stockyard_assets.sources.files.frames import frame_sheet
from stockyard_assets.sources.savant.adapter import as_pitches
from stockyard_assets.sources.savant.rows import merge_pitches, read_rows_to_store
from stockyard_assets.store.files import write_json
from stockyard_assets.store.fingerprints import content_digest, signature
from stockyard_assets.store.tables.advice import PITCH_PROFILES

LEAGUE = League(teams=8, games_per_team=56)
PUBLISHED = ("tables", "shap", "constants", "reports", "stockyard.duckdb", "models/champion.json")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err

    def table(self):
        assert self.code == 0, self.text
        return pd.DataFrame(json.loads(self.out))


def stockyard(*arguments):
    """Run the real entry point in this process. Any exception but an exit fails the test."""
    out, err = io.StringIO(), io.StringIO()
    with patch.object(sys, "argv", ["stockyard", *map(str, arguments)]), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    if isinstance(code, str):
        return Result(1, out.getvalue(), err.getvalue() + code)
    return Result(code or 0, out.getvalue(), err.getvalue())


def as_raw(savant_rows):
    return merge_pitches([read_rows_to_store(frame_sheet(savant_rows))])


def pitches_of(savant_rows):
    return with_status(as_pitches(as_raw(savant_rows)))


def features_of(savant_rows):
    return build_features(pitches_of(savant_rows))


def pitcher_season(store, pitcher):
    """Among the simulated league's own pitchers, as in the demo."""
    him = load_pitcher_season(pitcher, None, None, store.root)[0]
    return replace(him, reference=Reference.of(store.read(PITCH_PROFILES), simulated=True))


def is_binomial(hits, share=0.9, independent=None):
    """Whether the share of hits is within the 99.9% band, for this many `independent` trials: by default all."""
    trials = independent or len(hits)
    fewest, most = binom.interval(0.999, trials, share)
    return fewest <= trials * np.mean(hits) <= most


def write_aprils(folder):
    folder.mkdir()
    for year in (2023, 2024):
        LEAGUE.pitches(year).query(f"game_date <= '{year}-04-20'").to_parquet(folder / f"{year}.parquet")


def events_of_last_run(store):
    with open_instance(store) as instance:
        logs = instance.all_logs(instance.get_runs(limit=1)[0].run_id)
    return [entry.dagster_event for entry in logs if entry.dagster_event]


def latest_metadata(store, asset, season=None):
    """What the asset's page shows: its latest materialization's metadata and tags."""
    with open_instance(store) as instance:
        wanted = dg.AssetRecordsFilter(dg.AssetKey(asset), [str(season)] if season else None)
        (record,) = instance.fetch_materializations(wanted, limit=1).records
    event = record.asset_materialization
    return {name: value.value for name, value in event.metadata.items()} | event.tags


def published(store, describe=content_digest):
    """Every file that users read."""
    paths = [path for name in PUBLISHED for path in (store.root / name, *(store.root / name).rglob("*"))]
    return {str(path.relative_to(store.root)): describe(path) for path in paths if path.is_file()}


def tables(store):
    return {name: content for name, content in published(store).items() if name.endswith(".parquet")}


def modification_times(store):
    return published(store, signature)


def stand_in(bundle, folder, **card):
    """The same models under another card."""
    write_json(bundle.copy_to(folder).folder / CARD, bundle.card | card)
    return Bundle(folder)
