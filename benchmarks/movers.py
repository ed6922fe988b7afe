"""How often `movers` and `start` flag a pitcher who has not changed, on the real seasons of a data folder.

Each pitcher's outings in a season are put in a random order. That keeps his real game-to-game variation, the parks
and the lineups, and leaves no lasting change, so whatever is still flagged is a false alarm.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from stockyard_assets.daily.movers import RECENT_OUTINGS, TESTS, find_movers
from stockyard_assets.daily.start import against_normal
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import OUTINGS

OUTING, PITCH = ["pitcher", "game_pk"], ["pitcher", "pitch_type"]
NO_NAMES = pd.Series(dtype="str")


def shuffled(outings: pd.DataFrame, seed: int) -> pd.DataFrame:
    games = outings[[*OUTING, "game_date"]].drop_duplicates(OUTING).sort_values("pitcher")
    order = np.lexsort((np.random.default_rng(seed).random(len(games)), games["pitcher"]))
    return outings.drop(columns="game_date").merge(games.assign(game_date=games["game_date"].to_numpy()[order]))


def listed(outings: pd.DataFrame, season: int) -> pd.Series:
    """In percent of the outings that have earlier ones enough to be tested."""
    movers = find_movers(outings, season, NO_NAMES).query("change in @TESTS")
    games = outings.drop_duplicates(OUTING).groupby("pitcher").size()
    counts = movers.drop_duplicates([*OUTING, "change"])["change"].value_counts().reindex(TESTS, fill_value=0)
    counts["any"] = len(movers.drop_duplicates(OUTING))
    return 100 * counts / (games - RECENT_OUTINGS - 2).clip(0).sum()


def marked(outings: pd.DataFrame) -> float:
    """In percent of the figures that `start` judges."""
    verdicts = against_normal(outings, pd.Series(True, outings.index))["verdict"]
    return 100 * verdicts.isin(["up", "down"]).sum() / verdicts.isin(["up", "down", "normal"]).sum()


def lineup_correlation(outings: pd.DataFrame, season: int, hold_side: bool) -> str:
    """Between a Stuff+ alert's size and the change in its share of same-side batters."""
    outings = outings.sort_values(["game_date", "game_pk"])
    shares = outings.groupby(PITCH)["same_side_share"]
    swing = (outings["same_side_share"] + shares.shift()) / 2 - shares.transform("mean")
    tested = outings if hold_side else outings.drop(columns=["same_side_share", "platoon_gap"])
    alerts = find_movers(tested, season, NO_NAMES).query("change == 'Stuff+'")
    alerts = alerts.merge(outings[[*OUTING, "pitch_type"]].assign(swing=swing))
    return f"{(alerts['now'] - alerts['before']).corr(alerts['swing']):+.2f} over {len(alerts)} alerts"


def main(store: Store, shuffles: int) -> None:
    for season in store.seasons(OUTINGS):
        outings = regular_season(store.read(OUTINGS, season)).reset_index(drop=True)
        false = pd.concat([listed(shuffled(outings, seed), season) for seed in range(shuffles)], axis=1).mean(axis=1)
        print(f"\n{season}: percent of outings listed")
        print(pd.DataFrame({"shuffled": false, "real order": listed(outings, season)}).round(2).to_string())
        print(f"Marked by start: {marked(shuffled(outings, 0)):.1f}% shuffled, {marked(outings):.1f}% in real order")
        for hold_side in (False, True):
            print(f"r with the lineup, side held equal {hold_side}: {lineup_correlation(outings, season, hold_side)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--shuffles", type=int, default=5)
    arguments = parser.parse_args()
    main(Store(arguments.data_dir.resolve()), arguments.shuffles)
