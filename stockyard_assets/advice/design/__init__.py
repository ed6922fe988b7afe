"""Reachable changes to an arsenal, ranked."""
