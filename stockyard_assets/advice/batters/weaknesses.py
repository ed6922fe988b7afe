"""A batter's weaknesses and strengths in words, against the pitches that this pitcher throws."""

from collections.abc import Sequence

import numpy as np

from stockyard_assets.advice.surfaces import Surface
from stockyard_assets.baseball.outcomes import FIELD_OUT, SWINGING_STRIKE

MIN_PITCHES_SEEN = 100
MIN_SHARE_OF_PITCHES = 0.05
# In runs per 100 of those pitches, against what he does with the rest.
WORTH_SAYING = 0.4
NOTABLE = 0.5
MOST_SAID = {"weaknesses": 3, "strengths": 2}
BASES = np.array([0, 1, 2, 3, 4])
# Each rate, as its sentence, and the gap from the league's that is as notable as any other's.
RATES = {
    "chases {:.0%} of those outside the zone (league {:.0%})": 0.06,
    "takes {:.0%} of those in the zone (league {:.0%})": 0.06,
    "misses {:.0%} of his swings (league {:.0%})": 0.05,
    "slugs {:.3f} on contact (league {:.3f})": 0.07,
}


def describe_batter(
    surfaces: Sequence[Surface], tendencies: np.ndarray, seen: float, prices: np.ndarray
) -> dict[str, str]:
    """The kinds of pitch with which he does worst and best for him, each with the rate that most accounts for it.

    `prices` are the same in every count. Otherwise anyone who misses often would seem weakest with two strikes.
    """
    if seen < MIN_PITCHES_SEEN:
        return {"weaknesses": "Too little is known of him, so this is nearly the plan for any batter.", "strengths": ""}
    weights = np.concatenate([(each.usual_landing * each.counts[:, None]).ravel() for each in surfaces])
    his = np.concatenate([each.chances(tendencies) for each in surfaces]).reshape(len(weights), -1)
    league = np.concatenate([each.league_chances for each in surfaces]).reshape(len(weights), -1)
    extra_runs = 100 * (his - league) @ prices
    group, x, z, outside, balls, strikes = (
        np.concatenate([each.spots[name] for each in surfaces])
        for name in ("group", "zone_x", "zone_z", "outside_zone", "balls", "strikes")
    )
    kinds = {
        "Fastballs": group == 0,
        "Breaking balls": group == 1,
        "Offspeed pitches": group == 2,
        "Pitches up": z > 0.5,
        "Pitches down": z < -0.5,
        "Pitches inside": x < -0.5,
        "Pitches away": x > 0.5,
        "First pitches": balls + strikes == 0,
        "Two-strike pitches": strikes == 2,
    }
    found = {
        kind: np.average(extra_runs[rows], weights=weights[rows])
        - np.average(extra_runs[~rows], weights=weights[~rows])
        for kind, rows in kinds.items()
        if min(weights[rows].sum(), weights[~rows].sum()) >= MIN_SHARE_OF_PITCHES * weights.sum()
    }
    described = {}
    for (name, most), sign in zip(MOST_SAID.items(), (-1, 1), strict=True):
        sentences = []
        for kind in sorted(found, key=lambda kind: -sign * found[kind])[:most]:
            if sign * found[kind] >= WORTH_SAYING:
                own, usual = (_rates(chances, weights * kinds[kind], outside) for chances in (his, league))
                # The first three rates are bad for a batter, and the last is good.
                notable = sign * (own - usual) * [-1, -1, -1, 1] / list(RATES.values())
                at = notable.argmax()
                reason = list(RATES)[at].format(own[at], usual[at]).replace(" 0.", " .")
                sentences += [f"{kind}: {reason}."] if notable[at] >= NOTABLE else []
        described[name] = " ".join(sentences)
    return described | {"weaknesses": described["weaknesses"] or "None stands out against these pitches."}


def _rates(chances: np.ndarray, weights: np.ndarray, outside_zone: np.ndarray) -> np.ndarray:
    """In the order of `RATES`."""
    swings, outside, totals = (
        chances[:, SWINGING_STRIKE:].sum(axis=1),
        np.heaviside(outside_zone, 0.5),
        weights @ chances,
    )
    return np.array(
        [
            np.average(swings, weights=weights * outside),
            1 - np.average(swings, weights=weights * (1 - outside)),
            totals[SWINGING_STRIKE] / totals[SWINGING_STRIKE:].sum(),
            totals[FIELD_OUT:] @ BASES / totals[FIELD_OUT:].sum(),
        ]
    )
