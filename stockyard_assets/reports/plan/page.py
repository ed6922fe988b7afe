"""The page. Jinja escapes users' text, and the pictures are inline SVG."""

import jinja2
import pandas as pd

from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.reports.advice_tables import PLAN_LEGEND

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
)
# Okabe and Ito's colours, which stay apart under colour blindness.
COLOURS = ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]


def plan_page(rows: pd.DataFrame) -> bytes:
    codes = rows.groupby("pitch_type")["usual_usage"].sum().sort_values(ascending=False).index
    batters = [
        his.iloc[0].to_dict() | {"counts": [each.to_dict("records") for _, each in his.groupby("count")]}
        for _, his in rows.groupby("batter", sort=False)
    ]
    page = TEMPLATES.get_template("plan.html").render(
        title=rows.attrs.get("title", "Game plan"),
        note=f"{PLAN_LEGEND} {rows.attrs.get('note', '')}",
        batters=batters,
        colours={code: COLOURS[at % len(COLOURS)] for at, code in enumerate(codes)},
        names={code: PITCH_TYPES[code][0] for code in codes},
    )
    return page.encode()
