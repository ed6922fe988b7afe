"""The static season report: one self-contained page a season, and one on model quality."""
