"""The waterfall card."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from stockyard_assets.api.folders import DataDir, choose_pitcher, data_folder, open_folder
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.errors import StockyardError
from stockyard_assets.explain.explanations import UNIT_TABLES, Explanations
from stockyard_assets.pitches.search import find_pitch_type
from stockyard_assets.reports.waterfall import Subject, unit_waterfall
from stockyard_assets.reports.wording import data_credit, provenance
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import PITCH_TYPE_GRADES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PUBLISHED_DPI = 170


def explanations(data_dir: DataDir = None) -> Explanations:
    """The stored SHAP units. `data_dir` may also be a copied `shap` folder, or any folder that holds one."""
    if ((folder := data_folder(data_dir)) / "meta.json").exists():
        return Explanations.in_folder(folder)
    store = Store.for_reading(folder)
    return Explanations.in_folder(store.shap, store.champion_id())


def card(
    name: str | int,
    pitch_type: str,
    *,
    model: str = "stuff",
    target: str = "plus",
    season: int | None = None,
    by: str | None = None,
    versus: str | int | None = None,
    source: Explanations | None = None,
    data_dir: DataDir = None,
) -> Figure:
    """A waterfall from the league's value to this pitch's, `by` "feature" or "outcome".

    `versus` starts it from another season (2023), pitcher ("Tarik Skubal") or both ("Tarik Skubal 2023").
    `source` is what `explain` returned; by default the stored explanations.
    """
    from stockyard_assets.reports.card import draw_waterfall

    store = None if source else open_folder(data_dir)
    source, by = source or explanations(data_dir), by or ("outcome" if model == "location" else "feature")
    _refuse_what_has_no_card(source, model, target, by)
    units, code = source.features(), find_pitch_type(pitch_type)
    subject, other = _subject(source, store, units, model, name, code, season), None
    facts = subject.facts
    if versus is not None:
        asked = re.fullmatch(r"(.*?)[\s:,]*((?<!\d)20\d\d)?", str(versus).strip())
        assert asked, "the pattern matches any line"
        other = _subject(
            source, store, units, model, asked[1] or facts["pitcher"], code, int(asked[2] or facts["season"])
        )
    if store and target == "plus" and store.champion_id() == source.meta["champion"]:
        subject, other = _with_margin(subject, store, model), other and _with_margin(other, store, model)
    note = provenance(source.meta["through"][str(facts["season"])], source.meta["simulated"], facts["in_sample"])
    credit = data_credit(source.meta.get("league", MLB), source.meta["simulated"])
    footer = f"{note} Stockyard model {source.meta['champion']}.{credit}"
    return draw_waterfall(unit_waterfall(source.meta, subject, model, target, by, footer, other))


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """As PNG, SVG or PDF, by the file's ending."""
    from stockyard_assets.reports.style import image_bytes

    write_bytes(Path(path), image_bytes(figure, picture_format(path), PUBLISHED_DPI))


def picture_format(path: str | os.PathLike[str]) -> str:
    if (format := Path(path).suffix[1:].lower()) not in ("png", "svg", "pdf"):
        raise StockyardError(f"{path} must end in .png, .svg or .pdf.")
    return format


def _refuse_what_has_no_card(source: Explanations, model: str, target: str, by: str) -> None:
    targets = [name for name in source.meta["targets"] if not name.startswith("dp_")]
    for what, typed, choices in (
        ("model", model, UNIT_TABLES),
        ("target", target, targets),
        ("by", by, ("feature", "outcome")),
    ):
        if typed not in choices:
            raise StockyardError(f"--{what} {typed} is not one of {', '.join(choices)}.")
    if model == "location" and by == "feature":
        raise StockyardError("Location+ is split by outcome only. Use --by outcome.")
    if by == "outcome" and target != "plus":
        raise StockyardError("A split by outcome is of the grade itself. Leave out --target.")


def _with_margin(subject: Subject, store: Store, model: str) -> Subject:
    facts = subject.facts
    his = [("pitcher", "==", int(facts["pitcher"])), ("pitch_type", "==", facts["pt"])]
    margins = store.read(PITCH_TYPE_GRADES, int(facts["season"]), where=his)[f"{model}_plus_margin"]
    return replace(subject, margin=next(iter(margins), None))


def _subject(
    source: Explanations,
    store: Store | None,
    units: pd.DataFrame,
    model: str,
    name: str | int,
    code: str,
    season: int | None,
) -> Subject:
    chosen = choose_pitcher(name, units, season, store)
    his = units[(units["pitcher"] == chosen["pitcher"]) & (units["season"] == chosen["season"])]
    if code not in set(his["pt"]):
        raise StockyardError(f"{chosen['name']} threw no {code} in {chosen['season']}, only {', '.join(his['pt'])}.")
    rows = source.units(model, int(chosen["season"]))
    rows = rows[(rows["pitcher"] == chosen["pitcher"]) & (rows["pt"] == code)]
    if rows.empty:
        raise StockyardError(
            f"{chosen['name']}'s {code} has Stuff+ alone, since it was thrown with no batter or count."
        )
    return Subject(his[his["pt"] == code].to_dict("records")[0], rows.set_index("target").to_dict("index"))
