"""Printing. Results go to standard output, and everything about them to standard error."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from stockyard_assets.cli.options import Format
from stockyard_assets.store.files import write_bytes

if TYPE_CHECKING:
    import pandas as pd

UNWRAPPED_WIDTH = 10_000
# A spreadsheet would run a cell that starts with one of these.
FORMULA_START = r"^(?=[=+\-@\t\r])"


def say(message: str) -> None:
    typer.echo(message, err=True)


def print_records(records: Sequence[Mapping[str, str]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not records:
        return
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for name in records[0]:
        numeric = all(not record[name][:1].isalpha() for record in records)
        table.add_column(Text(name), justify="right" if numeric else "left")
    for record in records:
        table.add_row(*(Text("".join(filter(str.isprintable, cell))) for cell in record.values()))
    console = Console(width=shutil.get_terminal_size().columns if sys.stdout.isatty() else UNWRAPPED_WIDTH)
    if title:
        console.print(Text(f"\n{title}", style="bold"))
    console.print(table)


def serialise(rows: pd.DataFrame, format: Format) -> str:
    rows = rows.assign(**{name: rows[name].dt.strftime("%Y-%m-%d") for name in rows.select_dtypes("datetime")})
    if format == Format.json:
        return rows.to_json(orient="records", force_ascii=False, double_precision=6) + "\n"
    texts = {name: rows[name].str.replace(FORMULA_START, "'", regex=True) for name in rows.select_dtypes("str")}
    return rows.assign(**texts).to_csv(index=False, float_format="%.6g", lineterminator="\n")


def show(rows: pd.DataFrame, format: Format, columns: Sequence[str], out: Path | None = None) -> None:
    """Every column as CSV or JSON; `columns` alone in a table for the eye."""
    from stockyard_assets.reports.wording import readable

    if out:
        format = Format.json if format == Format.json or out.suffix == ".json" else Format.csv
        write_bytes(out, serialise(rows, format).encode())
        say(f"Wrote {out}")
    elif format == Format.table:
        print_records(readable(rows[[name for name in columns if name in rows]]))
    else:
        typer.echo(serialise(rows, format), nl=False)
