"""The files in a folder, and which of them are worth opening."""

from pathlib import Path, PurePath

SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".zip", ".parquet", ".xlsx", ".xlsm")


def files_in(folder: Path) -> list[Path]:
    """By name, subfolders included."""
    return [path for path in sorted(folder.rglob("*")) if path.is_file() and not is_hidden(path.relative_to(folder))]


def is_hidden(path: PurePath) -> bool:
    """What the operating system or an open workbook leaves beside a person's own files."""
    return any(part.startswith((".", "~$", "__MACOSX")) or part in ("Thumbs.db", "desktop.ini") for part in path.parts)


def why_skipped(path: PurePath) -> str | None:
    return None if path.suffix.lower() in SUFFIXES else "is not a CSV, Parquet, xlsx or zip file"
