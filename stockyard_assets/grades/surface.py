"""What each spot is worth under a location sub-model."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.zones import UMPIRED
from stockyard_assets.features.location import zone_geometry
from stockyard_assets.models.plan import Part
from stockyard_assets.models.stages import probabilities
from stockyard_assets.models.sub_model import SubModel
from stockyard_assets.pitches.run_values import COUNTS, RunValues

REACH = 2.0


def value_surface(model: SubModel, part: Part, values: RunValues, same_hand: bool, cells: int = 40) -> np.ndarray:
    """Runs per 100 pitches over the league's counts, by `zone_z` (rows, upward) and `zone_x`, each within ±REACH."""
    centres = ((np.arange(cells) + 0.5) / cells * 2 - 1) * REACH
    count, z, x = (grid.ravel() for grid in np.meshgrid(np.arange(COUNTS), centres, centres, indexing="ij"))
    height = UMPIRED.called_bottom + (z + 1) / 2 * (UMPIRED.called_top - UMPIRED.called_bottom)
    spots = pd.DataFrame({"zone_x": x, "zone_z": z, "height_ft": height, **zone_geometry(x, z)})
    spots = spots.assign(balls=count // 3, strikes=count % 3, outs=1, same_hand=same_hand, group=part.group)
    # The pitch before, if there was one, is taken to have been another type down the middle.
    follows = count > 0
    spots = spots.assign(
        pitches_seen=count // 3 + count % 3, repeat=0, zone_x_change=follows * x, zone_z_change=follows * z
    )
    run_value = (probabilities(model.margins(spots)) * values.by_count[count]).sum(axis=1)
    return 100 * np.tensordot(values.count_mix, run_value.reshape(COUNTS, cells, cells), 1)
