"""Printing. Results go to standard output, and everything about them to standard error."""

from __future__ import annotations

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from stockyard_assets.cli.options import Format
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.tables.grades import PLUS_NAMES

if TYPE_CHECKING:
    import pandas as pd

WITH_MARGINS = [name for grade in PLUS_NAMES for name in (grade, f"{grade}_margin")]
UNWRAPPED_WIDTH, PROSE_WIDTH = 10_000, 120
# A spreadsheet would run a cell that starts with one of these.
FORMULA_START = r"^(?=[=+\-@\t\r])"
WHOLE_NUMBERS = ("pitcher", "batter", "catcher", "game_pk", "pitch_id", "season", "pitches")
NOT_TABLES = (".xls", ".xlsm", ".ods", ".pdf", ".html", ".png", ".svg")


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
        # Words follow these numbers, so they line up on the ± and not on the right.
        if (sign := max(record[name].find("±") for record in records)) > 0:
            records = [{**r, name: " " * (sign - r[name].find("±")) * ("±" in r[name]) + r[name]} for r in records]
        table.add_column(Text(name), justify="right" if numeric and sign <= 0 else "left")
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
    rows = _with_whole_ids(rows)
    if format == Format.json:
        return rows.to_json(orient="records", force_ascii=False, double_precision=8) + "\n"
    texts = {
        name: rows[name].str.replace(FORMULA_START, "'", regex=True) for name in rows.select_dtypes(["str", "string"])
    }
    return rows.assign(**texts).to_csv(
        index=False, float_format=lambda value: str(round(value, 6)), lineterminator="\n"
    )


def _with_whole_ids(rows: pd.DataFrame) -> pd.DataFrame:
    """pandas makes floats of a column of ids or counts as soon as one is missing."""
    floats = [name for name in rows.select_dtypes("floating") if name.removeprefix("projected_") in WHOLE_NUMBERS]
    return rows.astype({name: "Int64" for name in floats if (rows[name].dropna() % 1 == 0).all()})


def _file_bytes(rows: pd.DataFrame, format: Format, out: Path) -> bytes:
    if (ending := out.suffix.lower()) in NOT_TABLES:
        raise StockyardError(f"--out writes this table as .csv, .json, .xlsx or .parquet, and not as {ending}.")
    if ending == ".xlsx":
        from stockyard_assets.reports.workbook import workbook_bytes

        return workbook_bytes(rows, rows.attrs["note"])
    if ending == ".parquet":
        return _with_whole_ids(rows).to_parquet(index=False)
    if format == Format.json or ending == ".json":
        return serialise(rows, Format.json).encode()
    # With the mark, Excel reads accented names correctly.
    return serialise(rows, Format.csv).encode("utf-8-sig")


def show(rows: pd.DataFrame, format: Format, columns: Sequence[str], out: Path | None = None) -> None:
    """Every column as CSV or JSON; `columns` alone in a table for the eye."""
    note = rows.attrs["note"]
    if out:
        write_bytes(out, _file_bytes(rows, format, out))
        say(f"{note}\nWrote {out}")
    elif format == Format.table:
        _print_table(rows, columns)
        _print_meanings([(rows, columns)], note)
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
        _print_meanings(list(sections.values()), note)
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


def show_records(title: str, tables: Mapping[str, Sequence[Mapping[str, str]]], note: str) -> None:
    """Tables that are already in words, each under its heading, which may be empty or have several lines."""
    typer.echo(_printable(title))
    for heading, records in tables.items():
        print_records(records, "\n".join(map(_printable, heading.splitlines())))
    typer.echo(f"\n{note}")


def _print_table(rows: pd.DataFrame, columns: Sequence[str], title: str | None = None) -> None:
    from stockyard_assets.reports.wording import readable

    # What qualifies a grade is printed with it, whatever columns were asked for.
    graded = [name for name in columns if name in PLUS_NAMES]
    beside = [*(f"{name}_mlb" for name in graded), *(["guess"] if graded else [])]
    print_records(readable(rows[[name for name in (*columns, *beside) if name in rows]]), title)


def _print_meanings(tables: Sequence[tuple[pd.DataFrame, Sequence[str]]], note: str) -> None:
    from stockyard_assets.reports.wording import explanation

    print_prose(explanation(tables, note))


def print_prose(sentences: Sequence[str]) -> None:
    width = min(shutil.get_terminal_size((PROSE_WIDTH, 0)).columns, PROSE_WIDTH)
    if sentences:
        typer.echo("\n" + textwrap.fill(" ".join(sentences), width))


def with_legend(note: str, tables: Sequence[pd.DataFrame]) -> str:
    from stockyard_assets.reports.wording import legend

    return " ".join([note, *legend(tables, said_of_estimates="Estimated" in note)])


def _printable(text: str) -> str:
    """A name from a file must not be able to steer the terminal."""
    return "".join(filter(str.isprintable, text))
