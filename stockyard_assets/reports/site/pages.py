"""The pages themselves. Users' text is escaped by Jinja here, and set as text nodes in the browser."""

from typing import TYPE_CHECKING

import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.reports.quality_summary import describe_samples, summarise
from stockyard_assets.reports.quality_tables import headlines_by_season, rows_by_slice
from stockyard_assets.reports.site.curves import curves_of
from stockyard_assets.reports.site.index import TEMPLATES
from stockyard_assets.reports.site.packing import packed
from stockyard_assets.reports.wording import provenance
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import GAME_GRADES

if TYPE_CHECKING:
    from stockyard_assets.reports.site.contents import Contents


def season_page(contents: "Contents") -> bytes:
    data = {"league": packed(contents.league), "details": packed(contents.details)}
    return TEMPLATES.get_template("season.html").render(contents=contents, **data).encode()


def quality_page(store: Store, champion: Bundle, quality: pd.DataFrame) -> bytes:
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
            seasons=store.seasons(GAME_GRADES),
            headlines=headlines_by_season(quality),
            reliability=curves_of(quality, "reliability"),
            noise=curves_of(quality, "noise_curve"),
            by_sub_model=rows_by_slice(quality, "r_by_sub_model"),
            by_pitch_type=rows_by_slice(quality, "r_within_pitch_type"),
            bias=rows_by_slice(quality, "bias_per_100"),
            verdict=next((v for v in reversed(read_verdicts(store)) if v.candidate == champion.id and v.passed), None),
        )
        .encode()
    )
