"""The column reference in the docs, written from the tables' declarations."""

import sys

from stockyard_assets.store.schema import SQL_TYPES, Table
from stockyard_assets.store.tables.registry import TABLES

INTRODUCTION = """# Column reference

Every view in `stockyard.duckdb`. `make reference` writes this page from the tables' declarations.
"""


def column_reference() -> str:
    return "\n".join([INTRODUCTION, *map(_section, TABLES)])


def _section(table: Table) -> str:
    # Neighbouring columns with one meaning share a row.
    rows: list[tuple[list[str], str, str]] = []
    for column in table.columns:
        if not rows or rows[-1][1:] != (SQL_TYPES[column.type], column.doc):
            rows.append(([], SQL_TYPES[column.type], column.doc))
        rows[-1][0].append(f"`{column.name}`")
    lines = "".join(f"| {', '.join(names)} | {kind} | {doc} |\n" for names, kind, doc in rows)
    about = f"{table.grain} Key: {', '.join(table.key)}. File: `{table.relative_path('<season>')}`."
    return f"## {table.name}\n\n{about}\n\n| column | type | meaning |\n|---|---|---|\n{lines}"


if __name__ == "__main__":
    sys.stdout.buffer.write(column_reference().encode())
