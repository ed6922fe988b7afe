"""Season dates, finished games, players and pitching lines from the MLB Stats API."""

import json
from collections.abc import Callable
from datetime import date
from typing import Any, TypeVar

import httpx
import pandas as pd

from stockyard_assets.baseball.rates import season_age
from stockyard_assets.baseball.teams import MLB, TRIPLE_A
from stockyard_assets.baseball.vocabulary import GAME_TYPES
from stockyard_assets.sources.http import ATTEMPTS, ServiceError, fetch
from stockyard_assets.store.tables.lines import PLAYERS, REPORTED_LINES, SCHEDULE

Parsed = TypeVar("Parsed")
Json = dict[str, Any]

# Pages are ranked by ERA and can break inside a tie, so everyone is asked for at once. No season has had 900 pitchers.
EVERYONE = 3000
SPORT_IDS = {MLB: 1, TRIPLE_A: 11}
PLAYED = ("Final", "Completed Early")


class NoWarError(ServiceError):
    """One season's lines came without WAR, which says nothing of the other seasons'."""


def fetch_season_dates(client: httpx.Client, season: int, league: str, attempts: int = ATTEMPTS) -> tuple[date, date]:
    """From the first spring game to the last of the postseason."""

    def parse(reply: Json) -> tuple[date, date]:
        dates = reply["seasons"][0]
        first = dates.get("springStartDate") or dates["regularSeasonStartDate"]
        last = dates.get("postSeasonEndDate") or dates["regularSeasonEndDate"]
        return date.fromisoformat(first), date.fromisoformat(last)

    return _get(client, "/seasons", {"sportId": SPORT_IDS[league], "season": season}, parse, attempts)


def fetch_schedule(client: httpx.Client, season: int, league: str) -> pd.DataFrame:
    def parse(reply: Json) -> pd.DataFrame:
        listings = [
            (
                season,
                game["gamePk"],
                pd.Timestamp(game["officialDate"]),
                pd.Timestamp(day["date"]),
                game["gameType"],
                game.get("scheduledInnings", 9) if game["status"]["detailedState"] == "Final" else 1,
                game.get("venue", {}).get("name"),
            )
            for day in reply["dates"]
            for game in day["games"]
            if game["status"]["detailedState"].startswith(PLAYED) and game["gameType"] in GAME_TYPES
        ]
        # A resumed game is listed on both of its days.
        games = pd.DataFrame(listings, columns=SCHEDULE.names).sort_values(["game_pk", "finished_on"])
        return games.drop_duplicates("game_pk", keep="last", ignore_index=True)

    first, last = fetch_season_dates(client, season, league)
    query = {
        "sportId": SPORT_IDS[league],
        "gameType": ",".join(GAME_TYPES),
        "startDate": str(first),
        "endDate": str(last),
    }
    return _get(client, "/schedule", query, parse)


def fetch_players(client: httpx.Client, season: int) -> pd.DataFrame:
    def parse(reply: Json) -> pd.DataFrame:
        people = [
            (season, p["id"], p["fullName"], p.get("birthDate"), p.get("primaryPosition", {}).get("abbreviation"))
            for p in reply["people"]
        ]
        players = pd.DataFrame(people, columns=PLAYERS.names).drop_duplicates("player")
        return players.assign(birth_date=pd.to_datetime(players["birth_date"]))

    return _get(client, "/sports/1/players", {"season": season}, parse)


def fetch_lines(client: httpx.Client, season: int, players: pd.DataFrame) -> pd.DataFrame:
    counts, advanced = _stats(client, season, "season"), _stats(client, season, "sabermetrics")
    if len(counts) and "war" not in advanced:
        raise NoWarError(f"the Stats API has no WAR for {season}")

    def number(stats: pd.DataFrame, name: str) -> pd.Series:
        # A rate with no innings behind it comes as "-.--".
        return pd.to_numeric(stats.reindex(index=counts.index, columns=[name])[name], errors="coerce").astype(float)

    born = pd.to_datetime(players.set_index("player")["birth_date"].reindex(counts.index))
    batters = number(counts, "battersFaced").clip(1)
    lines = pd.DataFrame(
        {
            "season": season,
            "name": counts.get("name"),
            "age": season_age(born, season),
            "games": number(counts, "gamesPitched").fillna(number(counts, "gamesPlayed")),
            "starts": number(counts, "gamesStarted"),
            "innings": number(counts, "outs") / 3,
            "saves": number(counts, "saves"),
            "strikeout_rate": number(counts, "strikeOuts") / batters,
            "walk_rate": number(counts, "baseOnBalls") / batters,
            "era": number(counts, "era"),
            "fip": number(advanced, "fip"),
            "xfip": number(advanced, "xfip"),
            "leverage": number(advanced, "gmli"),
            "war": number(advanced, "war"),
            "source": "stats_api",
        },
        index=counts.index,
    )
    # A two-way player's row can come with no pitching in it.
    return (
        lines.dropna(subset=["games", "innings"])
        .rename_axis("pitcher")
        .reset_index()
        .reindex(columns=REPORTED_LINES.names)
    )


def _stats(client: httpx.Client, season: int, kind: str) -> pd.DataFrame:
    def parse(reply: Json) -> pd.DataFrame:
        block: Json = reply["stats"][0] if reply["stats"] else {"splits": [], "totalSplits": 0}
        rows = [
            {**split["stat"], "id": split["player"]["id"], "name": split["player"].get("fullName")}
            for split in block["splits"]
        ]
        pitchers = pd.DataFrame(rows or {"id": []}).drop_duplicates("id").set_index("id").sort_index()
        if len(pitchers) < block["totalSplits"]:
            raise ServiceError(f"the Stats API sent {len(pitchers):,} of its {block['totalSplits']:,} pitchers")
        return pitchers

    query = {"stats": kind, "group": "pitching", "season": season, "sportIds": 1, "gameType": "R", "playerPool": "ALL"}
    return _get(client, "/stats", query | {"limit": EVERYONE}, parse)


def _get(
    client: httpx.Client, path: str, query: Json, parse: Callable[[Json], Parsed], attempts: int = ATTEMPTS
) -> Parsed:
    def checked(reply: bytes) -> Parsed:
        try:
            return parse(json.loads(reply))
        except (ValueError, LookupError, TypeError) as error:
            raise ServiceError(f"the Stats API's reply to {path} is not as documented ({error!r})") from error

    return fetch(client, path, query, checked, attempts)
