"""The files that `--from` names: which hold pitches, which hold season lines, and for which seasons."""

import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from stockyard_assets.baseball.calendar import FIRST_SEASON, today
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.folders import files_in, why_skipped
from stockyard_assets.store.files import read_derived_json, write_json
from stockyard_assets.store.fingerprints import code_version, signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import DATE
from stockyard_assets.store.settings import Settings

PITCHES, DEVICES, LINES = "pitches", "device pitches", "lines"
REASONS_LISTED = 3


@dataclass(frozen=True)
class SourceFile:
    path: str
    signature: str | None
    holds: dict[str, list[int]] = field(default_factory=dict)
    """The seasons of each kind of row in it."""
    skipped: list[str] = field(default_factory=list)
    """Why it, or some sheet of it, is not loaded."""
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    """Why it cannot be read. `holds` is then what it held before, or what its name suggests, or no season."""

    @property
    def location(self) -> Path:
        return Path(self.path)

    @property
    def seasons(self) -> list[int]:
        return sorted({season for seasons in self.holds.values() for season in seasons})


def source_files(store: Store, holding: str, season: int | None = None) -> list[SourceFile]:
    """Raises if a file cannot be read, unless it is known to be of another kind or season than the one asked for."""
    files = survey(store, Settings.load(store))
    raise_any_error(
        [f for f in files if season is None or f.holds.get(holding) == [] or season in f.holds.get(holding, [])]
    )
    return [f for f in files if holding in f.holds and season in (None, *f.holds[holding])]


def readable_files(store: Store, holding: str) -> list[SourceFile]:
    return [file for file in survey(store, Settings.load(store)) if holding in file.holds and not file.error]


def seasons_in_files(store: Store, holding: str) -> set[int]:
    """Raises for a file that cannot be read and whose season cannot be told."""
    files = [file for file in survey(store, Settings.load(store)) if holding in file.holds]
    raise_any_error([file for file in files if not file.holds[holding]])
    return {season for file in files for season in file.holds[holding]}


def raise_any_error(files: list[SourceFile]) -> None:
    if errors := [file.error for file in files if file.error]:
        raise StockyardError(errors[0])


def survey(store: Store, settings: Settings) -> list[SourceFile]:
    """In the order given, and by name within a folder. A file is opened again only when it has changed."""
    index, version = store.ledger / "sources.json", [code_version(__name__), today().year]
    saved = read_derived_json(index) or {}
    known = {entry["path"]: SourceFile(**entry) for entry in saved["files"]} if saved.get("code") == version else {}

    def surveyed(path: Path, in_folder: bool) -> SourceFile:
        if in_folder and (reason := why_skipped(path)):
            return SourceFile(str(path), None, skipped=[f"{path.name} {reason}."])
        before = known.get(str(path))
        # An error may pass with no change to the file, as when Excel had it locked.
        if before and not before.error and before.signature == signature(path):
            return before
        try:
            return _survey(path)
        except StockyardError as error:
            return _unreadable(path, str(error), before.holds if before else {})

    files: dict[str, SourceFile] = {}
    for source in settings.source_paths(store):
        is_folder = source.is_dir()
        # A data folder kept among the user's files is not one of them.
        paths = (
            [p for p in files_in(source) if source.is_relative_to(store.root) or not p.is_relative_to(store.root)]
            if is_folder
            else [source]
        )
        found = [surveyed(path, is_folder) for path in paths if path.exists()]
        if not any(file.holds for file in found):
            reasons = [reason for file in found for reason in file.skipped][:REASONS_LISTED]
            problem = " ".join([f"{source} holds no pitches or season lines."] * is_folder + reasons)
            absent = f"{source} is not there. Name other files with --from, or use --download."
            found = [SourceFile(str(source), "", {PITCHES: []}, error=problem if source.exists() else absent)]
        files |= {file.path: file for file in found}
    if list(files.values()) != list(known.values()):
        write_json(index, {"code": version, "files": [asdict(file) for file in files.values()]})
    return list(files.values())


def _unreadable(path: Path, error: str, held_before: dict[str, list[int]], kind: str = PITCHES) -> SourceFile:
    named = [int(year) for year in re.findall(r"(?<!\d)20\d\d(?!\d)", path.name)]
    holds = {kind: [year for year in named if FIRST_SEASON <= year <= today().year][-1:]}
    return SourceFile(str(path), signature(path), held_before or holds, error=error)


def _survey(path: Path) -> SourceFile:
    from stockyard_assets.sources.devices.rows import device_of
    from stockyard_assets.sources.fangraphs.export import read_export
    from stockyard_assets.sources.files.cells import typed
    from stockyard_assets.sources.reader import open_input
    from stockyard_assets.sources.savant.rows import NEEDED_TO_STORE, cut_by_savant, require

    contents, years = open_input(path), {kind: set[int]() for kind in (PITCHES, DEVICES, LINES)}
    skipped, warnings = list(map(str, contents.unusable)), []
    for sheet in contents.savant:
        if not sheet.has("game_pk", "at_bat_number", "balls", "description"):
            skipped.append(f"{sheet.label} is a bullpen, with no game or count. `stockyard grade` grades it.")
            continue
        require(sheet, NEEDED_TO_STORE)
        dates = typed(sheet.select(["game_date"]), {"game_date": DATE}, sheet.label)["game_date"]
        years[PITCHES].update(dates.dt.year.unique().tolist())
        skipped += [] if len(dates) else [f"{sheet.label} has a header and no dated pitches."]
        warnings += cut_by_savant(sheet.label, len(dates))
    for sheet in contents.devices:
        dates = device_of(sheet).dates(sheet)
        if len(dates) and dates.isna().all():
            undated = (
                f"{sheet.label} has no dates, so its season is unknown. Add a Date column, or use `stockyard grade`."
            )
            return _unreadable(path, undated, {}, DEVICES)
        years[DEVICES].update(dates.dropna().dt.year.unique().tolist())
        skipped += [] if len(dates) else [f"{sheet.label} has a header and no pitches."]
    for sheet in contents.lines:
        try:
            lines = read_export(sheet)
        except StockyardError as error:
            return _unreadable(path, str(error), {}, LINES)
        years[LINES].update(lines["season"].unique().tolist())
        skipped += [] if len(lines) else [f"{sheet.label} has a header and no lines."]
    if outside := [year for found in years.values() for year in found if not FIRST_SEASON <= year <= today().year]:
        if years[PITCHES] or years[DEVICES] or len(outside) == len(years[LINES]):
            raise StockyardError(
                f"{path.name} has rows from {min(outside)}. Stockyard stores {FIRST_SEASON} to {today().year}."
            )
        warnings.append(f"The lines of {path.name} from outside {FIRST_SEASON} to {today().year} are left out.")
    holds = {kind: sorted(found - set(outside)) for kind, found in years.items() if found}
    return SourceFile(str(path), signature(path), holds, skipped, warnings)
