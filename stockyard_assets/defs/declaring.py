"""The two decorators behind every asset. They turn a plain function into a Dagster asset with inline checks."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import dagster as dg

from stockyard_assets.baseball.calendar import FIRST_SEASON, TIME_ZONE
from stockyard_assets.defs.building import TABLE_CHECKS, Build, Check
from stockyard_assets.defs.notes import as_metadata
from stockyard_assets.defs.resources import DataFolder
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import Entry, read_entry
from stockyard_assets.store.schema import SQL_TYPES, Table

SEASONS = dg.TimeWindowPartitionsDefinition(
    cron_schedule="0 0 1 1 *", fmt="%Y", start=str(FIRST_SEASON), end_offset=1, timezone=TIME_ZONE
)

Assets = Sequence[dg.AssetsDefinition]
Decorator = Callable[[Callable[..., Any]], dg.AssetsDefinition]
Entries = dict[int | None, tuple[Entry, bool]]


def season_tags(seasons: Sequence[int]) -> dict[str, str]:
    return {
        "dagster/asset_partition_range_start": str(min(seasons)),
        "dagster/asset_partition_range_end": str(max(seasons)),
    }


def season_asset(
    *tables: Table,
    group_name: str,
    deps: Assets = (),
    needs: Table | None = None,
    other_inputs: Callable[[Store, int], Any] | None = None,
    checks: Sequence[Check] = (),
    is_source: bool = False,
    selective: bool = False,
    afterwards: Callable[[Store], None] | None = None,
) -> Decorator:
    """An asset partitioned by season, whose body takes `(season, store)`.

    A season that lacks the table `needs` is empty. A `selective` asset builds only the folder's `load_seasons`.
    """

    def decorate(body: Callable[..., Any]) -> dg.AssetsDefinition:
        build = _build(body.__name__, tables, checks, deps, other_inputs, is_source)

        def of_season(folder: DataFolder, store: Store, season: int) -> tuple[Entry, bool]:
            if selective and folder.load_seasons is not None and season not in folder.load_seasons:
                return read_entry(store, build.name, season), False
            if needs and not store.has(needs, season):
                has_leftovers = any(store.has(table, season) for table in tables)
                return build.run(store, season, lambda: None) if has_leftovers else (Entry(), False)
            return build.run(store, season, partial(body, season, store))

        def run(context: dg.AssetExecutionContext, folder: DataFolder) -> Entries:
            store = folder.store
            # A new champion regrades every season, whichever ones this run was asked for.
            outdated = {season for table in tables for season in store.seasons_of_other_champions(table)}
            entries: Entries = {}
            for season in sorted({*map(int, context.partition_keys), *outdated}):
                entries[season] = of_season(folder, store, season)
                if build.blocked_by(entries[season][0].check_results):
                    break
            if afterwards:
                afterwards(store)
            return entries

        policy = dg.BackfillPolicy.single_run()
        return _asset(
            build, body, run, deps=deps, group_name=group_name, partitions_def=SEASONS, backfill_policy=policy
        )

    return decorate


def spanning_asset(
    *tables: Table,
    group_name: str,
    deps: Assets = (),
    watches: Assets | None = None,
    other_inputs: Callable[[Store], Any] | None = None,
    checks: Sequence[Check] = (),
    config_schema: dict[str, dg.Field] | None = None,
) -> Decorator:
    """An asset that spans seasons, whose body takes `(store)` and any config by name."""

    def decorate(body: Callable[..., Any]) -> dg.AssetsDefinition:
        build = _build(body.__name__, tables, checks, deps if watches is None else watches, other_inputs)

        def run(context: dg.AssetExecutionContext, folder: DataFolder) -> Entries:
            config = context.op_execution_context.op_config or {}
            configured = replace(build, config=config)
            return {None: configured.run(folder.store, None, partial(body, folder.store, **config))}

        return _asset(build, body, run, deps=deps, group_name=group_name, config_schema=config_schema)

    return decorate


def _build(
    name: str,
    tables: Sequence[Table],
    checks: Sequence[Check],
    watches: Assets,
    other_inputs: Callable[..., Any] | None,
    is_source: bool = False,
) -> Build:
    every_check = [*checks, *(TABLE_CHECKS if tables else ())]
    return Build(name, tables, every_check, [asset.key.to_user_string() for asset in watches], other_inputs, is_source)


def _asset(
    build: Build,
    body: Callable[..., Any],
    run: Callable[[dg.AssetExecutionContext, DataFolder], Entries],
    **options: Any,
) -> dg.AssetsDefinition:
    def compute(context: dg.AssetExecutionContext, folder: DataFolder) -> None:  # type: ignore[misc]
        try:
            entries = run(context, folder)
        except StockyardError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        yield from _report(build, folder.store, entries)

    specs = [
        dg.AssetCheckSpec(c.name, asset=build.name, description=c.description, blocking=c.blocking)
        for c in build.checks
    ]
    columns = [
        dg.TableColumn(column.name, SQL_TYPES[column.type], column.doc)
        for table in build.tables[:1]
        for column in table.columns
    ]
    return dg.asset(
        name=build.name,
        description=inspect.getdoc(body) or build.tables[0].grain,
        check_specs=specs,
        metadata={"dagster/column_schema": dg.TableSchema(columns)} if columns else None,
        output_required=False,
        **options,
    )(compute)


def _report(build: Build, store: Store, entries: Entries) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
    results = [_check_result(check, entries) for check in build.checks]
    if blocking := [r for r, check in zip(results, build.checks, strict=True) if check.blocking and not r.passed]:
        yield from blocking
        return
    # The seasons of a run share one metadata entry, so it shows the latest in full and the size of each.
    filled = {season: entry.notes for season, (entry, _) in entries.items() if entry.notes}
    notes = dict(filled[max(filled, key=lambda season: season or 0)]) if filled else {"status": "nothing to build"}
    if sizes := {str(season): found["rows"] for season, found in filled.items() if season and "rows" in found}:
        notes["rows by season"] = ", ".join(f"{season}: {rows:,}" for season, rows in sizes.items())
    if len(entries) == 1 and "rows" in notes:
        notes["dagster/row_count"] = notes["rows"]
    notes.pop("rows", None)
    notes["rebuilt"] = ", ".join(str(s or "yes") for s, (_, fresh) in entries.items() if fresh and s in filled) or "no"
    if store.simulated:
        notes["data"] = "SIMULATED"
    yield dg.MaterializeResult(metadata=as_metadata(notes, store), check_results=results)


def _check_result(check: Check, entries: Entries) -> dg.AssetCheckResult:
    found = {season: e.check_results[check.name] for season, (e, _) in entries.items() if check.name in e.check_results}
    failed = {season: result for season, result in found.items() if not result.passed}
    shown = failed or found
    details = dict.fromkeys(f"{season}: {f.detail}" if season else f.detail for season, f in shown.items())
    return dg.AssetCheckResult(
        check_name=check.name,
        passed=not failed,
        description="\n".join(details) or "nothing to check",
        severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
        metadata=as_metadata({"details": [row for result in shown.values() for row in result.rows or []]}),
    )
