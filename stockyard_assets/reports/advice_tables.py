"""Designs, plans and comparables as a person reads them."""

from typing import Any

import pandas as pd

from stockyard_assets.reports.wording import readable

Records = list[dict[str, str]]

DESIGN_LEGEND = (
    "Runs are per 100 of all his pitches, or of those to that side; negative is good. "
    "Each change is valued alone, so they do not add up."
)
NO_DESIGN = (
    "No useful change was found among the pitches of those with his slot and spin. "
    "Few of them may throw as he does, so this does not mean that he cannot improve."
)
PLAN_LEGEND = (
    "Runs are per 100 pitches, against his usual mix and aims in that count; negative is good. "
    "Aims are from the batter's side of the plate, and allow for the pitcher's scatter. "
    "Throw is the pitch that saves the most, which need not be the one to throw most often. Share is how often "
    "to throw it in that count, and Usually is how often he does now, judging by that count and those like it."
)
DISTANCE = "A distance of 1 is about 2 mph, or 2.5 inches of break."
COMPS_LEGEND = f"{DISTANCE} Runs are actual, against the league."


def design_records(rows: pd.DataFrame) -> Records:
    def stuff(row: Any) -> str:
        return " to ".join(f"{plus:.0f}" for plus in (row.stuff_plus, row.stuff_plus_after) if pd.notna(plus))

    return [
        {
            "Advice": row.advice,
            "Runs/100": f"{row.runs_per_100:+z.2f}",
            "90% interval": f"{row.runs_per_100_low:+z.2f} to {row.runs_per_100_high:+z.2f}",
            "vs L": f"{row.runs_per_100_vs_left:+z.2f}" if row.stand != "R" else "",
            "vs R": f"{row.runs_per_100_vs_right:+z.2f}" if row.stand != "L" else "",
            "Stuff+": stuff(row),
            "As thrown by": row.thrown_by,
        }
        for row in rows.itertuples()
    ]


def plan_records(rows: pd.DataFrame) -> dict[str, Records]:
    """Under each batter's heading, a line for each count."""
    tables = {}
    for _, his in rows.groupby("batter", sort=False):
        first = his.iloc[0]
        lines = [
            f"{first['batter_name']} ({first['stand']}): {first['batter_runs_per_100']:+z.2f} runs per 100",
            f"Weak: {first['weaknesses']}",
            *([f"Strong: {first['strengths']}"] if first["strengths"] else []),
        ]
        tables["\n".join(lines)] = [_count_record(pitches) for _, pitches in his.groupby("count")]
    return tables


def _count_record(pitches: pd.DataFrame) -> dict[str, str]:
    best, *rest = pitches.to_dict("records")
    return {
        "Count": best["count"],
        "Throw": best["pitch_type"],
        "Aim": best["aim"],
        "Runs/100": f"{best['runs_per_100']:+z.2f}",
        "Share": f"{best['usage']:.0%}",
        "Usually": f"{best['usual_usage']:.0%}",
        "Mixed with": "; ".join(f"{pitch['pitch_type']} {pitch['usage']:.0%} {pitch['aim']}" for pitch in rest),
    }


def comps_records(rows: pd.DataFrame) -> Records:
    misses = rows["misses_a_swing"].map("{:.0%}".format, na_action="ignore")
    return readable(rows.drop(columns="pitcher").assign(misses_a_swing=misses))
