"""A pitcher's stored outing or season."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES, ONLY_REGULAR
from stockyard_assets.compute.groups import mean_over_pitches
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import ALL_PITCHES, PITCH_TYPE_LEVEL, scale_of
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.reports.arsenals import MIN_PEERS, arsenals, ranked_pitchers
from stockyard_assets.reports.glossary import STORED_POOL
from stockyard_assets.reports.results import box_scores
from stockyard_assets.reports.summary.box_score import COUNTS, count_box_scores
from stockyard_assets.reports.summary.contents import FEATURES, Sample, Summary, summarise
from stockyard_assets.reports.summary.reasons import explain_reasons, word_reasons
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.features import ESTIMATE_MARKS, PITCH_FEATURES
from stockyard_assets.store.tables.grades import OUTING_RUN_VALUES, PLUS_SCALE_CONSTANTS, RUN_VALUE_NAMES
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS
from stockyard_assets.store.tables.pitches import PITCHES
from stockyard_assets.store.tables.shap import UNIT_FEATURES, UNITS_STUFF

MIN_PITCHES_TO_RANK = 10
THROWN = [
    *("pitch_id", "season", "league", "game_pk", "game_date", "game_type", "at_bat_number", "pitch_number", "pitcher"),
    *("hand", "stand", "team", "opponent", "inning", "top_of_inning", "outs", "balls", "bases", "call", "event"),
    *("bat_score", "fld_score", "post_bat_score", "spin_rpm", "extension_ft", "arm_angle_deg"),
]


def season_summary(store: Store, pitcher: int, season: int, note: str) -> Summary:
    """With the grades, percentiles and line that `pitcher` prints, and the reasons that his cards draw."""
    him = [("pitcher", "==", pitcher)]
    games = store.read(GAME_LINES, season, ["game_pk"], him)["game_pk"].tolist()
    thrown = store.read(PITCHES, season, THROWN, [("game_pk", "in", games)])
    grades = pd.concat([ranked_pitchers(store, season).assign(pitch_type=ALL_PITCHES), arsenals(store, season)])
    line = box_scores(store, season)[["innings", "era", "fip", "strikeout_rate", "walk_rate"]]
    units = store.read(UNITS_STUFF, season, where=[*him, ("target", "==", "plus")]).set_index(["pitcher", "pt"])
    facts = store.read(UNIT_FEATURES, season, where=him).set_index(["pitcher", "pt"]).reindex(units.index)
    sample = Sample(
        thrown[thrown["pitcher"] == pitcher],
        store.read(PITCH_FEATURES, season, FEATURES, [*him, *ONLY_REGULAR]),
        grades[grades["pitcher"] == pitcher],
        line.join(count_box_scores(thrown)[["batters", "has_holes"]]).assign(games=len(games)),
        word_reasons(units, facts["primary_fastball"] > 0.5) if len(units) else {},
        STORED_POOL,
        note,
    )
    summary = summarise(sample)[0]
    return replace(summary, subtitle=f"{summary.overall['hand']}HP · {summary.overall['team']} · {season} season")


def outing_summary(store: Store, games: pd.DataFrame, note: str) -> Summary:
    """`games` are his rows of `game_grades` on one day."""
    pitcher, season = int(games["pitcher"].iloc[0]), int(games["season"].iloc[0])
    that_day, him = [("game_pk", "in", games["game_pk"].tolist())], [("pitcher", "==", pitcher)]
    thrown, constants = store.read(PITCHES, season, THROWN, that_day), store.read(PLUS_SCALE_CONSTANTS, season)
    features, bundle = store.read(PITCH_FEATURES, season, where=[*that_day, *him]), champion_or_shipped(store)
    if features[ESTIMATE_MARKS].any(axis=None):
        from stockyard_assets.grades.pitch_grades import Grader

        features = Grader.of(bundle).with_estimates(features)
    his = store.read(OUTING_RUN_VALUES, season, where=[*that_day, *him])
    overall = roll_up(his, ["pitcher"], constants).assign(pitch_type=ALL_PITCHES)
    grades = pd.concat([overall, roll_up(his, ["pitcher", "pitch_type"], constants)], ignore_index=True)
    line = count_box_scores(thrown)
    # One game cannot tell a lost batter from a walk that took no pitch, and the whole season can.
    if store.read(GAME_LINES, season, ["missing_batters"], [*that_day, *him])["missing_batters"].any():
        line = (line[COUNTS] * np.nan).assign(has_holes=True)
    roles = store.read(PITCHERS, season).set_index("pitcher")["role"]
    peers = store.read(
        OUTING_RUN_VALUES, season, ["game_pk", "pitcher", "pitch_type", "pitches", *RUN_VALUE_NAMES], ONLY_REGULAR
    )
    peers = peers[peers["pitcher"].map(roles) == roles[pitcher]]
    sample = Sample(
        thrown[thrown["pitcher"] == pitcher],
        features,
        grades.join(_among_outings(his, peers), on="pitch_type").assign(name=games["name"].iloc[0]),
        line,
        explain_reasons(bundle, features, scale_of(constants, PITCH_TYPE_LEVEL, "stuff").points_per_run),
        f"A percentile is among {roles[pitcher]}s' outings in {season} with {MIN_PITCHES_TO_RANK}+ such pitches.",
        note,
    )
    return summarise(sample)[0]


def _among_outings(his: pd.DataFrame, peers: pd.DataFrame) -> pd.DataFrame:
    """Percentiles by pitch type. Single games vary far more than seasons, so among seasons most would be 1 or 99."""

    def means(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
        rows = pd.concat([rows, rows.assign(pitch_type=ALL_PITCHES)], ignore_index=True)
        enough = rows.groupby(keys)["pitches"].transform("sum") >= MIN_PITCHES_TO_RANK
        return mean_over_pitches(rows[enough], keys, RUN_VALUE_NAMES)

    own, pool = means(his, ["pitch_type"]), means(peers, ["pitch_type", "game_pk", "pitcher"])
    percentiles = pd.DataFrame(np.nan, own.index, [f"{grade}_percentile" for grade in GRADES])
    for pitch_type, others in pool.groupby("pitch_type"):
        if pitch_type in own.index and len(others) >= MIN_PEERS:
            percentiles.loc[pitch_type] = (100 * (others > own.loc[pitch_type]).mean()).clip(1, 99).to_numpy()
    return percentiles
