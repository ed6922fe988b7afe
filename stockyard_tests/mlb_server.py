"""Baseball Savant and the Stats API on loopback, with the faults that the real ones have."""

import json
import random
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pandas as pd

from stockyard_assets.simulation.league import csv_bytes

FAULTS = ("504", "524", "429", "html", "empty", "error_column", "hang_up")
SAVANT_FAULTS = (*FAULTS, "capped", "other_day", "header_only", "shrunken", "cut_short")
GAME_TYPES = {"R": ["R"], "S": ["S"], "PO": ["F", "D", "L", "W"]}


class MlbServer(ThreadingHTTPServer):
    def __init__(self, pitches, minors=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pitches, self.fault_rate = pitches, 0.0
        self.games = pitches.groupby("game_pk").agg({"game_date": "first", "game_type": "first", "inning": "max"})
        self.season = pitches["game_date"].max().year
        self.requests, self.faults, self.agents = Counter(), Counter(), set()
        self.forced = {}
        """A fault by day or path, served every time."""
        self.resumed = {}
        """The day on which a suspended game was finished, by game."""
        self.lines = {}
        """WAR by pitcher, or None for one whom the sabermetrics leave out."""
        self.longest_page = 5000
        self.minors, self.ignores_the_level, self.sports = minors, False, set()
        """Triple-A's pitches, which have the same schedule."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def environment(self):
        url = f"http://127.0.0.1:{self.server_port}"
        return {"STOCKYARD_SAVANT_URL": url, "STOCKYARD_STATS_API_URL": f"{url}/api/v1"}

    @property
    def days_asked(self):
        return sorted(key for key in self.requests if not key.startswith("/"))

    def fault_for(self, key, faults):
        """The same for a given request and attempt, whatever order the threads arrive in."""
        self.requests[key] += 1
        chance = random.Random(f"{key} {self.requests[key]}")
        fault = self.forced.get(key) or (chance.choice(faults) if chance.random() < self.fault_rate else None)
        self.faults[fault] += 1
        return fault

    def day(self, path, query, fault):
        types = [kind for asked in query["hfGT"].split("|") for kind in GAME_TYPES.get(asked, [])]
        asks_for_minors = "minors" in path and (query.get("minors"), query.get("hfLevel")) == ("true", "AAA|")
        level = self.minors if asks_for_minors and not self.ignores_the_level else self.pitches
        rows = level[level["game_date"].between(query["game_date_gt"], query["game_date_lt"])]
        rows = rows[rows["game_type"].isin(types)].sort_values(["game_pk", "at_bat_number", "pitch_number"])
        if fault == "capped":
            rows = self.pitches.sample(25_000, replace=True, random_state=0).assign(
                game_date=pd.Timestamp(query["game_date_gt"])
            )
        elif fault == "other_day":
            rows = self.pitches[~self.pitches.index.isin(rows.index)][:300]
        elif fault in ("header_only", "shrunken"):
            rows = rows[:0] if fault == "header_only" else rows[len(rows) // 2 :]
        return csv_bytes(rows)

    def stats_api(self, path, query):
        year = int(query.get("season") or query["startDate"][:4])
        self.sports.add(query.get("sportId"))
        if path == "/seasons":
            dates = {"springStartDate": f"{year}-02-22", "regularSeasonStartDate": f"{year}-03-28"}
            return {
                "seasons": [dates | {"regularSeasonEndDate": f"{year}-09-30", "postSeasonEndDate": f"{year}-10-30"}]
            }
        if path == "/schedule":
            games = self.games[self.games["game_date"].between(query["startDate"], query["endDate"])]
            return {"dates": [listing for pk, game in games.iterrows() for listing in self._listings(pk, game)]}
        ids = sorted(self.lines) if year == self.season else []
        if path == "/sports/1/players":
            return {"people": [{"id": i, "fullName": f"Sim Player {i}", "birthDate": "1996-08-01"} for i in ids]}
        counts = {
            "gamesPitched": 30,
            "gamesStarted": 0,
            "outs": 100,
            "battersFaced": 140,
            "strikeOuts": 35,
            "era": "-.--",
        }
        splits = [
            {
                "player": {"id": i, "fullName": f"Sim Player {i}"},
                "stat": counts if query["stats"] == "season" else {"war": self.lines[i]},
            }
            for i in (ids if query.get("playerPool") == "ALL" else ids[:50])
        ]
        if query["stats"] == "sabermetrics":
            splits = [split for split in splits if split["stat"]["war"] is not None]
        # Everyone is tied, so each request ranks them afresh.
        random.Random(self.requests[path]).shuffle(splits)
        first, size = int(query.get("offset", 0)), min(int(query["limit"]), self.longest_page)
        return {"stats": [{"totalSplits": len(splits), "splits": splits[first : first + size]}]}

    def _listings(self, pk, game):
        status = {"detailedState": "Final" if game["inning"] >= 9 else "Completed Early: Rain"}
        day = f"{game['game_date']:%Y-%m-%d}"
        listed = {"gamePk": pk, "officialDate": day, "gameType": game["game_type"], "status": status}
        postponed = listed | {"gamePk": pk + 5000_000, "status": {"detailedState": "Postponed"}}
        return [{"date": on, "games": [listed, postponed]} for on in {day, self.resumed.get(pk, day)}]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        query, path = dict(parse_qsl(url.query)), url.path.removeprefix("/api/v1")
        server.agents.add(self.headers["User-Agent"])
        is_savant = path in ("/statcast_search/csv", "/statcast-search-minors/csv")
        fault = server.fault_for(query["game_date_gt"], SAVANT_FAULTS) if is_savant else server.fault_for(path, FAULTS)
        if fault == "hang_up":
            return
        junk = {
            "html": b"<html><body>Just a moment</body></html>",
            "empty": b"",
            "error_column": b"error\nQuery Timeout\n",
        }
        status = int(fault) if fault and fault.isdigit() else 200
        body = b"" if status != 200 else junk.get(fault)
        if body is None:
            body = server.day(path, query, fault) if is_savant else json.dumps(server.stats_api(path, query)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut_short" else body)

    def log_message(self, *_):
        pass
