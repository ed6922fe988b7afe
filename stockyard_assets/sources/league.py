"""Which league a data folder holds."""

from dataclasses import replace

from stockyard_assets.baseball.teams import MLB, ON_SAVANT, TRIPLE_A
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.local_files import DEVICES, PITCHES, survey
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables import pitches

UNNAMED = "local"


def with_league(store: Store, settings: Settings, asked: str | None) -> Settings:
    """The league asked for. Failing that, an empty folder that is given only devices' files is named after itself."""
    # If the settings were lost, so was the league, and it may be named again.
    has_pitches = store.has(pitches.PITCHES) and store.settings_file.exists()
    if asked and (league := asked.strip().lower().replace("triple-a", TRIPLE_A)):
        # Leagues that the user names take the same games, so one can be renamed.
        if has_pitches and league != settings.league and {league, settings.league} & set(ON_SAVANT):
            raise StockyardError(
                f"{store.root} holds the league {settings.league}. Give {league} a folder of its own, with --data-dir."
            )
        settings = replace(settings, league=league)
    elif settings.league == MLB and not has_pitches and _has_only_devices(store, settings):
        name = store.root.name.lower()
        settings = replace(settings, league=UNNAMED if name in (*ON_SAVANT, "data") else name)
    if not settings.sources and settings.league not in ON_SAVANT:
        raise StockyardError(
            f"Only {' and '.join(ON_SAVANT)} can be downloaded. Name the files of {settings.league} with --from."
        )
    return settings


def _has_only_devices(store: Store, settings: Settings) -> bool:
    kinds = {kind for file in survey(store, settings) if not file.error for kind in file.holds}
    return DEVICES in kinds and PITCHES not in kinds
