"""What each number means, in a coach's words. Tables, pictures and pages all take their wording from here."""

import math
from collections.abc import Iterable

# The widest margin, in plus points, for each word. Pitchers differ by about 10, so at ±16 half of a grade is luck.
SETTLED_WITHIN = {"settled": 4, "firming": 8, "rough": 15}
UNSETTLED = "too early"

SCALE_OF = "On every grade 100 is {league}'s average, and higher is better."
SCALE = SCALE_OF.format(league="the league")
MARGINS = (
    "After ± is the 90% interval for his long-run grade: "
    + ", ".join(f"{word} within ±{margin}" for word, margin in SETTLED_WITHIN.items())
    + f", and {UNSETTLED} to say beyond that."
)
TWO_SCALES = (
    "A pitcher is graded against pitchers, and a pitch against pitches, which differ more. "
    "So his overall grade can be above, or below, that of every pitch he throws."
)
LOCATION_AND_COMMAND = "Location+ and Command+ differ because great stuff can get away with a poor spot."
ESTIMATED = "A value after ~ was not measured, and is an estimate."
GUESS = "A grade with ? is a guess: those pitches are far outside MLB's, from which the model learned."
REASONS = "Why names the traits that move a pitch's Stuff+ most, in points, against pitches of its kind."
OVERVIEW = "FB mph is his most used fastball's average, and Best pitch is the one with the highest Stuff+."
ADVICE = (
    "Advice is valued in runs for each 100 of his pitches, with a 90% interval. Minus is good, "
    "and the values of two changes do not simply add."
)
STORED_POOL = (
    "A percentile is among that season's starters or relievers, whichever he is, with 50 or more pitches, "
    "if there are ten of them; "
    "a pitch's is among those of its type."
)
MODEL_POOL = (
    "A percentile is among the MLB pitchers that the model learned from, with 100 or more pitches; "
    "a pitch's is among those of its type."
)

IN_BRIEF = {
    "stuff": "speed, movement and release",
    "location": "what his spots add to his stuff",
    "command": "his spots, whatever the stuff",
    "pitching": "stuff and location together",
}
# By column. Each sentence starts with the heading that the column has in a table.
MEANINGS = {
    "stuff_plus": "Stuff+ is how hard the pitch is to hit from its speed, movement and release, wherever it goes.",
    "location_plus": "Location+ is what his spots and sequences added to this particular stuff.",
    "command_plus": "Command+ is how good the spots were for the count, had an average pitch been thrown there.",
    "pitching_plus": "Pitching+ is stuff and location together.",
    "trust": "Trust goes by the number of pitches alone.",
    "pitching_runs_per_100": "Runs/100 is Pitching+ as runs for each 100 pitches, against the league; minus is good.",
    "actual_runs_per_100": "Actual/100 is the runs that he really gave up for each 100 pitches, against the league.",
    "gap_per_100": "Gap is Actual/100 less Runs/100: above zero, he has pitched better than his results.",
    "stuff_plus_change": "Stuff+ change is since last season.",
    "pitching_plus_change": "Change is in Pitching+, since last season.",
    "stuff_era": "Stuff ERA is the ERA that his stuff alone would be expected to give.",
    "pitching_era": "Pitching ERA is the ERA that his stuff and locations would be expected to give.",
    "forecast_era": "Forecast ERA is his projection, which uses his results too.",
    "runs": "R is the runs that scored while he pitched, whoever put the runner on.",
    "fip": "FIP is an ERA from strikeouts, walks, hit batters and home runs alone.",
    "whiff_rate": "SwStr% is swinging strikes as a share of all pitches.",
    "whiffs_per_swing": "Whiff% is misses as a share of swings.",
    "chase_rate": "Chase% is swings as a share of pitches outside the zone.",
    "called_strike_rate": "Called% is called strikes as a share of all pitches.",
    "zone_rate": "Zone% is the share of pitches in the zone as it is called.",
    "ride_in": "Ride is the inches that a pitch stays above the path of one with no spin.",
    "run_in": "Run is inches of break to his arm side; minus is to his glove side.",
    "extension_ft": "Extension is how far in front of the rubber he lets go, in feet.",
    "release_height_ft": "Height is that of his release, in feet.",
    "arm_angle_deg": "Arm angle is in degrees: 0 is sidearm and 90 is over the top.",
    "z": "z is the size of a change against his usual variation: beyond 3 is rarely chance.",
}
# The units of `before` and `now` in `movers`, by change.
MOVER_UNITS = {"velocity": "mph", "ride": "in", "arm slot": "degrees", "Stuff+": "points", "new pitch": "% of pitches"}


def how_settled(margin: float) -> str:
    """A word for a grade with this margin, judged as it is printed, in whole points. Empty if there is no grade."""
    if math.isnan(margin):
        return ""
    return next((word for word, widest in SETTLED_WITHIN.items() if round(margin) <= widest), UNSETTLED)


def meanings(columns: Iterable[str], league: str = "the league") -> list[str]:
    """The sentences that explain a display with these columns."""
    shown = dict.fromkeys(columns)
    grades = [name for name in shown if name.endswith("_plus") and name in MEANINGS]
    return [
        *([SCALE_OF.format(league=league)] if grades else []),
        *(MEANINGS[name] for name in grades),
        *([LOCATION_AND_COMMAND] if {"location_plus", "command_plus"} <= set(grades) else []),
        *([MARGINS] if any(f"{name}_margin" in shown for name in grades) else []),
        *(MEANINGS[name] for name in shown if name in MEANINGS and name not in grades),
    ]
