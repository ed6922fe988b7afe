"""Printing. Results go to standard output, and everything about them to standard error."""

from __future__ import annotations

import json
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from stockyard_assets.cli.options import Format
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.tables.grades import PLUS_NAMES

if TYPE_CHECKING:
    import pandas as pd

WITH_MARGINS = [name for grade in PLUS_NAMES for name in (grade, f"{grade}_margin")]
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
        numeric = bool(name) and all(not record[name][:1].isalpha() for record in records)
        table.add_column(Text(name), justify="right" if numeric else "left")
    for record in records:
        table.add_row(*(Text(_printable(cell)) for cell in record.values()))
    console = Console(width=shutil.get_terminal_size().columns if sys.stdout.isatty() else UNWRAPPED_WIDTH)
    # Long text can wrap, but a table of numbers that is squeezed loses digits.
    whole_words = sum(max(map(len, " ".join([n, *(r[n] for r in records)]).split()), default=0) + 2 for n in records[0])
    console.width = console.width if whole_words < console.width else UNWRAPPED_WIDTH
    if title:
        console.print(Text(f"\n{title}", style="bold"))
    console.print(table)


def serialise(rows: pd.DataFrame, format: Format) -> str:
    rows = rows.assign(**{name: rows[name].dt.strftime("%Y-%m-%d") for name in rows.select_dtypes("datetime")})
    if format == Format.json:
        return rows.to_json(orient="records", force_ascii=False, double_precision=8) + "\n"
    texts = {
        name: rows[name].str.replace(FORMULA_START, "'", regex=True) for name in rows.select_dtypes(["str", "string"])
    }
    return rows.assign(**texts).to_csv(
        index=False, float_format=lambda value: str(round(value, 6)), lineterminator="\n"
    )


def show(rows: pd.DataFrame, format: Format, columns: Sequence[str], out: Path | None = None) -> None:
    """Every column as CSV or JSON; `columns` alone in a table for the eye."""
    note = rows.attrs["note"]
    if out:
        format = Format.json if format == Format.json or out.suffix.lower() == ".json" else Format.csv
        # With the mark, Excel reads accented names correctly.
        write_bytes(out, serialise(rows, format).encode("utf-8-sig" if format == Format.csv else "utf-8"))
        say(f"{note}\nWrote {out}")
    elif format == Format.table:
        _print_table(rows, columns)
        note = with_legend(note, [rows])
        typer.echo(f"\n{note}" if len(rows) else f"Nothing to list. {note}")
    else:
        typer.echo(serialise(rows, format), nl=False)
        say(note)


def show_sections(
    title: str,
    sections: Mapping[str, tuple[pd.DataFrame, Sequence[str]]],
    format: Format,
    note: str,
    print_more: Callable[[], None] = lambda: None,
) -> None:
    """Several tables: one JSON object with a list for each, or one CSV with a `section` column."""
    import pandas as pd

    if format == Format.table:
        typer.echo(_printable(title))
        for name, (rows, columns) in sections.items():
            _print_table(rows, columns, name.replace("_", " ").capitalize())
        print_more()
        typer.echo(f"\n{with_legend(note, [rows for rows, _ in sections.values()])}")
    elif format == Format.json:
        lists = {name: json.loads(serialise(rows, format)) for name, (rows, _) in sections.items()}
        typer.echo(json.dumps(lists | {"note": note}, ensure_ascii=False))
    else:
        stacked = pd.concat(
            {name: rows.convert_dtypes() for name, (rows, _) in sections.items() if len(rows)}, names=["section"]
        )
        typer.echo(serialise(stacked.reset_index("section"), format), nl=False)
        say(note)


def _print_table(rows: pd.DataFrame, columns: Sequence[str], title: str | None = None) -> None:
    from stockyard_assets.reports.wording import readable

    # What qualifies a grade is printed with it, whatever columns were asked for.
    graded = [name for name in columns if name in PLUS_NAMES]
    beside = [*(f"{name}_mlb" for name in graded), *(["guess"] if graded else [])]
    print_records(readable(rows[[name for name in (*columns, *beside) if name in rows]]), title)


def with_legend(note: str, tables: Sequence[pd.DataFrame]) -> str:
    from stockyard_assets.reports.wording import legend

    return " ".join([note, *legend(tables, said_of_estimates="Estimated" in note)])


def _printable(text: str) -> str:
    """A name from a file must not be able to steer the terminal."""
    return "".join(filter(str.isprintable, text))
