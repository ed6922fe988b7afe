"""Names of players and pitches, however they are spelled."""

import re
import unicodedata

from stockyard_assets.baseball.vocabulary import OTHER_PITCH_NAMES, PITCH_TYPES

SUFFIXES = ("jr", "sr", "ii", "iii", "iv")


def first_last(name: str) -> str:
    last, comma, first = name.partition(",")
    return " ".join((f"{first} {last}" if comma else name).split())


def name_words(name: str) -> list[str]:
    """Folded, with initials run together, so that "A. J." is "AJ"."""
    return re.sub(r"\b(\w) (?=\w\b)", r"\1", folded(name.replace(".", ". "))).split()


def name_key(name: str) -> str:
    """What stays the same from one site to another: no order, no "Jr." and no middle initial."""
    words = name_words(name)
    return " ".join(sorted(word for word in words if word not in SUFFIXES and (len(word) > 1 or len(words) < 3)))


def pitch_code(text: str) -> str:
    """The Statcast code of a pitch's name. Any other text stands for itself."""
    names = {folded(name): code for code, (name, _) in PITCH_TYPES.items()} | OTHER_PITCH_NAMES
    return names.get(folded(text), text.upper())


def folded(text: str) -> str:
    """Lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.replace("-", " ").replace(",", " ")).casefold()
    return " ".join("".join(c for c in letters if c.isalnum() or c.isspace()).split())
