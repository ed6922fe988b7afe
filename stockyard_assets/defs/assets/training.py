"""The plan, and a candidate's run values and eight sub-models. With no candidate, these describe the champion's."""

from typing import Any

from stockyard_assets.baseball.calendar import is_over, today
from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.check_result import CheckResult
from stockyard_assets.defs.assets.pitches import game_lines, pitch_features, pitches
from stockyard_assets.defs.config import TrainingConfig
from stockyard_assets.defs.declaring import Built, Check, Step, spanning_asset
from stockyard_assets.defs.metadata import MODEL
from stockyard_assets.features import version
from stockyard_assets.models.bundle import candidate_folder, champion_or_shipped
from stockyard_assets.models.plan import LOCATION_PARTS, PITCHING, STUFF, Part
from stockyard_assets.models.recipe import DEFAULT_RECIPE, Recipe
from stockyard_assets.registry.decision import TrainingDecision, pending_candidate
from stockyard_assets.registry.verdicts import verdict_files
from stockyard_assets.store.files import write_json
from stockyard_assets.store.fingerprints import content_digest
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import PITCH_FEATURES

RANKS_PITCHERS = Check(
    "ranks_pitchers", "On held-out pitchers it has not collapsed below a plain grid.", blocking=False
)


def planned(store: Store) -> Any:
    """The candidate that the last plan named, or else the champion."""
    decision = TrainingDecision.load(store)
    return (decision.plan.id, decision.verdicts_before) if decision.plan else store.champion_id()


def training_state(store: Store) -> Any:
    settings, seasons_over = Settings.load(store), [is_over(s, today()) for s in store.seasons(PITCH_FEATURES)]
    models = store.champion_id(), len(verdict_files(store)), content_digest(DEFAULT_RECIPE), version.FEATURE_VERSION
    return settings.train_seasons, settings.league, seasons_over, models


@spanning_asset(group_name="training", deps=[pitch_features, game_lines], other_inputs=training_state)
def training_plan(store: Store, config: TrainingConfig) -> Built:
    """Whether this run trains, and on what. It does when asked, with no champion, or when the seasons change."""
    from stockyard_assets.registry.planning import decide

    recipe = None if config.recipe is None else Recipe.from_toml(config.recipe)
    decision = decide(store, recipe, config.retrain, config.hold)
    candidate = (
        {MODEL: decision.plan.id, "recipe": decision.plan.recipe.model_dump(mode="json")} if decision.plan else {}
    )
    return Built(
        files={TrainingDecision.path(store): decision.model_dump_json(indent=1).encode()},
        metadata={"decision": decision.reason, **candidate},
    )


@spanning_asset(group_name="training", deps=[training_plan, pitches], other_inputs=planned)
def run_values(store: Store) -> Built:
    """Run expectancy, each outcome's price by count and count-neutral, and what contact usually yields."""
    from stockyard_assets.models.labels import run_values_of

    if plan := pending_candidate(store):
        model, values = plan.id, run_values_of(store, plan)
        write_json(candidate_folder(store, plan.id) / "run_values.json", values.to_json(), indent=None)
    else:
        model, values = (champion := champion_or_shipped(store)).id, champion.run_values
    counts = [f"{balls}-{strikes}" for balls in range(4) for strikes in range(3)]
    prices = zip([*counts, "neutral"], [*values.by_count, values.neutral], strict=True)
    rows = [{"count": count} | dict(zip(OUTCOMES, row.round(3).tolist(), strict=True)) for count, row in prices]
    return Built(metadata={MODEL: model, "run values": rows})


def sub_model_asset(part: Part, *starts_from: Step) -> Step:
    def sub_model(store: Store) -> Built:
        if plan := pending_candidate(store):
            from stockyard_assets.evaluation.collapse import judge_location_model
            from stockyard_assets.models.training import fit_every_split

            fit_every_split(store, plan, part)
            model, recipe = plan.id, plan.recipe.model_dump()
            judged = judge_location_model(store, plan, part) if part.model == "location" else None
        else:
            card = champion_or_shipped(store).card
            model, recipe, judged = card["id"], card["plan"]["recipe"], card["sub_models"].get(part.name)
        settings = recipe[part.model]
        metadata = {MODEL: model, "depth": settings["depth"], "features": ", ".join(settings["features"])}
        if not judged:
            return Built(metadata=metadata)
        result = CheckResult(not judged["collapsed"], f"Model {model}: {judged['detail']}")
        return Built(check_results={RANKS_PITCHERS: result}, metadata=metadata | {"held out": judged["detail"]})

    sub_model.__name__ = part.name
    sub_model.__doc__ = f"The {part.model} sub-model, fitted on each held-out split and on all training seasons."
    checks = [RANKS_PITCHERS] if part.model == "location" else []
    deps = [training_plan, pitch_features, run_values, *starts_from]
    return spanning_asset(group_name="models", deps=deps, other_inputs=planned, checks=checks)(sub_model)


sub_models = [sub_model_asset(part) for part in (*LOCATION_PARTS, STUFF)]
sub_models.append(sub_model_asset(PITCHING, sub_models[-1]))
