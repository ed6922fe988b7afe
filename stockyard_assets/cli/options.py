"""Options and parsing that several commands share."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from stockyard_assets.errors import StockyardError


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


DEFAULT_DATA_DIR = Path("data")
DataDir = Annotated[Path, typer.Option("--data-dir", envvar="STOCKYARD_DATA_DIR", help="The data folder.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.")]
Season = Annotated[int | None, typer.Option(help="By default the latest.")]
Day = Annotated[str | None, typer.Option(help="As 2024-06-15.")]
Name = Annotated[str, typer.Argument(help="A pitcher's name, in either order, or his MLB id.")]
Source = Annotated[
    list[Path] | None, typer.Option("--from", help="Files or folders of his pitches, in place of the stored ones.")
]
Out = Annotated[Path | None, typer.Option(help="The file to write.")]


def parse_seasons(text: str, option: str) -> list[int]:
    """2023, 2023-2026 or 2021,2023-2024."""
    from stockyard_assets.baseball.calendar import FIRST_SEASON, today

    seasons: set[int] = set()
    for piece in text.split(","):
        if not (span := re.fullmatch(r"\s*(\d{4})(?:-(\d{4}))?\s*", piece)) or int(span[2] or span[1]) < int(span[1]):
            raise StockyardError(f"{option} {text} is not a list of seasons. Write 2024, 2023-2026 or 2022,2024.")
        seasons.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    if min(seasons) < FIRST_SEASON or max(seasons) > today().year:
        raise StockyardError(f"{option} must lie within {FIRST_SEASON}-{today().year}.")
    return sorted(seasons)


def refuse_to_overwrite(out: Path | None, inputs: list[Path] | None) -> None:
    """A table written over a file of pitches would destroy them."""
    if not (out and out.is_file()):
        return
    for path in filter(Path.exists, inputs or []):
        if out.samefile(path):
            raise StockyardError(f"--out would overwrite {out.name} itself. Name another file.")
        if out.resolve().is_relative_to(path.resolve()) and out.suffix.lower() not in (".html", ".htm", ".json"):
            raise StockyardError(f"--out would overwrite {out.name}, a file of {path}. Name a file outside it.")
