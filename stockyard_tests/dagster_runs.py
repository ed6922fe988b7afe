"""Materializing assets as the UI would, and reading back what Dagster was told."""

import dagster as dg

from stockyard_assets.defs.asset_graph import SEASONS
from stockyard_assets.defs.definitions import ASSETS
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.defs.jobs import QUIET
from stockyard_assets.defs.resources import build_resources


def shown(instance, asset, status=dg.AssetPartitionStatus.MATERIALIZED):
    statuses = instance.get_status_by_partition(dg.AssetKey(asset), SEASONS.get_partition_keys(), SEASONS)
    return sorted(int(season) for season, found in (statuses or {}).items() if found == status)


def materialize(store, selection, first, last=None):
    """As the UI's button does."""
    tags = {"dagster/asset_partition_range_start": str(first), "dagster/asset_partition_range_end": str(last or first)}
    with open_instance(store) as instance:
        options = {"resources": build_resources(store.root), "tags": tags, "raise_on_error": False}
        return dg.materialize(ASSETS, QUIET, instance=instance, selection=selection, **options).all_events


def evaluations(events):
    is_check = dg.DagsterEventType.ASSET_CHECK_EVALUATION
    return [event.asset_check_evaluation_data for event in events if event.event_type == is_check]
