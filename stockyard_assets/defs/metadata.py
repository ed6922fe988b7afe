"""An asset's metadata, which the ledger keeps as JSON, in Dagster's types.

Text from users' files goes in tables and plain text, never in Markdown.
"""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dagster as dg

from stockyard_assets.store.folder import Store

MODEL = "model"
"""The key under which an asset names the model that it describes. The UI then also shows what became of that model."""


def plot(png: bytes) -> dict[str, str]:
    return {"png": base64.b64encode(png).decode()}


def link(store: Store, path: Path) -> dict[str, str]:
    return {"path": path.relative_to(store.root).as_posix()}


def as_metadata(metadata: Mapping[str, Any], store: Store) -> dict[str, Any]:
    def convert(value: Any) -> Any:
        match value:
            case {"png": encoded}:
                return dg.MetadataValue.md(f"![plot](data:image/png;base64,{encoded})")
            case {"path": relative}:
                return dg.MetadataValue.path(store.root / relative)
            case [first, *_]:
                schema = dg.TableSchema([dg.TableColumn(name) for name in first])
                return dg.MetadataValue.table([dg.TableRecord(row) for row in value], schema)
        return value

    return {name: convert(value) for name, value in metadata.items() if value is not None and value != []}
