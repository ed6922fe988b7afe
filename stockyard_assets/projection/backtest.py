"""Whether the intervals covered the seasons that have since been played."""

import numpy as np
import pandas as pd
from scipy.stats import binom

from stockyard_assets.check_result import CheckResult
from stockyard_assets.projection.conformal import COVERAGE, groups_of
from stockyard_assets.store.tables.projections import MIN_INNINGS, QUANTILE_NAMES, QUANTILES, RATES, WHOLE_SEASON

BAND = 0.99
AGE_BANDS = {"25 or under": 25, "26 to 31": 31, "32 or over": 99}


def coverage_by_group(projections: pd.DataFrame) -> pd.DataFrame:
    played = projections.dropna(subset="actual_war")
    miss = (played["war_low"] - played["actual_war"]).clip(0) + (played["actual_war"] - played["war_high"]).clip(0)
    played = played.assign(
        covered=miss == 0,
        interval_score=played["war_high"] - played["war_low"] + 2 / (1 - COVERAGE) * miss,
        squared_error=(played["war"] - played["actual_war"]) ** 2,
    )
    third = np.ceil(3 * played.groupby(["season", "role"])["war"].rank(pct=True))
    groupings = [
        pd.Series("everyone", played.index),
        played["role"],
        pd.cut(played["age"], [0, *AGE_BANDS.values()], labels=list(AGE_BANDS)),
        played["role"] + third.map({1: ", lowest third", 2: ", middle third", 3: ", highest third"}).astype("str"),
    ]
    summary = {"n": ("covered", "size"), "coverage": ("covered", "mean")}
    summary |= {"interval_score": ("interval_score", "mean"), "rmse": ("squared_error", "mean")}
    groups = pd.concat([played.groupby(by, observed=True).agg(**summary) for by in groupings])
    return _with_floor(groups.assign(rmse=np.sqrt(groups["rmse"])))


def coverage_by_rate(projections: pd.DataFrame, pitcher_seasons: pd.DataFrame) -> pd.DataFrame:
    """A rate counts where he threw the innings that its interval is for."""
    stats, found = [*RATES, "innings"], {}
    rows = projections.merge(pitcher_seasons[["season", "pitcher", *(f"actual_{stat}" for stat in stats)]])
    for stat in stats:
        played = rows[rows["actual_innings"] >= (MIN_INNINGS[WHOLE_SEASON] if stat in RATES else 0)]
        if len(played := played.dropna(subset=f"actual_{stat}")):
            covered = played[f"actual_{stat}"].between(played[f"{stat}_low"], played[f"{stat}_high"])
            found[stat] = {"n": len(covered), "coverage": covered.mean()}
    return _with_floor(
        pd.DataFrame.from_dict(found, "index", columns=["n", "coverage"]).astype({"coverage": float, "n": int})
    )


def _with_floor(groups: pd.DataFrame) -> pd.DataFrame:
    groups = groups.assign(floor=binom.ppf((1 - BAND) / 2, groups["n"], COVERAGE) / groups["n"])
    return groups.rename_axis("group").reset_index()


def shares_below_quantiles(projections: pd.DataFrame) -> pd.DataFrame:
    """By role and percentile of WAR. Many earn exactly 0, so a percentile may lie anywhere from `below` to `up_to`."""
    played = projections.dropna(subset="actual_war")
    shares = [
        pd.DataFrame({"below": played["actual_war"] < played[name], "up_to": played["actual_war"] <= played[name]})
        .groupby(groups_of(played))
        .agg(n=("below", "size"), below=("below", "mean"), up_to=("up_to", "mean"))
        .assign(quantile=level)
        for name, level in zip(QUANTILE_NAMES, QUANTILES, strict=True)
    ]
    return pd.concat(shares).reset_index()


def check_quantiles(projections: pd.DataFrame) -> CheckResult:
    """The band is for all of the percentiles and roles together."""
    if (shares := shares_below_quantiles(projections)).empty:
        return CheckResult(True, "no projected season has been played yet")
    fewest, most = binom.interval(1 - (1 - BAND) / len(shares), shares["n"], shares["quantile"])
    off = shares[(shares["below"] > most / shares["n"]) | (shares["up_to"] < fewest / shares["n"])]
    problems = [
        f"{row['group']}: {row['below']:.0%} of {row['n']:,} fell below percentile {100 * row['quantile']:.0f}"
        for row in off.to_dict("records")
    ]
    return CheckResult.of(problems, f"all {len(shares)} percentiles and roles are within their bands")


def check_coverage(groups: pd.DataFrame) -> CheckResult:
    if groups.empty:
        return CheckResult(True, "no projected season has been played yet")
    described = [
        f"{row['group']}: {row['coverage']:.1%} of {row['n']:,} covered (floor {row['floor']:.1%})"
        for row in groups.to_dict("records")
    ]
    short = [text for text, low in zip(described, groups["coverage"] < groups["floor"], strict=True) if low]
    return CheckResult.of(
        short, described[0] if len(groups) == 1 else f"all {len(groups)} groups are within their bands"
    )
