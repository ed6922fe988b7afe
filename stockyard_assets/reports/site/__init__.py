"""The static season report: one self-contained page a season, and one on model quality."""

# How far back a season's page follows each pitcher.
EARLIER_SEASONS = 4
