"""Refit the shipped projection weights on a built folder: `python -m stockyard_assets.projection.shipping DIR 2023`."""

import argparse
from pathlib import Path

from stockyard_assets.projection.history import build_pitcher_seasons
from stockyard_assets.projection.projector import SHIPPED, Projector, fit_projector
from stockyard_assets.projection.record import Record
from stockyard_assets.projection.rolling import planned_innings, training_rows, with_outcomes
from stockyard_assets.projection.stored import read_record, seasons_with_lines
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.projections import WHOLE_SEASON


def fit_from_nothing(record: Record) -> Projector:
    """The record needs several finished seasons of lines, and one whole season of games with held-out grades."""
    rows, year = build_pitcher_seasons(record), max(record.seasons) + 1
    # Replays take the pre-season innings as an input, so a first fit, without them, supplies those.
    planned = rows.assign(innings=0.0, chance_to_pitch=0.0)
    for _ in range(2):
        known = [
            part
            for season, own in planned.groupby("season")
            for part in with_outcomes(record, season, own, planned_innings(own))
        ]
        projector = fit_projector(training_rows(known, year), year, None)
        planned = projector.project(rows, WHOLE_SEASON)
    return projector.model_copy(update={"own_fit": False})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("through", type=int, help="The last season to learn from.")
    arguments = parser.parse_args()
    store = Store(arguments.data_dir.resolve())
    seasons = [season for season in seasons_with_lines(store) if season <= arguments.through]
    SHIPPED.write_text(fit_from_nothing(read_record(store, seasons)).model_dump_json() + "\n", encoding="utf-8")
