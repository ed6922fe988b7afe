"""Every game of a season, played at once, a pitch at a time."""

import numpy as np
import pandas as pd

from stockyard_assets.simulation.duel import BALL, CALLED, FOUL, HOME_RUN, OUT, WHIFF, Arrays, respond, throw
from stockyard_assets.simulation.roster import LINEUP, STAFF, STARTERS

GAME_TO_GAME_MPH, GAME_TO_GAME_RIDE_IN = 0.5, 0.6
# The bases as bits, after a walk.
FORCED = np.array([1, 3, 3, 7, 5, 7, 7, 7])
RUNNERS = np.array([bin(bases).count("1") for bases in range(256)])


def make_schedule(season: int, teams: int, rounds: int, random: np.random.Generator) -> pd.DataFrame:
    pairs = np.concatenate([random.permutation(teams) for _ in range(rounds)]).reshape(-1, 2)
    days = np.linspace(0, 181, len(pairs)).round()
    return pd.DataFrame(
        {
            "game_pk": season * 10_000 + np.arange(len(pairs)),
            "game_date": pd.Timestamp(season, 4, 1) + pd.to_timedelta(days, "D"),
            "home": pairs[:, 0],
            "away": pairs[:, 1],
            "round": np.arange(len(pairs)) // (teams // 2),
        }
    )


def play_games(
    schedule: pd.DataFrame, pitchers: pd.DataFrame, batters: pd.DataFrame, random: np.random.Generator
) -> pd.DataFrame:
    """One row a pitch. Arrays with two columns hold the side that bats (or pitches) in the top, then the bottom."""
    games = len(schedule)
    fielding, batting = schedule[["home", "away"]].to_numpy(), schedule[["away", "home"]].to_numpy()
    state = {name: np.zeros(games, int) for name in ("half", "outs", "bases", "balls", "strikes", "at_bat", "pitch")}
    score, up, thrown = (np.zeros((games, 2), int) for _ in range(3))
    on_mound = np.repeat(schedule[["round"]].to_numpy() % STARTERS, 2, axis=1)
    stamina, next_reliever = random.normal(86, 10, (games, 2)), random.integers(0, STAFF - STARTERS, (games, 2))
    form = random.standard_normal((2, games, 2, STAFF))
    staff, lineups = ({name: frame[name].to_numpy() for name in frame} for frame in (pitchers, batters))
    live, log = np.arange(games), []
    while len(live):
        now = {name: values[live] for name, values in state.items()}
        side = now["half"] % 2
        slot = on_mound[live, side]
        arm, bat = fielding[live, side] * STAFF + slot, batting[live, side] * LINEUP + up[live, side] % LINEUP
        pitcher = {name: values[arm] for name, values in staff.items()}
        faded = schedule["game_date"].to_numpy()[live] >= pitcher["fades_on"]
        pitcher["form_mph"] = GAME_TO_GAME_MPH * form[0, live, side, slot] - faded * pitcher["fade_mph"]
        pitcher["form_ride_in"] = GAME_TO_GAME_RIDE_IN * form[1, live, side, slot]
        pitch = throw(pitcher, now["balls"], now["strikes"], random)
        result = respond(pitch, {n: v[bat] for n, v in lineups.items()}, now["balls"], now["strikes"], random)
        after, runs, ended = _advance(now, result["outcome"], random)
        scores = {"bat_score": score[live, side], "fld_score": score[live, 1 - side], "runs": runs, "ended": ended}
        log.append({"game": live, "arm": arm, "bat": bat} | now | pitch | result | scores)

        score[live, side] += runs
        up[live, side] += ended
        thrown[live, side] += 1
        retired = after["half"] > now["half"]
        tired = np.where(slot < STARTERS, thrown[live, side] > stamina[live, side], retired & (thrown[live, side] > 8))
        change = (live[ended & tired], side[ended & tired])
        next_reliever[change] += 1
        on_mound[change], thrown[change] = STARTERS + next_reliever[change] % (STAFF - STARTERS), 0
        for name, values in after.items():
            state[name][live] = values
        lead = score[live, 1] - score[live, 0]
        home_won = (after["half"] >= 17) & (after["half"] % 2 == 1) & (lead > 0)
        live = live[~(home_won | (retired & (after["half"] >= 18) & (side == 1) & (lead != 0)))]
    columns = {name: np.concatenate([step[name] for step in log]) for name in log[0]}
    return pd.DataFrame(columns).sort_values("game", kind="stable", ignore_index=True)


def _advance(now: Arrays, outcome: np.ndarray, random: np.random.Generator) -> tuple[Arrays, np.ndarray, np.ndarray]:
    balls = now["balls"] + (outcome == BALL)
    strikes = now["strikes"] + (np.isin(outcome, (CALLED, WHIFF)) | ((outcome == FOUL) & (now["strikes"] < 2)))
    walk, hit = balls == 4, outcome > OUT
    outs = now["outs"] + ((strikes == 3) | (outcome == OUT))
    hustle = random.random(len(outcome)) < 0.4
    taken = np.where(hit, outcome - OUT, 0)
    moved = np.where(hit, taken + (hustle & (outcome < HOME_RUN)), (outcome == OUT) & hustle & (outs < 3))
    bases = (now["bases"] << moved) | ((1 << taken) >> 1)
    runs = np.where(walk, now["bases"] == 7, RUNNERS[bases >> 3])
    ended, retired = walk | (strikes == 3) | (outcome >= OUT), outs == 3
    after = {
        "half": now["half"] + retired,
        "outs": outs * ~retired,
        "bases": np.where(walk, FORCED[now["bases"]], bases & 7) * ~retired,
        "balls": balls * ~ended,
        "strikes": strikes * ~ended,
        "at_bat": now["at_bat"] + ended,
        "pitch": (now["pitch"] + 1) * ~ended,
    }
    return after, runs, ended
