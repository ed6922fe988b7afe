"""An asset's notes as Dagster metadata. Text from users' files goes in tables and plain text, never in Markdown."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dagster as dg

from stockyard_assets.store.folder import Store


def plot(png: bytes) -> dict[str, str]:
    return {"png": base64.b64encode(png).decode()}


def link(store: Store, path: Path) -> dict[str, str]:
    return {"path": str(path.relative_to(store.root))}


def as_metadata(notes: Mapping[str, Any], store: Store | None = None) -> dict[str, Any]:
    def convert(note: Any) -> Any:
        match note:
            case {"png": encoded}:
                return dg.MetadataValue.md(f"![plot](data:image/png;base64,{encoded})")
            case {"path": relative} if store:
                return dg.MetadataValue.path(store.root / relative)
            case [first, *_]:
                schema = dg.TableSchema([dg.TableColumn(name) for name in first])
                return dg.MetadataValue.table([dg.TableRecord(row) for row in note], schema)
        return note

    return {name: convert(note) for name, note in notes.items() if note is not None and note != []}
