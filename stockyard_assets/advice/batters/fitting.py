"""A ridge logistic regression for each batter and stage, on top of Pitching, with an empirical Bayes prior."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from stockyard_assets.advice.batters.tendencies import Tendencies
from stockyard_assets.advice.batters.terms import BATTER_STAGES, TERMS, term_matrix
from stockyard_assets.models.stages import sigmoid, successes_and_trials

# Where the prior starts, in log-odds, and how many batters that start is worth. A small folder stays near it.
OVERALL_SD, TERM_SD, PRIOR_BATTERS = 0.25, 0.1, 10
EM_STEPS = 8
# Batters change. Of the tendencies fitted on 2023, this share predicted 2024 best.
PERSISTENCE = 0.85
FIRST_GUESS_RIDGE = 10


@dataclass(frozen=True)
class Evidence:
    """The normal equations of some pitches. Those of separate pitches add up."""

    batters: np.ndarray
    """Their ids, ascending."""
    pitches: np.ndarray
    information: np.ndarray
    """By batter, stage, term and term."""
    score: np.ndarray
    """By batter, stage and term."""

    @classmethod
    def none(cls, batters: np.ndarray) -> "Evidence":
        shape = (len(batters), len(BATTER_STAGES), len(TERMS))
        return cls(batters, np.zeros(len(batters)), np.zeros((*shape, len(TERMS))), np.zeros(shape))

    @classmethod
    def from_rows(cls, rows: pd.DataFrame) -> "Evidence":
        shape, first = (-1, len(BATTER_STAGES), len(TERMS)), rows.drop_duplicates("batter")
        information, score = rows[TERMS].to_numpy().reshape(*shape, len(TERMS)), rows["score"].to_numpy().reshape(shape)
        return cls(first["batter"].to_numpy(), first["pitches"].to_numpy(), information, score)

    def to_rows(self) -> pd.DataFrame:
        index = pd.MultiIndex.from_product([self.batters, BATTER_STAGES, TERMS], names=["batter", "stage", "term"])
        known = {"pitches": self.pitches.repeat(len(BATTER_STAGES) * len(TERMS)), "score": self.score.ravel()}
        information = pd.DataFrame(self.information.reshape(len(index), -1), index, TERMS, np.float32)
        return pd.DataFrame(known, index).join(information).reset_index()

    def plus(self, other: "Evidence", weight: float = 1) -> "Evidence":
        total = Evidence.none(np.union1d(self.batters, other.batters))
        for part, share in ((self, 1), (other, weight)):
            at = np.searchsorted(total.batters, part.batters)
            total.pitches[at] += share * part.pitches
            total.information[at] += share * part.information
            total.score[at] += share * part.score
        return total


def gather_evidence(pitches: pd.DataFrame, margins: np.ndarray, labels: np.ndarray) -> Evidence:
    """`margins` are Pitching's. The likelihood is taken as quadratic around a first guess at his overall tendency."""
    batters, code, seen = np.unique(pitches["batter"].to_numpy(), return_inverse=True, return_counts=True)
    evidence, order = Evidence.none(batters), np.argsort(code, kind="stable")
    evidence.pitches[:] = seen
    terms, (successes, trials) = term_matrix(pitches), successes_and_trials(labels)
    for stage in range(len(BATTER_STAGES)):
        rows = order[trials[order, stage] > 0]
        who, succeeded, tried, margin = code[rows], successes[rows, stage], trials[rows, stage], margins[rows, stage]
        chance = sigmoid(margin)
        surplus, weight = succeeded - tried * chance, tried * chance * (1 - chance)
        guess = (np.bincount(who, surplus) / (np.bincount(who, weight) + FIRST_GUESS_RIDGE))[who]
        chance = sigmoid(margin + guess)
        weight = tried * chance * (1 - chance)
        response = succeeded - tried * chance + weight * guess
        for batter, (start, stop) in enumerate(pairwise(np.searchsorted(who, np.arange(len(batters) + 1)))):
            his = terms[rows[start:stop]].astype(float)
            evidence.information[batter, stage] = (his.T * weight[start:stop]) @ his
            evidence.score[batter, stage] = response[start:stop] @ his
    return evidence


def fit_prior(evidence: Evidence) -> np.ndarray:
    """The covariance of the terms among batters, by stage, from the half of them who have seen most."""
    start = np.diag([OVERALL_SD**2, *[TERM_SD**2] * (len(TERMS) - 1)])
    prior = np.stack([start] * len(BATTER_STAGES))
    regulars = np.argsort(evidence.pitches, kind="stable")[len(evidence.pitches) // 2 :]
    information, score = evidence.information[regulars], evidence.score[regulars, ..., None]
    for _ in range(EM_STEPS):
        doubt = np.linalg.inv(information + np.linalg.inv(prior))
        effects = doubt @ score
        spread = (effects * effects.swapaxes(-1, -2) + doubt).sum(axis=0)
        prior = (spread + PRIOR_BATTERS * start) / (len(regulars) + PRIOR_BATTERS)
    return prior


def fit_tendencies(evidence: Evidence, prior: np.ndarray) -> Tendencies:
    effects = np.linalg.solve(evidence.information + np.linalg.inv(prior), evidence.score[..., None])[..., 0]
    return Tendencies(evidence.batters, evidence.pitches, (PERSISTENCE * effects).astype(np.float32))
