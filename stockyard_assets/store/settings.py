"""Choices that the CLI, the UI and the schedule all obey: saved in the data folder, or set in the environment."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.store.files import read_json, write_json
from stockyard_assets.store.folder import Store


@dataclass(frozen=True)
class Settings:
    sources: list[str] = field(default_factory=list)
    """Files and folders to load. With none, pitches and lines are downloaded."""
    train_seasons: list[int] = field(default_factory=list)
    """With none, the complete seasons."""
    points_per_sd: float = 10.0
    league: str = MLB
    """Games of any other league are counted and left out."""
    design_teams: list[str] = field(default_factory=list)
    """The teams whose pitchers get ranked design advice on the season's page."""

    @classmethod
    def load(cls, store: Store) -> Settings:
        path = store.settings_file
        return cls(**read_json(path)) if path.exists() else cls()

    def save(self, store: Store) -> None:
        write_json(store.settings_file, asdict(self))

    def source_paths(self, store: Store) -> list[Path]:
        """A relative source lies inside the data folder, and moves with it."""
        return [store.root / source for source in self.sources]


def default_data_dir() -> Path:
    return Path(os.environ.get("STOCKYARD_DATA_DIR") or "data")
