"""A sheet from any device, typed and checked, in the shape of `device_pitches`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stockyard_assets.baseball.flight import ACCELERATION, VELOCITY
from stockyard_assets.baseball.names import first_last
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.contradictions import refuse_contradictions, sample_of
from stockyard_assets.sources.devices.device import Device, with_every_column
from stockyard_assets.sources.devices.hands import NEAR_HARDEST_MPH, hands
from stockyard_assets.sources.devices.rapsodo import RAPSODO
from stockyard_assets.sources.devices.stand_ins import with_ids
from stockyard_assets.sources.devices.trackman import TRACKMAN, YAKKERTECH
from stockyard_assets.sources.devices.units import in_feet_and_mph
from stockyard_assets.sources.files.cells import typed
from stockyard_assets.sources.files.sheet import Sheet, squashed
from stockyard_assets.store.schema import DATE, FLOAT, INT, TEXT
from stockyard_assets.store.table_checks import implausible
from stockyard_assets.store.tables.pitches import DELIVERY
from stockyard_assets.store.tables.sources import DEVICE_PITCHES

DEVICES = (TRACKMAN, YAKKERTECH, RAPSODO)
BY_NAME = {device.name: device for device in DEVICES}
# Few enough that every row of a batch is tested against physics.
SHEETS_AT_ONCE = 60
NEEDED_FOR_A_GAME = ["batter_side", "inning", "outs", "balls", "strikes", "call", "plate_x_ft", "plate_z_ft"]
NEVER_ZERO = ["speed_mph", "release_height_ft", "extension_ft", "spin_rpm", "launch_speed"]
# A device that cannot measure a quantity may fill in one value. No pitcher repeats himself to the thousandth.
ROWS_TO_DOUBT_A_CONSTANT, LEAST_SPREAD = 10, 1e-3
# A badly placed camera puts some of a game out of range. Those pitches are counted as untracked.
MOST_STRAYS = 0.2


def is_from_a_device(sheet: Sheet) -> bool:
    return any(device.recognises(sheet) for device in DEVICES)


def device_of(sheet: Sheet) -> Device:
    return next(device for device in DEVICES if device.recognises(sheet))


def read_device_rows(sheets: Sequence[Sheet]) -> tuple[list[pd.DataFrame], list[str]]:
    """The rows of each sheet that has any, in order, and notes on what was inferred. An absent column is empty.

    Sheets that look alike are read as one, which for a folder of games is ten times quicker.
    """
    batches: dict[tuple[str, pa.Schema, bool, int], list[pa.Table]] = {}
    for number, sheet in enumerate(sheets):
        device, cells = _cells(sheet, number)
        has_commas = pc.any(pc.match_substring(cells[device.headers["speed_mph"]].cast(TEXT), ",")).as_py()
        # Without a flight, units and signs show only in a whole sheet's figures.
        alike = number // SHEETS_AT_ONCE if sheet.has("vy0") else -1 - number
        batches.setdefault((device.name, cells.schema, has_commas, alike), []).append(cells)
    parts, notes = dict[int, pd.DataFrame](), list[str]()
    for (name, *_), tables in batches.items():
        for rows, said in _read_batch(BY_NAME[name], tables, sheets):
            parts |= {number: part[DEVICE_PITCHES.names] for number, part in rows.groupby("sheet")}
            notes += said
    return [parts[number] for number in sorted(parts)], notes


def lacks_for_a_game(rows: pd.DataFrame) -> str:
    """What one sheet's rows would need for more than Stuff+, by its headers if the device has any for it."""
    headers = BY_NAME[rows["source"].iloc[0]].headers
    lacking = [name for name in NEEDED_FOR_A_GAME if rows[name].isna().all()]
    return ", ".join(headers[name] for name in lacking) if set(lacking) <= set(headers) else "a batter and a count"


def in_a_bullpen(rows: pd.DataFrame) -> pd.Series:
    """For each row: whether its session has no calls, and so was no game. TrackMan still fills in a count of 0-0."""
    return rows["call"].isna().groupby(rows["source_game_id"]).transform("all").astype(bool)


def in_an_unscored_game(rows: pd.DataFrame) -> pd.Series:
    """For each row: whether its game lacks the runs, or what became of the balls in play."""
    unknown = rows["runs"].isna() | ((rows["call"] == "in_play") & rows["event"].isna())
    return unknown.groupby(rows["source_game_id"]).transform("any").astype(bool)


def _cells(sheet: Sheet, number: int) -> tuple[Device, pa.Table]:
    device = device_of(sheet)
    cells = sheet.select(device.types, device.aliases)
    titles = {squashed(row[0]): row[1] for row in sheet.titles if len(row) > 1}
    for header in device.in_titles:
        if header not in cells.column_names and squashed(header) in titles:
            cells = cells.append_column(header, pa.repeat(titles[squashed(header)], len(cells)))
    headers = [device.headers[name] for name in DELIVERY]
    # Rapsodo's older exports have only the break that the spin implies.
    if lacking := [header for header in headers if not sheet.has(header, header.replace("(trajectory)", "(spin)"))]:
        raise StockyardError(f"{sheet.label} has no column {', '.join(lacking)}. Export it with every column.")
    dates = pa.array(device.dates(sheet), pa.timestamp("ms")).cast(DATE)
    return device, cells.append_column("game_date", dates).append_column("sheet", pa.repeat(number, len(cells)))


def _read_batch(
    device: Device, tables: list[pa.Table], sheets: Sequence[Sheet]
) -> list[tuple[pd.DataFrame, list[str]]]:
    if not (tables := [cells for cells in tables if len(cells)]):
        return []
    try:
        return [_read(device, pa.concat_tables(tables), sheets)]
    except StockyardError:
        if len(tables) == 1:
            raise
    # One by one, the error names the sheet at fault.
    return [read for cells in tables for read in _read_batch(device, [cells], sheets)]


def _read(device: Device, cells: pa.Table, sheets: Sequence[Sheet]) -> tuple[pd.DataFrame, list[str]]:
    label, labels = (
        sheets[cells["sheet"][0].as_py()].label,
        {number: sheet.label for number, sheet in enumerate(sheets)},
    )
    rows = typed(cells, {**device.types, "game_date": DATE, "sheet": INT}, label)
    rows = rows[
        rows[[header for header in device.types if header not in device.in_titles]].notna().any(axis=1)
    ].reset_index(drop=True)
    if rows.empty:
        return rows, []
    rows = device.translate(rows.rename(columns={header: name for name, header in device.headers.items()}))
    rows = with_every_column(rows, DEVICE_PITCHES)
    flags = {name: rows[name].fillna(0).astype(bool) for name in ("bunt", "top_of_inning")}
    # Yakkertech leaves the runs blank on most pitches. Without the column they are unknown.
    runs = rows["runs"].fillna(0) if device.headers.get("runs") in cells.column_names else np.nan
    rows = rows.assign(**flags, runs=runs, season=rows["game_date"].dt.year)
    rows = rows.assign(source=device.name, label=rows["sheet"].map(labels).astype("str"))
    rows[NEVER_ZERO] = rows[NEVER_ZERO].mask(rows[NEVER_ZERO] == 0)
    measured = rows[["extension_ft", "spin_axis_deg", *DELIVERY]]
    by_sheet = measured.groupby(rows["sheet"])
    is_constant = (by_sheet.transform("count") >= ROWS_TO_DOUBT_A_CONSTANT) & (by_sheet.transform("std") < LEAST_SPREAD)
    rows[measured.columns] = measured.mask(is_constant)
    rows, metric = in_feet_and_mph(with_ids(rows))
    listed, hand = rows["hand"], hands(rows)
    rows = rows.assign(hand=hand, spin_axis_deg=rows["spin_axis_deg"] if device.measures_spin_axis else np.nan)
    _refuse_what_cannot_be(rows, label, device)
    for column in DEVICE_PITCHES.columns:
        if column.bounds and column.name not in ("season", "inning"):
            rows[column.name] = rows[column.name].where(rows[column.name].between(*column.bounds))
    if not device.measures_drag:
        rows[[*VELOCITY, *ACCELERATION]] = np.nan
    notes = [f"{name} is metric, and was converted." for name in rows.loc[metric, "label"].unique()]
    for changed, how in ((listed.isna(), "gives no hand"), (listed.notna() & (listed != hand), "has a doubtful hand")):
        for name, who in rows[changed & rows["speed_mph"].notna()].groupby("label")["pitcher_name"].unique().items():
            whom = first_last(who[0]) if len(who) == 1 else f"{len(who)} pitchers"
            notes.append(f"{name} {how} for {whom}, so it was taken from the release.")
    return rows.assign(verified=~rows["label"].str.contains("unverified", case=False)), notes


def _refuse_what_cannot_be(rows: pd.DataFrame, label: str, device: Device) -> None:
    for column in DEVICE_PITCHES.columns:
        if not (column.bounds and column.type == FLOAT):
            continue
        # Each sheet is judged alone, or one in the wrong unit would pass as a few strays among the rest.
        values = rows[column.name].dropna()
        strays = (~values.between(*column.bounds)).groupby(rows["sheet"]).mean()
        worst = values[rows["sheet"] == strays.idxmax()] if len(values) else values
        if problem := implausible(column, worst, MOST_STRAYS):
            header = device.headers[column.name]
            raise StockyardError(
                f"{label}: {problem.replace(column.name, header)}. Check its unit, or export it again."
            )
    # No tag is trusted yet, so each pitcher's hardest pitches stand for his fastballs.
    hardest = rows["speed_mph"] > rows.groupby("pitcher_name")["speed_mph"].transform("max") - NEAR_HARDEST_MPH
    is_fastball = hardest & (rows["tagged_type"].isna() | rows["tagged_type"].isin(["FB", "FF", "SI"]))
    pitches = rows.assign(
        pitcher=rows["label"] + rows["pitcher_name"],
        pitch_type=pd.Series("FF", rows.index).where(is_fastball),
        arm_angle_deg=np.nan,
    )
    refuse_contradictions(sample_of(pitches), label, device.headers)
