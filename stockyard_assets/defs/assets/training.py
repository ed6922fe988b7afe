"""The plan, run values, targets and the eight sub-models."""

from typing import Any

import dagster as dg

from stockyard_assets.baseball.calendar import is_over, today
from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.check_result import CheckResult
from stockyard_assets.defs.assets.pitches import pitch_features, pitches
from stockyard_assets.defs.building import Built, Check
from stockyard_assets.defs.declaring import season_asset, spanning_asset
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.models.plan import LOCATION_PARTS, PITCHING, STUFF, Intent, Part
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.registry.verdicts import verdict_files
from stockyard_assets.store.files import json_bytes
from stockyard_assets.store.fingerprints import signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_assets.store.tables.pitches import PITCHES

RANKS_PITCHERS = Check(
    "ranks_pitchers", "On held-out pitchers it has not collapsed below a plain grid.", blocking=False
)
# Holding puts back the champion's run values, should a rejected or interrupted candidate have left its own.
CHOICES_BY_JOB = {"nightly": {"hold": True}, "retrain": {"retrain": True}}


def plan_config(job_name: str, **choices: Any) -> dict[str, Any]:
    """The run config of `training_plan`. Every launcher passes it, since a run's config replaces the job's whole."""
    return {"ops": {"training_plan": {"config": CHOICES_BY_JOB.get(job_name, {}) | choices}}}


def planned(store: Store) -> str:
    return Intent.load(store).plan.id


def training_state(store: Store) -> Any:
    seasons_over = [is_over(season, today()) for season in store.seasons(PITCH_FEATURES)]
    return Settings.load(store).train_seasons, store.champion_id(), len(verdict_files(store)), seasons_over


@spanning_asset(
    group_name="training",
    deps=[pitch_features],
    other_inputs=training_state,
    config_schema={
        "hold": dg.Field(bool, default_value=False, description="Keep the champion, whatever has changed."),
        "recipe": dg.Field(str, is_required=False, description="A challenger's recipe, as TOML text."),
        "retrain": dg.Field(bool, default_value=False, description="Refit the champion's recipe on today's pitches."),
    },
)
def training_plan(store: Store, retrain: bool, hold: bool, recipe: str | None = None) -> Built:
    """Whether this run trains, and on what. It does when asked, with no champion, or when the seasons change."""
    from stockyard_assets.registry.planning import decide

    intent = decide(store, None if recipe is None else Recipe.from_toml(recipe), retrain, hold)
    return Built(
        files={Intent.path(store): intent.model_dump_json(indent=1).encode()},
        notes={
            "decision": intent.reason,
            "model": intent.plan.id,
            "recipe": intent.plan.recipe.model_dump(mode="json"),
        },
    )


@spanning_asset(group_name="training", deps=[training_plan, pitches], watches=[], other_inputs=planned)
def run_values(store: Store) -> Built:
    """Run expectancy, each outcome's price by count and count-neutral, and what contact usually yields."""
    from stockyard_assets.pitches.run_values import RUN_VALUE_COLUMNS, fit_run_values

    intent = Intent.load(store)
    if intent.trains:
        values = fit_run_values(store.read(PITCHES, season, RUN_VALUE_COLUMNS) for season in intent.plan.seasons)
    else:
        values = champion_or_shipped(store).run_values
    counts = [f"{balls}-{strikes}" for balls in range(4) for strikes in range(3)]
    prices = zip([*counts, "neutral"], [*values.by_count, values.neutral], strict=True)
    return Built(
        files={store.run_values_file: json_bytes(values.to_json(), indent=None)},
        notes={
            "run values": [{"count": c} | dict(zip(OUTCOMES, row.round(3).tolist(), strict=True)) for c, row in prices]
        },
    )


@season_asset(
    RUN_VALUE_TARGETS,
    group_name="training",
    deps=[pitches, pitch_features, run_values],
    needs=PITCH_FEATURES,
    other_inputs=lambda store, _: signature(store.run_values_file),
)
def run_value_targets(season: int, store: Store) -> Any:
    from stockyard_assets.pitches.run_values import load_run_values
    from stockyard_assets.pitches.targets import TARGET_SOURCE_COLUMNS, build_targets

    values = load_run_values(store) if store.run_values_file.exists() else champion_or_shipped(store).run_values
    return build_targets(store.read(PITCHES, season, TARGET_SOURCE_COLUMNS), values)


def sub_model_asset(part: Part, *starts_from: dg.AssetsDefinition) -> dg.AssetsDefinition:
    def sub_model(store: Store) -> Built:
        intent, is_location = Intent.load(store), part.model == "location"
        settings = intent.plan.recipe.settings(part.model)
        notes = {"model": intent.plan.id, "depth": settings.depth, "features": ", ".join(settings.features)}
        saved = []
        if intent.trains:
            from stockyard_assets.evaluation.collapse import judge_location_model
            from stockyard_assets.models.training import fit_every_split

            saved = fit_every_split(store, intent.plan, part)
            judged = judge_location_model(store, intent.plan, part) if is_location else None
        else:
            judged = champion_or_shipped(store).card["sub_models"].get(part.name)
        if not judged:
            return Built(notes=notes, depends_on=saved)
        result = CheckResult(not judged["collapsed"], judged["detail"])
        return Built(
            check_results={RANKS_PITCHERS: result}, notes=notes | {"held out": judged["detail"]}, depends_on=saved
        )

    sub_model.__name__ = part.name
    sub_model.__doc__ = f"The {part.model} sub-model, fitted on each held-out split and on all training seasons."
    checks = [RANKS_PITCHERS] if part.model == "location" else []
    deps = [training_plan, pitch_features, run_value_targets, *starts_from]
    return spanning_asset(group_name="models", deps=deps, watches=[], other_inputs=planned, checks=checks)(sub_model)


sub_models = [sub_model_asset(part) for part in (*LOCATION_PARTS, STUFF)]
sub_models.append(sub_model_asset(PITCHING, sub_models[-1]))
