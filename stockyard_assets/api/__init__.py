"""Stockyard for notebooks. Nothing here imports Dagster. See docs/python.md.

Every function takes `data_dir`, which defaults to STOCKYARD_DATA_DIR and then to `./data`, and raises
`StockyardError` for whatever the caller can fix. A table's `attrs["note"]` says what date its data runs through.
"""

from stockyard_assets.api.advice import WhatIf, comps, design, matchups, plan, save_plan, whatif
from stockyard_assets.api.cards import card, explanations, save_figure
from stockyard_assets.api.daily import Outing, movers, start
from stockyard_assets.api.grading import explain, explain_pitches, grade, grade_pitches
from stockyard_assets.api.profiles import Profile, compare, comparison_figure, pitcher
from stockyard_assets.api.projections import project
from stockyard_assets.api.sharing import report, summary
from stockyard_assets.api.tables import leaderboard, table
from stockyard_assets.errors import StockyardError

__all__ = [
    "Outing",
    "Profile",
    "StockyardError",
    "WhatIf",
    "card",
    "compare",
    "comparison_figure",
    "comps",
    "design",
    "explain",
    "explain_pitches",
    "explanations",
    "grade",
    "grade_pitches",
    "leaderboard",
    "matchups",
    "movers",
    "pitcher",
    "plan",
    "project",
    "report",
    "save_figure",
    "save_plan",
    "start",
    "summary",
    "table",
    "whatif",
]
