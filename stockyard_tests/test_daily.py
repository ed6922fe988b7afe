import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.advice.reshaping import StuffGrader, changed
from stockyard_assets.daily.drift import check_league, check_parks
from stockyard_assets.daily.movers import FALSE_ALARM_RATE, find_movers
from stockyard_assets.daily.outings import summarise_outings
from stockyard_assets.daily.start import against_normal, explain_change, review_start
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, PITCHER_LEVEL, scale_of
from stockyard_assets.simulation.league import League
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import PITCHER_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_tests.helpers import features_of

FADE_DAY = "2024-08-01"
NO_NAMES = pd.Series(dtype="str")


@pytest.fixture(scope="module")
def faded():
    """A longer season in which one starter on each team loses 1.5 mph."""
    league = League(teams=16, games_per_team=110)
    pitchers = league.pitchers(2024)["pitcher"].iloc[[13 * team + team % 5 for team in range(16)]]
    return league.pitches(2024, fades=dict.fromkeys(pitchers, (FADE_DAY, 1.5))), set(pitchers)


@pytest.fixture(scope="module")
def outings(built, grader, faded):
    pitches = features_of(faded[0])
    pitches = pitches.assign(stuff_rv=grader.predict(pitches, "stuff")[1], command_rv=0, pitching_rv=0, rv=0, xrv=0)
    return summarise_outings(pitches, scale_of(built.read(PLUS_SCALE_CONSTANTS, 2024), PITCH_TYPE_LEVEL, "stuff"))


@pytest.fixture(scope="module")
def starter(built):
    return built.read(PITCHER_GRADES, 2024).nlargest(1, "pitches")["pitcher"].item()


def test_a_planted_drop_is_found_within_two_starts_at_the_stated_false_alarm_rate(outings, faded):
    movers, planted = find_movers(outings, 2024, NO_NAMES), faded[1]
    games = outings.drop_duplicates(["game_pk", "pitcher"])
    first_two = games[games["pitcher"].isin(planted) & (games["game_date"] >= FADE_DAY)].groupby("pitcher").head(2)
    found = movers.query("change == 'velocity' and z < 0").merge(first_two[["game_pk", "pitcher"]])
    assert found["pitcher"].nunique() >= 0.75 * len(planted)
    false_alarms = movers[~movers["pitcher"].isin(planted)].drop_duplicates(["game_pk", "pitcher"])
    assert len(false_alarms) <= FALSE_ALARM_RATE * (~games["pitcher"].isin(planted)).sum()


def test_a_parks_tracking_fault_is_reported_and_not_blamed_on_its_pitchers(outings):
    faulty = (outings["park"] == "S03") & (outings["game_date"] >= "2024-09-01")
    shifted = outings.assign(speed_mph=outings["speed_mph"] - 2 * faulty)

    def alarms(rows):
        return len(
            find_movers(rows, 2024, NO_NAMES).query(
                "team == 'S03' and change == 'velocity' and game_date >= '2024-09-01'"
            )
        )

    assert alarms(shifted) <= alarms(outings) + 2
    assert check_parks(outings).passed and "at S03, speed_mph" in check_parks(shifted).detail


def test_a_new_pitch_is_listed_once(outings, faded):
    pitcher = min(faded[1])
    renamed = (outings["pitcher"] == pitcher) & (outings["pitch_type"] == "SL") & (outings["game_date"] >= FADE_DAY)
    movers = find_movers(outings.assign(pitch_type=outings["pitch_type"].mask(renamed, "ST")), 2024, NO_NAMES)
    assert movers.query("change == 'new pitch'")[["pitcher", "pitch_type"]].to_numpy().tolist() == [[pitcher, "ST"]]


def test_a_league_wide_shift_is_reported(built):
    pitches = built.read(PITCH_FEATURES, 2024)
    assert check_league(pitches, built.read(PITCH_FEATURES, 2023)).passed
    assert "zone_z" in check_league(pitches.assign(zone_z=pitches["zone_z"] + 0.2), pitches).detail


def test_a_start_is_set_against_his_own_normal(built, starter):
    outing = api.start(starter, data_dir=built.root)
    assert outing.innings["pitches"].sum() == outing.pitch_types["pitches"].sum() == outing.grades["pitches"][0]
    waterfall = outing.waterfall()
    assert [waterfall.end.value, waterfall.start.value] == pytest.approx(outing.grades["stuff_plus"].tolist())
    assert outing.figure().axes


def test_an_ordinary_outing_is_seldom_marked(outings, faded):
    """At 2.5 standard errors, 1.2% of the figures are marked by chance. Those of one outing are not independent."""
    rows = against_normal(outings, ~outings["pitcher"].isin(faded[1]))
    judged = rows.loc[rows["verdict"].isin(["normal", "up", "down"]), "verdict"]
    assert len(judged) > 20_000 and 0.006 < (judged != "normal").mean() < 0.024


def test_a_harder_outing_is_put_down_to_velocity(built, champion, copy, starter):
    """The bars come from the surrogates and the grade from the model, so nothing forces the two to agree."""
    review, pitches = review_start(built, starter, None), built.read(PITCH_FEATURES, 2024)
    that_day = (pitches["pitcher"] == starter) & (pitches["game_pk"] == review.game["game_pk"])
    harder = changed(pitches, that_day.to_numpy(), that_day.to_numpy(), velo=2, ride=0, run=0)
    copy.write(PITCH_FEATURES, harder, 2024)
    scale = scale_of(built.read(PLUS_SCALE_CONSTANTS, 2024), PITCHER_LEVEL, "stuff")
    before, after = (StuffGrader(champion, scale).plus(rows[that_day]).mean() for rows in (pitches, harder))
    usual, faster = (explain_change(store, champion, review).loc["now"].filter(like="shap_") for store in (built, copy))
    gains = faster - usual
    assert after - before > 3 and gains.sum() == pytest.approx(after - before, rel=0.25)
    assert gains[["shap_speed_mph", "shap_fastball_speed_mph"]].sum() > 0.7 * gains.sum()
