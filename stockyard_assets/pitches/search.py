"""A pitcher or a pitch type from what a user typed. Every command uses this one lookup."""

from collections.abc import Callable, Collection

import pandas as pd

from stockyard_assets.baseball.names import SUFFIXES, name_key, name_words, pitch_code
from stockyard_assets.baseball.teams import spellings_of
from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.errors import StockyardError, UnknownNameError
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.lines import PITCHERS, PLAYERS, REPORTED_LINES

CANDIDATES_LISTED = 8


def directory(store: Store) -> pd.DataFrame:
    """Everyone whom the folder knows, under every spelling: `pitcher`, `name` and, if he has pitches, `team`."""
    players = store.read(PLAYERS, columns=["player", "name"]).rename(columns={"player": "pitcher"})
    lines, pitchers = (
        store.read(REPORTED_LINES, columns=["pitcher", "name"]),
        store.read(PITCHERS, columns=["pitcher", "name", "team"]),
    )
    return pd.concat([players, lines[lines["pitcher"] > 0], pitchers], ignore_index=True)


def find_pitcher(
    query: str | int, people: pd.DataFrame, likely: Collection[int] | None = None, role: str = "pitcher"
) -> int:
    """By id, or by a name or part of one, in any order, case or accent. A team's code may follow the name.

    `people` has `pitcher` and `name`, and may have `team`. Among namesakes, one who alone is `likely` is meant.
    """
    people = people.reindex(columns=["pitcher", "name", "team"]).drop_duplicates(keep="last")
    words = name_words(str(query))
    if len(words) == 1 and words[0].isdecimal() and int(words[0]) in set(people["pitcher"]):
        return int(words[0])
    found = _matches(words, people)
    if found.empty and len(words) > 1:
        found = _matches(words[:-1], people[people["team"].isin(spellings_of(words[-1]))])
    if found.empty:
        raise UnknownNameError(f"No {role} here is called {query!r}.{_closest(words, people)}")
    if likely is not None and found["pitcher"].isin(likely).any():
        found = found[found["pitcher"].isin(likely)]
    # "Jr." or a middle initial tells namesakes apart when it is typed, and never by being left out.
    if extra := set(words) - set(name_key(" ".join(words)).split()):
        exact = found[[extra <= set(name_words(name)) for name in found["name"]]]
        found = exact if len(exact) else found
    if found["pitcher"].nunique() > 1:
        candidates = _listed(people[people["pitcher"].isin(found["pitcher"])])
        raise StockyardError(f"{query!r} could be {candidates}. Give the id in place of the name.")
    return int(found["pitcher"].iloc[0])


def find_pitch_type(query: str) -> str:
    if (code := pitch_code(query.strip())) not in PITCH_TYPES:
        raise StockyardError(f"{query!r} is not a pitch type. Use one of {', '.join(PITCH_TYPES)}.")
    return code


def _matches(words: list[str], people: pd.DataFrame) -> pd.DataFrame:
    """The whole name; failing that, some of its words; failing that, their beginnings, as Matt for Matthew."""
    key, plain = name_key(" ".join(words)), [word for word in words if word not in SUFFIXES]
    spellings = {name: name_words(name) for name in people["name"].unique()}
    tests: list[Callable[[str], bool]] = [
        lambda name: max(plain, key=len) in spellings[name] and name_key(name) == key,
        lambda name: set(plain) <= set(spellings[name]),
        lambda name: len(plain) > 1 and all(any(own.startswith(word) for own in spellings[name]) for word in plain),
    ]
    for test in tests if plain else []:
        if names := list(filter(test, spellings)):
            return people[people["name"].isin(names)]
    return people[:0]


def _closest(words: list[str], people: pd.DataFrame) -> str:
    from rapidfuzz import fuzz, process

    names = people.drop_duplicates("pitcher", keep="last").set_index("pitcher")["name"]
    near = process.extract(" ".join(words), names.map(name_key).to_dict(), scorer=fuzz.WRatio, limit=3)
    nearest = [people[people["pitcher"] == pitcher] for *_, pitcher in near]
    return f" The closest: {_listed(pd.concat(nearest))}." if nearest else ""


def _listed(people: pd.DataFrame) -> str:
    latest = people.groupby("pitcher", sort=False).last()
    listed = ", ".join(
        f"{name} ({pitcher}{f', {team}' if pd.notna(team) else ''})"
        for pitcher, name, team in latest[:CANDIDATES_LISTED].itertuples()
    )
    return listed + (f" and {len(latest) - CANDIDATES_LISTED} more" if len(latest) > CANDIDATES_LISTED else "")
