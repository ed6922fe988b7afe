"""An outing's shapes, condensed for the eye."""

import pandas as pd

from stockyard_assets.reports.glossary import ESTIMATED
from stockyard_assets.reports.wording import decimals

MARKS = {"up": " ▲", "down": " ▼"}


def shape_legend(shapes: pd.DataFrame) -> str:
    return (
        "His normal is held to this game's park and to its mix of left- and right-handed batters. "
        "In brackets: the change from it. ▲ ▼: beyond his usual variation, on enough pitches to tell. "
    ) + (f"{ESTIMATED} " if (shapes["verdict"] == "estimated").any() else "")


def shape_summary(shapes: pd.DataFrame) -> pd.DataFrame:
    """One row a pitcher and pitch type, with cells such as `96.1 (-1.8) ▼`."""

    def cell(quantity: str, now: float, normal: float, verdict: str) -> str:
        places = decimals(quantity)
        return (
            ("~" if verdict == "estimated" else "")
            + f"{now:z.{places}f}"
            + ("" if pd.isna(normal) else f" ({now - normal:+z.{places}f})")
            + MARKS.get(verdict, "")
        )

    cells = list(map(cell, shapes["quantity"], shapes["now"], shapes["normal"], shapes["verdict"]))
    wide = shapes.assign(cell=cells).pivot_table("cell", ["pitch_type", "pitches"], "quantity", "first", sort=False)
    return wide.rename_axis(columns=None).reset_index()
