"""Grade any pitches, with no pipeline run: one start, one batter, or a bullpen with no batter at all."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.compute.memory import release_memory
from stockyard_assets.compute.threads import take_rows
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.inputs import KNOWN_BEFORE_THE_SWING, build_features
from stockyard_assets.features.location import ZONE_COLUMNS
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.rollups import estimate_name
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.pitches.classification.tags import describe_changes, with_pitch_types
from stockyard_assets.pitches.eligibility import GRADED, NO_FASTBALL, lacks_fastball, pitch_status
from stockyard_assets.pitches.history import other_stored_pitches, with_history
from stockyard_assets.pitches.pitchers import known_names, name_pitchers
from stockyard_assets.sources.to_grade import GivenPitches
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.features import ESTIMATE_MARKS
from stockyard_assets.store.tables.grades import PROBABILITY_SETS, RUN_VALUE_NAMES, probability_columns

NAMES_LISTED = 5
# Beside the features' own columns: what tells a pitch's league, status and type.
ALSO_NEEDED = ["league", "source", "source_pitch_id", "tagged_type", "call", "bunt"]
CARRIED = ["located", "no_fastball", "source_pitch_id", "tagged_type", "league"]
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
    through: pd.Timestamp | None
    notes: list[str]
    thrown: pd.DataFrame
    """Every row that was read, as in `pitches`. Here and in `grades`, one that came with no date has none."""

    @property
    def pitches_with_stuff(self) -> pd.DataFrame:
        """The features of those that have a Stuff+. One with no Pitching+ has no `zone_x`."""
        located = self.pitches["zone_x"].where(self.grades["pitching_rv"].notna())
        return self.pitches.assign(zone_x=located)[self.grades["stuff_rv"].notna()]


def grade_file(given: GivenPitches, bundle: Bundle, history: Store | None) -> GradedFile:
    names = name_pitchers(given.pitches, known_names(history) if history else pd.Series(dtype="str"))
    needed = given.pitches[list(dict.fromkeys([*KNOWN_BEFORE_THE_SWING, *ALSO_NEEDED]))]
    seasons = [rows for _, rows in needed.groupby("season")] if needed["season"].nunique() != 1 else [needed]
    built = [_features(rows, history) for rows in seasons]
    statuses = pd.concat([rows for _, rows, _ in built] or [given.pitches.assign(status="", no_fastball=False)])
    counts = given.left_out | statuses["status"].value_counts().to_dict()
    left_out = {reason: count for reason, count in counts.items() if count and reason != GRADED}
    listed = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
    advice = _advice_on_fastballs(names[statuses.loc[statuses["no_fastball"], "pitcher"].unique()])
    if not counts.get(GRADED):
        raise StockyardError(" ".join([f"No pitch can be graded ({listed}).", *advice]))
    release_memory()
    pitches = pd.concat([features for features, _, _ in built if len(features)], ignore_index=True)
    basis = "stored history and the file" if any(used for _, _, used in built) else "the file alone"
    notes = [
        f"Graded {len(pitches):,} of {sum(counts.values()):,} pitches" + (f" (left out: {listed})." if listed else "."),
        *advice,
        *given.notes,
        *describe_changes(statuses),
        f"Fastballs, zones and habits are measured from {basis}.",
    ]
    if 0 < (unlocated := (~pitches["located"]).sum()) < len(pitches):
        notes.append(f"{unlocated:,} pitches lack a count, a location or a flight, and have Stuff+ alone.")
    if (estimated := pitches[ESTIMATE_MARKS].mean()).any():
        shares = (f"{estimate_name(mark)} for {share:.0%}" for mark, share in estimated.items() if share >= 0.005)
        notes.append(
            f"Estimated, which widens the intervals: {', '.join(shares) or 'an input for a few'} of the pitches."
        )
    if len(pitches[["season", "game_type"]].drop_duplicates()) > 1:
        notes.append("The file has more than one season or type of game, and they are pooled.")
    grades, thrown = (
        rows.assign(game_date=rows["game_date"].mask(rows["pitch_id"].isin(given.undated)))
        for rows in (_grade(Grader.of(bundle), pitches), given.pitches)
    )
    return GradedFile(pitches, grades, left_out, names, given.through, notes, thrown)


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
    together = with_pitch_types(with_history(own, history) if history else own)
    status, located = pitch_status(together), together["balls"].notna().to_numpy()
    graded = np.asarray(status == GRADED)
    no_fastball = graded & lacks_fastball(together, graded)
    status[no_fastball & ~located] = NO_FASTBALL
    together = together.assign(status=status, located=located, no_fastball=no_fastball)
    is_own = together["pitch_id"].isin(own["pitch_id"])
    rows = together.loc[is_own, ["pitch_id", "pitcher", "game_date", "status", "source", "pitch_type", *CARRIED]]
    other_pitches = other_stored_pitches(together, history, ZONE_COLUMNS) if history else None
    # The name is reused so that a season's rows are not held twice.
    uses_history, together = len(together) > len(own), take_rows(together, np.flatnonzero(status == GRADED))
    release_memory()
    features = build_features(together, other_pitches)
    is_wanted = features["pitch_id"].isin(own["pitch_id"])
    features = features if is_wanted.all() else features[is_wanted].reset_index(drop=True)
    carried = rows.loc[rows["status"] == GRADED, CARRIED].reset_index(drop=True)
    return pd.concat([features, carried], axis=1), rows, uses_history


def _grade(grader: Grader, pitches: pd.DataFrame) -> pd.DataFrame:
    grades = grader.grade(pitches)
    if pitches["located"].all() and not pitches["no_fastball"].any():
        return grades
    grades = grades.copy()
    if pitches["stand"].isna().any():
        grades[probability_columns("stuff")], grades["stuff_rv"] = grader.stuff(pitches)
    for rows, kept in ((~pitches["located"], "stuff"), (pitches["no_fastball"], "command")):
        grades.loc[rows, [name for name in GRADE_COLUMNS if name not in (f"{kept}_rv", *probability_columns(kept))]] = (
            np.nan
        )
    return grades
