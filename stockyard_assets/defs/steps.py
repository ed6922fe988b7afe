"""Every declared step, each after those that it depends on."""

from graphlib import TopologicalSorter

from stockyard_assets.defs.assets import (
    advice,
    daily,
    explain,
    gate,
    grades,
    pitches,
    projection,
    reports,
    sources,
    training,
)
from stockyard_assets.defs.declaring import Step

_DECLARED = [
    step
    for module in (sources, pitches, training, gate, grades, explain, projection, daily, advice, reports)
    for step in vars(module).values()
    if isinstance(step, Step)
]
STEPS = list(TopologicalSorter({step: step.deps for step in [*_DECLARED, *training.sub_models]}).static_order())
