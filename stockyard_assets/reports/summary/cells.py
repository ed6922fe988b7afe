"""A summary's numbers as text, for the picture and the page alike."""

from dataclasses import dataclass
from math import isnan

from stockyard_assets.baseball.vocabulary import GRADE_LABELS, GRADES, PITCH_TYPES
from stockyard_assets.reports import glossary
from stockyard_assets.reports.summary.contents import RATES, Record, Summary
from stockyard_assets.reports.wording import cell

BOX_SCORE = {
    **{"games": "G", "innings": "IP", "batters": "Batters", "hits": "H", "runs": "R", "walks": "BB", "strikeouts": "K"},
    **{"home_runs": "HR", "era": "ERA", "fip": "FIP", "strikeout_rate": "K%", "walk_rate": "BB%"},
    **{"thrown": "Pitches", "whiffs": "Whiffs"},
}
# column: (heading, format)
PITCH_TABLE = {
    "pitches": ("No.", ","),
    "usage": ("Use", ".0%"),
    "speed_mph": ("mph", ".1f"),
    "ride_in": ("Ride", "z.1f"),
    "run_in": ("Run", "z.1f"),
    "spin_rpm": ("rpm", ".0f"),
    **dict(zip(RATES, [(label, ".0%") for label in ("Zone%", "Called%", "Chase%", "Whiff%")], strict=True)),
}
RELEASE = {
    "arm_angle_deg": ("arm_angle_estimated", "{:z.0f}° arm"),
    "release_height_ft": ("", "{:.1f} ft high"),
    "extension_ft": ("extension_estimated", "{:.1f} ft extension"),
}
# On fewer pitches, a grade that depends on location can read -30 or 200.
FEWEST_SHOWN = 5
NOTHING = "\N{EN DASH}"


@dataclass(frozen=True)
class Grade:
    label: str
    value: str
    margin: str
    settled: str
    percentile: float
    tint: float
    """From -1 for the worst to 1 for the best, and fainter where the grade is less sure."""

    @property
    def rank(self) -> str:
        if isnan(self.percentile):
            return ""
        whole = round(self.percentile)
        return f"{whole}{'th' if 10 < whole < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(whole % 10, 'th')}"


def grade_of(row: Record, grade: str) -> Grade:
    plus, margin, percentile = (row[f"{grade}_{part}"] for part in ("plus", "plus_margin", "percentile"))
    if isnan(plus):
        return Grade(GRADE_LABELS[grade], NOTHING, "", "", plus, 0)
    if row["pitches"] < FEWEST_SHOWN and row[f"{grade}_settled"] == glossary.UNSETTLED:
        return Grade(GRADE_LABELS[grade], NOTHING, "too few", "", float("nan"), 0)
    settled = row[f"{grade}_settled"]
    tint = max(-1, min(1, (plus - 100) / 25)) if isnan(percentile) else percentile / 50 - 1
    value = f"{plus:z.0f}" + "?" * (row["guess"] is True)
    return Grade(
        GRADE_LABELS[grade],
        value,
        f"±{margin:.0f}",
        settled,
        percentile,
        tint * (0.3 if settled == glossary.UNSETTLED else 1),
    )


def on_mlb_scale(summary: Summary, grade: str) -> str:
    """Where 100 is another league's average."""
    value = summary.overall[f"{grade}_plus_mlb"]
    return "" if isnan(value) else f"{value:z.0f} in MLB"


def shown_grades(summary: Summary) -> list[str]:
    return [grade for grade in GRADES if not isnan(summary.overall[f"{grade}_plus"])]


def shown_columns(summary: Summary) -> list[str]:
    return [name for name in PITCH_TABLE if any(not isnan(row[name]) for row in summary.types)]


def pitch_cell(row: Record, column: str) -> str:
    if isnan(row[column]):
        return NOTHING
    return format(row[column], PITCH_TABLE[column][1]) + "*" * (column == "spin_rpm" and row["spin_estimated"])


def pitch_name(code: str) -> str:
    return PITCH_TYPES[code][0].removesuffix(" fastball")


def line_cell(him: Record, column: str) -> str:
    if isnan(value := him.get(column, float("nan"))):
        return ""
    return cell(column, him) if column in ("innings", "era", "fip") or column.endswith("_rate") else f"{value:,.0f}"


def caveat(summary: Summary) -> str:
    missing = summary.overall["has_holes"] is True
    return "Some of his batters are missing from the data. Pitch counts are of those stored." * missing


def box_score(summary: Summary) -> dict[str, str]:
    """By heading, leaving out what is unknown."""
    cells = {heading: line_cell(summary.overall, name) for name, heading in BOX_SCORE.items()}
    if not summary.overall["faced_batters"] and summary.fastball:
        cells |= {
            "Fastball mph": f"{summary.fastball['speed_mph']:.1f}",
            "Top mph": f"{summary.fastball['top_mph']:.1f}",
        }
    return {heading: text for heading, text in cells.items() if text and (heading, text) != ("G", "1")}


def release(summary: Summary) -> str:
    him = summary.overall
    return ", ".join(
        text.format(him[name]) + " (estimated)" * him.get(mark, False) for name, (mark, text) in RELEASE.items()
    )


def source(summary: Summary) -> str:
    ungraded = summary.overall["thrown"] - summary.overall["pitches"]
    left_out = f"The charts and the table leave out {ungraded:,} of his pitches, which could not be graded. "
    return left_out * (ungraded > 0) + summary.note


def explanations(summary: Summary) -> list[str]:
    """Of what this summary shows."""
    him, rows, grades = summary.overall, [summary.overall, *summary.types], shown_grades(summary)
    margins = [f"{grade}_plus{part}" for grade in grades for part in ("", "_margin")]
    sentences = {
        glossary.TWO_SCALES: True,
        summary.pool: any(not isnan(row[f"{grade}_percentile"]) for row in rows for grade in grades),
        glossary.REASONS: any(row["why"] for row in summary.types),
        "An rpm with * was not measured, and is an estimate.": any(row["spin_estimated"] for row in summary.types),
        glossary.GUESS: any(row["guess"] is True for row in rows),
    }
    line = [name for name in BOX_SCORE if line_cell(him, name)]
    meanings = glossary.meanings([*margins, *shown_columns(summary), *line], summary.league)
    return [*meanings, *filter(sentences.get, sentences)]
