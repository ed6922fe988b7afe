"""The published explanations: for every unit and target, exact = league + baseline + inputs + residual."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import OUTCOMES, PITCH_GROUPS
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.explain.cells import PROBABILITY_TARGETS, surrogate_inputs
from stockyard_assets.explain.era import Innings, split_era
from stockyard_assets.explain.splits import Attribution, split_units, unit_means
from stockyard_assets.features.matchups import same_hand_share
from stockyard_assets.grades.by_outcome import outcome_parts, wobacon
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.rollups import trust
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, Scale, has_own_mean, scale_of
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.grades import CAVEATS, probability_columns
from stockyard_assets.store.tables.shap import (
    EXPLAINED,
    PITCHER_ERA,
    UNIT_FEATURES,
    UNIT_VALUES,
    UNITS,
    UNITS_LOCATION,
)

RV_TARGETS = [f"rv_{outcome}" for outcome in OUTCOMES]
ALL_TARGETS = ["plus", *PROBABILITY_TARGETS, "wobacon", *RV_TARGETS, "era"]
PROBABILITIES = slice(1, 1 + len(OUTCOMES))
MIN_PITCHES_AN_INNING = 5


@dataclass(frozen=True)
class GradedSeason:
    """One season's graded pitches, with what puts them on its scale."""

    pitches: pd.DataFrame
    grades: pd.DataFrame
    constants: pd.DataFrame
    innings: Innings
    names: pd.Series
    is_mlb: bool
    """No other league's season can be one that the model trained on."""
    recalibration: Recalibration | None = None
    cache: Path | None = None
    """A folder in which to keep SHAP values, for a season that will be explained again with more games."""


def explain_season(bundle: Bundle, season: GradedSeason) -> dict[Table, pd.DataFrame]:
    pitches, grades = Grader.of(bundle).with_estimates(season.pitches), season.grades
    unit, units = _units_of(pitches)
    parts = outcome_parts(pitches, grades, bundle.run_values)
    parts |= {f"{grade}_rv": grades[f"{grade}_rv"].to_numpy() for grade in (*EXPLAINED, "location")}
    means = _means_of(unit, parts)
    is_own_league = has_own_mean(season.constants)
    league = (
        means.mul(units["pitches"], axis=0).sum() / len(pitches) if is_own_league else pd.Series(bundle.card["league"])
    )
    del parts
    tables, paces = {}, {}
    for model in EXPLAINED:
        modelled = Grader.of(bundle).before_recalibration(pitches, grades, model, season.recalibration)
        release_memory()
        split = split_units(bundle, model, pitches, unit, *modelled, season.cache)
        scale = scale_of(season.constants, PITCH_TYPE_LEVEL, model)
        columns, paces[model] = _every_target(bundle, model, split, means, league, scale, season.innings, is_own_league)
        tables[UNITS[model]] = _long(units, ALL_TARGETS, columns)
    location = _location(units, means, league, scale_of(season.constants, PITCH_TYPE_LEVEL, "location"))
    values = _unit_values(units, {model: tables[UNITS[model]] for model in EXPLAINED} | {"location": location})
    return tables | {
        UNITS_LOCATION: location,
        UNIT_VALUES: values,
        UNIT_FEATURES: _unit_features(bundle, pitches, season.names, units, unit, season.is_mlb),
        PITCHER_ERA: _pitcher_era(values, paces, season.names),
    }


def explain_bullpen(
    bundle: Bundle, pitches: pd.DataFrame, constants: pd.DataFrame, names: pd.Series
) -> dict[Table, pd.DataFrame]:
    """Stuff alone. A pitch with no batter is explained against each side, and the two are mixed as its grade is."""
    pitches = Grader.of(bundle).with_estimates(pitches)
    (unit, units), league = _units_of(pitches), pd.Series(bundle.card["league"])
    scale, mixed = scale_of(constants, PITCH_TYPE_LEVEL, "stuff"), dict[str, np.ndarray]()

    shares = same_hand_share(pitches)
    # A unit is of one type and hand, so its pitches without a batter have one share.
    of_unit = pd.Series(shares).where(pitches["stand"].isna().to_numpy()).groupby(unit).mean().fillna(0).to_numpy()

    def against(same_hand: float | np.ndarray) -> pd.DataFrame:
        return pitches.assign(same_hand=pitches["same_hand"].mask(pitches["stand"].isna(), same_hand))

    for same_hand, share in ((1, of_unit), (0, 1 - of_unit)):
        chances, run_value = Grader.of(bundle).predict(against(same_hand), "stuff")
        means = _means_of(
            unit, dict(zip(probability_columns("stuff"), chances.T, strict=True)) | {"stuff_rv": run_value}
        )
        split = split_units(bundle, "stuff", against(same_hand), unit, chances, run_value)
        columns, _ = _every_target(bundle, "stuff", split, means, league, scale, Innings(), is_own_league=False)
        mixed = {name: mixed.get(name, 0) + share[:, None] * values for name, values in columns.items()}
    return {
        UNITS["stuff"]: _long(units, ALL_TARGETS, mixed),
        UNIT_FEATURES: _unit_features(bundle, against(shares), names, units, unit, is_mlb=False),
    }


def _units_of(pitches: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame]:
    """Each pitch's unit, numbered from 0, and a row for each unit."""
    groups = pitches.groupby(["season", "pitcher", "pitch_type"])
    return groups.ngroup().to_numpy(), groups.size().reset_index(name="pitches").rename(columns={"pitch_type": "pt"})


def _means_of(unit: np.ndarray, columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame({name: unit_means(unit, values[:, None])[:, 0] for name, values in columns.items()})


def _levels(model: str, league_means: pd.Series, run_value: float) -> np.ndarray:
    chances = league_means[probability_columns(model)].to_numpy()
    return np.array([run_value, *chances, wobacon(chances)])


def _every_target(
    bundle: Bundle,
    model: str,
    split: Attribution,
    means: pd.DataFrame,
    league_means: pd.Series,
    scale: Scale,
    innings: Innings,
    is_own_league: bool,
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each published column by unit and target, and each unit's modelled pitches an inning."""
    chances = means[probability_columns(model)].to_numpy()
    league_chances = league_means[probability_columns(model)].to_numpy()
    exact = np.column_stack([means[f"{model}_rv"], chances, wobacon(chances)])
    league = _levels(model, league_means, scale.mean)
    modelled_league = split.modelled_league if is_own_league else league
    # The inputs' shares are measured against MLB's pitches, so another league's distance from MLB is a part of its own.
    mlb = (
        modelled_league
        if np.isnan(scale.mlb_mean)
        else _levels(model, pd.Series(bundle.card["league"]), scale.mlb_mean)
    )
    parts = {
        "baseline": split.expected - mlb,
        **dict(zip(surrogate_inputs(bundle, model), split.shap.swapaxes(0, 1), strict=True)),
        "season_env": (exact - league) - (split.modelled - modelled_league),
        "residual": split.modelled - split.predicted,
        "calibration": np.tile(mlb - modelled_league, (len(exact), 1)),
    }
    points = scale.points_per_run * bundle.run_values.neutral

    def published(against_league: np.ndarray) -> np.ndarray:
        run_value, probabilities, contact = np.hsplit(against_league, [PROBABILITIES.start, PROBABILITIES.stop])
        return np.hstack([scale.points_per_run * run_value, 100 * probabilities, contact, probabilities * points])

    # ERA leaves the season's part out, so that `league` alone carries the season.
    neutral = np.stack([0 * part if name == "season_env" else part for name, part in parts.items()], axis=1)
    slopes, season_neutral = 100 * np.array(innings.slopes), exact - league - parts["season_env"]
    era_parts = split_era(neutral[:, :, 0], neutral[:, :, PROBABILITIES] @ slopes, innings.pitches_an_inning)
    pace = innings.pitches_an_inning + season_neutral[:, PROBABILITIES] @ slopes
    level = np.array([100, *100 * league_chances, league[-1], *np.zeros(len(OUTCOMES)), innings.league_era])
    columns = {
        "exact": level + np.column_stack([published(exact - league), 9 * season_neutral[:, 0] * pace]),
        "league": np.tile(level, (len(exact), 1)),
        **{
            name: np.column_stack([published(part), era])
            for (name, part), era in zip(parts.items(), era_parts.T, strict=True)
        },
    }
    return columns, pace


def _location(units: pd.DataFrame, means: pd.DataFrame, league: pd.Series, scale: Scale) -> pd.DataFrame:
    runs, changes = ([f"location_{kind}_{outcome}" for outcome in OUTCOMES] for kind in ("rv", "dp"))
    exact = np.column_stack(
        [scale.plus(means["location_rv"]), scale.points_per_run * (means[runs] - league[runs]), 100 * means[changes]]
    )
    level = np.array([100, *np.zeros(len(OUTCOMES)), *100 * league[changes]])
    targets = ["plus", *(name.removeprefix("location_") for name in (*runs, *changes))]
    return _long(units, targets, {"exact": exact, "league": np.tile(level, (len(units), 1))})


def _long(units: pd.DataFrame, targets: list[str], columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    keys = units.loc[units.index.repeat(len(targets)), ["season", "pitcher", "pt"]].reset_index(drop=True)
    values = pd.DataFrame({name: column.ravel() for name, column in columns.items()})
    return pd.concat([keys.assign(target=targets * len(units)), values], axis=1)


def _unit_values(units: pd.DataFrame, explained: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    wide = [
        pd.DataFrame(rows["exact"].to_numpy().reshape(len(units), -1), columns=f"{model}_" + rows["target"].unique())
        for model, rows in explained.items()
    ]
    values = pd.concat([units, *wide], axis=1)
    priced_neutrally = values[[f"pitching_{target}" for target in RV_TARGETS]].sum(axis=1)
    return values.assign(pitching_count_leverage=values["pitching_plus"] - 100 - priced_neutrally)


def _unit_features(
    bundle: Bundle, pitches: pd.DataFrame, names: pd.Series, units: pd.DataFrame, unit: np.ndarray, is_mlb: bool
) -> pd.DataFrame:
    inputs = [*surrogate_inputs(bundle, "pitching"), *CAVEATS, "lefty", "same_hand", "primary_fastball", "group"]
    means = _means_of(unit, {name: pitches[name].to_numpy(np.float32) for name in inputs})
    facts = units.assign(
        name=units["pitcher"].map(names),
        hand=np.where(means["lefty"] > 0.5, "L", "R"),
        group=np.array(PITCH_GROUPS)[means.pop("group").round().astype(int)],
        pitches_same_hand=(means["same_hand"] * units["pitches"]).round(),
        trust=trust(units["pitches"]),
        in_sample=units["season"].isin(bundle.seasons) & is_mlb,
    )
    return pd.concat([facts, means], axis=1)


def _pitcher_era(values: pd.DataFrame, paces: Mapping[str, np.ndarray], names: pd.Series) -> pd.DataFrame:
    keys = [values["season"], values["pitcher"]]
    pitchers = values["pitches"].groupby(keys).sum().to_frame()
    for model, pace in paces.items():
        innings = values["pitches"] / pace.clip(MIN_PITCHES_AN_INNING)
        pitchers[f"{model}_era"] = (values[f"{model}_era"] * innings).groupby(keys).sum() / innings.groupby(keys).sum()
    return pitchers.reset_index().assign(name=lambda rows: rows["pitcher"].map(names))
