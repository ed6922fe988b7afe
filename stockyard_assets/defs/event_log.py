"""Dagster's SQLite event log, keeping its connections open.

The stock one builds an engine and recompiles its SQL for each of a run's hundreds of events, which is most of the
time of a run with nothing to do. The files are the same, so the UI reads them with the stock class.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage

BUSY_SECONDS = 30


class KeptOpenEventLog(SqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "KeptOpenEventLog":
        return cls(inst_data=inst_data, **config_value)

    @cached_property
    def _engines(self) -> dict[str, sqlalchemy.Engine]:
        return {}

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        if shard not in self._engines:
            with super()._connect(shard):  # It creates the shard's tables.
                engine = sqlalchemy.create_engine(
                    self.conn_string_for_shard(shard), connect_args={"timeout": BUSY_SECONDS}
                )
            # With a write-ahead log this can lose the last events in a power cut, and never corrupts.
            sqlalchemy.event.listen(engine, "connect", lambda sqlite, _: sqlite.execute("pragma synchronous = normal"))
            self._engines[shard] = engine
        with self._db_lock, self._engines[shard].begin() as connection:
            yield connection

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()
