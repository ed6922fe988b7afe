"""Shift usage, or move a target. Both need pitches that were thrown to batters."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
import pandas as pd

from stockyard_assets.advice.design.standing import (
    Proposal,
    Standing,
    batters_called,
    kind_of,
    nearly_the_best,
    only_against,
)
from stockyard_assets.advice.mix import MOST_USAGE, mix_value
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.reach import (
    MIN_PEERS,
    SAME_SHAPE,
    SHAPE,
    USUAL_SHARE,
    distances,
    has_enough_pitchers,
    listed,
)
from stockyard_assets.advice.reference import Reference
from stockyard_assets.advice.surfaces import FEET_A_UNIT, Surface, build_surfaces, square
from stockyard_assets.store.tables.advice import MATCHUPS

MIN_PITCHES = 25
SMALLEST_SHIFT = 0.03
INCHES = square(np.arange(-4, 5.0))
SAME_TARGET = 0.25
# From benchmarks/advice.py: of the gains that the model sees, about these shares came true.
USAGE_SHARE_REALISED, TARGET_SHARE_REALISED = 0.5, 0.4
# How far a pitch's true runs per 100 lie from what was expected of it; and how far the targets' share may be off.
PITCH_ERROR, TARGET_SHARE_ERROR = 0.55, 0.2


def usage_reach(reference: Reference) -> float:
    changes = reference.season_changes[[f"usage_{matchup}" for matchup in MATCHUPS]]
    return float(np.nanquantile(changes.abs(), 1 - USUAL_SHARE))


def usage_shifts(him: PitcherSeason, standing: Standing) -> Iterator[Proposal]:
    """Against each side, the best trade of one pitch for another, to a share that others give such a pitch."""
    most, alike = usage_reach(him.reference), {code: _alike(him, code) for code in him.arsenal.index}
    for side, matchup in enumerate(MATCHUPS):
        usage, values, trades = standing.usage[matchup], standing.runs_per_100[matchup].to_numpy(), []
        heaviest = {code: _heaviest_usage(rows, matchup) for code, rows in alike.items()}
        for less, more in permutations(usage.index[standing.thrown[matchup] >= MIN_PITCHES], 2):
            ceiling = min(heaviest[more], MOST_USAGE, 2 * usage[more])
            if len(shifts := np.arange(SMALLEST_SHIFT, min(most, usage[less] / 2, ceiling - usage[more]), 0.01)):
                usual = usage.to_numpy()
                after = usual + np.outer(shifts, 1 * (usage.index == more) - (usage.index == less))
                gains = mix_value(after, USAGE_SHARE_REALISED * values, usual) - USAGE_SHARE_REALISED * values @ usual
                trades.append((gains.min(), shifts[gains.argmin()], less, more))
        if trades:
            gain, shift, less, more = min(trades)
            theirs = alike[more]
            yield Proposal(
                "usage",
                more,
                f"To {batters_called(him, matchup)}: {kind_of(more)} {usage[more]:.0%} to {usage[more] + shift:.0%}, "
                f"{kind_of(less)} {usage[less]:.0%} to {usage[less] - shift:.0%}",
                only_against(matchup, gain),
                np.sqrt(2) * PITCH_ERROR * shift * standing.batters[side],
                listed(theirs[theirs[f"usage_{matchup}"] >= usage[more] + shift]),
                {"usage_change": shift, "in_place_of": less},
            )


def _heaviest_usage(profiles: pd.DataFrame, matchup: str) -> float:
    """The largest share that several of these pitchers have given the pitch."""
    shares = np.sort(profiles.groupby("pitcher")[f"usage_{matchup}"].max().dropna())
    return shares[-MIN_PEERS] if len(shares) >= MIN_PEERS else 0


def target_moves(him: PitcherSeason, standing: Standing) -> Iterator[Proposal]:
    """For each pitch and side, the best move of all its targets, to where others aim such a pitch."""
    steps = INCHES / 12 / FEET_A_UNIT
    lengths = np.hypot(*steps.T)
    for side, matchup in enumerate(MATCHUPS):
        spot = [f"zone_x_{matchup}", f"zone_z_{matchup}"]
        farthest = np.nanquantile(np.hypot(*him.reference.season_changes[spot].to_numpy().T), 1 - USUAL_SHARE)
        for surface in build_surfaces(him, matchup == "same"):
            code, thrown = surface.pitch_type, len(surface.thrown)
            theirs = _alike(him, code)
            after = surface.thrown[["zone_x", "zone_z"]].mean().to_numpy() + steps
            near = np.linalg.norm(after[:, None] - theirs[spot].to_numpy(), axis=2) <= SAME_TARGET
            allowed = np.flatnonzero((lengths > 0) & (lengths <= farthest) & has_enough_pitchers(theirs, near))
            if thrown < MIN_PITCHES or not len(allowed):
                continue
            gains = value_of_moves(surface, steps[allowed]) * standing.usage.loc[code, matchup]
            good = nearly_the_best(gains)
            chosen = good[lengths[allowed][good].argmin()]
            (away, up), gain = INCHES[best := allowed[chosen]], gains[chosen]
            words = {f"{abs(up):.0f} in {'higher' if up > 0 else 'lower'}": up}
            words[f"{abs(away):.0f} in further {'away' if away > 0 else 'inside'}"] = away
            where = " and ".join(text for text, inches in words.items() if inches)
            # In a few pitches, his mean spot is itself in doubt.
            doubt = np.sqrt(np.trace(surface.scatter) / 2 / thrown) / lengths[best]
            yield Proposal(
                "target",
                code,
                f"To {batters_called(him, matchup)}: {kind_of(code)} {where}",
                only_against(matchup, TARGET_SHARE_REALISED * gain),
                abs(gain) * np.hypot(TARGET_SHARE_ERROR, TARGET_SHARE_REALISED * doubt) * standing.batters[side],
                listed(theirs[near[best]]),
                {"away_in": away, "up_in": up},
            )


def value_of_moves(surface: Surface, steps: np.ndarray) -> np.ndarray:
    """Runs per 100 of this pitch for moving every target by each step, over the counts in which he throws it."""
    change = surface.landing(surface.usual_aims + steps[:, None]) - surface.usual_landing
    return np.einsum("mcs,cs,c->m", change, surface.runs_per_100(), surface.counts / surface.counts.sum())


def _alike(him: PitcherSeason, code: str) -> pd.DataFrame:
    """Other pitchers' pitches of about this shape, the nearest first."""
    pitch = him.arsenal.loc[code]
    rows = him.reference.families[code]
    apart = distances(rows, pitch[SHAPE].to_numpy(float)[None])[0]
    near = np.flatnonzero((apart <= 2 * SAME_SHAPE) & (rows["pitcher"] != pitch["pitcher"]))
    return rows.take(near[apart[near].argsort(kind="stable")])
