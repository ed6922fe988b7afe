"""The batter model: how each batter departs from what Pitching expects. It changes no grade."""
