"""The model's measures, laid out for reading."""

import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADE_LABELS
from stockyard_assets.registry.verdicts import METRIC_LABELS

WORST_OUTCOME = "calibration_error"
BASELINES = ["count_only", "results"]
HEADLINES = METRIC_LABELS | {
    "log_loss_before_recalibration": "log loss before recalibration",
    WORST_OUTCOME: "worst calibration error",
    f"{WORST_OUTCOME}_before_recalibration": "the same before recalibration",
    "r_next_season": "r with next season",
    "r_year_to_year": "r year to year",
    "stabilisation_pitches": "pitches to stabilise",
    "pitch_r2": "R² by pitch (never a gate)",
}


def with_interval(row: dict[str, float]) -> str:
    if row["value"] >= 10 or float(row["value"]).is_integer():
        return f"{row['value']:.0f}"
    return f"{row['value']:.3f}" + ("" if pd.isna(row["low"]) else f" ({row['low']:.3f} to {row['high']:.3f})")


def headline_rows(measures: pd.DataFrame) -> list[dict[str, str]]:
    """One row a season and measure, one column a grade."""
    # Sorted so that, of a measure with a row for each outcome, the largest is shown.
    measured = measures.dropna(subset="value").sort_values("value").to_dict("records")
    cells = {(row["season"], row["metric"], row["grade"]): with_interval(row) for row in measured}
    return [
        {"season": str(season), "measure": label}
        | {name: cells.get((season, metric, grade), "") for grade, name in GRADE_LABELS.items()}
        for season in sorted(set(measures["season"]))
        for metric, label in HEADLINES.items()
        if any((season, metric, grade) in cells for grade in GRADE_LABELS)
    ]


def headlines_by_season(measures: pd.DataFrame) -> dict[str, list[dict[str, str]]]:
    """The latest season first, each measure with its baseline, if it has one, and its sample size."""
    tables = {}
    for season, rows in reversed(list(measures.groupby("season"))):
        sizes = {HEADLINES.get(metric): f"{size:,}" for metric, size in rows.groupby("metric")["n"].max().items()}
        baselines = {
            HEADLINES[row["metric"]]: with_interval(row)
            for row in rows[rows["grade"].isin(BASELINES) & rows["metric"].isin(HEADLINES)].to_dict("records")
        }
        tables[f"{season}, {rows['sample'].iloc[0]}"] = [
            {name: text for name, text in row.items() if name != "season"}
            | {"baseline": baselines.get(row["measure"], ""), "sample": sizes[row["measure"]]}
            for row in headline_rows(rows)
        ]
    return tables


def rows_by_slice(measures: pd.DataFrame, metric: str) -> list[dict[str, str]]:
    """One row a season and slice of the metric, one column a grade."""
    return [
        {"of": name.removeprefix("location_").replace("_", " "), "season": str(season)}
        | {GRADE_LABELS[row["grade"]]: with_interval(row) for row in rows.to_dict("records")}
        for (season, name), rows in measures[measures["metric"] == metric].groupby(["season", "slice"])
    ]
