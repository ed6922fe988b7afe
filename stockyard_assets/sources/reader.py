"""The one reader. It opens whatever it is given, and tells by each sheet's header which source wrote it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.devices.rows import DEVICES, is_from_a_device
from stockyard_assets.sources.fangraphs import export
from stockyard_assets.sources.files.folders import files_in, why_skipped
from stockyard_assets.sources.files.frames import frame_sheet
from stockyard_assets.sources.files.opening import file_sheets
from stockyard_assets.sources.files.sheet import NO_HEADER, Sheet, Unusable, squashed
from stockyard_assets.sources.savant import rows as savant
from stockyard_assets.sources.savant.loose_rows import NEEDED_FOR_STUFF, holds_averages

SAVANT_MARKS = ("release_speed", "pfx_x", "release_pos_x", "p_throws", "game_pk", "at_bat_number", "plate_x")
SUMMARY_MARKS = ("total_pitches", "pitch_percent", "player_id", "xwoba", "velocity", "last_name, first_name")
VOCABULARY = frozenset(
    map(
        squashed,
        [
            *savant.TYPES,
            *(a for names in savant.ALIASES.values() for a in names),
            *SUMMARY_MARKS,
            *export.HEADERS,
            *(header for device in DEVICES for header in device.headers.values()),
        ],
    )
)


@dataclass
class Contents:
    """The sheets of one input, by what they hold."""

    savant: list[Sheet] = field(default_factory=list)
    devices: list[Sheet] = field(default_factory=list)
    lines: list[Sheet] = field(default_factory=list)
    unusable: list[Unusable] = field(default_factory=list)


def open_input(given: Any) -> Contents:
    """`given` is a path to a file or a folder, or a table in memory."""
    contents = Contents()
    for sheet in _sheets(given):
        if isinstance(sheet, Unusable):
            contents.unusable.append(sheet)
        elif is_from_a_device(sheet):
            contents.devices.append(sheet)
        elif sheet.has(*SAVANT_MARKS) >= 2:
            # Without a pitch number it may be someone's summary. With one, a missing column is an error.
            if not sheet.has("pitch_number") and (lacks := savant.why_incomplete(sheet, NEEDED_FOR_STUFF)):
                contents.unusable.append(Unusable(sheet.label, lacks))
            else:
                savant.require(sheet, NEEDED_FOR_STUFF)
                contents.savant.append(sheet)
        elif reason := export.why_unusable(sheet) if export.is_export(sheet) else _what_else(sheet):
            contents.unusable.append(Unusable(sheet.label, reason))
        else:
            contents.lines.append(sheet)
    if len(contents.savant) > 1:
        for sheet in [sheet for sheet in contents.savant if holds_averages(sheet)][: len(contents.savant) - 1]:
            contents.savant.remove(sheet)
            contents.unusable.append(
                Unusable(sheet.label, "has one row for each pitcher and type, and so holds averages")
            )
    return contents


def _sheets(given: Any) -> Iterator[Sheet | Unusable]:
    if not isinstance(given, str | os.PathLike):
        yield frame_sheet(given)
    elif not (path := Path(given)).is_dir():
        yield from file_sheets(path, VOCABULARY)
    elif not (files := files_in(path)):
        raise StockyardError(f"{path} holds no file. Check the path.")
    else:
        for file in files:
            yield from [Unusable(file.name, reason)] if (reason := why_skipped(file)) else file_sheets(file, VOCABULARY)


def _what_else(sheet: Sheet) -> str:
    if sheet.has(*SUMMARY_MARKS) >= 2:
        return (
            "is one of Savant's summaries, with a row a player. Stockyard needs a row a pitch: on the search page, "
            'choose "Download Data as Comma Separated Values File"'
        )
    if sheet.has(*savant.TYPES) >= 2:
        return "has a few of Savant's columns, but no tracking. Export the pitches with every column"
    return NO_HEADER
