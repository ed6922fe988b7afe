"""What the packet says, apart from how it is laid out."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from math import isnan

import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.reports import glossary
from stockyard_assets.reports.summary import cells
from stockyard_assets.reports.summary.contents import Record, Summary, date_range

LINE = ["thrown", "innings", "strikeouts", "walks", "whiffs"]
MIN_PITCHES_TO_BE_BEST = 3


@dataclass(frozen=True)
class Advice:
    changes: list[Record]
    """The first rows of `design`."""
    remark: str = ""

    @property
    def lines(self) -> list[tuple[str, str]]:
        """What to do, and what it is worth."""
        worth = "{runs_per_100:+.2f} runs per 100 ({runs_per_100_low:+z.2f} to {runs_per_100_high:+z.2f})"
        return [(row["advice"], worth.format_map(row)) for row in self.changes]


@dataclass(frozen=True)
class Packet:
    summaries: list[Summary]
    advice: Mapping[int, Advice]
    """By pitcher."""
    note: str

    @property
    def staffs(self) -> dict[str, list[Summary]]:
        return {team: list(staff) for team, staff in groupby(self.summaries, lambda s: s.overall["team"] or "No team")}

    @property
    def subtitle(self) -> str:
        count, teams = len(self.summaries), [team for team in self.staffs if team != "No team"]
        days = pd.Series([s.overall[end] for s in self.summaries for end in ("first_game", "last_game")])
        parts = [
            f"{count:,} pitcher{'s' * (count != 1)}",
            " and ".join(teams) if len(teams) <= 2 else f"{len(teams)} teams",
            date_range(days.min(), days.max()),
        ]
        return " · ".join(filter(None, parts))

    @property
    def grades(self) -> list[str]:
        return [grade for grade in GRADES if any(grade in cells.shown_grades(summary) for summary in self.summaries)]

    @property
    def key(self) -> str:
        """The least that a reader of any one page must know."""
        return f"{glossary.SCALE_OF.format(league=self.summaries[0].league)} {glossary.MARGINS}"

    @property
    def explanations(self) -> list[str]:
        fullest_first = sorted(map(cells.explanations, self.summaries), key=len, reverse=True)
        sentences = [sentence for of_page in fullest_first for sentence in of_page]
        return [*dict.fromkeys(sentences), glossary.OVERVIEW, glossary.ADVICE]

    def overview(self) -> pd.DataFrame:
        return pd.DataFrame([summary.overall | headline(summary) for summary in self.summaries])


def headline(summary: Summary) -> Record:
    known = [r for r in summary.types if r["pitches"] >= MIN_PITCHES_TO_BE_BEST and not isnan(r["stuff_plus"])]
    best = max(known, key=lambda row: row["stuff_plus"], default={})
    return {
        "fastball_mph": summary.fastball.get("speed_mph", float("nan")),
        "best_pitch": best.get("pitch_type"),
        "best_pitch_stuff_plus": best.get("stuff_plus", float("nan")),
    }


def overview_cells(summary: Summary) -> dict[str, str]:
    """By heading."""
    top = headline(summary)
    return {
        **{cells.BOX_SCORE[name]: cells.line_cell(summary.overall, name) for name in LINE},
        "FB mph": "" if isnan(top["fastball_mph"]) else f"{top['fastball_mph']:.1f}",
        "Best pitch": f"{top['best_pitch']} {top['best_pitch_stuff_plus']:.0f}" if top["best_pitch"] else "",
    }
