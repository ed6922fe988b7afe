"""The steps from format version 1 to 2.

Each can be repeated, and swaps whole files in, so a migration that is killed simply starts again. The folder says that
it is of version 2 only after the last of them.
"""

from dataclasses import asdict

import pyarrow as pa

from stockyard_assets.baseball.pitch_id import pitch_ids
from stockyard_assets.store.files import read_derived_json, read_json, write_json
from stockyard_assets.store.folder import FORMAT_VERSION, Store, read_parquet, read_schema, write_parquet
from stockyard_assets.store.ledger import Entry
from stockyard_assets.store.tables.lines import REPORTED_LINES
from stockyard_assets.store.tables.registry import TABLES


def add_new_columns(store: Store) -> None:
    """`pitch_id` follows from a row's key. Any other new column stays empty until its source is loaded again."""
    for table in TABLES:
        for path in store.paths(table):
            stored = read_schema(path).names
            if all(name in stored for name in table.names):
                continue
            rows = read_parquet(path)
            for position, column in enumerate(table.columns):
                if column.name not in stored:
                    values = pitch_ids(rows) if column.name == "pitch_id" else pa.nulls(len(rows), column.type)
                    rows = rows.add_column(position, column.name, pa.array(values, column.type))
            write_parquet(path, rows)


def blank_unknown_war(store: Store) -> None:
    """Version 1 wrote a WAR of 0 for a pitcher whom the Stats API's sabermetrics left out, as his empty FIP shows."""
    for season in store.seasons(REPORTED_LINES):
        lines = store.read(REPORTED_LINES, season)
        if (unknown := (lines["source"] == "stats_api") & (lines["war"] == 0) & lines["fip"].isna()).any():
            store.write(REPORTED_LINES, lines.assign(war=lines["war"].mask(unknown)), season)


def convert_ledger(store: Store) -> None:
    """Each entry keeps what the UI shows of it and loses its fingerprint, so the next run rebuilds what is derived."""
    for path in store.ledger.glob("*/*.json"):
        if "notes" in (saved := read_derived_json(path) or {}):
            shown = {path.parent.name: saved["notes"]} if saved["notes"] else {}
            write_json(path, asdict(Entry(outputs=saved["outputs"], metadata=shown)))
    for obsolete in (store.ledger / "source_files.json", store.models / "plan.json"):
        obsolete.unlink(missing_ok=True)


def mark_as_current(store: Store) -> None:
    write_json(store.marker, read_json(store.marker) | {"format_version": FORMAT_VERSION})
