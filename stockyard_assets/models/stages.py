"""The nine outcomes as a chain of yes-or-no questions. Every learner predicts the questions' log-odds, its margins."""

import numpy as np

from stockyard_assets.baseball.vocabulary import OUTCOMES

# question: (outcomes that answer yes, outcomes that answer no)
QUESTIONS = {
    "swing": (OUTCOMES[2:], OUTCOMES[:2]),
    "called_strike": (("called_strike",), ("ball",)),
    "whiff": (("swinging_strike",), OUTCOMES[3:]),
    "foul": (("foul",), OUTCOMES[4:]),
    "home_run": (("home_run",), OUTCOMES[4:8]),
    "hit": (OUTCOMES[5:8], ("field_out",)),
    "extra_bases": (("double", "triple"), ("single",)),
    "triple": (("triple",), ("double",)),
}
STAGES = tuple(QUESTIONS)
CONTACT_STAGES = ("home_run", "hit", "extra_bases")
# Beyond this, 1 - p rounds to 0 in single precision.
MAX_MARGIN = 15
_YES = [np.isin(OUTCOMES, yes) for yes, _ in QUESTIONS.values()]
_NO = [np.isin(OUTCOMES, no) for _, no in QUESTIONS.values()]
_ASKED = [yes | no for yes, no in zip(_YES, _NO, strict=True)]


def successes_and_trials(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pitch and stage: how much of its label says yes, and how much reaches the question at all."""
    # Not through BLAS, whose rounding varies with the number of cores, as the models then would.
    successes, trials = (np.stack([labels[:, each].sum(axis=1) for each in part], axis=1) for part in (_YES, _ASKED))
    return successes, trials


def totals_by(codes: np.ndarray, values: np.ndarray, size: int = 0) -> np.ndarray:
    """Each stage's sum within each code."""
    return np.stack([np.bincount(codes, stage, size) for stage in values.T], axis=1)


def sigmoid(margins: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-margins.clip(-MAX_MARGIN, MAX_MARGIN)))


def log_odds(successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    return np.log(successes / (trials - successes))


def probabilities(margins: np.ndarray) -> np.ndarray:
    """Pitches by stages in, pitches by outcomes out. Each row sums to 1."""
    swing, called, whiff, foul, home_run, hit, extra_bases, triple = sigmoid(np.ascontiguousarray(margins.T))
    take, contact = 1 - swing, swing * (1 - whiff)
    in_play = contact * (1 - foul)
    in_park = in_play * (1 - home_run)
    long_hit = in_park * hit * extra_bases
    return np.array(
        [
            take * (1 - called),
            take * called,
            swing * whiff,
            contact * foul,
            in_park * (1 - hit),
            in_park * hit * (1 - extra_bases),
            long_hit * (1 - triple),
            long_hit * triple,
            in_play * home_run,
        ]
    ).T


def margins_of(chances: np.ndarray) -> np.ndarray:
    """The inverse of `probabilities`. Like `successes_and_trials`, it keeps clear of BLAS."""
    yes, no = (np.einsum("so,po->ps", np.array(part, chances.dtype), chances) for part in (_YES, _NO))
    return np.log(yes.clip(1e-30) / no.clip(1e-30))


def log_loss(predicted: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """One value a pitch."""
    return -(labels * np.log(predicted.clip(1e-7))).sum(axis=1)
