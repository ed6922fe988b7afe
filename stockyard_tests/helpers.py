import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

import pandas as pd

from stockyard_assets.cli.main import main
from stockyard_assets.features.inputs import build_features
from stockyard_assets.pitches.table import with_status
from stockyard_assets.simulation.league import League
from stockyard_assets.sources.files.frames import frame_sheet
from stockyard_assets.sources.savant.adapter import as_pitches
from stockyard_assets.sources.savant.rows import merge_pitches, read_rows_to_store
from stockyard_assets.store.fingerprints import content_digest, signature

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


def published(store, describe=content_digest):
    """Every file that users read."""
    paths = [path for name in PUBLISHED for path in (store.root / name, *(store.root / name).rglob("*"))]
    return {str(path.relative_to(store.root)): describe(path) for path in paths if path.is_file()}


def modification_times(store):
    return published(store, signature)
