"""A pitcher or a pitch type from what a user typed."""

import pandas as pd

from stockyard_assets.baseball.names import folded
from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.errors import StockyardError

CANDIDATES_LISTED = 8


def find_pitcher(query: str | int, pitchers: pd.DataFrame) -> int:
    """By id, whole name or part of one, in any order, case or accent. `pitchers` has `pitcher` and `name`."""
    names = pitchers.drop_duplicates("pitcher", keep="last").set_index("pitcher")["name"]
    words = folded(str(query)).split()
    if len(words) == 1 and words[0].isdecimal() and int(words[0]) in names.index:
        return int(words[0])
    spelled = names.map(folded)
    for matches in (lambda name: sorted(name.split()) == sorted(words), lambda name: set(words) <= set(name.split())):
        found = names[spelled.map(matches).astype(bool)] if words else names[:0]
        if len(found) == 1:
            return int(found.index[0])
        if len(found):
            raise StockyardError(f"{query!r} could be {_listed(found)}. Give the id in place of the name.")
    from rapidfuzz import fuzz, process

    near = process.extract(" ".join(words), spelled.to_dict(), scorer=fuzz.WRatio, limit=3)
    closest = f" The closest: {_listed(names.loc[[pitcher for *_, pitcher in near]])}." if near else ""
    raise StockyardError(f"No pitcher here is called {query!r}.{closest}")


def find_pitch_type(query: str) -> str:
    for code, (name, _) in PITCH_TYPES.items():
        if folded(query) in (code.lower(), folded(name)):
            return code
    raise StockyardError(f"{query!r} is not a pitch type. Use one of {', '.join(PITCH_TYPES)}.")


def _listed(names: pd.Series) -> str:
    listed = ", ".join(f"{name} ({pitcher})" for pitcher, name in names[:CANDIDATES_LISTED].items())
    return listed + (f" and {len(names) - CANDIDATES_LISTED} more" if len(names) > CANDIDATES_LISTED else "")
