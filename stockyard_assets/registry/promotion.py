"""Put a plan through the gate and the checks on its bundle. Only if it passes them all does it become the champion."""

import shutil
from collections.abc import Callable
from datetime import UTC, datetime

import pandas as pd

from stockyard_assets.check_result import CheckResult
from stockyard_assets.evaluation.held_out import evaluate
from stockyard_assets.features import version
from stockyard_assets.models.bundle import Bundle, find_champion
from stockyard_assets.models.plan import Plan
from stockyard_assets.registry import gate
from stockyard_assets.registry.candidate import assemble_bundle, check_calibrated
from stockyard_assets.registry.champions import admit, why_unusable
from stockyard_assets.registry.gate import GateResult
from stockyard_assets.registry.verdicts import Verdict, save_verdict
from stockyard_assets.store.folder import Store

BundleCheck = Callable[[Store, Bundle], CheckResult]


def try_promotion(store: Store, plan: Plan, check_faithful: BundleCheck) -> Verdict:
    """`check_faithful` fits the bundle's surrogates and judges them."""
    champion = find_champion(store)
    has_rival = champion and not champion.is_shipped and not why_unusable(store, champion)
    kind, result = _judge(store, plan, champion if has_rival else None)
    if result.passed:
        bundle = assemble_bundle(store, plan)
        for name, check in {"calibrated": check_calibrated, "faithful": check_faithful}.items():
            if not (found := check(store, bundle)).passed:
                result = GateResult(False, [f"It is not {name}: {found.detail}.", *result.reasons], result.comparisons)
                shutil.rmtree(bundle.folder)
                break
        else:
            admit(store, bundle)
    verdict = Verdict(
        candidate=plan.id,
        champion=champion.id if champion else None,
        kind=kind,
        seasons=plan.seasons,
        data=plan.data,
        feature_version=version.FEATURE_VERSION,
        decided=datetime.now(UTC).isoformat(timespec="seconds"),
        **vars(result),
    )
    save_verdict(store, verdict)
    return verdict


def _judge(store: Store, plan: Plan, champion: Bundle | None) -> tuple[str, GateResult]:
    measures = evaluate(store, plan).measures
    if champion is None:
        return "first model", gate.rule_on_floors(measures)
    if champion.plan.recipe == plan.recipe:
        return "refresh", gate.rule_on_refresh(pd.DataFrame(champion.card["evaluation"]), measures)
    floors = gate.rule_on_floors(measures)
    return "challenger", compare_recipes(
        store, plan.with_recipe(champion.plan.recipe), plan
    ) if floors.passed else floors


def compare_recipes(store: Store, incumbent: Plan, challenger: Plan) -> GateResult:
    """Recipes are judged, and not seeds: both are fitted under the same few, of which the first is the champion's."""
    changed = incumbent.recipe.models_changed_by(challenger.recipe)
    if not changed:
        return GateResult(False, ["It differs from the champion only in its seed, so any gain would be luck."])
    reseeded = challenger.with_recipe(challenger.recipe.model_copy(update={"seed": incumbent.recipe.seed}))
    before, after = (
        [evaluate(store, plan.replicated(replicate, changed)).units for replicate in range(gate.SEEDS)]
        for plan in (incumbent, reseeded)
    )
    return gate.rule_on_challenge(before, after)
