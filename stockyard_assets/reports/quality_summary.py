"""Whether the model is good, in a few sentences, and whose pitches that was measured on."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from stockyard_assets.registry.gate import FLOORS

HELD_OUT, HELD_OUT_IN_MLB = "held out", "held out in MLB"
# A starter's two or three games: few enough that results say little.
PITCHES_COMPARED = 200


@dataclass(frozen=True)
class Summary:
    answer: str
    findings: list[str]
    """Each sets the model against a baseline, and gives its sample size."""


def describe_samples(quality: pd.DataFrame, own_league: str, trained_in: str, held_out: str) -> list[str]:
    """A sentence for each season of `model_quality`. The leagues are named as in "MLB" or "this folder's college"."""
    wording = {
        HELD_OUT: f"{trained_in} pitches, measured by holding out {held_out} from training.",
        HELD_OUT_IN_MLB: (
            f"MLB pitches, measured by holding out {held_out} from training. They are not {own_league} pitches, "
            "of which there are too few to measure, and the model may do worse on those."
        ),
    }
    return [
        f"The figures for {season} are from " + wording.get(sample, f"{own_league} pitches, which the model never saw.")
        for season, sample in sorted(set(zip(quality["season"], quality["sample"], strict=True)))
    ]


def summarise(quality: pd.DataFrame) -> Summary:
    """Judged on the latest season. It is good if Pitching+ clears the gate's floor and beats the count alone."""
    if quality.empty:
        return Summary("It has not been measured.", [])
    season = quality["season"].max()
    rows = quality[quality["season"] == season]
    measures = {(row["metric"], row["grade"], row["slice"] or ""): row for row in rows.to_dict("records")}
    r, baseline = measures.get(("r_pitcher", "pitching", "")), measures.get(("log_loss", "count_only", ""))
    # A season's recalibration has seen its outcomes, so the loss from before it is the fair one.
    loss = measures.get(("log_loss_before_recalibration", "pitching", ""), measures.get(("log_loss", "pitching", "")))
    floor, findings = FLOORS["r_pitcher", "pitching"], []
    if r:
        findings.append(
            f"Over {r['n']:,} pitchers, Pitching+ has a correlation of {r['value']:.2f} with the runs that they gave "
            f"up ({r['low']:.2f} to {r['high']:.2f}). Guessing scores 0, a model needs {floor:.2f} to be used, and "
            "luck keeps even a perfect one well short of 1."
        )
    if loss and baseline:
        gain = 1 - loss["value"] / baseline["value"]
        findings.append(
            f"Over {loss['n']:,} pitches, its error in predicting each outcome is {abs(gain):.0%} "
            f"{'lower' if gain > 0 else 'higher'} than that of a baseline that knows only the count "
            f"(log loss of {loss['value']:.3f} against {baseline['value']:.3f})."
        )
    findings += _repeatability(measures)
    if not (r and loss and baseline) or pd.isna(r["low"]):
        answer = "There are too few pitchers to say."
    elif r["value"] < floor or loss["value"] >= baseline["value"]:
        answer = f"No. In {season} it fell short of a baseline."
    elif r["low"] <= 0 or loss["high"] >= baseline["low"]:
        answer = f"Probably. In {season} it beat its baselines, but by no more than luck could explain."
    else:
        answer = f"Yes. In {season} it beat its baselines by more than luck could explain."
    if (rows["sample"] == HELD_OUT_IN_MLB).all():
        answer = f"It has not been measured in this league. In MLB: {answer[0].lower()}{answer[1:]}"
    return Summary(answer, findings)


def _repeatability(measures: dict[tuple[str, str, str], Any]) -> list[str]:
    stuff, pitching, results = (
        measures.get(("reliability", grade, str(PITCHES_COMPARED))) for grade in ("stuff", "pitching", "results")
    )
    if not (stuff and pitching and results):
        return []
    return [
        f"Over {results['n']:,} pitchers, two samples of {PITCHES_COMPARED} pitches agree with a correlation of "
        f"{stuff['value']:.2f} on Stuff+ and {pitching['value']:.2f} on Pitching+. "
        f"On the runs given up, which is the baseline, it is {results['value']:z.2f}."
    ]
