"""Evaluation, the promotion gate, the champion, and the depth study."""

import time

from stockyard_assets.check_result import CheckResult
from stockyard_assets.defs.assets.pitches import game_lines
from stockyard_assets.defs.assets.training import planned, run_value_targets, sub_models, training_plan
from stockyard_assets.defs.building import Built, Check
from stockyard_assets.defs.declaring import spanning_asset
from stockyard_assets.defs.notes import link, plot
from stockyard_assets.errors import StockyardError
from stockyard_assets.models.bundle import CARD, champion_or_shipped, ensure_champion
from stockyard_assets.models.plan import Intent
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.evaluation import DEPTH_STUDY

GATE = Check("gate", "The candidate is measurably better than the champion, on the same held-out pitches.")


@spanning_asset(group_name="gate", deps=[*sub_models, game_lines], watches=[], other_inputs=planned)
def evaluation(store: Store) -> Built:
    """The planned model's out-of-sample measures, on the latest training season or on two folds of pitchers."""
    import pandas as pd

    from stockyard_assets.evaluation.held_out import evaluate
    from stockyard_assets.reports.quality_tables import headline_rows

    intent = Intent.load(store)
    measures = evaluate(store, intent.plan).measures if intent.trains else champion_or_shipped(store).card["evaluation"]
    return Built(notes={"model": intent.plan.id, "measures": headline_rows(pd.DataFrame(measures))})


@spanning_asset(group_name="gate", deps=[evaluation], other_inputs=lambda _: time.time_ns(), checks=[GATE])
def promotion(store: Store) -> Built:
    """The gate's verdict. A candidate that passes becomes the champion; one that fails changes nothing."""
    intent, result = Intent.load(store), CheckResult(True, "No candidate in this run.")
    if intent.trains:
        from stockyard_assets.registry.promotion import try_promotion

        verdict = try_promotion(store, intent.plan)
        result = CheckResult(verdict.passed, verdict.headline(), verdict.rows())
    history = [{"decided": v.decided, "verdict": v.headline()} for v in reversed(read_verdicts(store))]
    return Built(check_results={GATE: result}, notes={"this run": result.detail, "verdicts": history[:10]})


@spanning_asset(group_name="gate", deps=[promotion], other_inputs=lambda store: store.champion_history())
def champion(store: Store) -> Built:
    """The bundle that grades. A folder that has trained none adopts the one shipped with Stockyard."""
    bundle = ensure_champion(store)
    notes = {"champion": bundle.describe(), "version": len(store.champion_history())}
    return Built(notes=notes | {"model card": link(store, bundle.folder / CARD)}, depends_on=[bundle.folder / CARD])


@spanning_asset(
    DEPTH_STUDY, group_name="studies", deps=[training_plan, run_value_targets], watches=[], other_inputs=planned
)
def depth_study(store: Store) -> Built:
    """The location sub-models at depths 3 to 6: correlation by sub-model, and value surfaces. Run on request."""
    from stockyard_assets.evaluation.depth_study import study_depths, surfaces_by_depth
    from stockyard_assets.reports.quality_plots import depth_surfaces_plot

    intent = Intent.load(store)
    if not intent.trains and champion_or_shipped(store).is_shipped:
        raise StockyardError("The depth study needs training seasons. Load a whole season with `stockyard run`.")
    study = study_depths(store, intent.plan)
    path = store.reports / "depth_study.png"
    png = depth_surfaces_plot(surfaces_by_depth(store, intent.plan), store.simulated)
    by_depth = study.pivot(index="sub_model", columns="depth", values="r").round(3).add_prefix("r at depth ")
    notes = {
        "correlations": by_depth.reset_index().to_dict("records"),
        "surfaces": plot(png),
        "file": link(store, path),
    }
    return Built({DEPTH_STUDY: study}, {path: png}, notes=notes)
