"""Several versions of a game as one. TrackMan sends a game first as unverified, and later corrected."""

from collections.abc import Sequence

import pandas as pd

# A version that shares this much of an earlier one is the same export again, and not another part of the game.
SAME_EXPORT_SHARE = 0.8


def latest_versions(older_first: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Each pitch once. A verified file outranks an unverified one in any order, and otherwise the later file wins."""
    rows = (
        pd.concat(older_first, keys=range(len(older_first)), names=["file"]).reset_index("file").reset_index(drop=True)
    )
    rows["version"] = rows.pop("file") + len(older_first) * rows["verified"]
    rows = rows.sort_values("version", kind="stable")
    rows["superseded"] = rows.duplicated("source_pitch_id", keep="last")
    versions, games = rows.groupby(["source_game_id", "version"]), rows.groupby("source_game_id")
    size, verified = versions["version"].transform("size"), games["verified"].transform("sum")
    is_latest = rows["version"] == games["version"].transform("max")
    # A pitch that the corrected game no longer has was deleted on purpose.
    replaced = ~is_latest & (versions["superseded"].transform("mean") >= SAME_EXPORT_SHARE)
    replaced |= ~rows["verified"] & (verified >= SAME_EXPORT_SHARE * size)
    kept = rows[~rows["superseded"] & ~replaced].drop(columns=["version", "superseded"])
    return kept.sort_values(["source_game_id", "order"], kind="stable", ignore_index=True)
