"""Baseball names that every layer shares."""

OUTCOMES = (
    "ball",
    "called_strike",
    "swinging_strike",
    "foul",
    "field_out",
    "single",
    "double",
    "triple",
    "home_run",
)
IN_PLAY = slice(OUTCOMES.index("field_out"), None)

GRADES = ("stuff", "location", "command", "pitching")
GRADE_LABELS = {grade: f"{grade.title()}+" for grade in GRADES}
PITCH_GROUPS = ("fastball", "breaking", "offspeed")

# Statcast code: (name, group). A cutter joins the fastballs only when it is the pitcher's primary one.
PITCH_TYPES = {
    "FF": ("Four-seam fastball", "fastball"),
    "SI": ("Sinker", "fastball"),
    "FC": ("Cutter", "breaking"),
    "SL": ("Slider", "breaking"),
    "ST": ("Sweeper", "breaking"),
    "SV": ("Slurve", "breaking"),
    "CU": ("Curveball", "breaking"),
    "KC": ("Knuckle curve", "breaking"),
    "CS": ("Slow curve", "breaking"),
    "CH": ("Changeup", "offspeed"),
    "FS": ("Splitter", "offspeed"),
    "FO": ("Forkball", "offspeed"),
    "SC": ("Screwball", "offspeed"),
    "KN": ("Knuckleball", "offspeed"),
}
# Names in use beside those above, in lower case without punctuation. The last few are never graded.
OTHER_PITCH_NAMES = {
    **dict.fromkeys(["4 seam fastball", "4 seam", "four seam", "four seamer"], "FF"),
    **dict.fromkeys(["2 seam fastball", "2 seam", "two seam fastball", "two seam", "two seamer"], "SI"),
    **{"cut fastball": "FC", "curve": "CU", "change up": "CH", "split finger": "FS", "knuckle ball": "KN"},
    **{"eephus": "EP", "other": "FA", "pitch out": "PO", "intentional ball": "IN"},
}

REGULAR_SEASON = "R"
ONLY_REGULAR = [("game_type", "==", REGULAR_SEASON)]
POSTSEASON = ("F", "D", "L", "W")
SPRING = "S"
GAME_TYPES = (SPRING, REGULAR_SEASON, *POSTSEASON)
