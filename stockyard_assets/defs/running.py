"""Run one step over its seasons. A job and the UI's Materialize button both come here."""

from collections.abc import Collection, Sequence
from typing import Any

import dagster as dg

from stockyard_assets.baseball.calendar import today
from stockyard_assets.defs.building import build
from stockyard_assets.defs.declaring import Step
from stockyard_assets.errors import StockyardError, in_one_line
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import Entry, read_entry, write_entry


def resource_keys(step: Step) -> set[str]:
    return {"folder", *(name for name in step.parameters if name not in ("season", "store", "config"))}


def run_step(step: Step, resources: Any, config: dg.Config | None, asked: Sequence[int] = ()) -> list[Entry]:
    """The entries of the seasons that failed."""
    arguments = {name: getattr(resources, name) for name in resource_keys(step) - {"folder"}}
    arguments |= {"config": config} if config else {}
    try:
        store = resources.folder.store
        seasons = _seasons(step, store, asked or (resources.folder.load_seasons if step.selective else ()))
        failed = build(step, store, seasons, arguments)
        if step.afterwards and not failed:
            step.afterwards(store)
    except (StockyardError, OSError) as error:
        raise failure(in_one_line(error)) from None
    return failed


def _seasons(step: Step, store: Store, asked: Collection[int] | None) -> Sequence[int | None]:
    """A source loads the seasons asked for. Any other asset is brought up to date in every season, since a new
    champion or a corrected season changes the others too, and one that has not changed costs nothing."""
    known = step.known_seasons(store)
    if not step.by_season:
        return known
    if step.source_seasons:
        try:
            offered = {*step.source_seasons(store), *(s for table in step.tables for s in store.seasons(table))}
        except StockyardError:
            # The sources could not be listed. Only the latest season is built, so that the error is shown once.
            return [max(asked or [*filter(None, known)] or [today().year])]
        for season in set(known) - offered:
            # It has no rows and no source, so an old failure to load it no longer stands.
            write_entry(store, step.name, season, read_entry(store, step.name, season).without_failure())
        return sorted(asked or offered)
    return sorted({*filter(None, known), *(season for table in step.needs for season in store.seasons(table))})


def stops_downstream(step: Step, failed: Sequence[Entry]) -> bool:
    lenient = {check.name for check in step.checks if not check.stops_downstream}
    checks = [{name for found in entry.failed_checks.values() for name in found} for entry in failed]
    return any(not names or names - lenient for names in checks)


def failure_of(failed: Sequence[Entry]) -> dg.Failure:
    return failure("\n".join(dict.fromkeys(str(entry.error) for entry in failed)))


def failure(sentence: str, **metadata: Any) -> dg.Failure:
    return dg.Failure(sentence, metadata, allow_retries=False)


def with_config(step: Step, compute: Any) -> Any:
    """`compute(context, config)` under the signature from which Dagster learns the step's typed config."""
    if "config" not in step.parameters:

        def without(context):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
            yield from compute(context, None)

        return without

    def configured(context, config):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        yield from compute(context, config)

    configured.__annotations__["config"] = step.parameters["config"].annotation
    return configured
