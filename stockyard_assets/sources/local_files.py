"""The files that `--from` names: which hold pitches, which hold season lines, and for which seasons."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from stockyard_assets.baseball.calendar import FIRST_SEASON, today
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.files import read_json, write_json
from stockyard_assets.store.fingerprints import signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import DATE, INT
from stockyard_assets.store.settings import Settings

SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".parquet", ".xlsx")
PITCHES, LINES = "pitches", "lines"
PITCH_MARKS = ("game_date", "game_pk", "pitch_type", "release_speed", "pitcher")
LINE_MARKS = ("season", "war", "ip", "mlbamid", "name")


@dataclass(frozen=True)
class SourceFile:
    path: str
    signature: str | None
    holds: str
    seasons: list[int]

    @property
    def location(self) -> Path:
        return Path(self.path)


def source_files(store: Store, holding: str | None = None, season: int | None = None) -> list[SourceFile]:
    """In the order given, and by name within a folder. A file is opened again only when it has changed."""
    index = store.ledger / "source_files.json"
    known = {entry["path"]: SourceFile(**entry) for entry in read_json(index)} if index.exists() else {}
    files = [
        known[str(path)] if str(path) in known and known[str(path)].signature == signature(path) else _survey(path)
        for path in _expand(Settings.load(store).source_paths(store))
    ]
    if files != list(known.values()):
        write_json(index, [asdict(file) for file in files])
    return [file for file in files if holding in (None, file.holds) and season in (None, *file.seasons)]


def _expand(paths: Iterable[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.exists():
            raise StockyardError(f"{path} is not there. Name other files with --from, or use --download.")
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and file.suffix.lower() in SUFFIXES
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        if path.is_dir() and not inside:
            raise StockyardError(f"{path} holds no CSV, Parquet or xlsx file. Check the path.")
        files += inside or [path]
    return list(dict.fromkeys(files))


def _survey(path: Path) -> SourceFile:
    from stockyard_assets.sources.fangraphs import season_in_name
    from stockyard_assets.sources.files.cells import typed
    from stockyard_assets.sources.files.sheets import read_sheet

    sheet = read_sheet(path, (*PITCH_MARKS, *LINE_MARKS))
    headers = set(sheet.column_names)
    if len(headers & set(PITCH_MARKS)) > len(headers & set(LINE_MARKS)):
        if "game_date" not in headers:
            raise StockyardError(f"{path.name} has no column game_date. Export it from Savant with every column.")
        holds, years = PITCHES, typed(sheet, {"game_date": DATE}, path.name)["game_date"].dt.year.dropna().unique()
    elif "season" in headers:
        holds, years = LINES, typed(sheet, {"season": INT}, path.name)["season"].dropna().unique()
    else:
        holds, years = LINES, [season_in_name(path.name)]
    seasons = sorted(int(year) for year in years)
    if seasons and not any(FIRST_SEASON <= season <= today().year for season in seasons):
        raise StockyardError(f"{path.name} is from {seasons[0]}. Stockyard stores {FIRST_SEASON} to {today().year}.")
    return SourceFile(str(path), signature(path), holds, seasons)
