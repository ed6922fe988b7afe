"""Pitch types for devices' pitches, from a model fitted on MLB's labels."""
