"""Season lines from files that the user exported from FanGraphs."""
