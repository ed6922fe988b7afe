"""What people type into a device, slips and all."""

from collections.abc import Mapping

import pandas as pd
from rapidfuzz import fuzz, process

from stockyard_assets.compute.groups import translated
from stockyard_assets.sources.files.sheet import squashed

# One letter wrong in a word of ten still scores 90.
LEAST_LIKENESS = 88
UNDEFINED = ("undefined", "other", "unknown")
SIDES = {"right": "R", "r": "R", "left": "L", "l": "L", "switch": "S", "both": "S"}
# A plain "Fastball" can be either kind, and is kept apart from a four-seamer by the code FB.
TAGS = {
    "fastball": "FB",
    "fb": "FB",
    **dict.fromkeys(["fourseamfastball", "fourseam", "4seamfastball", "4seam", "ff"], "FF"),
    **dict.fromkeys(["sinker", "twoseamfastball", "twoseam", "2seamfastball", "2seam", "oneseamfastball", "si"], "SI"),
    **{"cutter": "FC", "cutfastball": "FC", "slider": "SL", "sweeper": "ST", "slurve": "SV", "screwball": "SC"},
    **{"curveball": "CU", "curve": "CU", "cb": "CU", "knucklecurve": "KC", "changeup": "CH", "change": "CH"},
    **{"splitter": "FS", "splitfinger": "FS", "forkball": "FO", "knuckleball": "KN"},
    **{code.lower(): code for code in ("FC", "SL", "ST", "SV", "CU", "KC", "CH", "FS", "FO", "KN")},
}


def match_vocabulary(typed: pd.Series, vocabulary: Mapping[str, str], keep_unknown: bool = False) -> pd.Series:
    """The meaning of the nearest word in the vocabulary. Any other word is emptied, or kept to be counted."""

    def meaning(word: str) -> str | None:
        if match := process.extractOne(
            squashed(word), list(vocabulary), scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS
        ):
            return vocabulary[match[0]]
        return word if keep_unknown and squashed(word) not in UNDEFINED else None

    return translated(typed, meaning)
