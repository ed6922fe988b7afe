"""The files that `--from` names: which hold pitches, which hold season lines, and for which seasons."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from stockyard_assets.baseball.calendar import FIRST_SEASON, today
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.folders import files_in, why_skipped
from stockyard_assets.store.files import read_json, write_json
from stockyard_assets.store.fingerprints import code_version, signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import DATE
from stockyard_assets.store.settings import Settings

PITCHES, LINES = "pitches", "lines"
REASONS_LISTED = 3


@dataclass(frozen=True)
class SourceFile:
    path: str
    signature: str | None
    holds: dict[str, list[int]] = field(default_factory=dict)
    """The seasons of its pitches, and of its lines."""
    skipped: list[str] = field(default_factory=list)
    """Why it, or some sheet of it, is not loaded."""
    warnings: list[str] = field(default_factory=list)

    @property
    def location(self) -> Path:
        return Path(self.path)

    @property
    def seasons(self) -> list[int]:
        return sorted({season for seasons in self.holds.values() for season in seasons})


def source_files(store: Store, holding: str | None = None, season: int | None = None) -> list[SourceFile]:
    files = survey(store, Settings.load(store))
    return [f for f in files if holding is None or (holding in f.holds and season in (None, *f.holds[holding]))]


def survey(store: Store, settings: Settings) -> list[SourceFile]:
    """In the order given, and by name within a folder. A file is opened again only when it has changed."""
    index, version = store.ledger / "sources.json", code_version("sources")
    saved = read_json(index) if index.exists() else {}
    known = {entry["path"]: SourceFile(**entry) for entry in saved["files"]} if saved.get("code") == version else {}

    def surveyed(path: Path, in_folder: bool) -> SourceFile:
        if in_folder and (reason := why_skipped(path)):
            return SourceFile(str(path), None, skipped=[f"{path.name} {reason}."])
        unchanged = str(path) in known and known[str(path)].signature == signature(path)
        return known[str(path)] if unchanged else _survey(path)

    files: dict[str, SourceFile] = {}
    for source in settings.source_paths(store):
        if not source.exists():
            raise StockyardError(f"{source} is not there. Name other files with --from, or use --download.")
        is_folder = source.is_dir()
        # A data folder kept among the user's files is not one of them.
        paths = (
            [p for p in files_in(source) if source.is_relative_to(store.root) or not p.is_relative_to(store.root)]
            if is_folder
            else [source]
        )
        found = [surveyed(path, is_folder) for path in paths]
        if not any(file.holds for file in found):
            reasons = [reason for file in found for reason in file.skipped][:REASONS_LISTED]
            raise StockyardError(" ".join([f"{source} holds no pitches or season lines."] * is_folder + reasons))
        files |= {file.path: file for file in found}
    if list(files.values()) != list(known.values()):
        write_json(index, {"code": version, "files": [asdict(file) for file in files.values()]})
    return list(files.values())


def _survey(path: Path) -> SourceFile:
    from stockyard_assets.sources.fangraphs.export import read_export
    from stockyard_assets.sources.files.cells import typed
    from stockyard_assets.sources.reader import open_input
    from stockyard_assets.sources.savant.rows import NEEDED_TO_STORE, cut_by_savant, require

    contents, years = open_input(path), {PITCHES: set[int](), LINES: set[int]()}
    skipped, warnings = list(map(str, contents.unusable)), []
    for sheet in contents.savant:
        require(sheet, NEEDED_TO_STORE)
        dates = typed(sheet.select(["game_date"]), {"game_date": DATE}, sheet.label)["game_date"]
        years[PITCHES].update(dates.dt.year.unique().tolist())
        skipped += [] if len(dates) else [f"{sheet.label} has a header and no dated pitches."]
        warnings += cut_by_savant(sheet.label, len(dates))
    for sheet in contents.lines:
        lines = read_export(sheet)
        years[LINES].update(lines["season"].unique().tolist())
        skipped += [] if len(lines) else [f"{sheet.label} has a header and no lines."]
    if outside := [year for found in years.values() for year in found if not FIRST_SEASON <= year <= today().year]:
        if years[PITCHES] or len(outside) == len(years[LINES]):
            raise StockyardError(
                f"{path.name} has rows from {min(outside)}. Stockyard stores {FIRST_SEASON} to {today().year}."
            )
        warnings.append(f"The lines of {path.name} from outside {FIRST_SEASON} to {today().year} are left out.")
    holds = {kind: sorted(found - set(outside)) for kind, found in years.items() if found}
    return SourceFile(str(path), signature(path), holds, skipped, warnings)
