"""Every declared table, in the order of the pipeline."""

from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables import (
    advice,
    daily,
    evaluation,
    features,
    grades,
    lines,
    pitches,
    projections,
    shap,
    sources,
)

TABLES = [
    table
    for module in (sources, pitches, features, lines, grades, evaluation, shap, projections, daily, advice)
    for table in vars(module).values()
    if isinstance(table, Table)
]
