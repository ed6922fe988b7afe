"""The pages themselves. Users' text is escaped by Jinja here, and set as text nodes in the browser."""

import base64
from typing import Any

import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.reports.quality_summary import describe_samples, summarise
from stockyard_assets.reports.quality_tables import headline_rows, rows_by_slice
from stockyard_assets.reports.site.index import TEMPLATES
from stockyard_assets.reports.wording import provenance
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import GAME_GRADES


def season_page(contents: dict[str, Any]) -> bytes:
    return TEMPLATES.get_template("season.html").render(contents=contents).encode()


def quality_page(store: Store, champion: Bundle, quality: pd.DataFrame, plot: bytes) -> bytes:
    through = store.read(GAME_GRADES, store.seasons(GAME_GRADES)[-1:], ["last_game"])["last_game"].max()
    league = Settings.load(store).league
    own_league = "simulated" if store.simulated else "MLB" if league == MLB else f"this folder's {league}"
    trained_in = "MLB" if champion.is_shipped else own_league
    return (
        TEMPLATES.get_template("quality.html")
        .render(
            champion=champion,
            summary=summarise(quality),
            samples=describe_samples(quality, own_league, trained_in, champion.card["held_out"]),
            note=provenance(through, store.simulated) if pd.notna(through) else "",
            headlines=headline_rows(quality),
            plot=base64.b64encode(plot).decode(),
            by_sub_model=rows_by_slice(quality, "r_by_sub_model"),
            by_pitch_type=rows_by_slice(quality, "r_within_pitch_type"),
            bias=rows_by_slice(quality, "bias_per_100"),
            verdict=next((v for v in reversed(read_verdicts(store)) if v.candidate == champion.id and v.passed), None),
        )
        .encode()
    )
