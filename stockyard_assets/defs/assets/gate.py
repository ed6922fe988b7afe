"""Evaluation, the promotion gate, the champion, and the depth study."""

from typing import Any

from stockyard_assets.check_result import CheckResult
from stockyard_assets.defs.assets.pitches import game_lines, pitch_features
from stockyard_assets.defs.assets.training import planned, sub_models, training_state
from stockyard_assets.defs.declaring import Built, Check, spanning_asset
from stockyard_assets.defs.metadata import MODEL, link, plot
from stockyard_assets.features import version
from stockyard_assets.models.bundle import CARD, SHIPPED, champion_or_shipped
from stockyard_assets.registry.champions import check_up_to_date, ensure_champion
from stockyard_assets.registry.decision import pending_candidate
from stockyard_assets.registry.verdicts import read_verdicts, verdict_files
from stockyard_assets.store.files import json_bytes
from stockyard_assets.store.fingerprints import signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.evaluation import DEPTH_STUDY

GATE = Check("gate", "The last candidate was promoted. A rejection is a verdict, and breaks nothing.", blocking=False)
UP_TO_DATE = Check("up_to_date", "No newer model ships, and none was set aside for its features.", blocking=False)
VERDICTS_LISTED = 10


@spanning_asset(group_name="gate", deps=[*sub_models, game_lines], other_inputs=planned)
def evaluation(store: Store) -> Built:
    """The planned model's out-of-sample measures, on the latest training season or on two folds of pitchers."""
    import pandas as pd

    from stockyard_assets.evaluation.held_out import evaluate
    from stockyard_assets.reports.quality_tables import headline_rows

    if plan := pending_candidate(store):
        model, measures = plan.id, evaluate(store, plan).measures
    else:
        model, measures = (bundle := champion_or_shipped(store)).id, pd.DataFrame(bundle.card["evaluation"])
    return Built(metadata={MODEL: model, "measures": headline_rows(measures)})


@spanning_asset(
    group_name="gate",
    deps=[evaluation],
    other_inputs=lambda store: (planned(store), len(verdict_files(store))),
    checks=[GATE],
)
def promotion(store: Store) -> Built:
    """The latest verdict. A candidate becomes the champion only if it passes the gate, `calibrated` and `faithful`."""
    if plan := pending_candidate(store):
        from stockyard_assets.explain.fitting import ensure_surrogates
        from stockyard_assets.registry.promotion import try_promotion

        try_promotion(store, plan, ensure_surrogates)
    if not (verdicts := read_verdicts(store)[::-1]):
        nothing = "No model has been trained in this folder."
        return Built(check_results={GATE: CheckResult(True, nothing)}, metadata={"verdict": nothing})
    latest, history = verdicts[0], [{"decided": v.decided, "verdict": v.headline()} for v in verdicts[:VERDICTS_LISTED]]
    return Built(
        check_results={GATE: CheckResult(latest.passed, latest.headline(), latest.rows())},
        metadata={
            MODEL: latest.candidate,
            "verdict": latest.headline(),
            "measures": latest.rows(),
            "verdicts": history,
        },
    )


def champion_state(store: Store) -> Any:
    return store.champion_history(), Settings.load(store).league, version.FEATURE_VERSION, signature(SHIPPED / CARD)


@spanning_asset(group_name="gate", deps=[promotion], other_inputs=champion_state, checks=[UP_TO_DATE])
def champion(store: Store) -> Built:
    """The bundle that grades, and its run values. A folder with no usable model of its own adopts the shipped one."""
    bundle = ensure_champion(store)
    return Built(
        files={store.run_values_file: json_bytes(bundle.run_values.to_json(), indent=None)},
        check_results={UP_TO_DATE: check_up_to_date(store, bundle)},
        metadata={
            "champion": bundle.describe(),
            "version": len(store.champion_history()),
            "model card": link(store, bundle.folder / CARD),
        },
        depends_on=[bundle.folder / CARD],
    )


@spanning_asset(DEPTH_STUDY, group_name="studies", deps=[pitch_features], other_inputs=training_state, on_request=True)
def depth_study(store: Store) -> Built:
    """It is built only by the `study_depths` job, or when it alone is materialized."""
    from stockyard_assets.evaluation.depth_study import study_depths, surfaces_by_depth
    from stockyard_assets.registry.planning import plan_to_study
    from stockyard_assets.reports.quality_plots import depth_surfaces_plot

    study = study_depths(store, plan := plan_to_study(store))
    path = store.reports / "depth_study.png"
    png = depth_surfaces_plot(surfaces_by_depth(store, plan), store.simulated)
    by_depth = study.pivot(index="sub_model", columns="depth", values="r").round(3).add_prefix("r at depth ")
    metadata = {
        "correlations": by_depth.reset_index().to_dict("records"),
        "surfaces": plot(png),
        "file": link(store, path),
    }
    return Built({DEPTH_STUDY: study}, {path: png}, metadata=metadata)
