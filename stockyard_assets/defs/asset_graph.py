"""Each step as Dagster assets, which is what the UI shows and what its Materialize button runs."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from stockyard_assets.baseball.calendar import FIRST_SEASON, TIME_ZONE
from stockyard_assets.defs.declaring import Step
from stockyard_assets.defs.events import DATA_VERSION, Partition, Reporter
from stockyard_assets.defs.running import failure_of, resource_keys, run_step, stops_downstream, with_config
from stockyard_assets.store.schema import SQL_TYPES

SEASONS = dg.TimeWindowPartitionsDefinition(
    cron_schedule="0 0 1 1 *", fmt="%Y", start=str(FIRST_SEASON), end_offset=1, timezone=TIME_ZONE
)
BACKFILL_TAG = "dagster/backfill"


def as_assets(step: Step, every_step: Sequence[Step]) -> dg.AssetsDefinition:
    children = {other.name for other in every_step if step in other.deps}
    partitions = SEASONS if step.by_season else None

    def compute(context: dg.AssetExecutionContext, config: dg.Config | None) -> Iterator[Any]:
        asked = [int(key) for key in context.partition_keys] if step.by_season else []
        in_run = {node.name for node in context.job_def.nodes}
        is_wanted = not step.on_request or in_run == {step.name}
        failed = run_step(step, context.resources, config, asked) if is_wanted else []
        # A check that lets later assets go on still fails the run here, if this run has no later asset.
        stops = bool(failed) and (stops_downstream(step, failed) or not children & in_run)
        awaited = set() if stops else _assets_needing_a_result(step, context, has_children=bool(children & in_run))
        yield from _events(step, context, [*asked] or [None], awaited)
        if stops:
            raise failure_of(failed)

    return dg.multi_asset(
        name=step.name,
        specs=[_spec(step, asset, partitions) for asset in step.assets],
        check_specs=[
            dg.AssetCheckSpec(
                c.name, asset=asset, description=c.description, blocking=c.blocking, partitions_def=partitions
            )
            for asset in step.assets
            for c in step.checks_of(asset)
        ],
        can_subset=True,
        required_resource_keys=resource_keys(step),
        backfill_policy=dg.BackfillPolicy.single_run() if step.by_season else None,
    )(with_config(step, compute))


def _assets_needing_a_result(step: Step, context: dg.AssetExecutionContext, has_children: bool) -> set[str]:
    """Without a `MaterializeResult` for these, Dagster would skip their children, and a backfill would never end."""
    selected = {key.to_user_string() for key in context.selected_asset_keys}
    if BACKFILL_TAG in context.run.tags:
        return selected
    return selected & {step.name} if has_children else set()


def _events(
    step: Step, context: dg.AssetExecutionContext, planned: list[int | None], awaited: set[str]
) -> Iterator[Any]:
    """In a run of one season, that season's materialization is the step's result.

    A run of a range yields a placeholder result, and then a materialization for each season that exists.
    """
    store = context.resources.folder.store
    first, *others = (Partition(step, store, season) for season in planned)
    exact = set() if others or first.entry.error else set(filter(first.exists, awaited))
    for asset in sorted(awaited - exact):
        yield dg.MaterializeResult(asset_key=asset, metadata={"status": "Brought up to date, where it exists."})
    for event in Reporter(step, store, context.instance).after_build(planned):
        is_result = isinstance(event, dg.AssetMaterialization) and event.partition == first.key
        yield _as_result(event) if is_result and event.asset_key.to_user_string() in exact else event


def _as_result(event: Any) -> dg.MaterializeResult:
    version = dg.DataVersion(event.tags[DATA_VERSION])
    return dg.MaterializeResult(asset_key=event.asset_key, metadata=event.metadata, data_version=version)


def _spec(step: Step, asset: str, partitions: dg.PartitionsDefinition | None) -> dg.AssetSpec:
    table = step.assets[asset]
    columns = [dg.TableColumn(c.name, SQL_TYPES[c.type], c.doc) for c in table.columns] if table else []
    return dg.AssetSpec(
        asset,
        deps=[dg.AssetDep(dep.name, partition_mapping=_looking_back(step.looks_back.get(dep))) for dep in step.deps],
        description=step.description_of(asset),
        metadata={"dagster/column_schema": dg.TableSchema(columns)} if columns else None,
        group_name=step.group_name,
        code_version=step.code_version,
        partitions_def=partitions,
        skippable=True,
    )


def _looking_back(seasons: int | None) -> dg.PartitionMapping | None:
    if not seasons:
        return None
    return dg.TimeWindowPartitionMapping(start_offset=-seasons, allow_nonexistent_upstream_partitions=True)
