"""Pictures and packets to pass on."""

from __future__ import annotations

import os
from dataclasses import replace
from datetime import date as Date
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from stockyard_assets.api.cards import picture_format, save_figure
from stockyard_assets.api.folders import (
    DataDir,
    Day,
    choose_graded_pitcher,
    choose_pitcher,
    noted,
    open_folder,
    open_store,
    parse_day,
    season_note,
)
from stockyard_assets.api.grading import Graded, Pitches, graded_file
from stockyard_assets.errors import StockyardError
from stockyard_assets.reports.wording import data_credit
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import GAME_GRADES, PITCHER_GRADES

if TYPE_CHECKING:
    from stockyard_assets.reports.summary.contents import Summary

TEAMS_LISTED = 12


def summary(
    name: str | int,
    date: Day = None,
    season: int | None = None,
    *,
    source: Pitches = None,
    out: str | os.PathLike[str] | None = None,
    data_dir: DataDir = None,
) -> Summary:
    """One page on his outing of `date`, or on his `season`. `out` also draws it, as PNG, SVG or PDF.

    With neither it is of his latest stored outing or, from a `source`, of all his pitches there.
    """
    day = parse_day(date)
    if day and season not in (None, day.year):
        raise StockyardError(f"{day} is not in {season}. Give a date for an outing, or a season for all of it.")
    if out:
        picture_format(out)
    if source is None:
        page = _stored_summary(name, day, season, data_dir)
    else:
        page = _file_summary(name, day, season, graded_file(source, data_dir))
    if out:
        save_figure(page.figure(), out)
    return page


def report(
    pitches: Pitches, out: str | os.PathLike[str], *, team: str | None = None, data_dir: DataDir = None
) -> pd.DataFrame:
    """Writes a staff overview and a page a pitcher, as `.html` or `.pdf`, and returns the overview.

    `team` keeps only the pitches thrown for it.
    """
    from stockyard_assets.reports.packet.advice import advise
    from stockyard_assets.reports.packet.contents import Packet

    if (ending := Path(out).suffix.lower()) not in (".html", ".htm", ".pdf"):
        raise StockyardError(f"{out} must end in .html or .pdf.")
    graded = graded_file(pitches, data_dir)
    thrown = graded.file.thrown
    wanted = _thrown_for(team, graded) if team else pd.Series(True, thrown.index)
    summaries = _summaries(graded, wanted)
    note = graded.note
    if len(without := set(thrown.loc[wanted, "pitcher"]) - {page.overall["pitcher"] for page in summaries}):
        note += f" No pitch could be graded, so there is no page, for {', '.join(graded.file.names[sorted(without)])}."
    store = open_folder(data_dir)
    advice = advise(summaries, graded.file, wanted, graded.bundle, graded.constants, None if store.simulated else store)
    packet = Packet(summaries, advice, note)
    if ending == ".pdf":
        from stockyard_assets.reports.packet.pdf import packet_pdf as render
    else:
        from stockyard_assets.reports.packet.page import packet_html as render
    write_bytes(Path(out), render(packet))
    return noted(packet.overview(), note, left_out=graded.file.left_out)


def _stored_summary(name: str | int, day: Date | None, season: int | None, data_dir: DataDir) -> Summary:
    from stockyard_assets.daily.start import games_on
    from stockyard_assets.reports.summary.stored import outing_summary, season_summary

    store = open_store(data_dir)
    credit = data_credit(Settings.load(store).league, store.simulated)
    if season and not day:
        pitcher = int(choose_graded_pitcher(store, name, season)["pitcher"])
        note = season_note(store, season, store.read(PITCHER_GRADES, season, ["last_game"])["last_game"].max())
        return season_summary(store, pitcher, season, f"Regular season. {note}{credit}")
    people = store.read(GAME_GRADES, columns=["season", "pitcher", "name"])
    him = choose_pitcher(name, people, day.year if day else None, store)
    season = int(him["season"])
    games = games_on(store.read(GAME_GRADES, season, where=[("pitcher", "==", int(him["pitcher"]))]), day)
    return outing_summary(store, games, season_note(store, season) + credit)


def _file_summary(name: str | int, day: Date | None, season: int | None, graded: Graded) -> Summary:
    from stockyard_assets.daily.start import games_on

    file = graded.file
    people = file.pitches[["season", "pitcher"]].drop_duplicates()
    him = choose_pitcher(name, people.assign(name=people["pitcher"].map(file.names)), season)
    wanted = file.thrown["pitcher"] == him["pitcher"]
    if day or season:
        his = file.thrown[wanted & file.thrown["pitch_id"].isin(file.pitches["pitch_id"])].dropna(subset="game_date")
        if his.empty:
            raise StockyardError(f"{him['name']}'s pitches have no date. Leave out --date and --season.")
        if day:
            games_on(his.drop_duplicates("game_date"), day)
        days = file.thrown["game_date"]
        wanted &= days == pd.Timestamp(day) if day else days.dt.year == season
    return replace(_summaries(graded, wanted)[0], remarks=" ".join(file.notes))


def _summaries(graded: Graded, wanted: pd.Series) -> list[Summary]:
    from stockyard_assets.reports.summary.any_file import file_summaries

    source = graded.note.removesuffix(" ".join(graded.file.notes)).strip()
    return file_summaries(graded.file, wanted, graded.bundle, graded.constants, source)


def _thrown_for(team: str, graded: Graded) -> pd.Series:
    from stockyard_assets.baseball.teams import spellings_of

    thrown = graded.file.thrown
    teams = sorted(set(thrown.loc[thrown["pitch_id"].isin(graded.file.pitches["pitch_id"]), "team"].dropna()) - {""})
    typed = {spelling.casefold() for spelling in (team, *spellings_of(team))}
    if not (meant := [code for code in teams if code.casefold() in typed]):
        from rapidfuzz import process

        nearest = [code for code, *_ in process.extract(team, teams, processor=str.casefold, limit=TEAMS_LISTED)]
        choices = f"The nearest: {', '.join(nearest)}." if teams else "They name no team."
        raise StockyardError(f"No graded pitch in these files was thrown for {team!r}. {choices}")
    return thrown["team"].isin(meant)
