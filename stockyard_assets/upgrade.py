"""Bring a folder that an earlier release wrote up to today's format, from what the folder itself holds."""

import logging

from stockyard_assets.errors import StockyardError
from stockyard_assets.store.folder import FORMAT_VERSION, Store


def upgraded(store: Store) -> Store:
    """Upgrades the folder if it needs that. It is for commands that only read, and so do not hold the lock."""
    if store.format_version < FORMAT_VERSION:
        from stockyard_assets.store.lock import locked

        try:
            with locked(store):
                upgrade(store)
        except OSError as error:
            raise StockyardError(
                f"{store.root} was written by an earlier Stockyard, and could not be upgraded ({error.strerror}). "
                "Nothing is lost. It needs free space, and permission to write."
            ) from error
    return store


def upgrade(store: Store) -> None:
    """The caller holds the folder's lock."""
    if store.format_version == FORMAT_VERSION:
        return
    import duckdb

    from stockyard_assets.pitches.table import build_pitch_tables
    from stockyard_assets.store import migrations
    from stockyard_assets.store.catalogue import refresh_catalogue
    from stockyard_assets.store.tables.sources import RAW_PITCHES

    logging.getLogger("stockyard").warning("Upgrading %s to format version %d.", store.root, FORMAT_VERSION)
    migrations.add_new_columns(store)
    for season in store.seasons(RAW_PITCHES):
        for table, rows in build_pitch_tables(store, season).items():
            if len(rows) and not store.has(table, season):
                store.write(table, rows, season)
    migrations.blank_unknown_war(store)
    migrations.convert_ledger(store)
    _carry_over_decisions(store)
    refresh_catalogue(store, duckdb.connect)
    migrations.mark_as_current(store)


def _carry_over_decisions(store: Store) -> None:
    """A verdict records a digest of its training pitches, which version 1 took from another table.

    The latest verdicts are given today's digest. Otherwise a rejected model would be trained again.
    """
    from stockyard_assets.models.plan import tables_digest
    from stockyard_assets.registry.verdicts import read_verdict, verdict_files, write_verdict
    from stockyard_assets.store.tables.pitches import PITCHES

    verdicts = {path: read_verdict(path) for path in verdict_files(store)}
    latest = {verdict.seasons: verdict.data for verdict in verdicts.values()}
    for path, verdict in verdicts.items():
        if verdict.data == latest[verdict.seasons]:
            write_verdict(path, verdict.model_copy(update={"data": tables_digest(store, [PITCHES], verdict.seasons)}))
