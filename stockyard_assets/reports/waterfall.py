"""What a card says: the steps from the league's value to a pitch's own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.reports.glossary import MEANINGS, how_settled

Row = Mapping[str, Any]
BARS_SHOWN = 9
UNEXPLAINED = "Unexplained"
# A bar under this share of the largest is folded into the rest.
SMALL_SHARE = 0.03
# The most that the rest may add up to, as a share of the largest.
REST_SHARE = 0.5


@dataclass(frozen=True)
class Bar:
    label: str
    detail: str
    value: float


@dataclass(frozen=True)
class Waterfall:
    title: str
    subtitle: str
    start: Bar
    steps: list[Bar]
    end: Bar
    unit: str
    higher_is_better: bool
    decimals: int
    footer: str
    meaning: str
    """Of the grade, in a sentence."""


@dataclass(frozen=True)
class Subject:
    """One unit: its row of `unit_features`, and its rows of one model's units, by target."""

    facts: Row
    targets: Mapping[str, Row]
    margin: float | None = None
    """Of the grade that is drawn, where it is known."""

    @property
    def sample(self) -> str:
        pitches = f"{self.facts['pitches']:,} pitches"
        if self.margin is not None:
            return f"{pitches}, ±{self.margin:.0f} ({how_settled(self.margin)})"
        # A count of pitches is reason to doubt a grade, and never reason enough to call it sure.
        return pitches if self.facts["trust"] == "high" else f"{pitches}, trust {self.facts['trust']}"

    @property
    def label(self) -> str:
        return f"{self.facts['name']}, {self.facts['season']}"


def input_bars(meta: Row, parts: Row, facts: Row, is_fastball: bool) -> list[Bar]:
    """One bar for each group of related inputs that `parts` has."""
    members = "features_on_the_fastball" if is_fastball else "features"
    return [
        Bar(label, _own_value(group, facts), sum(parts[name] for name in present))
        for label, group in meta["groups"].items()
        if (present := [name for name in group[members] if name in parts])
    ]


def feature_bars(meta: Row, subject: Subject, target: str, other: Subject | None = None) -> list[Bar]:
    """Grouped so that they line up with the bars of `other`."""
    row, facts = subject.targets[target], subject.facts
    is_fastball = all(unit.facts["primary_fastball"] > 0.5 for unit in (subject, other or subject))
    matchup = f"{facts['group']}, {facts['pitches_same_hand'] / facts['pitches']:.0%} to same-side batters"
    unexplained = Bar(UNEXPLAINED, "what the other bars miss", row["residual"])
    in_another_league = any(unit.targets[target]["calibration"] for unit in (subject, other or subject))
    return [
        *[Bar("MLB's average", "the other bars are against MLB's pitches", row["calibration"])] * in_another_league,
        Bar("Pitch group and matchups", matchup, row["baseline"]),
        *input_bars(meta, row, facts, is_fastball),
        unexplained,
    ]


def outcome_bars(meta: Row, subject: Subject, model: str) -> list[Bar]:
    bars = []
    for outcome, label in meta["outcomes"].items():
        rate = subject.targets[f"dp_{outcome}" if model == "location" else f"p_{outcome}"]
        detail = f"{rate['exact']:.1f}% of pitches (league {rate['league']:.1f}%)"
        if model == "location":
            detail = f"{rate['exact']:+.1f} per 100 pitches"
        bars.append(Bar(label, detail, subject.targets[f"rv_{outcome}"]["exact"]))
    if model == "pitching":
        leverage = subject.targets["plus"]["exact"] - 100 - sum(bar.value for bar in bars)
        bars.append(Bar("Count leverage", "what the counts made them worth", leverage))
    return bars


def fold(bars: list[Bar], shown: int = BARS_SHOWN) -> list[Bar]:
    """Largest first, with the small ones added up at the end."""
    ranked = sorted(bars, key=lambda bar: -abs(bar.value))
    kept = [bar for bar in ranked[:shown] if abs(bar.value) > SMALL_SHARE * abs(ranked[0].value)]
    # Many small effects of one sign can outweigh any named one, and then more of them need their names.
    while len(kept) < len(ranked) and abs(sum(bar.value for bar in ranked[len(kept) :])) > REST_SHARE * abs(
        ranked[0].value
    ):
        kept.append(ranked[len(kept)])
    rest = ranked[len(kept) :]
    if len(rest) <= 1:
        return ranked
    return [*kept, Bar("Everything else", f"{len(rest)} small effects", sum(bar.value for bar in rest))]


def unit_waterfall(
    meta: Row, subject: Subject, model: str, target: str, by: str, footer: str, other: Subject | None = None
) -> Waterfall:
    """From the league, or from `other`, to the subject."""

    def bars(of: Subject, beside: Subject | None) -> list[Bar]:
        return outcome_bars(meta, of, model) if by == "outcome" else feature_bars(meta, of, target, beside)

    described, row, facts = meta["targets"][target], subject.targets[target], subject.facts
    measure = described["label"].format(model=model.title())
    league = "MLB" if meta.get("on_mlb_scale") else "League"
    start, steps, end_label = Bar(f"{league} average", "", row["league"]), bars(subject, other), measure
    sample, season = subject.sample, facts["season"] if meta["through"][str(facts["season"])] else "undated"
    if facts.get("unfamiliar", 0) > 0.5:
        sample += "  ·  a guess: unlike MLB's pitches"
    if other:
        start, end_label = Bar(other.label, "", other.targets[target]["exact"]), subject.label
        steps = [difference(mine, theirs) for mine, theirs in zip(steps, bars(other, subject), strict=True)]
        if other.facts["season"] == facts["season"]:
            steps = _without_season(steps)
        else:
            steps.append(Bar("League level", "", row["league"] - other.targets[target]["league"]))
        sample += f"; against {other.sample}"
    return Waterfall(
        title=f"{facts['name']}: {PITCH_TYPES[facts['pt']][0].lower()}",
        subtitle=f"{measure}, {season}  ·  {facts['hand']}HP  ·  {sample}",
        start=start,
        steps=fold(steps),
        end=Bar(end_label, "", row["exact"]),
        unit=described["unit"],
        higher_is_better=described["higher_is_better"],
        decimals=described["decimals"],
        footer=footer,
        meaning=f"{MEANINGS[f'{model}_plus']} 100 is the {league.replace('League', 'league')} average."
        if target == "plus"
        else "",
    )


def _without_season(steps: list[Bar]) -> list[Bar]:
    """One season's recalibration moves two pitches a little differently, which says nothing of either."""
    season = sum(bar.value for bar in steps if bar.label == "Season")
    steps = [replace(bar, value=bar.value + season) if bar.label == UNEXPLAINED else bar for bar in steps]
    return [bar for bar in steps if bar.label != "Season"]


def change_waterfall(meta: Row, before: Row, now: Row, title: str, subtitle: str, footer: str) -> Waterfall:
    """From a pitcher's normal Stuff+ to one outing's. The rows are those of `explain_change`."""
    bars = [
        input_bars(
            meta, {name.removeprefix("shap_"): v for name, v in row.items() if name.startswith("shap_")}, row, True
        )
        for row in (now, before)
    ]
    steps = [difference(mine, theirs) for mine, theirs in zip(*bars, strict=True)]
    rest = now["stuff_plus"] - before["stuff_plus"] - sum(bar.value for bar in steps)
    steps.append(Bar("Pitch mix", "and what the other bars do not explain", rest))
    start, end = Bar("His normal", "", before["stuff_plus"]), Bar("This outing", "", now["stuff_plus"])
    return Waterfall(
        title,
        subtitle,
        start,
        fold(steps, 7),
        end,
        unit="plus points",
        higher_is_better=True,
        decimals=1,
        footer=footer,
        meaning=MEANINGS["stuff_plus"],
    )


def difference(mine: Bar, theirs: Bar) -> Bar:
    detail = mine.detail if mine.detail == theirs.detail else f"{mine.detail}\nfrom {theirs.detail}"
    return Bar(mine.label, detail, mine.value - theirs.value)


def _own_value(group: Row, facts: Row) -> str:
    """Empty where the recipe leaves out an input that the group's template names."""
    try:
        text = group["value"].format_map(
            {**facts, "spin_efficiency": min(facts.get("spin_efficiency", float("nan")), 1)}
        )
    except KeyError:
        return ""
    for name in group["features"]:
        if facts.get(f"{name.rpartition('_')[0]}_estimated", 0) > 0.5:
            text = text.replace("° arm", "° arm (estimated)") if name == "arm_angle_deg" else f"{text} (estimated)"
    return "" if "nan" in text else re.sub(r"-([\d.]+ in of) arm-side run", r"\1 glove-side break", text)
