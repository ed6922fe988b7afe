"""Devices' rows as rows of `pitches`: with ids, numbered plate appearances, a score and a flight."""

import hashlib
import re

import numpy as np
import pandas as pd

from stockyard_assets.baseball.flight import ACCELERATION, VELOCITY, solve_flight
from stockyard_assets.baseball.names import first_last, name_words
from stockyard_assets.baseball.physics import TYPICAL_EXTENSION_FT
from stockyard_assets.baseball.pitch_id import LARGEST, pitch_ids
from stockyard_assets.baseball.vocabulary import REGULAR_SEASON
from stockyard_assets.compute.groups import lookup, starts_of_runs, translated
from stockyard_assets.sources.devices.device import with_every_column
from stockyard_assets.store.tables.pitches import PITCHES

# Above MLB's ids of games, and above every device's ids of players.
FIRST_MADE_GAME, FIRST_MADE_PLAYER, PLAYER_NUMBERS = 10**9, 10**12, 10**12


def as_pitches(rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` are in the order of game and pitch. The result has no `status`, and its `pitch_type` is the tag."""
    games = {
        game: _number(game, FIRST_MADE_GAME, LARGEST["game_pk"] - FIRST_MADE_GAME)
        for game in rows["source_game_id"].unique()
    }
    other_side = rows["hand"].map({"L": "R", "R": "L"}).astype("str")
    pitches = rows.assign(
        game_pk=lookup(rows["source_game_id"], games, 0),
        game_date=rows.groupby("source_game_id")["game_date"].transform("min"),
        game_type=REGULAR_SEASON,
        zone="umpired",
        pitcher=_player_ids(rows, "pitcher", rows["team"]),
        batter=_player_ids(rows, "batter", rows["opponent"]),
        catcher=_player_ids(rows, "catcher", rows["team"]),
        name=translated(rows["pitcher_name"], first_last),
        stand=rows["batter_side"].mask(rows["batter_side"] == "S", other_side),
        pitch_type=rows["tagged_type"],
        inning=rows["inning"].fillna(1),
        **_flight(rows),
    )
    pitches = pitches.assign(**_numbering(pitches), **_scores(pitches))
    pitches = with_every_column(pitches, PITCHES).assign(pitch_id=pitch_ids(pitches))
    return pitches[[name for name in PITCHES.names if name != "status"]]


def _number(text: str, first: int, numbers: int) -> int:
    return first + int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) % numbers


def _player_ids(rows: pd.DataFrame, role: str, team: pd.Series) -> np.ndarray:
    """The file's id, else the one that his name and team have in another row, else one made from those, else 0."""
    name = translated(rows[f"{role}_name"], lambda name: " ".join(sorted(name_words(name))))
    # Teams are often named with their year.
    who = name + " of " + translated(team, lambda code: re.sub(r"[\W\d]", "", code.lower(), flags=re.ASCII))
    listed = rows[f"{role}_id"]
    codes = listed.fillna(listed.groupby(who).transform("first")).fillna(who)
    numbers = {
        code: int(code)
        if code.isdecimal() and int(code) < FIRST_MADE_PLAYER
        else _number(code, FIRST_MADE_PLAYER, PLAYER_NUMBERS)
        for code in codes.dropna().unique()
    }
    return lookup(codes, numbers, 0)


def _numbering(pitches: pd.DataFrame) -> dict[str, np.ndarray]:
    """A device numbers batters within the half-inning. A number that it skips is skipped here too, as a hole."""
    game, inning, top, batter = (pitches[name].to_numpy() for name in ("game_pk", "inning", "top_of_inning", "batter"))
    listed, listed_pitch = pitches["appearance"].fillna(0).to_numpy(), pitches["pitch_of_appearance"].to_numpy(float)
    new_half = starts_of_runs(game, inning, top)
    follows_an_ending = np.roll(pitches["event"].notna().to_numpy(), 1)
    new = new_half | starts_of_runs(listed) | follows_an_ending | pitches["balls"].isna().to_numpy()
    new |= (listed == 0) & (starts_of_runs(batter) | ((pitches["balls"] == 0) & (pitches["strikes"] == 0)).to_numpy())
    step = np.where(new_half, listed, np.diff(listed, prepend=0)).clip(1) * new
    at_bat = pd.Series(step).groupby(game).cumsum().to_numpy(int)
    pitch_step = np.nan_to_num(np.where(new, listed_pitch, np.diff(listed_pitch, prepend=0)), nan=1).clip(1)
    pitch = pd.Series(pitch_step).groupby(np.cumsum(new)).cumsum().to_numpy(int)
    # No real plate appearance is this long, so a file that says so has lost its batters.
    overflow = pitch // LARGEST["pitch_number"]
    at_bat = at_bat + pd.Series(np.diff(overflow, prepend=0).clip(0)).groupby(game).cumsum().to_numpy()
    return {"at_bat_number": at_bat, "pitch_number": pitch % LARGEST["pitch_number"]}


def _scores(pitches: pd.DataFrame) -> dict[str, pd.Series]:
    both = pitches.groupby("game_pk")["runs"].cumsum()
    own = pitches.groupby(["game_pk", "top_of_inning"])["runs"].cumsum()
    return {"bat_score": own - pitches["runs"], "post_bat_score": own, "fld_score": both - own}


def _flight(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """Where the device gives none, the one that joins release and plate with the pitch's break, in standard air."""
    with np.errstate(invalid="ignore", divide="ignore"):
        solved = solve_flight(rows.assign(extension_ft=rows["extension_ft"].fillna(TYPICAL_EXTENSION_FT)))
    given = rows[[*VELOCITY, *ACCELERATION]].notna().all(axis=1)
    return {name: rows[name].where(given, values) for name, values in solved.items()}
