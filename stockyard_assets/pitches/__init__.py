"""The one pitch table, and what is counted from it: players, completeness, box scores and run values."""
