"""Teams, by Savant's codes, and which league a game belongs to."""

import re

MLB, TRIPLE_A = "mlb", "aaa"
ON_SAVANT = (MLB, TRIPLE_A)
MLB_TEAMS = {
    *("ATH", "ATL", "AZ", "BAL", "BOS", "CHC", "CIN", "CLE", "COL", "CWS", "DET", "HOU", "KC", "LAA", "LAD", "MIA"),
    *("MIL", "MIN", "NYM", "NYY", "OAK", "PHI", "PIT", "SD", "SEA", "SF", "STL", "TB", "TEX", "TOR", "WSH"),
}
TRIPLE_A_TEAMS = {
    *("BUF", "CLT", "COL", "DUR", "GWN", "IND", "IOW", "JAX", "LHV", "LOU", "MEM", "NAS", "NOR", "OMA", "ROC"),
    *("STP", "SWB", "SYR", "TOL", "WOR", "ABQ", "ELP", "LV", "OKC", "RNO", "RR", "SAC", "SL", "SUG", "TAC"),
}
# Each line is one club, as Savant, FanGraphs, Baseball-Reference, ESPN and Retrosheet write it.
SAME_CLUB = [
    ("ATH", "OAK"),
    ("AZ", "ARI"),
    ("CHC", "CHN"),
    ("CWS", "CHW", "CHA"),
    ("KC", "KCR", "KCA"),
    ("LAA", "ANA"),
    ("LAD", "LAN"),
    ("MIA", "FLA", "FLO"),
    ("NYM", "NYN"),
    ("NYY", "NYA"),
    ("SD", "SDP", "SDN"),
    ("SF", "SFG", "SFN"),
    ("STL", "SLN"),
    ("TB", "TBR", "TBA", "TBD"),
    ("WSH", "WSN", "WAS"),
]
SIMULATED_TEAM = re.compile(r"S\d\d")
# COL is also Triple-A's Columbus and the Classic's Colombia, and CHN is China.
SHARED_CODES = {"COL", "CHN"}
_ONLY_IN_MLB = MLB_TEAMS.union(*SAME_CLUB) - SHARED_CODES


def spellings_of(team: str) -> tuple[str, ...]:
    """Every code of this club, the given one first."""
    code = team.strip().upper()
    return (code, *next((club for club in SAME_CLUB if code in club), ()))


def league_of(home: str, away: str) -> str | None:
    """MLB, Triple-A or neither. Savant does not give the level, so the teams must; one will do, as codes change."""
    if any(team in _ONLY_IN_MLB or SIMULATED_TEAM.fullmatch(team) for team in (home, away)):
        return MLB
    return TRIPLE_A if {home, away} & (TRIPLE_A_TEAMS - SHARED_CODES) else None
