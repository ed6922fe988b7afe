"""Explanations, kept under `shap/` so that the folder can be copied and read alone."""

from stockyard_assets.store.schema import BOOL, FLOAT, INT, TEXT, Column, Table, optional
from stockyard_assets.store.tables.columns import NAME, PITCHER, SEASON
from stockyard_assets.store.tables.grades import PITCH_COUNT

EXPLAINED = ("stuff", "pitching")
UNIT_KEY = ("season", "pitcher", "pt")
_UNIT = (SEASON, PITCHER, Column("pt", TEXT, "Statcast pitch type"))
_TARGET = Column("target", TEXT, "`plus`, `p_<outcome>`, `wobacon`, `rv_<outcome>`, `dp_<outcome>` or `era`")
_EXACT = (Column("exact", FLOAT, "The model's own value"), Column("league", FLOAT, "The season's league value"))


def _in_shap(name: str, grain: str, key: tuple[str, ...], *columns: Column, open_ended: bool = True) -> Table:
    return Table(
        name, grain, key, columns, from_champion=True, file=f"shap/{name}_{{season}}.parquet", open_ended=open_ended
    )


UNITS = {
    model: _in_shap(
        f"units_{model}",
        f"One row a pitcher, season, pitch type and target of {model.title()}, with a mean SHAP column for each input.",
        (*UNIT_KEY, "target"),
        *_UNIT,
        _TARGET,
        *_EXACT,
        Column("baseline", FLOAT, "His pitch groups' and matchups' expected value, against the league"),
        Column("season_env", FLOAT, "What the season's recalibration did for him beyond the league"),
        Column("residual", FLOAT, "The exact value minus the surrogate's own"),
        Column("calibration", FLOAT, "0 in MLB. In another league, MLB's average against that league's"),
    )
    for model in EXPLAINED
}
UNITS_STUFF, UNITS_PITCHING = UNITS.values()
UNITS_LOCATION = _in_shap(
    "units_location",
    "One row a pitcher, season, pitch type and target: Location+ and its exact split by outcome.",
    (*UNIT_KEY, "target"),
    *_UNIT,
    _TARGET,
    *_EXACT,
    open_ended=False,
)
UNIT_VALUES = _in_shap(
    "unit_values",
    "One row a pitcher, season and pitch type, with each exact value as a column `<model>_<target>`.",
    UNIT_KEY,
    *_UNIT,
    PITCH_COUNT,
    Column("pitching_count_leverage", FLOAT, "Pitching+ minus 100 and its nine count-neutral `rv_` values"),
)
UNIT_FEATURES = _in_shap(
    "unit_features",
    "One row a pitcher, season and pitch type, with the mean of each model input.",
    UNIT_KEY,
    *_UNIT,
    NAME,
    Column("hand", TEXT, "L or R"),
    Column("group", TEXT, "Its main pitch group"),
    PITCH_COUNT,
    Column("pitches_same_hand", INT, "Of them, to batters of his own hand"),
    Column("trust", TEXT, "As in `pitch_type_grades`"),
    Column("in_sample", BOOL, "Whether the champion trained on this season"),
)
PITCHER_ERA = Table(
    "pitcher_era",
    "One row a pitcher and season: his pitch types' ERAs, weighted by the innings that each would take.",
    ("season", "pitcher"),
    (
        SEASON,
        PITCHER,
        NAME,
        PITCH_COUNT,
        *(optional(f"{model}_era", FLOAT, f"{model.title()} ERA") for model in EXPLAINED),
    ),
    from_champion=True,
)
