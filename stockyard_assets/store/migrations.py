"""The steps from format version 1 to 2.

Each can be repeated, and swaps whole files in, so a migration that is killed simply starts again. The folder says that
it is of version 2 only after the last of them.
"""

import pyarrow as pa
import pyarrow.parquet as pq

from stockyard_assets.baseball.pitch_id import pitch_ids
from stockyard_assets.store.files import read_json, write_json
from stockyard_assets.store.folder import FORMAT_VERSION, Store, write_parquet
from stockyard_assets.store.tables.registry import TABLES


def add_new_columns(store: Store) -> None:
    """`pitch_id` follows from a row's key. Any other new column stays empty until its source is loaded again."""
    for table in TABLES:
        for path in store.paths(table):
            stored = pq.read_schema(path).names
            if all(name in stored for name in table.names):
                continue
            with pq.ParquetFile(path) as file:
                rows = file.read()
            for position, column in enumerate(table.columns):
                if column.name not in stored:
                    values = pitch_ids(rows) if column.name == "pitch_id" else pa.nulls(len(rows), column.type)
                    rows = rows.add_column(position, column.name, pa.array(values, column.type))
            write_parquet(path, rows)


def forget_what_was_built(store: Store) -> None:
    """Version 1's ledger is in another form. Without it, the next run rebuilds what is derived, and loses nothing."""
    for entry in store.ledger.glob("*/*.json"):
        entry.unlink()


def mark_as_current(store: Store) -> None:
    write_json(store.marker, read_json(store.marker) | {"format_version": FORMAT_VERSION})
