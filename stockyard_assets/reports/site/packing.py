"""How tables travel inside a page: by column, rounded once, and compressed."""

import base64
import gzip
import json
import math
from typing import Any

import pandas as pd

from stockyard_assets.reports.wording import decimals

# The digits kept beyond those shown, so that the page ranks close figures as the command line does.
DIGITS_TO_RANK = 4


def packed(contents: Any) -> str:
    text = json.dumps(contents, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def as_columns(rows: pd.DataFrame, extra_digits: int = 0) -> dict[str, Any]:
    """Each column's values, and the decimals to show of those that are measurements. Shares become percentages."""
    columns, places = {}, {}
    for name, column in rows.items():
        if name == "innings":
            # Whole outs, which the page writes as a box score does.
            column = (3 * column.astype(float)).round().astype("Int64")
        if pd.api.types.is_float_dtype(column):
            places[name] = decimals(name.removesuffix("_margin").removesuffix("_mlb"))
            scale = 100 if name.endswith(("_rate", "usage")) else 1
            columns[name] = [rounded(scale * value, places[name], extra_digits) for value in column.tolist()]
        else:
            column = column.dt.strftime("%Y-%m-%d") if pd.api.types.is_datetime64_any_dtype(column) else column
            columns[name] = column.astype(object).where(column.notna(), None).tolist()
    return {"columns": columns, "places": places}


def rounded(value: float, places: int, extra_digits: int = 0) -> float | None:
    """With extra digits that can never change what is shown: 113.497 is 113.4 with one, and not 113.5."""
    if not math.isfinite(value):
        return None
    shown, step = round(value, places), 10.0 ** -(places + extra_digits)
    if extra_digits:
        # Browsers round an exact half up, and Python to the even digit, so none is sent.
        reach = 10.0**-places / 2 - step
        shown = round(min(max(value, shown - reach), shown + reach), places + extra_digits)
    return int(shown) if shown.is_integer() else shown
