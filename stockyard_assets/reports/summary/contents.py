"""Everything that a summary shows, as plain data, whether it comes from a folder or a file."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES, POSTSEASON, SPRING
from stockyard_assets.daily.outings import unmeasured
from stockyard_assets.grades.scale import ALL_PITCHES
from stockyard_assets.reports.glossary import how_settled
from stockyard_assets.reports.summary.reasons import Reasons
from stockyard_assets.store.tables.daily import ESTIMATED_MEANS, SHAPE_MEANS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Record = dict[str, Any]
UNIT = ["pitcher", "pitch_type"]
FEATURES = ["pitch_id", *UNIT, "stand", *SHAPE_MEANS, "zone_x", "zone_z", "outside_zone"]
RATES = ["zone_rate", "called_strike_rate", "chase_rate", "whiffs_per_swing"]
GRADE_COLUMNS = [f"{grade}_{part}" for grade in GRADES for part in ("plus", "plus_margin", "plus_mlb", "percentile")]
SWINGS = ["swinging_strike", "foul", "in_play"]
CALLS = [*SWINGS, "ball", "hit_by_pitch", "called_strike"]


@dataclass(frozen=True)
class Summary:
    """One pitcher's page."""

    name: str
    subtitle: str
    overall: Record
    """Who he is, his box score, and the grades and rates of all his pitches."""
    types: list[Record]
    """The same for each pitch type, the most used first."""
    points: dict[str, np.ndarray]
    """What is drawn of each graded pitch, in the order thrown."""
    pool: str
    """Whom the percentiles are among."""
    note: str
    """Where the data and the grades come from."""
    league: str
    """Whose average is 100."""
    remarks: str = ""
    """What there is to say of the files that were read."""

    @property
    def title(self) -> str:
        return f"{self.name}, {self.subtitle}"

    @property
    def fastball(self) -> Record:
        """The one that he threw most, or nothing."""
        return next((row for row in self.types if row["pitch_type"] in ("FF", "SI")), {})

    @property
    def line(self) -> pd.DataFrame:
        return pd.DataFrame([self.overall])

    @property
    def pitch_types(self) -> pd.DataFrame:
        return pd.DataFrame(self.types)

    def figure(self) -> Figure:
        from stockyard_assets.reports.summary.picture import draw_summary

        return draw_summary(self)


@dataclass(frozen=True)
class Sample:
    """The pitches of one pitcher or many."""

    thrown: pd.DataFrame
    """Rows of `pitches`, graded or not, in the order thrown. One that had no date has none here."""
    features: pd.DataFrame
    grades: pd.DataFrame
    """One row a pitcher and pitch type, with `All` as a type: his `name`, and `GRADE_COLUMNS`."""
    box_scores: pd.DataFrame
    reasons: Reasons
    pool: str
    note: str
    league: str = "the league"


def summarise(sample: Sample) -> list[Summary]:
    """In the order of team and workload."""
    thrown = sample.thrown.assign(
        number=sample.thrown.groupby("pitcher").cumcount() + 1, **unmeasured(sample.thrown)
    ).set_index("pitch_id")
    of_each = ["number", "game_pk", "game_date", "inning", "call", "balls", *ESTIMATED_MEANS.values()]
    pitches = sample.features[FEATURES].join(thrown[of_each], on="pitch_id", how="inner")
    pitches = pitches.sort_values(["game_date", "pitch_id"], ignore_index=True)
    rows = _units(pitches, sample)
    is_overall = rows["pitch_type"] == ALL_PITCHES
    types = defaultdict(list)
    for row in rows[~is_overall].sort_values("pitches", ascending=False, kind="stable").to_dict("records"):
        types[row["pitcher"]].append(row | {"why": sample.reasons.get((row["pitcher"], row["pitch_type"]), "")})
    # An average of unlike pitches describes none of them, but his release is one thing.
    overall = rows[is_overall].drop(columns=["pitch_type", "usage", "speed_mph", "top_mph", "ride_in", "run_in"])
    overall = overall.drop(columns=["spin_rpm", "spin_estimated"]).join(_occasions(thrown), on="pitcher")
    overall = overall.join(sample.box_scores, on="pitcher")
    overall = overall.sort_values(["team", "thrown", "pitcher"], ascending=[True, False, True])
    points, positions = _points(pitches), pitches.groupby("pitcher").indices
    return [
        Summary(
            him["name"],
            _subtitle(him),
            him,
            types[him["pitcher"]],
            {name: values[positions[him["pitcher"]]] for name, values in points.items()},
            sample.pool,
            sample.note,
            sample.league,
        )
        for him in overall.to_dict("records")
    ]


def _units(pitches: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    call, beyond = pitches["call"], pitches["outside_zone"]
    # A bullpen's device may call strikes, with no batter to take or chase them.
    called, swung = call.isin(CALLS) & pitches["stand"].notna(), call.isin(SWINGS)
    pitches = pitches.assign(
        zone_rate=(beyond <= 0).astype(float).where(beyond.notna()),
        called_strike_rate=(call == "called_strike").astype(float).where(called),
        chase_rate=swung.astype(float).where(called & (beyond > 0)),
        whiffs_per_swing=(call == "swinging_strike").astype(float).where(called & swung),
        whiffs=(call == "swinging_strike").astype(float).where(called),
    )
    marks, parts = list(ESTIMATED_MEANS.values()), []
    for rows in (pitches, pitches.assign(pitch_type=ALL_PITCHES)):
        groups = rows.groupby(UNIT)
        parts.append(
            groups[[*SHAPE_MEANS, *RATES]]
            .mean()
            .astype(float)
            .assign(
                pitches=groups.size(),
                usage=groups.size() / groups.size().groupby("pitcher").transform("sum"),
                top_mph=groups["speed_mph"].max().astype(float),
                whiffs=groups["whiffs"].sum(min_count=1),
                **(groups[marks].mean() > 0.5),
            )
        )
    grades = sample.grades.reindex(columns=[*UNIT, "name", *GRADE_COLUMNS, "guess"])
    rows = grades.merge(pd.concat(parts).reset_index())
    return rows.assign(**{f"{g}_settled": rows[f"{g}_plus_margin"].map(how_settled) for g in GRADES})


def _occasions(thrown: pd.DataFrame) -> pd.DataFrame:
    groups = thrown.sort_values("game_date", kind="stable").groupby("pitcher")
    one_game = groups["game_pk"].nunique() == 1
    stints = thrown.dropna(subset="team").sort_values("game_date", kind="stable").drop_duplicates(["pitcher", "team"])
    teams = (stints["team"] + "/").groupby(stints["pitcher"]).sum().str.strip("/")
    return pd.DataFrame(
        {
            "hand": groups["hand"].last(),
            "team": teams.reindex(one_game.index).fillna(""),
            "opponent": groups["opponent"].last().where(one_game).fillna(""),
            "at_home": groups["top_of_inning"].last().where(one_game),
            "game_type": groups["game_type"].last().where(groups["game_type"].nunique() == 1),
            "first_game": groups["game_date"].min(),
            "last_game": groups["game_date"].max(),
            "thrown": groups.size(),
            "faced_batters": groups["stand"].count() > 0,
        }
    )


def date_range(first: pd.Timestamp, last: pd.Timestamp) -> str:
    if pd.isna(first):
        return "undated"
    return " to ".join(f"{day:%b} {day.day}, {day.year}" for day in dict.fromkeys([first, last]))


def _subtitle(him: Record) -> str:
    days = date_range(him["first_game"], him["last_game"])
    against = him["opponent"] and f"{'vs' if him['at_home'] else 'at'} {him['opponent']}"
    kind = {SPRING: "spring training", **dict.fromkeys(POSTSEASON, "postseason")}.get(him["game_type"])
    parts = [f"{him['hand']}HP", him["team"], against if him["faced_batters"] else "no batter", days, kind]
    return " · ".join(filter(None, parts))


def _points(pitches: pd.DataFrame) -> dict[str, np.ndarray]:
    kept = ["pitch_type", "speed_mph", "ride_in", "run_in", "zone_z", "number", "inning", "game_pk", "game_date"]
    return {name: pitches[name].to_numpy() for name in kept} | {
        "stand": pitches["stand"].fillna("").to_numpy(),
        # `zone_x` is away from the batter. A right-hander stands to the pitcher's right, so away is to his left.
        "zone_right": np.where(pitches["stand"] == "R", -1, 1) * pitches["zone_x"].to_numpy(),
        "whiff": (pitches["call"] == "swinging_strike").to_numpy(),
    }
