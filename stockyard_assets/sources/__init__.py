"""Readers and clients for Baseball Savant, FanGraphs exports and the MLB Stats API."""
