"""Grade any pitches, with no pipeline run: one start, one batter, or a bullpen with no batter at all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.inputs import FEATURE_SOURCE_COLUMNS, build_features
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import bundle_constants, outing_run_values
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.pitches.eligibility import GRADED, NO_FASTBALL, lacks_fastball, pitch_status
from stockyard_assets.pitches.history import with_history
from stockyard_assets.pitches.pitchers import known_names, name_pitchers
from stockyard_assets.sources.to_grade import GivenPitches
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import PITCH_GRADES, PROBABILITY_SETS, RUN_VALUE_NAMES, probability_columns

SAME_HAND_SHARE = 0.46
NAMES_LISTED = 5
GRADE_COLUMNS = [*RUN_VALUE_NAMES, *(name for model in PROBABILITY_SETS for name in probability_columns(model))]


@dataclass(frozen=True)
class GradedFile:
    pitches: pd.DataFrame
    """Their features."""
    grades: pd.DataFrame
    """The same rows. A grade is empty where the pitch lacks what it needs."""
    left_out: dict[str, int]
    """Every other row that was read, by reason."""
    names: pd.Series
    through: pd.Timestamp
    notes: list[str]


def grade_file(given: GivenPitches, bundle: Bundle, history: Store | None) -> GradedFile:
    names = name_pitchers(given.pitches, known_names(history) if history else pd.Series(dtype="str"))
    built = [_features(rows, history) for _, rows in given.pitches.groupby("season")]
    statuses = pd.concat([rows for _, rows, _ in built] or [given.pitches.assign(status="", no_fastball=False)])
    counts = given.left_out | statuses["status"].value_counts().to_dict()
    left_out = {reason: count for reason, count in counts.items() if count and reason != GRADED}
    listed = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
    advice = _advice_on_fastballs(names[statuses.loc[statuses["no_fastball"], "pitcher"].unique()])
    if not counts.get(GRADED):
        raise StockyardError(" ".join([f"No pitch can be graded ({listed}).", *advice]))
    pitches = pd.concat([features for features, _, _ in built if len(features)], ignore_index=True)
    basis = "stored history and the file" if any(used for _, _, used in built) else "the file alone"
    notes = [
        f"Graded {len(pitches):,} of {sum(counts.values()):,} pitches" + (f" (left out: {listed})." if listed else "."),
        *advice,
        *given.notes,
        f"Fastballs, zones and habits are measured from {basis}.",
    ]
    if 0 < (unlocated := (~pitches["located"]).sum()) < len(pitches):
        notes.append(f"{unlocated:,} pitches lack a count, a location or a flight, and have Stuff+ alone.")
    if len(pitches[["season", "game_type"]].drop_duplicates()) > 1:
        notes.append("The file has more than one season or type of game, and they are pooled.")
    return GradedFile(pitches, _grade(Grader.of(bundle), pitches), left_out, names, statuses["game_date"].max(), notes)


def by_pitch_type(graded: GradedFile, bundle: Bundle, points_per_sd: float) -> pd.DataFrame:
    """Each grade is the mean over the pitches that have it."""
    constants = bundle_constants(bundle.card["scale"], graded.through.year, points_per_sd)
    keys = ["pitcher", "pitch_type"]
    units = roll_up(outing_run_values(graded.grades), keys, constants)
    for grade in GRADES:
        if (lacking := graded.grades[f"{grade}_rv"].isna()).any():
            names = [name for name in units.columns if name.startswith(grade)]
            units[names] = units[keys].merge(
                roll_up(outing_run_values(graded.grades[~lacking]), keys, constants), "left"
            )[names]
    units.insert(1, "name", units["pitcher"].map(graded.names))
    return units.sort_values(["name", "pitcher", "pitches"], ascending=[True, True, False])


def _advice_on_fastballs(names: pd.Series) -> list[str]:
    listed = ", ".join(names[:NAMES_LISTED]) + (
        f" and {len(names) - NAMES_LISTED} more" if len(names) > NAMES_LISTED else ""
    )
    advice = (
        f"There is no fastball for {listed}, so no Stuff+, Location+ or Pitching+: a pitch is judged against its "
        "pitcher's fastball. Add his fastballs to the file, or load his season with `stockyard run`."
    )
    return [advice] if len(names) else []


def _features(own: pd.DataFrame, history: Store | None) -> tuple[pd.DataFrame, pd.DataFrame, bool]:
    """One season's features, each row's status, and whether stored pitches informed them."""
    together = with_history(own, history) if history else own
    status, located = pitch_status(together), together["balls"].notna().to_numpy()
    graded = np.asarray(status == GRADED)
    no_fastball = graded & lacks_fastball(together, graded)
    status[no_fastball & ~located] = NO_FASTBALL
    together = together.assign(status=status, located=located, no_fastball=no_fastball)
    rows = together.loc[
        together["pitch_id"].isin(own["pitch_id"]),
        ["pitch_id", "pitcher", "game_date", "status", "located", "no_fastball"],
    ]
    features = build_features(together[FEATURE_SOURCE_COLUMNS]).merge(rows[["pitch_id", "located", "no_fastball"]])
    return features, rows, len(together) > len(own)


def _grade(grader: Grader, pitches: pd.DataFrame) -> pd.DataFrame:
    grades = grader.grade(pitches)
    if pitches["located"].all() and not pitches["no_fastball"].any():
        return grades
    grades = grades.copy()
    if (no_batter := pitches["stand"].isna()).any():
        same, opposite = (grader.predict(pitches[no_batter].assign(same_hand=hand), "stuff")[0] for hand in (1, 0))
        chances = SAME_HAND_SHARE * same + (1 - SAME_HAND_SHARE) * opposite
        grades.loc[no_batter, probability_columns("stuff")] = chances
        grades.loc[no_batter, "stuff_rv"] = chances @ grader.run_values.neutral
    for rows, kept in ((~pitches["located"], "stuff"), (pitches["no_fastball"], "command")):
        grades.loc[rows, [name for name in GRADE_COLUMNS if name not in (f"{kept}_rv", *probability_columns(kept))]] = (
            np.nan
        )
    return grades[PITCH_GRADES.names]
