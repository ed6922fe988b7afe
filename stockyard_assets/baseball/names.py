"""Players' names, however they are spelled."""

import unicodedata

SUFFIXES = ("jr", "sr", "ii", "iii", "iv")


def first_last(name: str) -> str:
    last, comma, first = name.partition(",")
    return " ".join((f"{first} {last}" if comma else name).split())


def folded(text: str) -> str:
    """Lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.replace("-", " ").replace(",", " ")).casefold()
    return " ".join("".join(c for c in letters if c.isalnum() or c.isspace()).split())
