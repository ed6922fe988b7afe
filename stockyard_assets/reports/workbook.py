"""A table as an Excel workbook."""

import io
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import get_column_letter

from stockyard_assets.reports.wording import explanation


def workbook_bytes(rows: pd.DataFrame, note: str) -> bytes:
    """Under a fixed header with filters. A second sheet has the note, and what the columns mean."""
    book, file = Workbook(write_only=True), io.BytesIO()
    table, notes = book.create_sheet("Table"), book.create_sheet("Notes")
    table.freeze_panes = "A2"
    table.auto_filter.ref = f"A1:{get_column_letter(len(rows.columns))}{len(rows) + 1}"
    for position, name in enumerate(rows.columns, 1):
        table.column_dimensions[get_column_letter(position)].width = 24 if name == "name" else max(len(name) + 4, 11)
    for row in [rows.columns, *rows.itertuples(index=False)]:
        table.append([_cell(table, value) for value in row])
    for sentence in [note, *explanation([(rows, list(rows.columns))], note)]:
        notes.append([_cell(notes, sentence)])
    book.save(file)
    return file.getvalue()


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        # Otherwise a name that starts with = would be a formula.
        cell.data_type = "s"
        return cell
    return None if pd.isna(value) else value.date() if isinstance(value, pd.Timestamp) else value
