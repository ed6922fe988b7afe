"""Whether the intervals covered the seasons that have since been played."""

import numpy as np
import pandas as pd
from scipy.stats import binom

from stockyard_assets.check_result import CheckResult
from stockyard_assets.projection.war_model import COVERAGE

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
    groups = groups.assign(
        rmse=np.sqrt(groups["rmse"]), floor=binom.ppf((1 - BAND) / 2, groups["n"], COVERAGE) / groups["n"]
    )
    return groups.rename_axis("group").reset_index()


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
