"""The location sub-models at several tree depths."""

import numpy as np
import pandas as pd

from stockyard_assets.evaluation.collapse import judge_location_model
from stockyard_assets.grades.surface import value_surface
from stockyard_assets.models.labels import run_values_of
from stockyard_assets.models.plan import LOCATION_PARTS, Plan
from stockyard_assets.models.recipe import NetworkSettings
from stockyard_assets.models.training import fitted
from stockyard_assets.store.folder import Store

DEPTHS = (3, 4, 5, 6)


def at_depth(plan: Plan, depth: int) -> Plan:
    """With trees alone, since a network would smooth over what the depth does."""
    location = plan.recipe.location.model_copy(update={"depth": depth, "network": NetworkSettings()})
    return plan.with_recipe(plan.recipe.model_copy(update={"location": location}))


def study_depths(store: Store, plan: Plan) -> pd.DataFrame:
    return pd.DataFrame(
        {"depth": depth, "sub_model": part.name} | judge_location_model(store, at_depth(plan, depth), part)
        for depth in DEPTHS
        for part in LOCATION_PARTS
    )


def surfaces_by_depth(store: Store, plan: Plan) -> dict[tuple[str, int], np.ndarray]:
    values, split = run_values_of(store, plan), plan.held_out_splits[0]
    return {
        (part.name, depth): value_surface(fitted(store, at_depth(plan, depth), part, split), part, values, True)
        for part in LOCATION_PARTS
        if part.stand == "R"
        for depth in DEPTHS
    }
